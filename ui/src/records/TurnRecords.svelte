<!-- Under a turn: the records that it was about, and the way to the day that it gathered or belongs to. -->
<script lang="ts">
  import { engine } from "../backend";
  import { CalendarCheck } from "../icons";
  import { m } from "../messages";
  import type { ConversationId, RecordId } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import OperatorName from "./OperatorName.svelte";
  import RecordCard from "./RecordCard.svelte";
  import type { TurnEnd } from "./turnEnds";

  const { conversation, end }: { conversation: ConversationId; end: TurnEnd } = $props();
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

  const shown = $derived(ids.flatMap((id) => records.find(id) ?? []));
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
  <OperatorName {operator} skippable />
{/if}

<style>
  .today {
    flex-wrap: wrap;
    gap: 4px 12px;
  }
</style>
