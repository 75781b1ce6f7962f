<!-- What the person should know of one change before they approve it. -->
<script lang="ts">
  import { TriangleAlert, Users } from "../icons";
  import { m } from "../messages";
  import type { ChangeView } from "../protocol.gen";
  import Diff from "./Diff.svelte";
  import { wordingOf } from "./diff";

  /** `assure`: nothing else says whether this one can be undone. */
  const { change, assure }: { change: ChangeView; assure: boolean } = $props();
  const moved = $derived(change.record?.moved ?? []);
</script>

{#if change.destructive}
  <p data-tone="wrong"><TriangleAlert />{m.review.destructive}</p>
{/if}
{#if change.may_repeat}
  <p data-tone="waiting"><TriangleAlert />{m.change.mayRepeat}</p>
{/if}
{#if assure && change.assurance !== "undoable"}
  <p data-tone="waiting"><TriangleAlert />{m.assurance.all(change.assurance, 1)}</p>
{/if}
{#if moved.length > 0}
  <div class="theirs stack">
    <p data-tone="waiting"><Users />{m.change.cameBack}</p>
    {#each moved as { label, pieces }}
      <div class="moved">
        <span class="quiet">{label}</span><Diff {pieces} wording={wordingOf(change.record, label)} />
      </div>
    {/each}
  </div>
{/if}
{#if change.confirmations.length > 0}
  <p class="quiet">{m.review.confirmations(change.confirmations)}</p>
{/if}

<style>
  [data-tone] {
    --icon: 14px;
    display: flex;
    gap: 7px;
    color: var(--tone);
    font-size: 13px;
    font-weight: 500;
  }

  [data-tone] > :global(svg) {
    margin-top: 2px;
  }

  .theirs {
    --gap: 3px;
    padding: 7px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    font-size: 13px;
  }

  .moved {
    display: grid;
    grid-template-columns: min(101px, 28%) minmax(0, 1fr);
    gap: 12px;
  }
</style>
