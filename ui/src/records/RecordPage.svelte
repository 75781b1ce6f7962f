<!-- One saved record: how old it is, and its fields. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { Clock, CloudOff, Pin, RefreshCw } from "../icons";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import { clock } from "../parts/clock";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import type { RecordId } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import JobNotes from "./JobNotes.svelte";
  import { OpenedRecord } from "./opened.svelte";
  import RecordActions from "./RecordActions.svelte";
  import RecordForm from "./RecordForm.svelte";
  import SourceLink from "./SourceLink.svelte";
  import { asOf, factsOf } from "./showing";
  import { hasNoSignal } from "./signal";

  const { id }: { id: RecordId } = $props();
  const workspace = useWorkspace();
  const { records } = workspace;
  const record = new OpenedRecord(untrack(() => id));
  const now = clock(60_000);
  const job = $derived(records.jobOf(id));

  const service = $derived(record.detail && workspace.connection(record.detail.summary.connection));
  const connected = $derived(service?.state.type === "connected");
  const noSignal = $derived(!!service && hasNoSignal(service));

  $effect(() => {
    void records.revision;
    untrack(() => record.load());
  });

  // As it opens, and when the signal comes back. Not at each new session, which a failed read can itself bring about.
  let isDue = true;
  $effect(() => {
    if (noSignal) isDue = true;
    if (!connected || !isDue) return;
    isDue = false;
    untrack(() => record.refresh());
  });
</script>

{#if record.detail && !record.loading.problem}
  {const { summary } = $derived(record.detail)}
  <RecordForm detail={record.detail}>
    <header>
      <div class="names">
        <h2 dir="auto">{summary.name}</h2>
        <p class="quiet" dir="auto">{factsOf(summary).join(" · ")}</p>
      </div>
      <button
        type="button"
        class={["button", { pinned: summary.pinned }]}
        onclick={() => records.pin(id, !summary.pinned)}
      >
        <Pin />{summary.pinned ? m.records.unpin : m.records.pin}
      </button>
      {#if summary.link}
        <SourceLink link={summary.link} name={summary.name} service={summary.service} />
      {/if}
    </header>
    <div class="age">
      <span class="pill" data-tone={noSignal ? "waiting" : "plain"}>
        {#if noSignal}
          <CloudOff />
        {:else}
          <Clock />
        {/if}
        {asOf(summary.as_of, now())}
      </span>
      {#if noSignal}
        <p class="quiet">{m.records.savedCopy}</p>
      {/if}
      {#if record.refreshing.busy}
        <Busy text={m.records.refreshing} />
      {:else}
        <button type="button" class="button plain small" onclick={() => record.refresh()}>
          <RefreshCw />{m.records.refresh}
        </button>
      {/if}
    </div>
    {#if record.refreshing.problem && !noSignal}
      <ProblemNote problem={record.refreshing.problem} tone="waiting" />
    {/if}
    {#if job}
      <JobNotes {job} />
    {/if}
    <RecordActions record={summary} />
  </RecordForm>
{:else}
  <div class="waiting">
    {#if record.loading.problem}
      <ProblemNote problem={record.loading.problem} onretry={() => record.load()} />
    {:else}
      <Busy />
    {/if}
  </div>
{/if}

<style>
  header {
    display: flex;
    align-items: center;
    gap: 12px;
  }

  .names {
    flex: 1;
    min-width: 0;
  }

  h2 {
    font-size: 20px;
    letter-spacing: -0.01em;
  }

  .pinned :global(.lucide) {
    color: var(--good);
    fill: currentColor;
  }

  .age {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 8px;
    min-height: var(--target-small);
    margin-top: -10px;
  }

  .waiting {
    display: grid;
    flex: 1;
    place-content: center;
    padding: 34px;
  }
</style>
