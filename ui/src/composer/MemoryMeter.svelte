<!-- How much of the model's window the conversation takes up. It is only a ring until that is worth a word. -->
<script lang="ts">
  import { Popover } from "bits-ui";
  import { engine } from "../backend";
  import { m } from "../messages";
  import type { ContextUse, ConversationId } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";

  const WORTH_A_WORD = 0.5;
  const TIGHT = 0.7;

  const { conversation }: { conversation: ConversationId } = $props();
  const workspace = useWorkspace();
  const id = $props.id();

  let use = $state.raw<ContextUse | null>(null);
  let open = $state(false);
  const share = $derived(use ? Math.min(Math.max(use.used / use.window, 0.01), 1) : 0);
  /** Not every step of a turn is worth a question. */
  const isResting = $derived(workspace.turn.type === "idle" || workspace.turn.type === "waiting");
  const lastItem = $derived(workspace.conversation?.items?.at(-1)?.id);

  $effect(() => {
    void [workspace.model, lastItem];
    if (!isResting) return;
    let isCurrent = true;
    // A store that cannot be read is reported by the conversation itself.
    engine("context_use", { conversation })
      .catch(() => null)
      .then((now) => {
        if (isCurrent) use = now;
      });
    return () => {
      isCurrent = false;
    };
  });

  function setIt() {
    open = false;
    workspace.showSettings({ section: "models" });
  }
</script>

{#if use}
  <Popover.Root bind:open>
    <Popover.Trigger class="button plain small" aria-label={m.memory.label(share)} title={m.memory.label(share)}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" />
        <circle class="used" cx="8" cy="8" r="2.25" pathLength="1" stroke-dasharray="{share} 1" />
      </svg>
      {#if share >= WORTH_A_WORD}
        {m.memory.short(share)}
      {/if}
    </Popover.Trigger>
    <Popover.Portal>
      <Popover.Content
        class="popover"
        role="dialog"
        aria-labelledby={id}
        side="top"
        align="end"
        sideOffset={4}
        collisionPadding={8}
      >
        <div class="about">
          <h2 {id}>{m.memory.label(share)}</h2>
          <p>{share >= TIGHT ? m.memory.tight : m.memory.roomy} {m.memory.kept}</p>
          <p class="quiet">{m.memory.figures(use.used, use.window)} {use.is_guess ? m.memory.guessed : ""}</p>
          {#if use.is_guess && workspace.model?.source === "workspace"}
            <button type="button" class="button small" onclick={setIt}>{m.memory.setIt}</button>
          {/if}
        </div>
      </Popover.Content>
    </Popover.Portal>
  </Popover.Root>
{/if}

<style>
  svg {
    flex: none;
    width: 16px;
    height: 16px;
    rotate: -90deg;
  }

  circle {
    fill: none;
    stroke: currentColor;
    stroke-width: 7.5%;
  }

  /* A slice of a pie, since an arc would pass for a spinner. */
  .used {
    stroke-width: 28%;
  }

  .about {
    display: grid;
    justify-items: start;
    gap: 6px;
  }
</style>
