<script lang="ts">
  import { untrack } from "svelte";
  import DropSign from "../composer/DropSign.svelte";
  import ConversationPane from "../conversation/ConversationPane.svelte";
  import { PanelRight } from "../icons";
  import { m } from "../messages";
  import Drawer from "../parts/Drawer.svelte";
  import { drawn } from "../parts/drawn";
  import IconButton from "../parts/IconButton.svelte";
  import { signalIsBack } from "../records/signal";
  import Sidebar from "../sidebar/Sidebar.svelte";
  import { app } from "./app.svelte";
  import { endOpening } from "./opening";
  import SidePanel, { type PanelTab } from "./SidePanel.svelte";
  import { narrow } from "./screen";
  import { provideWorkspace, type Workspace } from "./workspace.svelte";

  const props: { workspace: Workspace } = $props();
  const workspace = provideWorkspace(untrack(() => props.workspace));

  workspace.pending.load();
  if (workspace.open.practice) workspace.badDay.load();

  const typed = endOpening();
  if (typed) untrack(() => workspace.drafts.edit(null, workspace.drafts.text(null) + typed));
  drawn().then(() => performance.mark("complete"));

  const { screen } = $derived(workspace);
  const place = $derived(JSON.stringify([workspace.settings?.section, screen, workspace.conversation?.id]));
  let lastPlace = untrack(() => place);
  $effect(() => {
    if (place !== lastPlace) untrack(() => app.moveOn());
    lastPlace = place;
  });

  let tab = $state<PanelTab>("activity");
  const panelShown = $derived(narrow.current ? workspace.drawer === "panel" : workspace.isPanelDocked);

  function togglePanel() {
    if (narrow.current) workspace.drawer = "panel";
    else workspace.isPanelDocked = !workspace.isPanelDocked;
  }

  const closeDrawer = () => (workspace.drawer = null);
</script>

<svelte:window
  ononline={() => signalIsBack(workspace.view.connections)}
  onfocus={() => workspace.open.practice && workspace.badDay.refresh()}
/>

{#if workspace.badDay.choosing}
  {#await import("../records/BadDayDialog.svelte") then { default: BadDayDialog }}
    <BadDayDialog />
  {/await}
{/if}

{#if workspace.inPalette}
  {#await import("../search/Palette.svelte") then { default: Palette }}
    <Palette onclose={() => (workspace.inPalette = false)} />
  {/await}
{/if}

{#if workspace.drafts.readings.dragging}
  <DropSign toNew={!workspace.inConversation} />
{/if}

{#if app.settingUp}
  {#await import("../start/Setup.svelte") then { default: Setup }}
    <Setup onfinish={() => (app.settingUp = false)} />
  {/await}
{:else}
  <div class="screen">
    {#if narrow.current}
      <Drawer label={m.sidebar.label} side="left" bind:open={() => workspace.drawer === "sidebar", closeDrawer}>
        <Sidebar />
      </Drawer>
    {:else}
      <div class="sidebar"><Sidebar /></div>
    {/if}

    <main>
      {#if workspace.settings}
        {#await import("../settings/SettingsPane.svelte") then { default: SettingsPane }}
          <SettingsPane place={workspace.settings} />
        {/await}
      {:else if screen.type === "changes"}
        {const { text } = $derived(screen)}
        {#await import("../changes/ChangesPane.svelte") then { default: ChangesPane }}
          {#key text}
            <ChangesPane {text} />
          {/key}
        {/await}
      {:else if screen.type === "today"}
        {#await import("../records/TodayPane.svelte") then { default: TodayPane }}
          <TodayPane />
        {/await}
      {:else if screen.type === "records"}
        {const { record } = $derived(screen)}
        {#await import("../records/RecordsPane.svelte") then { default: RecordsPane }}
          <RecordsPane {record} />
        {/await}
      {:else}
        <ConversationPane>
          <IconButton icon={PanelRight} label={panelShown ? m.panel.hide : m.panel.show} onclick={togglePanel} />
        </ConversationPane>
      {/if}
    </main>

    {#if narrow.current}
      <Drawer label={m.panel.label} side="right" bind:open={() => panelShown, closeDrawer}>
        <SidePanel bind:tab onclose={closeDrawer} />
      </Drawer>
    {:else if workspace.isPanelDocked && workspace.inConversation}
      <div class={["panel", { wide: tab === "instructions" }]}><SidePanel bind:tab /></div>
    {/if}
  </div>
{/if}

<style>
  .screen {
    display: flex;
    height: 100%;
  }

  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }

  .sidebar {
    flex: none;
    width: var(--sidebar-width);
    border-right: 1px solid var(--line);
  }

  .panel {
    flex: none;
    width: var(--panel-width);
    border-left: 1px solid var(--line);
  }

  .wide {
    width: clamp(312px, 32vw, 600px);
  }
</style>
