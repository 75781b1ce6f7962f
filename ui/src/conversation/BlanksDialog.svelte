<!-- Asks for a starter prompt's blanks. -->
<script lang="ts">
  import { SvelteMap } from "svelte/reactivity";
  import { m } from "../messages";
  import Modal from "../parts/Modal.svelte";
  import TextField from "../parts/TextField.svelte";
  import type { Starter } from "../protocol.gen";
  import { blanksOf, filledIn } from "./blanks";

  type Props = { starter: Starter; onfill: (text: string) => void; onclose: () => void };
  const { starter, onfill, onclose }: Props = $props();
  const typed = new SvelteMap<string, string>();

  function fill(event: SubmitEvent) {
    event.preventDefault();
    onfill(filledIn(starter.prompt, typed));
  }
</script>

<Modal title={starter.title} {onclose}>
  <form class="stack" onsubmit={fill}>
    {#each blanksOf(starter.prompt) as name (name)}
      <TextField
        label={name.charAt(0).toUpperCase() + name.slice(1)}
        required
        dir="auto"
        bind:value={() => typed.get(name) ?? "", (text) => typed.set(name, text)}
      />
    {/each}
    <p class="quiet">{m.blanks.hint}</p>
    <div class="actions">
      <button type="button" class="button" onclick={onclose}>{m.common.cancel}</button>
      <button type="submit" class="button primary">{m.blanks.use}</button>
    </div>
  </form>
</Modal>
