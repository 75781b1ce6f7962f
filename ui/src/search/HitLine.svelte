<script lang="ts">
  import { stamp } from "../changes/dates";
  import { FileText, History, MessageSquare, Plug } from "../icons";
  import { m } from "../messages";
  import type { Hit } from "../protocol.gen";

  const ICONS = {
    conversation: MessageSquare,
    message: MessageSquare,
    change: History,
    record: FileText,
    result: Plug,
  };

  const { hit }: { hit: Hit } = $props();
  const { target, title, snippet, at } = $derived(hit);
  const Icon = $derived(ICONS[target.type]);
</script>

{#snippet words()}
  {#each snippet as { text, matches }}
    <svelte:element this={matches ? "mark" : "span"}>{text}</svelte:element>
  {/each}
{/snippet}

<Icon />
<div class="grow">
  <div class="row">
    <span class="grow clip">
      <bdi>
        {#if target.type === "conversation" && snippet.length > 0}
          {@render words()}
        {:else}
          {title}
        {/if}
      </bdi>
    </span>
    {#if "spot" in target && target.spot?.on_other_branch}
      <span class="pill" data-tone="plain">{m.search.otherBranch}</span>
    {/if}
    <span class="caption">{stamp(at, Date.now())}</span>
  </div>
  {#if target.type !== "conversation"}
    <p class="quiet" dir="auto">{@render words()}</p>
  {/if}
</div>

<style>
  p {
    max-height: 2lh;
    overflow: hidden;
  }

  div :global(mark) {
    border-radius: 3px;
    background: var(--waiting-tint);
    color: var(--text);
    font-weight: 600;
  }

  .caption {
    flex: none;
    font-weight: 400;
  }
</style>
