<!-- A table's headings and rows. Of many rows, only those in sight are drawn. -->
<script lang="ts">
  import { Virtualizer } from "virtua/svelte";
  import { ArrowDown, ArrowUp } from "../icons";
  import { m } from "../messages";
  import type { Table } from "../protocol.gen";
  import { cellText } from "./cells";
  import type { Viewing } from "./viewing.svelte";

  const MOST_DRAWN = 150;
  const LONGEST_CELL = 600;
  /** In characters. A cell of up to this many stays on one line. */
  const SHORT = 24;

  /** `brief` cuts a cell after two lines. */
  type Props = { viewing: Viewing; table: Table; places: number[]; brief: boolean };
  const { viewing, table, places, brief }: Props = $props();

  const isLong = $derived(!brief && table.rows.length > MOST_DRAWN);
  /** For each column its longest text, judged by the first rows so that scrolling moves nothing sideways. */
  const lengths = $derived(
    table.columns.map(({ kind }, at) =>
      Math.max(...table.rows.slice(0, MOST_DRAWN).map((row) => cellText(row[at] ?? "", kind).length)),
    ),
  );
  const widths = $derived(
    table.columns.map(({ label }, at) => Math.min(Math.max(lengths[at] ?? 0, label.length + 2), 44) + 4),
  );
  /** A path breaks after a slash, and not inside a word. */
  const betweenSlashes = (text: string) => (text.length > SHORT && text.match(/[^/]*\/|[^/]+/g)) || [text];
  let frame = $state<HTMLElement>();
  let headHeight = $state(0);

  $effect(() => {
    void places;
    if (frame) frame.scrollTop = 0;
  });
</script>

{#snippet cells(place: number)}
  {#each table.columns as { kind }, at}
    {const cell = $derived(table.rows[place]?.[at] ?? "")}
    {const text = $derived(cellText(cell, kind))}
    {const cut = $derived(text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text)}
    <td class={[kind, { missing: !cell, wraps: (lengths[at] ?? 0) > SHORT }]}>
      {#if text}
        <div dir="auto" title={brief && text.length > SHORT ? cut : undefined}>
          {#each betweenSlashes(cut) as part}
            {part}<wbr>
          {/each}
        </div>
      {:else}
        <span class="unseen">{m.table.noValue}</span>
      {/if}
    </td>
  {/each}
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, also from the keyboard) -->
<!-- biome-ignore lint/a11y/noNoninteractiveTabindex: as above -->
<section bind:this={frame} class={{ brief, long: isLong }} tabindex="0" aria-label={m.conversation.table}>
  <table
    aria-rowcount={viewing.shown.length + 1}
    style:--columns={widths.map((width) => `minmax(0, ${width}fr)`).join(" ")}
    style:--width="{widths.reduce((sum, width) => sum + width, 0)}ch"
  >
    <thead bind:offsetHeight={headHeight}>
      <tr aria-rowindex={1}>
        {#each table.columns as { label, kind }, at}
          {const sort = $derived(viewing.sort?.column === at ? viewing.sort : null)}
          {const Arrow = $derived(sort?.descending ? ArrowDown : ArrowUp)}
          <th scope="col" class={kind} aria-sort={sort ? (sort.descending ? "descending" : "ascending") : undefined}>
            <button type="button" onclick={() => viewing.sortBy(at)}>
              <span class="clip" dir="auto">{label}</span><Arrow />
            </button>
          </th>
        {/each}
      </tr>
    </thead>
    {#if !isLong}
      <tbody>
        {#each places as place, index (place)}
          <tr aria-rowindex={index + 2}>
            {@render cells(place)}
          </tr>
        {/each}
      </tbody>
    {:else if frame}
      <Virtualizer
        data={places}
        as="tbody"
        item="tr"
        scrollRef={frame}
        startMargin={headHeight}
        itemProps={({ index }) => ({ "aria-rowindex": index + 2 })}
      >
        {#snippet children(place)}
          {@render cells(place)}
        {/snippet}
      </Virtualizer>
    {/if}
  </table>
</section>

<style>
  section {
    position: relative;
    min-height: 110px;
    overflow: auto;
    outline-offset: -2px;
    font-size: 13px;
  }

  .brief {
    min-height: 0;
  }

  table {
    min-width: 100%;
    border-spacing: 0;
  }

  thead {
    position: sticky;
    top: 0;
    z-index: 1;
  }

  th {
    padding: 0;
    border-top: 1px solid var(--line);
    background: var(--wash);
  }

  button {
    --icon: 12px;
    display: flex;
    align-items: center;
    gap: 2px;
    width: 100%;
    min-width: var(--target-small);
    min-height: var(--target);
    padding-inline: 16px 0;
    color: var(--quiet);
    font-weight: 500;
    outline-offset: -2px;
  }

  button:hover,
  [aria-sort] button {
    color: var(--text);
  }

  th:not([aria-sort]) button:not(:hover, :focus-visible) > :global(svg) {
    visibility: hidden;
  }

  td {
    padding-block: 7px;
    padding-inline: 16px 0;
    border-top: 1px solid var(--line);
    vertical-align: top;
    white-space: nowrap;
  }

  td:last-child,
  td.number {
    padding-inline-end: 16px;
  }

  td.number {
    font-variant-numeric: tabular-nums;
    text-align: end;
  }

  .number button {
    flex-direction: row-reverse;
    padding-inline: 0 16px;
  }

  .missing {
    color: var(--quiet);
    font-style: italic;
  }

  .wraps div,
  .long div {
    white-space: pre-line;
    overflow-wrap: anywhere;
  }

  .brief div {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }

  section:not(.long) .wraps div {
    min-width: 18ch;
  }

  /* Rows that are placed one by one cannot share a table's columns. */
  .long {
    height: 92vh;
  }

  .long table {
    min-width: var(--width);
  }

  .long table,
  .long :global(:is(thead, tbody)) {
    display: block;
  }

  .long :global(tr) {
    display: grid;
    grid-template-columns: var(--columns);
  }
</style>
