<!-- A dialog for something that is only looked at. -->
<script lang="ts">
  import { Dialog } from "bits-ui";
  import type { Snippet } from "svelte";
  import { X } from "../icons";
  import { m } from "../messages";
  import IconButton from "./IconButton.svelte";

  type Props = { title: string; wide?: boolean; onclose: () => void; children: Snippet };
  const { title, wide = false, onclose, children }: Props = $props();
</script>

<Dialog.Root bind:open={() => true, onclose}>
  <Dialog.Portal>
    <Dialog.Overlay class="veil" />
    <Dialog.Content class={["dialog viewer", { wide }]} preventScroll={false}>
      <header class="row">
        <Dialog.Title class="grow" dir="auto">{title}</Dialog.Title>
        <IconButton icon={X} label={m.common.close} onclick={onclose} />
      </header>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, also from the keyboard) -->
      <!-- biome-ignore lint/a11y/noNoninteractiveTabindex: as above -->
      <section class="stack" tabindex="0" aria-label={title}>{@render children()}</section>
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  header {
    padding: 14px 14px 8px 22px;
  }

  section {
    padding: 2px 22px 20px;
    overflow-y: auto;
    outline-offset: -2px;
  }

  section > :global(img) {
    justify-self: center;
    max-width: 100%;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
</style>
