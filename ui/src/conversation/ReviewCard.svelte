<!-- All the writes of one answer: first to be decided on, then with what became of each. -->
<script lang="ts">
  import { commonFolder } from "../changes/describe";
  import { ClipboardCheck, Eye } from "../icons";
  import { m } from "../messages";
  import LongList from "../parts/LongList.svelte";
  import { batchStatus } from "../parts/status";
  import TickLine from "../parts/TickLine.svelte";
  import { Task } from "../parts/task.svelte";
  import type { ChangeState, ConversationId, ConversationSummary, Timestamp } from "../protocol.gen";
  import { isRunning, useWorkspace } from "../shell/workspace.svelte";
  import Decision from "./Decision.svelte";
  import Remarks from "./Remarks.svelte";
  import ReviewEnd from "./ReviewEnd.svelte";
  import ReviewRow from "./ReviewRow.svelte";
  import { toolOf, type Write } from "./rows";
  import Sheet from "./Sheet.svelte";

  const NEVER_LEFT: ChangeState[] = ["proposed", "declined", "cancelled", "stale"];
  const PRESSING: ChangeState[] = ["proposed", "stale", "mismatch", "unknown", "failed", "denied"];
  /** A review with more rows than this is not taken in at a glance. */
  const FEW = 4;

  /** `at` is when it was drawn up. */
  type Props = {
    conversation: ConversationId;
    at: Timestamp;
    writes: Write[];
    remarks: string[];
    onanswered: () => void;
  };
  const { conversation, at, writes, remarks, onanswered }: Props = $props();
  const workspace = useWorkspace();
  const { ticks } = workspace;

  const waiting = $derived(writes.filter(({ change }) => change.state === "proposed"));
  const ticked = $derived(new Set(waiting.filter(({ change }) => ticks.isTicked(change, at, waiting.length === 1))));
  const hasBoxes = $derived(waiting.length > 1 || ticked.size === 0);

  const deciding = new Task();
  /** The conversation as it stood at the click. Until there is news of it, its turn is about to go on. */
  let answeredAt = $state.raw<ConversationSummary>();
  const resumes = $derived(answeredAt !== undefined && answeredAt === workspace.summary && waiting.length === 0);

  function answered() {
    answeredAt = workspace.summary;
    onanswered();
  }

  /** A change that has been in the outbox no longer belongs to the turn. */
  const turnHas = (...states: ChangeState[]) =>
    writes.some(({ change }) => change.queued_at === null && states.includes(change.state));
  const underWay = $derived((isRunning(workspace.turn) || resumes) && turnHas("approved", "sending"));
  /** Changes join a review one by one. It appears whole, and no click approves one that has only just come. */
  const growing = $derived(isRunning(workspace.turn) && turnHas("proposed"));
  let appeared = $state(false);
  $effect.pre(() => {
    if (!growing || underWay) appeared = true;
  });

  const isPressing = ({ change }: Write) => PRESSING.includes(change.state);
  const rows = $derived(
    writes.length > FEW ? [...writes.filter(isPressing), ...writes.filter((it) => !isPressing(it))] : writes,
  );
  const [first, ...rest] = $derived(writes);
  const names = $derived.by(() => {
    if (rest.length > 0) return new Set(writes.map(toolOf)).size > 1 ? "tool" : "nothing";
    // Its edits say what it does, unless it deletes.
    return first?.change.destructive ? "tool" : "service";
  });
  const folder = $derived(commonFolder(writes.map(({ change }) => change)));
  const assure = $derived(new Set(waiting.map(({ change }) => change.assurance)).size > 1);
  const notes = $derived([
    ...new Set(
      (waiting.length > 0 ? waiting : writes.filter(hasLeft)).flatMap(({ change }) => change.record?.note ?? []),
    ),
  ]);

  function hasLeft({ change }: Write) {
    return !NEVER_LEFT.includes(change.state);
  }

  const remark = $derived.by(() => {
    const nothingLeft = !writes.some(hasLeft);
    if (waiting.length > 0) return nothingLeft ? m.review.nothingSent : m.review.stillWaiting(waiting.length);
    if (nothingLeft) return m.review.nothingWasSent;
    return first && rest.length > 0 && !underWay ? batchStatus([first, ...rest]).word : "";
  });
  const asks = $derived(waiting.length > 0 && !underWay);
  const holds = $derived(waiting.length > 0 || (!underWay && writes.some(({ change }) => change.state === "stale")));

  function tick(isTicked: (write: Write) => boolean) {
    const idOf = ({ change }: Write) => change.id;
    ticks.set(waiting.map(idOf), new Set(waiting.filter(isTicked).map(idOf)));
  }

  $effect(() => {
    if (waiting.length > 1 && ticks.isFromEarlierRun(at)) ticks.load();
  });
</script>

{#if appeared}
  <Sheet
    icon={holds ? Eye : ClipboardCheck}
    title={waiting.length > 0 ? m.review.title(waiting.length) : m.review.decided(writes.length)}
    {remark}
    waiting={holds}
  >
    {#if remarks.length > 0 || names === "nothing" || waiting.length > 1}
      <div class="about">
        <div class="row quiet">
          {#if waiting.length > 1}
            <TickLine
              label={m.review.tickAll}
              checked={ticked.size === waiting.length}
              onchange={(on) => tick(() => on)}
            />
          {/if}
          {#if names === "nothing"}
            <p class="tool">{[first?.title, first?.service, folder].filter(Boolean).join(" · ")}</p>
          {/if}
        </div>
        {#if waiting.length > 1 && ticked.size === 0 && ticks.isFromEarlierRun(at)}
          <p class="quiet lost">{m.review.ticksLost}</p>
        {/if}
        <Remarks {remarks} pressing={waiting.some(({ change }) => change.undoes !== null)} />
      </div>
    {/if}
    <LongList label={m.review.decided(writes.length)} {rows} key={({ change }) => change.id}>
      {#snippet children(write, index)}
        <ReviewRow
          {conversation}
          {write}
          place={index + 1}
          ticked={hasBoxes && write.change.state === "proposed" ? ticked.has(write) : null}
          ontick={(on) => tick((row) => (row === write ? on : ticked.has(row)))}
          {names}
          {folder}
          {assure}
          {underWay}
        />
      {/snippet}
    </LongList>
    <!-- It outlasts the click, so that a failure brings it back as the person left it. -->
    {#if asks || deciding.busy}
      <Decision
        {conversation}
        waiting={asks ? waiting : []}
        ticked={[...ticked]}
        {notes}
        {growing}
        {deciding}
        onanswered={answered}
      />
    {/if}
    {#if !asks}
      <ReviewEnd {conversation} {writes} {notes} {underWay} onundo={onanswered} />
    {/if}
  </Sheet>
{/if}

<style>
  .about {
    padding: 5px 16px;
  }

  .row {
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 0 12px;
  }

  .lost {
    color: var(--waiting);
    font-weight: 500;
  }

  .tool {
    padding-block: 3px;
  }
</style>
