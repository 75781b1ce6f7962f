<!-- Says that no AI is answering, and keeps what the guide can play within reach. -->
<script lang="ts">
  import { DropdownMenu } from "bits-ui";
  import { ChevronDown, ScrollText } from "../icons";
  import { m } from "../messages";
  import Menu from "../parts/Menu.svelte";
  import { isRunning, useWorkspace } from "../shell/workspace.svelte";

  const { onstart }: { onstart: (prompt: string) => void } = $props();
  const workspace = useWorkspace();
</script>

<div class={["guide", { yields: workspace.turn.type === "waiting" }]}>
  <p class="row quiet"><ScrollText />{m.conversation.scripted}</p>
  {#if workspace.conversation && workspace.view.starters.length > 0 && !isRunning(workspace.turn)}
    <Menu label={m.conversation.starters} class="button small">
      {#snippet face()}
        {m.conversation.starters}<ChevronDown />
      {/snippet}
      {#each workspace.view.starters as { title, prompt }}
        <DropdownMenu.Item title={prompt} onSelect={() => onstart(prompt)}>{title}</DropdownMenu.Item>
      {/each}
    </Menu>
  {/if}
  <button
    type="button"
    class="button small"
    onclick={() => workspace.showSettings({ section: "models", adding: true })}
  >
    {m.conversation.setUpModel}
  </button>
</div>

<style>
  .guide {
    --icon: 14px;
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    padding: 6px 6px 6px 14px;
    border-radius: var(--radius-large);
    background: var(--wash);
  }

  p {
    flex: auto;
  }

  @media (height < 480px) {
    .guide {
      padding-block: 0;
      padding-inline-end: 0;
    }

    /* A review needs the room. */
    .yields {
      display: none;
    }
  }
</style>
