<!-- All that a change writes: its fields word by word, and any other argument as it is sent. -->
<script lang="ts">
  import type { Write } from "../conversation/rows";
  import { Pencil } from "../icons";
  import { m } from "../messages";
  import IconButton from "../parts/IconButton.svelte";
  import Value from "../parts/Value.svelte";
  import type { Field } from "../protocol.gen";
  import CorrectDialog, { type Correctable } from "./CorrectDialog.svelte";
  import Diff from "./Diff.svelte";
  import { editsOf, factOf, nameOf, otherFields } from "./describe";
  import { wordingOf } from "./diff";
  import Translated from "./Translated.svelte";

  /** A number is shown as a text is, and only a text can be corrected. */
  const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/;
  const GUID = /^\{?[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\}?$/i;

  const { write }: { write: Write } = $props();

  const { change } = $derived(write);
  const moved = $derived(change.state === "stale" ? (change.record?.moved ?? []) : []);
  const edits = $derived(editsOf(change));
  const unmoved = $derived(edits.filter((edit) => !moved.some(({ label }) => label === edit.label)));
  const others = $derived(otherFields(change));
  const hasMore = $derived(unmoved.length + others.length > 0);
  let correcting = $state.raw<Correctable | null>(null);

  /** A text with characters spelt out is not the text that is sent, so it is no start for a correction. */
  function correctable({ name, label, value }: Field): Correctable | null {
    if (change.record || change.state !== "proposed" || value.type !== "text") return null;
    return value.text.includes("\\u{") || NUMBER.test(value.text)
      ? null
      : { name, label, text: value.text, pieces: [] };
  }
</script>

{#snippet pencil(field: Correctable | null)}
  {#if field}
    <span class="pencil">
      <IconButton
        icon={Pencil}
        label={m.change.correctOf(field.label, nameOf(write))}
        onclick={() => (correcting = field)}
      />
    </span>
  {/if}
{/snippet}

{#each moved as { label, pieces }}
  {const yours = $derived(edits.find((edit) => edit.label === label))}
  {const wording = $derived(wordingOf(change.record, label))}
  {#if moved.length > 1 || !yours || hasMore}
    <p class="caption">{label}</p>
  {/if}
  <dl>
    <dt>{yours ? m.change.saw : m.change.was}</dt>
    <dd><Diff {pieces} {wording} side="before" /></dd>
    <dt>{m.change.now}</dt>
    <dd><Diff {pieces} {wording} side="after" /></dd>
    {#if yours}
      <dt>{m.change.yours}</dt>
      <dd><Diff pieces={yours.pieces} {wording} side="after" /></dd>
    {/if}
  </dl>
{/each}

{#if moved.length > 0 && hasMore}
  <p class="caption own">{unmoved.length < edits.length ? m.change.restOfYours : m.change.yourChange}</p>
{/if}
<dl>
  {#each unmoved as { name, label, pieces, correctable: text, translation }}
    <dt title={name}>{label}</dt>
    <dd>
      {#if translation}
        <Translated {translation} {pieces} into={factOf(change, "Language")} />
      {:else}
        <Diff {pieces} wording={wordingOf(change.record, label)} />
      {/if}
      {@render pencil(text === null ? null : { name, label, text, pieces })}
    </dd>
  {/each}
  {#each others as field}
    {const wide = $derived(field.value.type === "fields")}
    <dt class={{ wide }} title={field.name}>{field.label}</dt>
    <dd class={{ wide, id: field.value.type === "text" && GUID.test(field.value.text) }}>
      <div><Value value={field.value} exact /></div>
      {@render pencil(correctable(field))}
    </dd>
  {/each}
</dl>

{#if change.fields.length === 0}
  <p class="quiet">{m.review.noFields}</p>
{/if}

{#if correcting && change.state === "proposed"}
  <CorrectDialog change={change.id} field={correcting} onclose={() => (correcting = null)} />
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: min(112px, 28%) minmax(0, 1fr);
    align-items: baseline;
    gap: 3px 12px;
  }

  dl:not(:has(dt)) {
    display: none;
  }

  .own {
    margin-top: 4px;
    padding-top: 8px;
    border-top: 1px solid var(--line);
  }

  dt {
    color: var(--quiet);
    overflow-wrap: anywhere;
  }

  dd {
    display: flex;
    gap: 4px;
  }

  dd > :global(div) {
    flex: 1;
    min-width: 0;
  }

  /* It is sent, so it is shown, but nobody reads it. */
  .id {
    color: var(--quiet);
    font: 12px var(--mono);
  }

  .wide {
    grid-column: 1 / -1;
  }

  dd.wide {
    --labels: 100px;
    padding-inline-start: 11px;
    border-inline-start: 1px solid var(--line);
  }

  .pencil {
    --icon: 14px;
    display: flex;
    margin: -4px -6px -4px 0;
  }
</style>
