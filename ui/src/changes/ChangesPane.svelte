<!-- Everything sent from this workspace, with what needs the person on top. -->
<script lang="ts">
  import { DropdownMenu } from "bits-ui";
  import { onMount, tick, untrack } from "svelte";
  import { engine, shell } from "../backend";
  import { CircleCheck, Download, History as HistoryIcon, ListFilter } from "../icons";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import { clock } from "../parts/clock";
  import Empty from "../parts/Empty.svelte";
  import LongList from "../parts/LongList.svelte";
  import Menu from "../parts/Menu.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { Task } from "../parts/task.svelte";
  import type { ConversationId, ExportFormat } from "../protocol.gen";
  import PaneHeader from "../shell/PaneHeader.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";
  import ChangeLine from "./ChangeLine.svelte";
  import { dayName, midnight } from "./dates";
  import { idOf } from "./describe";
  import FilterBar from "./FilterBar.svelte";
  import { isSet, matcher, NO_FILTER } from "./filter";
  import GroupLine from "./GroupLine.svelte";
  import { byDay, bySheet, type Group, toNeeds, waitsInConversation } from "./groups";
  import { History } from "./history.svelte";
  import OutboxHeader from "./OutboxHeader.svelte";

  const LINES = 30;
  const FORMATS: ExportFormat[] = ["csv", "json"];

  /** `text` is what the screen is filtered by as it opens. */
  const { text = "" }: { text?: string } = $props();
  const workspace = useWorkspace();
  const { pending, ticks } = workspace;
  const history = new History();
  onMount(() => pending.listen((changes) => history.put(changes)));

  let filtering = $state(untrack(() => text) !== "");
  let filter = $state({ ...NO_FILTER, text: untrack(() => text) });
  const filtered = $derived(isSet(filter));
  const now = clock(60_000);
  const today = $derived(midnight(now()));
  const titles = $derived(
    new Map<ConversationId | null, string>(workspace.conversations.map(({ id, title }) => [id, title])),
  );
  const matches = $derived(matcher(filter, today, titles));
  /** With those that have been removed since. */
  const services = $derived(
    new Map([
      ...history.changes.map(({ call }) => [call.connection ?? "", call.service ?? ""] as const),
      ...workspace.view.connections.map(({ form, title }) => [form.name, title] as const),
    ]),
  );

  const needs = $derived(toNeeds(pending.needing.filter(matches), ticks));
  const outbox = $derived(pending.outbox.filter(matches));
  const past = $derived(
    bySheet(history.changes.filter((it) => !it.needs_person && it.call.change.state !== "queued" && matches(it))),
  );
  const isBlank = $derived(history.isWhole && needs.length + outbox.length + past.length === 0);

  let wanted = $state(LINES);
  // One line more than is shown, since the last that was read may be only a part of its review.
  const lacksLines = $derived(!history.isWhole && past.length <= wanted);
  $effect(() => {
    if (lacksLines && !history.loading.busy && !history.loading.problem) untrack(() => history.readMore());
  });

  function toggleFilter() {
    filtering = !filtering;
    filter = { ...NO_FILTER };
  }

  const outboxTask = new Task();

  // A line that is dealt with goes, and would take the focus with it.
  let view = $state<HTMLElement>();
  $effect.pre(() => {
    void [needs, outbox];
    if (!view?.contains(document.activeElement)) return;
    tick().then(() => document.activeElement === document.body && view?.focus({ preventScroll: true }));
  });

  const exporting = new Task();
  let exported = $state<string | null>(null);

  function save(format: ExportFormat) {
    exporting.run(async () => {
      exported = null;
      const changes = filtered ? await history.all(matches) : null;
      exported = await shell("save_export", { format, text: await engine("export_changes", { changes, format }) });
    });
  }
</script>

{#snippet lines(label: string, groups: Group[])}
  <div class="card">
    <LongList {label} rows={groups} key={([first]) => idOf(first)}>
      {#snippet children(group)}
        {#if group.length > 1 || waitsInConversation(group[0], ticks)}
          <GroupLine {group} {filtered} />
        {:else}
          <ChangeLine recorded={group[0]} />
        {/if}
      {/snippet}
    </LongList>
  </div>
{/snippet}

<PaneHeader title={m.changes.title}>
  <button type="button" class="button" aria-expanded={filtering} onclick={toggleFilter}>
    <ListFilter />{filtering ? m.filter.clear : m.filter.title}
  </button>
  {#if !isBlank}
    <Menu label={m.changes.export} class="button">
      {#snippet face()}
        <Download />{m.changes.export}
      {/snippet}
      {#each FORMATS as format (format)}
        <DropdownMenu.Item onSelect={() => save(format)}>{m.changes.formats[format]}</DropdownMenu.Item>
      {/each}
    </Menu>
  {/if}
</PaneHeader>

{#if filtering}
  <div class="filter">
    <div class="column"><FilterBar bind:filter {services} /></div>
  </div>
{/if}

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, also from the keyboard) -->
<!-- biome-ignore lint/a11y/noNoninteractiveTabindex: as above -->
<section bind:this={view} class="view" tabindex="0" aria-label={m.changes.title}>
  <div class="column stack">
    {#if exporting.problem}
      <ProblemNote problem={exporting.problem} ondismiss={() => (exporting.problem = null)} />
    {:else if exporting.busy}
      <Busy text={m.changes.exporting} />
    {:else if exported}
      <p class="row quiet" role="status"><CircleCheck />{m.changes.exported(exported)}</p>
    {/if}
    {#if pending.loading.problem}
      <ProblemNote problem={pending.loading.problem} onretry={() => pending.load()} />
    {/if}

    {#if needs.length > 0}
      <section>
        <h2 class="caption">{m.changes.needsYou}</h2>
        {@render lines(m.changes.needsYou, needs)}
      </section>
    {/if}

    {#if outboxTask.problem}
      <ProblemNote problem={outboxTask.problem} ondismiss={() => (outboxTask.problem = null)} />
    {/if}
    {#if outbox.length > 0}
      <section>
        <OutboxHeader {outbox} {filtered} task={outboxTask} />
        {@render lines(
          m.changes.outbox,
          outbox.map((it): Group => [it]),
        )}
      </section>
    {/if}

    {#each byDay(past.slice(0, wanted)) as { day, groups } (day)}
      <section>
        <h2 class="caption">{dayName(day, today)}</h2>
        {@render lines(dayName(day, today), groups)}
      </section>
    {/each}

    {#if history.loading.problem}
      <ProblemNote problem={history.loading.problem} onretry={() => history.readMore()} />
    {:else if lacksLines}
      <Busy text={filtered ? m.changes.searching : m.common.loading} />
    {:else if past.length > wanted}
      <button type="button" class="button earlier" onclick={() => (wanted += LINES)}>{m.changes.earlier}</button>
    {:else if isBlank && filtered}
      <p class="empty quiet" role="status">{m.changes.noMatch}</p>
    {:else if isBlank}
      <Empty icon={HistoryIcon} title={m.changes.emptyTitle} text={m.changes.emptyText} />
    {/if}
  </div>
</section>

<style>
  .filter {
    flex: none;
    padding: 10px 0 14px;
    border-bottom: 1px solid var(--line);
  }

  .view {
    flex: 1;
    min-height: 0;
    padding: 20px 0 32px;
    overflow: hidden auto;
    outline-offset: -2px;
  }

  .column {
    --gap: 20px;
    width: min(100% - 2 * var(--gutter), 904px);
    margin: 0 auto;
  }

  .column > section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 9px;
  }

  .earlier {
    justify-self: center;
  }

  .empty {
    margin-top: 18vh;
    text-align: center;
  }
</style>
