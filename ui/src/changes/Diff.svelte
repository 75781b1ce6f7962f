<!-- One field, word by word. What goes is struck through, and what comes is underlined. -->
<script lang="ts">
  import { m } from "../messages";
  import ExactText from "../parts/ExactText.svelte";
  import type { Piece, PieceKind } from "../protocol.gen";
  import { type Part, type Side, toRuns } from "./diff";

  /** With `wording`, each piece is a whole value such as `in_progress`, and is put in those words. */
  type Props = { pieces: Piece[]; side?: Side; wording?: (value: string) => string; uncut?: boolean };
  const { pieces, side = "both", wording, uncut = false }: Props = $props();

  const PARAGRAPH_TAGS = /^(<\/?p>)+$/i;

  const isBrief = ([first, ...rest]: Part[]) => rest.length === 0 && /^.{1,24}$/u.test(first?.text ?? "");

  let whole = $state(false);
  const short = $derived(toRuns(pieces, side, uncut));
  const runs = $derived(whole ? toRuns(pieces, side, true) : short);
  const isShortened = $derived(short.some(({ kind }) => kind === "gap"));
  const isEmpty = $derived(
    pieces.every(({ kind, text }) => text === "" || kind === (side === "before" ? "added" : "removed")),
  );
  const isAll = (wanted: PieceKind) => pieces.every(({ kind, text }) => kind === wanted || text === "");
  /** A text that comes or goes as a whole is read as paragraphs. Every other tag in it is still spelt out. */
  const isWhole = $derived(
    (isAll("added") || isAll("removed")) && pieces.some(({ markup, text }) => !markup && text.trim() !== ""),
  );
  const isUnchanged = $derived(side === "both" && !isEmpty && pieces.every(({ kind }) => kind === "same"));
</script>

{#snippet exactly(parts: Part[])}
  {#each parts as { text, markup }, at}
    {#if isWhole && markup && PARAGRAPH_TAGS.test(text)}
      {#if at > 0 && at < parts.length - 1}
        <span class="paragraph"></span>
      {/if}
    {:else if wording}
      <span title={text}>{wording(text)}</span>
    {:else}
      <span class={{ markup }}><ExactText {text} /></span>
    {/if}
  {/each}
{/snippet}

<div class="diff" dir="auto">
  <span>
    {#each runs as run}
      {#if run.kind === "same"}
        <span class="same">{wording?.(run.text) ?? run.text}</span>
      {:else if run.kind === "gap"}
        <span class="gap">{m.diff.gap}</span>
      {:else if side !== "both"}
        <span class={{ differs: runs.length > 1 }}>{@render exactly(run.parts)}</span>
      {:else if run.kind === "removed"}
        <del class={{ brief: isBrief(run.parts) }} data-word={m.diff.removed}>{@render exactly(run.parts)}</del>
      {:else}
        <ins class={{ brief: isBrief(run.parts), alone: isWhole }} data-word={m.diff.added}
          >{@render exactly(run.parts)}</ins
        >
      {/if}
    {/each}
  </span>
  {#if isEmpty}
    <i>{m.diff.empty}</i>
  {:else if isUnchanged}
    <i>{m.diff.unchanged}</i>
  {/if}
  {#if isShortened}
    <button type="button" class="link quiet" aria-expanded={whole} onclick={() => (whole = !whole)}>
      {whole ? m.diff.less : m.diff.whole}
    </button>
  {/if}
</div>

<style>
  .diff {
    position: relative;
    line-height: 1.55;
    overflow-wrap: anywhere;
  }

  .same {
    white-space: pre-line;
  }

  del,
  ins,
  .differs {
    padding: 1px 3px;
    border-radius: 4px;
    -webkit-box-decoration-break: clone;
    box-decoration-break: clone;
  }

  .paragraph {
    display: block;
    height: 3px;
  }

  del {
    background: var(--wrong-tint);
    color: var(--wrong);
  }

  ins {
    background: var(--good-tint);
    color: var(--good);
    text-underline-offset: 3px;
  }

  /* There is nothing to tell it from, and underlined paragraphs are hard to read. */
  .alone {
    text-decoration: none;
  }

  /* A word or two are not split over lines. */
  .brief {
    display: inline-block;
    line-height: 1.25;
  }

  del:has(+ ins) {
    margin-inline-end: 3px;
  }

  /* Screen readers pass over both elements in silence. */
  [data-word]::before {
    content: attr(data-word);
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }

  .differs {
    background: var(--wash);
    font-weight: 600;
  }

  .markup {
    font: 12px var(--mono);
    unicode-bidi: plaintext;
  }

  .gap {
    margin-inline: 4px;
  }

  .gap,
  i {
    color: var(--quiet);
  }

  .gap:first-child {
    margin-inline-start: 0;
  }

  button {
    white-space: nowrap;
  }
</style>
