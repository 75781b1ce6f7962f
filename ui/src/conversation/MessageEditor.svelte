<script lang="ts">
  import Attachments from "../composer/Attachments.svelte";
  import { m } from "../messages";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { Task } from "../parts/task.svelte";
  import { isPlainEnter, isPlainEscape } from "./keys";
  import type { MessageRow } from "./rows";

  type Props = {
    text: string;
    row: MessageRow;
    busy: boolean;
    onsend: (text: string) => Promise<unknown>;
    oncancel: () => void;
  };
  let { text = $bindable(), row, busy, onsend, oncancel }: Props = $props();

  const MOST_LINES = 12;
  const LINE_CHARACTERS = 80;

  const sending = new Task();
  const canSend = $derived(!busy && (text.trim() !== "" || row.attachments.length > 0));
  const lines = $derived(text.split("\n", MOST_LINES).length + Math.floor(text.length / LINE_CHARACTERS));

  function send(event: Event) {
    event.preventDefault();
    if (canSend) sending.run(() => onsend(text));
  }

  function onkeydown(event: KeyboardEvent) {
    if (isPlainEscape(event)) oncancel();
    // The Enter that opened the editor may still be held.
    else if (isPlainEnter(event) && event.repeat) event.preventDefault();
    else if (isPlainEnter(event)) send(event);
  }
</script>

<form class="stack" onsubmit={send}>
  <div class="field">
    <textarea
      aria-label={m.branches.editing}
      dir="auto"
      rows={Math.min(lines + 1, MOST_LINES)}
      bind:value={text}
      {onkeydown}
    ></textarea>
  </div>
  <Attachments attachments={row.attachments} />
  {#if sending.problem}
    <ProblemNote problem={sending.problem} />
  {/if}
  <div class="actions">
    <button type="button" class="button" onclick={oncancel}>{m.common.cancel}</button>
    <button type="submit" class="button primary" disabled={!canSend}>{m.branches.send}</button>
  </div>
</form>

<style>
  form {
    --gap: 8px;
    padding: 10px;
    border-radius: var(--radius-large);
    background: var(--wash);
  }

  textarea {
    font-size: 15px;
  }
</style>
