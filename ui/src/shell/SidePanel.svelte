<script lang="ts" module>
  export type PanelTab = "activity" | "instructions";
</script>

<script lang="ts">
  import { Tabs } from "bits-ui";
  import ActivityPane from "../activity/ActivityPane.svelte";
  import { X } from "../icons";
  import { m } from "../messages";
  import IconButton from "../parts/IconButton.svelte";

  let { tab = $bindable(), onclose }: { tab: PanelTab; onclose?: () => void } = $props();
</script>

<aside aria-label={m.panel.label}>
  <Tabs.Root bind:value={tab}>
    <header class="bar">
      <Tabs.List class="tabs" aria-label={m.panel.label}>
        <Tabs.Trigger value="activity">{m.activity.title}</Tabs.Trigger>
        <Tabs.Trigger value="instructions">{m.instructions.title}</Tabs.Trigger>
      </Tabs.List>
      {#if onclose}
        <IconButton icon={X} label={m.common.close} onclick={onclose} />
      {/if}
    </header>
    <Tabs.Content value={tab} tabindex={-1}>
      {#if tab === "activity"}
        <ActivityPane />
      {:else}
        {#await import("../instructions/InstructionsPane.svelte") then { default: InstructionsPane }}
          <InstructionsPane />
        {/await}
      {/if}
    </Tabs.Content>
  </Tabs.Root>
</aside>

<style>
  aside,
  aside :global(:is([data-tabs-root], [data-tabs-content])) {
    display: flex;
    flex-direction: column;
    height: 100%;
    min-height: 0;
  }

  header :global(.tabs) {
    flex: 1;
    align-self: stretch;
  }
</style>
