<script lang="ts">
  import { FileCode, RefreshCw, ScrollText, TriangleAlert } from "../icons";
  import { m } from "../messages";
  import CopyButton from "../parts/CopyButton.svelte";
  import Disclosure from "../parts/Disclosure.svelte";
  import IconButton from "../parts/IconButton.svelte";
  import Pill from "../parts/Pill.svelte";
  import type { Source, Usage } from "../protocol.gen";
  import Prose from "./Prose.svelte";
  import { richText } from "./richText";
  import type { Answer } from "./rows";
  import Sources from "./Sources.svelte";

  type Props = { answer: Answer; blocks: string[]; reasoning: string[]; usage: Usage | null; onretry?: () => unknown };
  const { answer, blocks, reasoning, usage, onretry }: Props = $props();
  const sources = $derived(answer.sources);
  let opened = $state.raw<Source | null>(null);
  const finished = $derived(answer.state !== "streaming");
  /** A word before tool calls is part of a longer answer, and gets no line of its own under it. */
  const aside = $derived(answer.calls.length > 0 && !answer.remote);
</script>

{#if reasoning.length > 0}
  <Disclosure label={finished || blocks.length > 0 ? m.conversation.reasoning : m.conversation.thinking}>
    <div class="reasoning"><Prose blocks={reasoning} {finished} /></div>
  </Disclosure>
{/if}

{#if blocks.length > 0}
  <article aria-label={answer.scripted ? m.conversation.scriptedAnswer : m.conversation.answer}>
    <Prose {blocks} {finished} {sources} oncite={(source) => (opened = source)} />
    {#if sources.length > 0}
      <Sources {sources} bind:opened />
    {/if}
    {#if finished}
      <footer class={["row quiet", { aside }]}>
        <div class="tools">
          <CopyButton label={m.copy.rich} text={() => richText(blocks)} />
          {#if !aside}
            <CopyButton label={m.copy.markdown} text={answer.markdown} icon={FileCode} />
            <IconButton icon={RefreshCw} label={m.branches.retry} disabled={!onretry} onclick={onretry} />
          {/if}
        </div>
        {#if answer.scripted && !aside}
          <span class="row"><ScrollText />{m.conversation.scripted}</span>
        {/if}
        {#if usage && !aside}
          <span>{m.conversation.usage(usage)}</span>
        {/if}
        {#if answer.state === "incomplete"}
          <Pill icon={TriangleAlert} tone="waiting" word={m.conversation.incomplete} />
        {/if}
      </footer>
    {/if}
  </article>
{/if}

<style>
  article {
    position: relative;
  }

  .reasoning {
    --prose-size: 13.5px;
    margin-inline-start: 6px;
    padding-inline-start: 14px;
    border-inline-start: 1px solid var(--line);
    color: var(--quiet);
  }

  footer {
    --icon: 14px;
    flex-wrap: wrap;
    margin: 4px 0 0 -7px;
    font-size: 12px;
  }

  .tools {
    display: flex;
  }

  .tools :global(:disabled) {
    opacity: 0.4;
  }

  footer .row {
    gap: 5px;
  }

  .aside {
    position: absolute;
    top: -3px;
    left: 100%;
    margin: 0;
    opacity: 0;
  }

  article:is(:hover, :focus-within) .aside {
    opacity: 1;
  }
</style>
