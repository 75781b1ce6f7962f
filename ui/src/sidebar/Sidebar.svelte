<script lang="ts">
  import ChangesEntry from "../changes/ChangesEntry.svelte";
  import { CalendarCheck, Clock, CloudLightning, Files, Search, Settings, SquarePen } from "../icons";
  import { m } from "../messages";
  import { useWorkspace, type Workspace } from "../shell/workspace.svelte";
  import ConversationList from "./ConversationList.svelte";
  import ServiceLine from "./ServiceLine.svelte";
  import Switcher from "./Switcher.svelte";

  const workspace = useWorkspace();
  const isMac = navigator.userAgent.includes("Macintosh");
  const current = (screen: Workspace["shown"]) => (workspace.shown === screen ? "page" : undefined);

  function practise() {
    workspace.drawer = null;
    workspace.badDay.choosing = true;
  }
</script>

<nav aria-label={m.sidebar.label}>
  <div class="top">
    <Switcher />
    <button type="button" class="entry" onclick={() => workspace.show(null)}>
      <SquarePen />{m.sidebar.newConversation}
    </button>
    <button
      type="button"
      class="entry"
      aria-keyshortcuts={isMac ? "Meta+K" : "Control+K"}
      onclick={() => workspace.search()}
    >
      <Search /><span class="grow">{m.search.title}</span>
      <kbd class="caption" aria-hidden="true">{m.search.keys(isMac)}</kbd>
    </button>
    {#if workspace.view.operator}
      <button
        type="button"
        class="entry"
        aria-current={current("today")}
        onclick={() => workspace.showRecords("today")}
      >
        <CalendarCheck />{m.today.title}
      </button>
    {/if}
    <ChangesEntry />
    <button type="button" class="entry" aria-current={current("records")} onclick={() => workspace.showRecords()}>
      <Files />{m.records.title}
    </button>
  </div>
  <ConversationList />
  <div class="bottom">
    <ul aria-label={m.sidebar.services}>
      {#each workspace.view.connections as connection (connection.form.name)}
        <ServiceLine {connection} />
      {/each}
    </ul>
    <div role="status">
      {#if workspace.pending.outbox.length > 0}
        <button type="button" class="entry quiet" onclick={() => workspace.showChanges()}>
          <Clock />{m.signal.waiting(workspace.pending.outbox.length)}
        </button>
      {/if}
    </div>
    {#if workspace.open.practice}
      <button type="button" class="entry" onclick={practise}><CloudLightning />{m.badDay.title}</button>
    {/if}
    <button
      type="button"
      class="entry"
      aria-current={current("settings")}
      onclick={() => workspace.showSettings({ section: "models" })}
    >
      <Settings />{m.settings.title}
    </button>
  </div>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    height: 100%;
    background: var(--sidebar);
  }

  .top {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
    padding: 16px 9px 0;
  }

  .top > :global(:first-child) {
    margin-bottom: 8px;
  }

  kbd {
    font-family: inherit;
    font-weight: 400;
  }

  .bottom {
    padding: 8px 9px 12px;
  }

  ul {
    max-height: 30vh;
    margin-bottom: 4px;
    overflow-y: auto;
  }

  @media (pointer: coarse) {
    kbd {
      display: none;
    }
  }

  /* Its parts no longer fit, so it scrolls whole. */
  @media (height < 600px) {
    nav {
      overflow-y: auto;
    }

    nav > :global(section) {
      flex: 1 0 120px;
    }

    ul {
      max-height: none;
    }
  }
</style>
