<!-- The new conversation, before its first message. -->
<script lang="ts">
  import { CalendarCheck } from "../icons";
  import { m } from "../messages";
  import { useWorkspace } from "../shell/workspace.svelte";
  import { piecesOf } from "./blanks";

  const { onstart }: { onstart: (prompt: string) => void } = $props();
  const workspace = useWorkspace();
  const { starters, connections, operator } = $derived(workspace.view);
</script>

<div class="welcome">
  <div class="content">
    {#if !workspace.model}
      <h2>{m.conversation.noModelTitle}</h2>
      <p>{m.conversation.noModelText}</p>
      <button
        type="button"
        class="button primary"
        onclick={() => workspace.showSettings({ section: "models", adding: true })}
      >
        {m.conversation.setUpModel}
      </button>
    {:else}
      <h2>{m.conversation.emptyTitle}</h2>
      {#if workspace.agent}
        <p>{m.remote.welcome}</p>
      {:else if connections.length === 0}
        <p>{m.conversation.plainChat}</p>
        <button
          type="button"
          class="button"
          onclick={() => workspace.showSettings({ section: "connections", adding: true })}
        >
          {m.conversation.addService}
        </button>
      {:else if connections.some(({ tools }) => tools.some((tool) => tool.always_allowed))}
        <p>{m.conversation.emptyAllowed}</p>
      {:else}
        <p>{workspace.model.scripted ? m.conversation.emptyScripted : m.conversation.emptyText}</p>
      {/if}
      <!-- Editors practise too, so there the name is asked for with the first briefing. -->
      {#if operator && !operator.asked && !workspace.open.practice}
        {#await import("../records/OperatorName.svelte") then { default: OperatorName }}
          <OperatorName {operator} skippable />
        {/await}
      {:else if operator?.name}
        <button type="button" class="button primary" onclick={() => workspace.showRecords("today")}>
          <CalendarCheck />{m.today.open}
        </button>
      {/if}
      {#if starters.length > 0}
        <ul aria-label={m.conversation.starters}>
          {#each starters as { title, prompt }}
            <li>
              <button type="button" class="card" onclick={() => onstart(prompt)}>
                <strong>{title}</strong>
                <span class="quiet" dir="auto">
                  {#each piecesOf(prompt) as piece, place}
                    <span class={{ blank: place % 2 === 1 }}>{piece}</span>
                  {/each}
                </span>
              </button>
            </li>
          {/each}
        </ul>
      {/if}
    {/if}
  </div>
</div>

<style>
  .welcome {
    display: flex;
    flex: 1;
    min-height: 0;
    padding: 24px var(--gutter);
    overflow-y: auto;
  }

  .content {
    width: min(100%, var(--column));
    margin: auto;
    text-align: center;
  }

  h2 {
    font-size: 22px;
    letter-spacing: -0.01em;
  }

  p {
    margin: 4px 0 16px;
    color: var(--quiet);
  }

  ul {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(250px, 100%), 1fr));
    gap: 10px;
    margin-top: 24px;
    text-align: start;
  }

  .blank {
    padding: 0 4px;
    border-bottom: 1px dashed var(--edge);
    background: var(--wash);
  }

  .card {
    display: flex;
    flex-direction: column;
    align-items: stretch;
    gap: 2px;
    width: 100%;
    height: 100%;
    padding: 12px 14px;
  }
</style>
