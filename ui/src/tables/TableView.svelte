<!-- A table under its title and controls, and what it says of itself. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { Download, Search, TriangleAlert } from "../icons";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import Disclosure from "../parts/Disclosure.svelte";
  import Pill from "../parts/Pill.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import Grid from "./Grid.svelte";
  import type { Viewing } from "./viewing.svelte";

  const UNREAD_LISTED = 100;

  /** `more` follows the rows where `most` leaves some out. */
  type Props = { viewing: Viewing; most?: number; heading: Snippet; action: Snippet; more?: Snippet };
  const { viewing, most = Number.POSITIVE_INFINITY, heading, action, more }: Props = $props();
  const { table, shown, loading, exporting, exported } = $derived(viewing);
</script>

<header>
  <div class="title">
    {@render heading()}
    {#if table}
      <span class="quiet" role="status">{m.table.rows(shown.length, table.rows.length)}</span>
      {#if table.incomplete}
        <Pill icon={TriangleAlert} tone="waiting" word={m.table.incomplete} />
      {/if}
    {/if}
  </div>
  <div class="row controls">
    {#if table && table.rows.length > 1}
      <label class="row">
        <Search />
        <input dir="auto" aria-label={m.table.filter} placeholder={m.table.filterShort} bind:value={viewing.filter}>
      </label>
    {/if}
    <button
      type="button"
      class="button small"
      title={m.table.exportHint}
      disabled={!table}
      onclick={() => viewing.export()}
    >
      <Download />{m.table.export}
    </button>
    {@render action()}
  </div>
</header>

{#if loading.problem}
  <footer><ProblemNote problem={loading.problem} onretry={() => viewing.load()} /></footer>
{:else if !table}
  <footer><Busy /></footer>
{:else}
  {#if table.rows.length === 0}
    <p class="empty quiet">{table.incomplete ? m.table.noneSoFar : m.table.none}</p>
  {:else if shown.length === 0}
    <p class="empty quiet">{m.table.noMatch}</p>
  {:else}
    <Grid {viewing} {table} places={shown.slice(0, most)} brief={Number.isFinite(most)} />
  {/if}
  {#if shown.length > most}
    {@render more?.()}
  {/if}
  {#if table.notes.length > 0 || table.unread.length > 0 || exported || exporting.problem}
    <footer class="stack quiet">
      {#if table.notes.length > 0}
        <p dir="auto">{table.notes.join(" ")}</p>
      {/if}
      {#if table.unread.length > 0}
        <Disclosure label={m.table.unread(table.unread.length)}>
          <ul>
            {#each table.unread.slice(0, UNREAD_LISTED) as line}
              <li dir="auto">{line}</li>
            {/each}
          </ul>
          {#if table.unread.length > UNREAD_LISTED}
            <p>{m.table.moreUnread(table.unread.length - UNREAD_LISTED)}</p>
          {/if}
        </Disclosure>
      {/if}
      {#if exporting.problem}
        <ProblemNote problem={exporting.problem} />
      {:else if exported}
        <p class="saved" role="status">{m.table.exported(exported)}</p>
      {/if}
    </footer>
  {/if}
{/if}

<style>
  header,
  .title {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 10px;
  }

  header {
    flex: none;
    padding-block: 8px;
    padding-inline: 16px 10px;
  }

  .title {
    flex: 1 1 auto;
    min-width: 0;
  }

  .controls {
    gap: 6px;
    max-width: 100%;
    margin-inline-start: auto;
  }

  label {
    --icon: 14px;
    gap: 6px;
    width: 128px;
    min-width: 0;
    padding-inline: 8px;
    border: 1px solid color-mix(in srgb, var(--edge) 60%, var(--line));
    border-radius: var(--radius);
    color: var(--quiet);
  }

  label:focus-within {
    outline: 2px solid var(--good);
    outline-offset: -1px;
  }

  input {
    width: 100%;
    min-height: calc(var(--target-small) - 2px);
    outline: none;
    color: var(--text);
    font-size: 13px;
  }

  .empty,
  footer {
    border-top: 1px solid var(--line);
  }

  .empty {
    padding: 22px 16px;
    text-align: center;
  }

  footer {
    --gap: 2px;
    flex: none;
    padding: 9px 16px;
    overflow-wrap: anywhere;
  }

  .saved {
    color: var(--good);
  }
</style>
