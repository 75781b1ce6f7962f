<!-- The latest briefing. All of it is saved, so it reads the same with no signal. -->
<script lang="ts">
  import { midnight } from "../changes/dates";
  import { CalendarCheck, RefreshCw } from "../icons";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import { clock } from "../parts/clock";
  import Disclosure from "../parts/Disclosure.svelte";
  import Empty from "../parts/Empty.svelte";
  import Note from "../parts/Note.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import Value from "../parts/Value.svelte";
  import type { Job } from "../protocol.gen";
  import Questions from "../questions/Questions.svelte";
  import PaneHeader from "../shell/PaneHeader.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";
  import Column from "./Column.svelte";
  import JobNotes from "./JobNotes.svelte";
  import OperatorName from "./OperatorName.svelte";
  import RecordCard from "./RecordCard.svelte";
  import Supplies from "./Supplies.svelte";
  import { asOf, isSameDay } from "./showing";

  const workspace = useWorkspace();
  const { records } = workspace;
  const { operator } = $derived(workspace.view);
  const now = clock(60_000);
  const day = $derived(midnight(now()));
  $effect(() => {
    // Tomorrow's jobs become today's.
    void day;
    records.follow();
  });

  const reveal = (note: HTMLElement) => note.scrollIntoView({ block: "center" });
</script>

{#snippet cards(jobs: Job[])}
  <ol class="stack">
    {#each jobs as job (job.record)}
      {const record = $derived(records.find(job.record))}
      {#if record}
        <li>
          <RecordCard {record} due={job.due}><JobNotes {job} /></RecordCard>
        </li>
      {/if}
    {/each}
  </ol>
{/snippet}

<PaneHeader title={m.today.title}>
  {#if records.today}
    <button type="button" class="button" onclick={() => records.gather()}><RefreshCw />{m.today.update}</button>
  {/if}
</PaneHeader>

<Column>
  {#if operator && operator.name === null}
    <OperatorName {operator} likely={records.briefed} onnamed={() => records.gather()} />
  {/if}
  <!-- Update can be pressed far down the day. -->
  {#if records.gathering.busy}
    <div {@attach reveal}><Busy text={m.today.gathering} /></div>
  {:else if records.gathering.problem}
    <div {@attach reveal}>
      <ProblemNote
        problem={records.gathering.problem}
        tone="waiting"
        ondismiss={() => (records.gathering.problem = null)}
      />
    </div>
  {/if}
  {#if records.loading.problem}
    <ProblemNote problem={records.loading.problem} onretry={() => records.load()} />
  {:else if !records.list}
    <Busy />
  {:else if records.today}
    {const { briefing, also } = $derived(records.today)}
    {const later = $derived(briefing.jobs.filter((job) => job.later))}
    <header>
      <h2 dir="auto">{briefing.operator}</h2>
      <p class="quiet">{m.today.saved(briefing.jobs.length)}, {asOf(briefing.at, now())}</p>
    </header>
    {#if operator?.name && operator.name !== briefing.operator}
      <Note tone="waiting"><p>{m.today.isOthers(briefing.operator)}</p></Note>
    {:else if !isSameDay(briefing.at, now())}
      <Note tone="waiting"><p>{m.today.isOld}</p></Note>
    {/if}
    {#if briefing.gaps.length > 0}
      <Note tone="wrong">
        <p><strong>{m.today.gaps}</strong></p>
        {#each briefing.gaps as { source, why }}
          <p dir="auto">{source}: {why}</p>
        {/each}
      </Note>
    {/if}
    {#if briefing.shortages.length > 0}
      <section class="card shortages">
        <h3>{m.today.shortages}</h3>
        <Supplies supplies={briefing.shortages} />
        <p class="quiet">{m.today.notReserved}</p>
      </section>
    {/if}
    {#if briefing.jobs.length === 0}
      <p>{m.today.noJobs(briefing.operator)}</p>
      <div>
        <button type="button" class="button" onclick={() => workspace.showSettings({ section: "operator" })}>
          {m.today.changeName}
        </button>
      </div>
    {:else if later.length === briefing.jobs.length}
      <p>{m.today.nothingDue}</p>
    {:else}
      <h3 class="caption">{m.today.dueNow}</h3>
      {@render cards(briefing.jobs.filter((job) => !job.later))}
    {/if}
    {#if later.length > 0}
      <h3 class="caption">{m.today.later}</h3>
      {@render cards(later)}
    {/if}
    {#each also as { label, result }}
      <Disclosure {label}>
        {#each result as value}
          <div><Value {value} /></div>
        {/each}
      </Disclosure>
    {/each}
  {:else if !records.gathering.busy}
    <Empty icon={CalendarCheck} title={m.today.emptyTitle} text={m.today.emptyText}>
      {#if operator?.name}
        <button type="button" class="button primary" onclick={() => records.gather()}>{m.today.get}</button>
      {/if}
    </Empty>
  {/if}
</Column>

<Questions />

<style>
  header h2 {
    font-size: 20px;
    letter-spacing: -0.01em;
  }

  .shortages {
    padding: 12px 16px;
  }

  h3.caption {
    margin-block: 4px -8px;
  }
</style>
