<script lang="ts">
  import { ShieldX } from "../icons";
  import { m } from "../messages";
  import type { CallView, Denial } from "../protocol.gen";
  import Sheet from "./Sheet.svelte";

  const { call, denial }: { call: CallView; denial: Denial } = $props();
</script>

<Sheet icon={ShieldX} tone="wrong" title={m.denial.title(call.service, call.title)} remark={m.callState.denied}>
  <div class="stack">
    <p>{m.denial.text}</p>
    <dl>
      <dt>{m.denial.message}</dt>
      <dd dir="auto">{denial.message}</dd>
      <dt>{m.denial.next}</dt>
      <dd>{m.denial.nextStep}</dd>
      <dt>{m.denial.gate}</dt>
      <dd>{denial.gate}</dd>
      <dt>{m.denial.code}</dt>
      <dd>{denial.code}</dd>
      <dt>{m.denial.hint}</dt>
      <dd>
        <p dir="auto">{denial.override_hint ?? m.denial.noHint}</p>
        {#if denial.override_hint}
          <p class="quiet">{m.denial.hintIsPrivate}</p>
        {/if}
      </dd>
    </dl>
  </div>
</Sheet>

<style>
  div {
    gap: 8px;
    padding: 12px 16px;
  }

  div > p {
    font-weight: 500;
  }

  dl {
    display: grid;
    grid-template-columns: min(120px, 34%) minmax(0, 1fr);
    gap: 4px 12px;
  }

  dt {
    color: var(--quiet);
  }
</style>
