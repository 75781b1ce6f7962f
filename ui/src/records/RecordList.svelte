<script lang="ts">
  import { matches } from "../composer/offers";
  import { Files, Pin, Search } from "../icons";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";
  import RecordLine from "./RecordLine.svelte";
  import { factsOf } from "./showing";

  const PAGE = 100;

  const { records } = useWorkspace();
  $effect(() => records.follow());

  let most = $state(PAGE);
  const found = $derived((records.list ?? []).filter((it) => matches(records.filter, [it.name, ...factsOf(it)])));
  const groups = $derived(
    [true, false].map((pinned) => ({ pinned, rows: found.slice(0, most).filter((it) => it.pinned === pinned) })),
  );
</script>

<div class="scroller">
  <div class="column stack">
    {#if records.loading.problem}
      <ProblemNote problem={records.loading.problem} onretry={() => records.load()} />
    {:else if !records.list}
      <Busy />
    {:else if records.list.length === 0}
      <div class="empty">
        <span class="badge"><Files /></span>
        <h2>{m.records.emptyTitle}</h2>
        <p>{m.records.emptyText}</p>
      </div>
    {:else}
      <div class="field filter">
        <Search />
        <input
          bind:value={records.filter}
          aria-label={m.records.filter}
          placeholder={m.records.filter}
          autocomplete="off"
          spellcheck="false"
        >
      </div>
      {#each groups.filter(({ rows }) => rows.length > 0) as { pinned, rows } (pinned)}
        <section class="stack">
          <h2 class="caption">{pinned ? m.records.pinned : m.records.recent}</h2>
          <ul class="card divided">
            {#each rows as record (record.id)}
              <li>
                <RecordLine {record} />
                <button
                  type="button"
                  class={["pin", { pinned }]}
                  aria-label={pinned ? m.records.unpinNamed(record.name) : m.records.pinNamed(record.name)}
                  title={pinned ? m.records.unpin : m.records.pin}
                  onclick={() => records.pin(record.id, !pinned)}
                >
                  <Pin />
                </button>
              </li>
            {/each}
          </ul>
        </section>
      {:else}
        <p class="quiet" role="status">{m.records.noMatch}</p>
      {/each}
      {#if found.length > most}
        <button type="button" class="button" onclick={() => (most += PAGE)}>
          {m.records.more(Math.min(found.length - most, PAGE))}
        </button>
      {/if}
    {/if}
  </div>
</div>

<style>
  .scroller {
    flex: 1;
    padding: 20px var(--gutter) 40px;
    overflow-y: auto;
  }

  .column {
    --gap: 18px;
    max-width: var(--column);
    margin: 0 auto;
  }

  section {
    --gap: 8px;
  }

  .filter {
    position: relative;
  }

  .filter :global(.lucide) {
    position: absolute;
    inset: 0 auto 0 12px;
    margin-block: auto;
    color: var(--quiet);
  }

  .filter input {
    padding-inline-start: 36px;
  }

  li {
    display: flex;
  }

  .pin {
    display: grid;
    flex: none;
    place-items: center;
    width: 52px;
    border-radius: 11px;
    outline-offset: -2px;
    color: var(--quiet);
  }

  .pin:hover {
    background: var(--hover);
  }

  .pinned {
    color: var(--good);
  }

  .pinned :global(.lucide) {
    fill: currentColor;
  }

  .empty {
    display: grid;
    justify-items: center;
    gap: 6px;
    max-width: 400px;
    margin: 22vh auto 0;
    text-align: center;
  }

  .empty h2 {
    margin-top: 6px;
    font-size: 16px;
  }

  .empty p {
    color: var(--quiet);
  }
</style>
