<!-- Searches all that the workspace has stored, and runs commands. -->
<script lang="ts">
  import { Command, Dialog } from "bits-ui";
  import { tick, untrack } from "svelte";
  import { goTo } from "../conversation/branches";
  import { isPlainEscape } from "../conversation/keys";
  import { Search as SearchIcon, Spinner, X } from "../icons";
  import { m } from "../messages";
  import IconButton from "../parts/IconButton.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import type { Hit } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import { commands, fits } from "./commands";
  import HitLine from "./HitLine.svelte";
  import { Search } from "./search.svelte";

  const RECENT = 5;

  const { onclose }: { onclose: () => void } = $props();
  const workspace = useWorkspace();
  const search = new Search();

  let typed = $state("");
  const query = $derived(typed.trim());
  $effect(() => {
    const wanted = query;
    untrack(() => search.find(wanted));
  });

  const actions = $derived(commands(workspace).filter((command) => !query || fits(command, query)));
  const hits = $derived.by((): Hit[] => {
    if (query) return search.task.problem ? [] : (search.findings?.hits ?? []);
    const listed = workspace.conversations.filter(({ shelf }) => shelf !== "archived").slice(0, RECENT);
    return listed.map(({ id, title, updated_at: at }) => ({
      target: { type: "conversation", conversation: id },
      title,
      snippet: [],
      at,
    }));
  });
  const groups = $derived(
    Object.entries(m.search.kinds)
      .map(([kind, name]) => ({
        name: query ? name : m.search.recent,
        hits: hits.filter((it) => it.target.type === kind),
      }))
      .filter((group) => group.hits.length > 0),
  );
  const count = $derived(actions.length + hits.length);
  const isAnswered = $derived(search.findings?.query === query);

  const nameOf = (hit: Hit) => `hit ${hits.indexOf(hit)}`;
  const first = $derived(query && actions[0] ? actions[0].word : hits[0] ? nameOf(hits[0]) : (actions[0]?.word ?? ""));
  /** The first line, until the person moves to another. Results that come late do not take that move back. */
  let chosen = $derived.by(() => {
    void query;
    return first;
  });

  /** What was picked decides where the focus goes. */
  let picked = false;

  async function pick(run: () => unknown) {
    picked = true;
    onclose();
    await tick();
    await run();
  }

  async function open({ target, title }: Hit) {
    if (target.type === "conversation") workspace.show(target.conversation);
    else if (target.type === "record") workspace.showRecords(target.record);
    else if (target.spot) await goTo(workspace, target.spot);
    else workspace.showChanges(title);
  }
</script>

{#snippet commandLines()}
  {#if actions.length > 0}
    <Command.Group value={m.search.commands}>
      <Command.GroupHeading class="caption">{m.search.commands}</Command.GroupHeading>
      <Command.GroupItems>
        {#each actions as { icon: Icon, word, run } (word)}
          <Command.Item value={word} onSelect={() => pick(run)}><Icon /><span class="clip">{word}</span></Command.Item>
        {/each}
      </Command.GroupItems>
    </Command.Group>
  {/if}
{/snippet}

<Dialog.Root bind:open={() => true, onclose}>
  <Dialog.Portal>
    <Dialog.Overlay class="veil" />
    <Dialog.Content
      class="dialog palette"
      aria-label={m.search.title}
      preventScroll={false}
      onEscapeKeydown={(event) => isPlainEscape(event) || event.preventDefault()}
      onCloseAutoFocus={(event) => picked && event.preventDefault()}
    >
      <Command.Root label={m.search.label} shouldFilter={false} vimBindings={false} loop bind:value={chosen}>
        <div class="row box">
          {#if query && search.task.busy}
            <Spinner />
          {:else}
            <SearchIcon />
          {/if}
          <Command.Input
            class="grow"
            dir="auto"
            aria-label={m.search.label}
            placeholder={m.search.label}
            bind:value={typed}
          />
          <IconButton
            icon={X}
            label={m.common.close}
            onclick={onclose}
            onkeydown={(event) => event.key === "Enter" && event.stopPropagation()}
          />
        </div>
        <Command.List aria-label={m.search.results} hidden={count === 0}>
          <Command.Viewport>
            {#if query}
              {@render commandLines()}
            {/if}
            {#each groups as group (group.name)}
              <Command.Group value={group.name}>
                <Command.GroupHeading class="caption">{group.name}</Command.GroupHeading>
                <Command.GroupItems>
                  {#each group.hits as hit (nameOf(hit))}
                    <Command.Item value={nameOf(hit)} onSelect={() => pick(() => open(hit))}
                      ><HitLine {hit} /></Command.Item
                    >
                  {/each}
                </Command.GroupItems>
              </Command.Group>
            {/each}
            {#if !query}
              {@render commandLines()}
            {/if}
          </Command.Viewport>
        </Command.List>
      </Command.Root>
      <div role="status">
        {#if search.task.problem}
          <div class="word"><ProblemNote problem={search.task.problem} onretry={() => search.find(query)} /></div>
        {:else if query && count === 0}
          <p class="word quiet">{isAnswered ? m.search.nothing(query) : m.search.searching}</p>
        {:else if query && search.findings?.more}
          <p class="word quiet">{m.search.more}</p>
        {:else if query && isAnswered}
          <p class="unseen">{m.search.found(count)}</p>
        {/if}
      </div>
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  :global(.dialog.palette) {
    top: 10vh;
    display: flex;
    flex-direction: column;
    width: min(640px, 100vw - 24px);
    max-height: min(600px, 84vh);
    padding: 0;
    overflow: hidden;

    & :global([data-command-root]) {
      display: flex;
      flex-direction: column;
      min-height: 0;
    }

    & :global([data-command-list]) {
      padding: 0 6px 6px;
      overflow-y: auto;
      border-top: 1px solid var(--line);
      scroll-padding: 6px;
    }

    & :global([data-command-group-heading]) {
      padding: 10px 10px 4px;
    }

    & :global([data-command-item]) {
      display: flex;
      align-items: center;
      gap: 10px;
      min-height: calc(var(--target) + 2px);
      padding: 6px 10px;
      border-radius: var(--radius);
      cursor: pointer;
    }

    & :global([data-command-item][data-selected]) {
      background: var(--good-tint);
    }

    & :global(.lucide) {
      color: var(--quiet);
    }
  }

  .box {
    flex: none;
    gap: 10px;
    padding-inline: 16px 10px;
  }

  .box :global(input) {
    height: 50px;
    outline: none;
    font-size: 15px;
  }

  .word {
    padding: 12px 16px;
    border-top: 1px solid var(--line);
  }
</style>
