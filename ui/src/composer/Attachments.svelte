<!-- The attachments of a message, sent or not. Each opens. -->
<script lang="ts">
  import { FileText, X } from "../icons";
  import { m } from "../messages";
  import IconButton from "../parts/IconButton.svelte";
  import type { Attachment } from "../protocol.gen";

  const { attachments, onremove }: { attachments: Attachment[]; onremove?: (it: Attachment) => void } = $props();
  let opened = $state.raw<Attachment | null>(null);
</script>

{#if attachments.length > 0}
  <ul class="chips" aria-label={m.attachments.title}>
    {#each attachments as attachment}
      {const { name, body } = $derived(attachment)}
      <li class="chip">
        <button type="button" class="row" aria-label={m.attachments.open(name)} onclick={() => (opened = attachment)}>
          {#if body.type === "text"}
            <span class="face"><FileText /></span>
          {:else}
            <img class="face" src="data:{body.mime_type};base64,{body.data}" alt="" decoding="async" loading="lazy">
          {/if}
          <span class="clip" dir="auto">{name}</span>
        </button>
        {#if onremove}
          <IconButton icon={X} label={m.attachments.remove(name)} onclick={() => onremove(attachment)} />
        {/if}
      </li>
    {/each}
  </ul>
{/if}

{#if opened}
  {#await import("./AttachmentPreview.svelte") then { default: AttachmentPreview }}
    {#if opened}
      <AttachmentPreview attachment={opened} onclose={() => (opened = null)} />
    {/if}
  {/await}
{/if}

<style>
  li {
    gap: 0;
    padding: 0;
  }

  button {
    gap: 8px;
    min-width: 0;
    padding-block: 4px;
    padding-inline: 4px 10px;
    border-radius: var(--radius);
  }

  button:not(:last-child) {
    padding-inline-end: 0;
  }

  .face {
    --icon: 16px;
    display: grid;
    flex: none;
    place-content: center;
    width: 36px;
    height: 36px;
    border-radius: 5px;
    background: var(--good-tint);
    color: var(--good);
    object-fit: cover;
  }
</style>
