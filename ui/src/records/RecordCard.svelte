<!-- A saved record at a glance: its name, key facts, source and actions. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { ChevronRight, Clock } from "../icons";
  import { m } from "../messages";
  import { clock } from "../parts/clock";
  import Pill from "../parts/Pill.svelte";
  import type { RecordSummary } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import RecordActions from "./RecordActions.svelte";
  import SourceLink from "./SourceLink.svelte";
  import { asOf, factText } from "./showing";

  /** `due`: when it is overdue from. `children` go above its actions. */
  type Props = { record: RecordSummary; due?: number | null; children?: Snippet };
  const { record, due = null, children }: Props = $props();
  const workspace = useWorkspace();
  const now = clock(60_000);
  const isOverdue = $derived(due !== null && due < now() && record.actions.some(({ takes_note }) => !takes_note));
</script>

<article class="card stack" aria-label={record.name}>
  <header class="row">
    <button type="button" class="name" onclick={() => workspace.showRecords(record.id)}>
      <strong dir="auto">{record.name}</strong><ChevronRight />
    </button>
    <span class="row end">
      {#if record.waiting}
        <Pill icon={Clock} tone="waiting" word={m.records.waiting} />
      {:else if isOverdue}
        <Pill icon={Clock} tone="wrong" word={m.today.overdue} />
      {/if}
      <span class="quiet">{asOf(record.as_of, now())}</span>
      {#if record.link}
        <SourceLink link={record.link} name={record.name} service={record.service} />
      {/if}
    </span>
  </header>
  <dl>
    {#each [...record.facts, ...record.card] as fact}
      <div>
        <dt class="caption">{fact.label}</dt>
        <dd dir="auto">{factText(fact, now())}</dd>
      </div>
    {/each}
  </dl>
  {@render children?.()}
  <RecordActions {record} />
</article>

<style>
  article {
    --gap: 10px;
    padding: 10px 16px 14px;
  }

  header {
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 0 12px;
    margin-bottom: -4px;
  }

  .name {
    display: flex;
    flex: 1 1 220px;
    align-items: center;
    gap: 4px;
    min-width: 0;
    min-height: var(--target-small);
    border-radius: 4px;
    font-size: 15px;
    overflow-wrap: anywhere;
  }

  .name:hover strong {
    text-decoration: underline;
  }

  .name :global(.lucide) {
    color: var(--quiet);
  }

  .end {
    flex-wrap: wrap;
  }

  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 6px 24px;
  }

  dl > div {
    min-width: 0;
    overflow-wrap: anywhere;
  }
</style>
