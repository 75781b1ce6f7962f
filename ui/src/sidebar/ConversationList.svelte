<script lang="ts">
  import { Virtualizer } from "virtua/svelte";
  import ConversationMenu from "../conversation/ConversationMenu.svelte";
  import { number } from "../format";
  import { Archive, ChevronDown, ChevronRight, Eye, Spinner } from "../icons";
  import { m } from "../messages";
  import { clock } from "../parts/clock";
  import type { Shelf } from "../protocol.gen";
  import { isRunning, useWorkspace } from "../shell/workspace.svelte";
  import { byDay } from "./days";

  const workspace = useWorkspace();
  const now = clock(60_000);
  const on = (wanted: Shelf) => workspace.conversations.filter(({ shelf }) => shelf === wanted);
  const pinned = $derived(on("pinned"));
  const archived = $derived(on("archived"));
  let archiveOpen = $state(false);
  let scrolled = $state(false);
  const lines = $derived([
    ...(pinned.length > 0 ? ["pinned" as const, ...pinned] : []),
    ...byDay(on("recent"), now()),
    ...(archived.length > 0 ? ["archived" as const, ...(archiveOpen ? archived : [])] : []),
  ]);
</script>

<section class={{ scrolled }} aria-label={m.sidebar.conversations}>
  {#if workspace.isListed && lines.length === 0}
    <p class="quiet">{m.sidebar.none}</p>
  {/if}
  <Virtualizer
    data={lines}
    getKey={(line) => (typeof line === "string" ? line : line.id)}
    onscroll={(offset) => (scrolled = offset > 0)}
  >
    {#snippet children(line)}
      {#if line === "archived"}
        <div class="archive">
          <button
            type="button"
            class="entry quiet"
            aria-expanded={archiveOpen}
            onclick={() => (archiveOpen = !archiveOpen)}
          >
            <Archive /><span class="grow">{m.shelves.archived}</span>{number(archived.length)}
            {#if archiveOpen}
              <ChevronDown />
            {:else}
              <ChevronRight />
            {/if}
          </button>
        </div>
      {:else if typeof line === "string"}
        <h2 class="caption">{line === "pinned" ? m.shelves.pinned : m.sidebar.days[line]}</h2>
      {:else}
        <div class="line">
          <button
            type="button"
            class="entry"
            title={line.title}
            aria-current={workspace.inConversation && workspace.conversation?.id === line.id ? "page" : undefined}
            onclick={() => workspace.show(line.id)}
          >
            <span class="grow clip"><bdi>{line.title}</bdi></span>
            {#if line.turn.type === "waiting"}
              <span class="mark waiting" role="img" aria-label={m.sidebar.waiting} title={m.sidebar.waiting}
                ><Eye /></span
              >
            {:else if isRunning(line.turn)}
              <span class="mark" role="img" aria-label={m.sidebar.running} title={m.sidebar.running}><Spinner /></span>
            {/if}
          </button>
          <span class="options"><ConversationMenu summary={line} /></span>
        </div>
      {/if}
    {/snippet}
  </Virtualizer>
</section>

<style>
  section {
    flex: 1;
    min-height: 0;
    margin-top: 4px;
    padding: 0 9px;
    border-block: 1px solid transparent;
    overflow-y: auto;
  }

  /* With its heading out of sight, the list would run into the entries around it. */
  .scrolled {
    border-color: var(--line);
  }

  h2,
  p {
    padding: 12px 11px 6px;
  }

  .archive {
    --icon: 14px;
    padding-block: 10px 1px;
  }

  .line {
    position: relative;
    padding-bottom: 1px;
  }

  .mark {
    --icon: 14px;
    display: flex;
    color: var(--quiet);
  }

  .waiting {
    color: var(--waiting);
  }

  .options {
    position: absolute;
    top: 4px;
    right: 4px;
    display: flex;
    opacity: 0;
  }

  .line:is(:hover, :has(:global(:focus-visible, [data-state="open"]))) {
    .entry {
      padding-right: calc(var(--target-small) + 8px);
    }

    .options {
      opacity: 1;
    }
  }

  @media (any-pointer: coarse) {
    .line .entry {
      padding-right: calc(var(--target-small) + 8px);
    }

    .options {
      top: 1px;
      opacity: 1;
    }
  }
</style>
