<!-- Rich text is corrected as the words of its changed paragraphs, and any other text as it is sent. -->
<script lang="ts" module>
  import type { ChangeId, Piece } from "../protocol.gen";

  export type Correctable = { name: string; label: string; text: string; pieces: Piece[] };
</script>

<script lang="ts">
  import { tick, untrack } from "svelte";
  import { engine } from "../backend";
  import { asTyped, withLineEndsOf } from "../forms/lineEnds";
  import { m } from "../messages";
  import Modal from "../parts/Modal.svelte";
  import Note from "../parts/Note.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { Task } from "../parts/task.svelte";
  import { firstAddition } from "./diff";
  import { firstNewWords, htmlOf, linksIn, paragraphsOf, retyped, wordsOf } from "./paragraphs";

  const { change, field, onclose }: { change: ChangeId; field: Correctable; onclose: () => void } = $props();
  const id = $props.id();
  const { name, label, text: proposed, pieces } = untrack(() => field);

  const drawn = pieces.some(({ kind, markup }) => markup && kind !== "removed") ? paragraphsOf(pieces) : [];
  const offered = drawn.flatMap((it, place) =>
    it.isChanged && wordsOf(it).trim() !== "" ? [{ paragraph: it, place }] : [],
  );
  let paragraphs = $state.raw(drawn);
  let asWords = $state(offered.length > 0 && htmlOf(drawn) === proposed);
  let typed = $state(asTyped(proposed));
  const links = linksIn(drawn);
  const lostLinks = $derived(links - linksIn(paragraphs));
  let wholeBox = $state<HTMLElement>();
  const saving = new Task();

  function save(event: SubmitEvent) {
    event.preventDefault();
    const text = asWords ? htmlOf(paragraphs) : withLineEndsOf(proposed, typed);
    saving.run(async () => {
      if (text !== proposed) await engine("correct", { change, field: name, text });
      onclose();
    });
  }

  /** Words that are put back as they were, as by Ctrl+Z, get their links back too. */
  function retype(place: number, { value, selectionEnd }: HTMLTextAreaElement) {
    const [first, last] = [drawn[place], paragraphs[place]];
    if (!first || !last) return;
    paragraphs = paragraphs.with(place, value === wordsOf(first) ? first : retyped(last, value, selectionEnd));
  }

  async function showHtml() {
    [typed, asWords] = [asTyped(htmlOf(paragraphs)), false];
    await tick();
    wholeBox?.focus();
  }

  /** In a long text, the words to correct are most likely the new ones. */
  function selectAddition(box: HTMLTextAreaElement) {
    const range = firstAddition(pieces, proposed);
    const inBox = (place: number) => asTyped(proposed.slice(0, place)).length;
    if (range) box.setSelectionRange(inBox(range[0]), inBox(range[1]));
  }

  function rowsFor(text: string): number {
    const rows = text.split("\n").reduce((sum, line) => sum + 1 + Math.floor(line.length / 55), 1);
    return Math.min(rows, 16);
  }
</script>

<Modal title={m.change.correct(label)} {onclose}>
  <form class="stack" onsubmit={save}>
    <div class="field">
      {#if asWords}
        {#each offered as { paragraph, place }, index}
          <textarea
            aria-label={offered.length > 1 ? m.change.paragraph(label, index + 1) : label}
            aria-describedby={id}
            rows={rowsFor(wordsOf(paragraph))}
            dir="auto"
            value={wordsOf(paragraph)}
            oninput={({ currentTarget }) => retype(place, currentTarget)}
            {@attach (box) => box.setSelectionRange(...firstNewWords(paragraph))}
          ></textarea>
        {/each}
      {:else}
        <textarea
          bind:this={wholeBox}
          aria-label={label}
          aria-describedby={id}
          rows={rowsFor(proposed) + 1}
          dir="auto"
          bind:value={typed}
          {@attach selectAddition}
        ></textarea>
      {/if}
      <p class="quiet" {id}>{asWords ? m.change.wordsHint : ""} {m.change.correctHint}</p>
    </div>
    {#if asWords && lostLinks > 0}
      <Note tone="waiting"><p>{m.change.lostLinks(lostLinks)}</p></Note>
    {/if}
    {#if saving.problem}
      <ProblemNote problem={saving.problem} />
    {/if}
    <div class="actions">
      {#if asWords}
        <button type="button" class="link quiet" onclick={showHtml}>{m.change.asHtml}</button>
      {/if}
      <button type="button" class="button" onclick={onclose}>{m.common.cancel}</button>
      <button type="submit" class="button primary">{m.change.useText}</button>
    </div>
  </form>
</Modal>

<style>
  .link {
    margin-inline-end: auto;
  }
</style>
