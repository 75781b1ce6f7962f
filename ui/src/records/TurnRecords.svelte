<!-- Under a turn: the records that it was about, and the way to the day that it gathered or belongs to. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { engine } from "../backend";
  import { CalendarCheck } from "../icons";
  import { m } from "../messages";
  import type { ConversationId, EntryId, RecordId } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import OperatorName from "./OperatorName.svelte";
  import RecordCard from "./RecordCard.svelte";
  import type { TurnEnd } from "./turnEnds";

  /** `subjects` holds the records of each turn on screen, so that one has a card only at the latest. */
  type Props = { conversation: ConversationId; end: TurnEnd; subjects: Map<EntryId, RecordId[]> };
  const { conversation, end, subjects }: Props = $props();
  const workspace = useWorkspace();
  const { records } = workspace;
  const { operator } = $derived(workspace.view);
  const { answer, isBriefing, isLast } = $derived(end);

  let ids = $state.raw<RecordId[]>([]);
  $effect(() => {
    // The conversation says all that matters without its cards, so a failure goes unsaid.
    engine("records_of_turn", { conversation, answer }).then(
      (found) => (ids = found ?? []),
      () => {},
    );
  });
  $effect(() => {
    if (ids.length > 0 || isBriefing) records.follow();
  });

  $effect(() => {
    const [own, found] = [answer, ids];
    untrack(() => subjects.set(own, found));
    return () => subjects.delete(own);
  });

  const comesLater = (id: RecordId) => [...subjects].some(([other, found]) => other > answer && found.includes(id));
  const shown = $derived(ids.filter((id) => !comesLater(id)).flatMap((id) => records.find(id) ?? []));
  const leadsToToday = $derived(isBriefing || (isLast && ids.some((id) => records.jobOf(id))));
</script>

{#each shown as record (record.id)}
  <RecordCard {record} />
{/each}
{#if leadsToToday && records.today}
  <div class="row today">
    <button type="button" class={["button", { primary: isBriefing }]} onclick={() => workspace.showRecords("today")}>
      <CalendarCheck />{m.today.open}
    </button>
    {#if isBriefing && isLast}
      <p class="quiet">{m.today.saved(records.today.briefing.jobs.length)}</p>
    {/if}
  </div>
{/if}
{#if isBriefing && isLast && operator && !operator.asked}
  <OperatorName {operator} likely={records.briefed} skippable />
{/if}

<style>
  .today {
    flex-wrap: wrap;
    gap: 4px 12px;
  }
</style>
