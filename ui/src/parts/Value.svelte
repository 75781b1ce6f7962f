<!-- Data for people who do not read JSON. With `exact`, even its white space is shown. -->
<script lang="ts">
  import { host, readable } from "../format";
  import { m } from "../messages";
  import type { Shown } from "../protocol.gen";
  import ExactText from "./ExactText.svelte";
  import Picture from "./Picture.svelte";
  import Value from "./Value.svelte";

  const { value, exact = false }: { value: Shown; exact?: boolean } = $props();
</script>

{#if value.type === "empty"}
  <i>{m.value.empty(value.raw)}</i>
{:else if value.type === "text"}
  <div class="text" dir="auto">
    {#if exact}
      <ExactText text={value.text} />
    {:else}
      {readable(value.text)}
    {/if}
  </div>
{:else if value.type === "flag"}
  {value.on ? m.value.yes : m.value.no}
{:else if value.type === "list"}
  <ol>
    {#each value.items as item}
      <li><Value value={item} {exact} /></li>
    {/each}
  </ol>
{:else if value.type === "fields"}
  <dl>
    {#each value.fields as field}
      {const wide = $derived(["fields", "table", "picture", "sound"].includes(field.value.type))}
      <dt class={{ wide }} title={field.name}>{field.label}</dt>
      <dd class={{ wide, nested: field.value.type === "fields" }}><Value value={field.value} {exact} /></dd>
    {/each}
  </dl>
{:else if value.type === "table"}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, also from the keyboard) -->
  <!-- biome-ignore lint/a11y/noNoninteractiveTabindex: as above -->
  <section class="table" tabindex="0" aria-label={m.conversation.table}>
    <table>
      <thead>
        <tr>
          {#each value.columns as column}
            <th scope="col">{column}</th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each value.rows as row}
          <tr>
            {#each row as cell}
              <td><div class="cell" dir="auto">{cell}</div></td>
            {/each}
          </tr>
        {/each}
      </tbody>
    </table>
  </section>
{:else if value.type === "picture"}
  <Picture source={value.source} />
{:else if value.type === "sound"}
  <!-- biome-ignore lint/a11y/useMediaCaption: a service sends none -->
  <audio controls preload="none" src={value.source} aria-label={m.value.sound}></audio>
{:else}
  <a href={value.url} dir="auto">{value.name || value.url}</a>
  <span class="quiet">{host(value.url)}</span>
{/if}

<style>
  i,
  dt,
  li::marker {
    color: var(--quiet);
  }

  .text,
  dt {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  ol {
    padding-inline-start: 22px;
    list-style: decimal;
  }

  li + li {
    margin-top: 4px;
  }

  dl {
    display: grid;
    grid-template-columns: min(var(--labels, 112px), 34%) minmax(0, 1fr);
    gap: 4px 12px;
  }

  .wide {
    grid-column: 1 / -1;
  }

  /* Beside its label, a value would be a few letters wide. */
  @container values (width < 320px) {
    dl {
      grid-template-columns: minmax(0, 1fr);
      gap: 0;
    }

    dt {
      font-size: 12px;
    }

    dd + dt {
      margin-top: 5px;
    }
  }

  .nested {
    --labels: 100px;
    padding-inline-start: 11px;
    border-inline-start: 1px solid var(--line);
  }

  .table {
    max-height: 340px;
  }

  .cell {
    width: max-content;
    max-width: 260px;
  }

  audio {
    max-width: 100%;
  }

  a {
    color: var(--good);
    text-underline-offset: 2px;
  }
</style>
