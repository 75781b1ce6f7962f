<script lang="ts">
  import { Tabs } from "bits-ui";
  import { shell } from "../backend";
  import { X } from "../icons";
  import { m } from "../messages";
  import Choice from "../parts/Choice.svelte";
  import IconButton from "../parts/IconButton.svelte";
  import Questions from "../questions/Questions.svelte";
  import OperatorName from "../records/OperatorName.svelte";
  import { app } from "../shell/app.svelte";
  import PaneHeader from "../shell/PaneHeader.svelte";
  import { type SettingsPlace, useWorkspace } from "../shell/workspace.svelte";
  import About from "./About.svelte";
  import Connections from "./Connections.svelte";
  import Data from "./Data.svelte";
  import Models from "./Models.svelte";
  import Policy from "./Policy.svelte";
  import Skills from "./Skills.svelte";
  import { type Section, sectionsOf } from "./sections";

  const { place }: { place: SettingsPlace } = $props();
  const workspace = useWorkspace();
  const { policy, operator } = $derived(workspace.view);
</script>

<PaneHeader title={m.settings.title}>
  <IconButton icon={X} label={m.settings.close} onclick={() => (workspace.settings = null)} />
</PaneHeader>

<div class="settings">
  <Tabs.Root bind:value={() => place.section, (section) => workspace.showSettings({ section: section as Section })}>
    <Tabs.List class="tabs" aria-label={m.settings.title}>
      {#each sectionsOf(workspace.view) as [value, name] (value)}
        <Tabs.Trigger {value}>{name}</Tabs.Trigger>
      {/each}
    </Tabs.List>
    <Tabs.Content class="stack" value={place.section} tabindex={-1}>
      {#if place.section === "models"}
        <Models adding={place.adding} />
      {:else if place.section === "connections"}
        <Connections adding={place.adding} wanted={place.connection} />
      {:else if place.section === "skills"}
        <Skills />
      {:else if place.section === "operator" && operator}
        <OperatorName {operator} />
      {:else if place.section === "appearance"}
        <Choice
          label={m.settings.theme}
          names={m.settings.themes}
          bind:value={() => app.view?.theme ?? "system", (theme) => shell("set_theme", { theme })}
        />
      {:else if place.section === "data"}
        <Data />
      {:else if place.section === "policy" && policy}
        <Policy {policy} />
      {:else}
        <About />
      {/if}
    </Tabs.Content>
  </Tabs.Root>
</div>

<div class="questions"><Questions /></div>

<style>
  .questions:has(:global(section)) {
    padding-bottom: 14px;
  }

  .settings {
    position: relative;
    flex: 1;
    padding: 14px var(--gutter) 40px;
    overflow-y: scroll;
  }

  .settings > :global(*) {
    max-width: var(--column);
    margin: 0 auto;
  }

  .settings :global(.tabs) {
    height: 44px;
    margin-bottom: 20px;
    box-shadow: inset 0 -1px var(--line);
  }
</style>
