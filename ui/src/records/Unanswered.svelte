<!-- Why no model answered a message, and the way to get the job done without one. -->
<script lang="ts">
  import { CalendarCheck, ChevronRight, Files } from "../icons";
  import { m } from "../messages";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import type { Problem } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import RecordCard from "./RecordCard.svelte";
  import RecordLine from "./RecordLine.svelte";
  import { isNamed, namedFirst } from "./showing";

  const OFFERED = 3;

  const { problem, onretry }: { problem: Problem; onretry: () => void } = $props();
  const workspace = useWorkspace();
  workspace.records.load();

  // The engine takes the guide for a local model, and would send the person off to start its program.
  const isPractised = $derived(workspace.model?.scripted && workspace.badDay.on.includes("no_signal"));
  const asked = $derived(workspace.conversation?.items?.findLast(({ body }) => body.type === "message")?.body);
  const text = $derived(asked?.type === "message" ? asked.text : "");
  const jobs = $derived(
    workspace.records.today?.briefing.jobs.flatMap((job) => workspace.records.find(job.record) ?? []),
  );
  const records = $derived(namedFirst([...new Set([...(jobs ?? []), ...(workspace.records.list ?? [])])], text));
  const named = $derived(records.slice(0, OFFERED).filter((it) => it.actions.length > 0 && isNamed(it, text)));
</script>

<div class="stack">
  <ProblemNote problem={isPractised ? { ...problem, ...m.badDay.noGuide } : problem} tone="waiting" {onretry} />
  <p class="quiet">{m.signal.kept} {records.length > 0 ? m.signal.offer : ""}</p>
  {#each named as record (record.id)}
    <RecordCard {record} />
  {/each}
  {#if records.length > 0 && named.length === 0}
    <ul class="card divided" aria-label={m.records.title}>
      {#each records.slice(0, OFFERED) as record (record.id)}
        <li class="row">
          <RecordLine {record}><ChevronRight /></RecordLine>
        </li>
      {/each}
    </ul>
  {/if}
  <div class="row ways">
    {#if workspace.records.today}
      <button type="button" class="button" onclick={() => workspace.showRecords("today")}>
        <CalendarCheck />{m.today.open}
      </button>
    {/if}
    {#if records.length > (named.length || OFFERED)}
      <button type="button" class="button" onclick={() => workspace.showRecords()}>
        <Files />{m.signal.allRecords(records.length)}
      </button>
    {/if}
  </div>
</div>

<style>
  div {
    --gap: 8px;
  }

  .ways {
    flex-wrap: wrap;
  }
</style>
