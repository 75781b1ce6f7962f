<!-- What the person wrote, with the ways to edit it and to its other branches. -->
<script lang="ts">
  import { tick } from "svelte";
  import Attachments from "../composer/Attachments.svelte";
  import { ChevronLeft, ChevronRight, Pencil } from "../icons";
  import { m } from "../messages";
  import IconButton from "../parts/IconButton.svelte";
  import type { ConversationId } from "../protocol.gen";
  import { isRunning, useWorkspace } from "../shell/workspace.svelte";
  import { goTo } from "./branches";
  import MessageEditor from "./MessageEditor.svelte";
  import type { MessageRow } from "./rows";

  /** `onresend` gives whether it was sent. */
  type Props = { conversation: ConversationId; row: MessageRow; onresend: (text: string) => Promise<boolean> };
  const { conversation, row, onresend }: Props = $props();
  const workspace = useWorkspace();

  const busy = $derived(isRunning(workspace.turn));
  const place = $derived(row.branches.indexOf(row.id));
  const { rewrites } = workspace;
  let article = $state<HTMLElement>();
  let tools = $state<HTMLElement>();

  /** The editor does not take the focus itself, since one that was left open is drawn anew on each return. */
  async function startEditing() {
    rewrites.set(row.id, row.text);
    await tick();
    article?.querySelector("textarea")?.focus();
  }

  async function stopEditing() {
    rewrites.delete(row.id);
    await tick();
    tools?.querySelector("button")?.focus();
  }

  async function resend(text: string) {
    const { id } = row;
    if (await onresend(text)) rewrites.delete(id);
  }

  async function move(step: -1 | 1) {
    const entry = row.branches[place + step];
    if (entry !== undefined && !busy) await goTo(workspace, { conversation, entry, on_other_branch: true }, step);
  }
</script>

{#snippet arrow(step: -1 | 1)}
  <!-- Not disabled, which would drop the focus at the last branch. -->
  <IconButton
    icon={step < 0 ? ChevronLeft : ChevronRight}
    label={step < 0 ? m.branches.previous : m.branches.next}
    data-step={step}
    aria-disabled={busy || row.branches[place + step] === undefined}
    onclick={() => move(step)}
  />
{/snippet}

<article aria-label={m.conversation.you} bind:this={article}>
  {#if rewrites.has(row.id)}
    <MessageEditor
      bind:text={() => rewrites.get(row.id) ?? "", (text) => rewrites.set(row.id, text)}
      {row}
      {busy}
      onsend={resend}
      oncancel={stopEditing}
    />
  {:else}
    <div class="line">
      <div class="message">
        {#if row.text}
          <p dir="auto">{row.text}</p>
        {/if}
        <Attachments attachments={row.attachments} />
      </div>
      {#if !row.direct}
        <span class={["tools", { busy }]} bind:this={tools}>
          <IconButton icon={Pencil} label={m.branches.edit} onclick={startEditing} />
        </span>
      {/if}
    </div>
    {#if row.branches.length > 1}
      <fieldset class="row quiet" aria-label={m.branches.label}>
        {@render arrow(-1)}
        {m.branches.place(place + 1, row.branches.length)}
        {@render arrow(1)}
      </fieldset>
    {/if}
  {/if}
</article>

<style>
  article {
    padding-top: 2px;
  }

  .line {
    display: flex;
    flex-direction: row-reverse;
    align-items: center;
    gap: 4px;
  }

  .message {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    min-width: 0;
    max-width: 85%;
    padding: 9px 15px;
    border-radius: var(--radius-large);
    background: var(--wash);
    font-size: 15px;
  }

  p {
    white-space: pre-wrap;
    unicode-bidi: plaintext;
  }

  .tools {
    --icon: 14px;
    display: flex;
    opacity: 0;
  }

  article:is(:hover, :focus-within) .tools {
    opacity: 1;
  }

  .busy {
    visibility: hidden;
  }

  fieldset {
    --icon: 14px;
    justify-content: flex-end;
    gap: 2px;
    margin: 2px 0 -6px;
    padding: 0;
    border: 0;
    font-variant-numeric: tabular-nums;
  }

  fieldset :global([aria-disabled="true"]) {
    background: none;
    opacity: 0.4;
    cursor: default;
  }

  @media (any-pointer: coarse) {
    .tools {
      opacity: 1;
    }
  }
</style>
