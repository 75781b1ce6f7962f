<!-- What the model gets of an attachment. -->
<script lang="ts">
  import { m } from "../messages";
  import Viewer from "../parts/Viewer.svelte";
  import type { Attachment } from "../protocol.gen";

  /** Laying out megabytes of text at once would hold up the window. */
  const AT_A_TIME = 50_000;

  const { attachment, onclose }: { attachment: Attachment; onclose: () => void } = $props();
  const { name, body } = $derived(attachment);
  let shown = $state(AT_A_TIME);
</script>

<Viewer title={name} wide {onclose}>
  {#if body.type === "text"}
    <p class="quiet">{m.files.characters(body.text.length)}. {m.files.asText}</p>
    <p class="text" dir="auto">{body.text.slice(0, shown) || m.attachments.empty}</p>
    {#if body.text.length > shown}
      <button type="button" class="button" onclick={() => (shown += AT_A_TIME)}>{m.files.more}</button>
    {/if}
  {:else}
    <p class="quiet">{m.files.asPicture}</p>
    <img src="data:{body.mime_type};base64,{body.data}" alt={name}>
  {/if}
</Viewer>

<style>
  .text {
    padding: 12px 14px;
    border-radius: var(--radius);
    background: var(--wash);
    overflow-wrap: anywhere;
    unicode-bidi: plaintext;
    white-space: pre-wrap;
  }

  img {
    max-height: 68vh;
    border-radius: var(--radius);
  }

  button {
    justify-self: center;
  }
</style>
