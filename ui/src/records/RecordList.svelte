<script lang="ts">
  import { matches } from "../composer/offers";
  import { Files, Pin, Search } from "../icons";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import Empty from "../parts/Empty.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";
  import Column from "./Column.svelte";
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

<Column>
  {#if records.loading.problem}
    <ProblemNote problem={records.loading.problem} onretry={() => records.load()} />
  {:else if !records.list}
    <Busy />
  {:else if records.list.length === 0}
    <Empty icon={Files} title={m.records.emptyTitle} text={m.records.emptyText} />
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
</Column>

<style>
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
</style>
