<!-- The changes of one review: waiting in their conversation, or sent and open to be undone together. -->
<script lang="ts">
  import { engine } from "../backend";
  import { openReview } from "../conversation/branches";
  import { Undo } from "../icons";
  import { m } from "../messages";
  import LongList from "../parts/LongList.svelte";
  import { batchStatus, type Status } from "../parts/status";
  import { Task } from "../parts/task.svelte";
  import type { EntryId } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import { toUndo, undo } from "./actions";
  import ChangeLine from "./ChangeLine.svelte";
  import { hour, stamp } from "./dates";
  import { idOf, nameOf, type Recorded, recorded, timeOf } from "./describe";
  import type { Group } from "./groups";
  import Line from "./Line.svelte";
  import Origin from "./Origin.svelte";
  import UndoAll from "./UndoAll.svelte";

  const NAMED = 2;

  /** `filtered`: the review may have held more, which the person has chosen not to see. */
  const { group, filtered }: { group: Group; filtered: boolean } = $props();
  const workspace = useWorkspace();

  const [first, ...rest] = $derived(group);
  const sheet = $derived(first.sheet);
  const waits = $derived(first.call.change.state === "proposed");
  const names = $derived([...new Set(group.map(({ call }) => nameOf(call)))]);
  const name = $derived(m.changes.sheet(group.length, names.slice(0, NAMED), names.length > NAMED));
  const status = $derived(batchStatus([first.call, ...rest.map(({ call }) => call)]));
  const isMixed = $derived(rest.some(({ call }) => call.change.state !== first.call.change.state));
  const pill: Status = $derived.by(() => {
    if (waits) return { ...status, word: m.changes.inReview };
    if (!isMixed) return status;
    const isPartlyUndone = status.tone !== "wrong" && group.some(({ call }) => call.change.state === "undone");
    return isPartlyUndone
      ? { icon: Undo, tone: "plain", word: m.changes.partlyUndone }
      : { ...status, word: m.changes.mixed };
  });
  const facts = $derived([
    first.call.change.undoes !== null && m.change.isUndo,
    isMixed && status.word,
    first.call.service,
    waits ? stamp(timeOf(first), Date.now()) : hour(timeOf(first)),
  ]);
  let open = $state(false);
  const task = new Task();

  const canUndo = ({ call }: Recorded) => call.change.can_undo;

  /** The list leaves out what was cancelled, so a review that was stopped midway would pass for whole. */
  async function countCancelled(sheet: EntryId) {
    const all = await engine("changes_of_sheet", { sheet });
    return all.filter(({ call }) => call.change?.state === "cancelled").length;
  }

  async function undoAll() {
    const all = filtered ? group : (await engine("changes_of_sheet", { sheet })).map(recorded);
    await undo(workspace, toUndo(all.map(({ call }) => call)), null);
  }
</script>

<Line status={pill} {name} {task} bind:open={() => (waits ? undefined : open), (it) => (open = it ?? false)}>
  {#snippet about()}
    <Origin {facts} conversation={first.conversation} />
  {/snippet}
  {#snippet buttons()}
    {#if waits}
      <button type="button" class="button" onclick={() => openReview(workspace, first.conversation, first.sheet)}>
        {m.changes.openReview}
      </button>
    {:else if group.some(canUndo)}
      <UndoAll word={filtered ? m.change.undoShown : m.change.undoAll} {task} onundo={undoAll} />
    {/if}
  {/snippet}
  {#snippet below()}
    {#if open}
      {#await countCancelled(sheet) then cancelled}
        {#if cancelled > 0}
          <p>{m.rest.notSent(cancelled)}</p>
        {/if}
      {/await}
      <div class="card">
        <LongList label={name} rows={group} key={idOf}>
          {#snippet children(recorded)}
            <ChangeLine {recorded} inGroup />
          {/snippet}
        </LongList>
      </div>
    {/if}
  {/snippet}
</Line>

<style>
  p {
    margin: 0 16px 10px;
    color: var(--waiting);
    font-weight: 500;
  }

  div {
    margin: 0 12px 12px;
    border-radius: var(--radius);
    background: var(--page);
  }
</style>
