<!-- A field's translation beside its source, with the text that it replaces. -->
<script lang="ts">
  import { TriangleAlert } from "../icons";
  import { m } from "../messages";
  import type { Piece, Translation } from "../protocol.gen";
  import Diff from "./Diff.svelte";
  import { languageName } from "./describe";
  import { wordedSides } from "./diff";

  /** `pieces` lead from the field's present text to the new one. `into` is the record's language. */
  type Props = { translation: Translation; pieces: Piece[]; into: string | undefined };
  const { translation, pieces, into }: Props = $props();

  const { replaces } = $derived(translation);
  const [source, translated] = $derived(wordedSides(translation.source, translation.translated));
  const from = $derived(languageName(translation.from));
  const target = $derived(into ? languageName(into) : m.translation.target);
  const old = $derived(pieces.filter(({ kind }) => kind !== "added").map((it): Piece => ({ ...it, kind: "same" })));
  // A link field is one tag with its words inside, so it is bound to differ.
  const markupDiffers = $derived(
    source.some(({ markup }) => !markup) && [...source, ...translated].some(({ kind }) => kind !== "same"),
  );
</script>

<div class="translated">
  <div class="side">
    <span class="language">{from}</span>
    <Diff pieces={source} side="before" uncut />
  </div>
  <div class="side new">
    <span class="language">{target}</span>
    <Diff pieces={translated} side="after" uncut />
  </div>
  {#if replaces}
    <div class="caution">
      <p><TriangleAlert />{m.translation.replaces(target)}</p>
      <Diff pieces={old} side="before" />
    </div>
  {/if}
  {#if markupDiffers}
    <div class="caution">
      <p><TriangleAlert />{m.translation.markupDiffers(from)}</p>
    </div>
  {/if}
</div>

<style>
  .translated {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 6px;
    margin-bottom: 4px;
  }

  .side {
    flex: 1 1 150px;
    min-width: 0;
    padding: 5px 9px 6px;
    border-radius: var(--radius);
    background: var(--wash);
  }

  .new {
    background: var(--good-tint);
  }

  .language {
    color: var(--quiet);
    font-size: 12px;
  }

  .caution {
    display: flex;
    flex: 1 1 100%;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 6px;
    min-width: 0;
    font-size: 13px;
  }

  p {
    --icon: 14px;
    display: flex;
    align-items: center;
    gap: 7px;
    color: var(--waiting);
    font-weight: 500;
  }
</style>
