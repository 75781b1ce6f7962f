<script lang="ts">
  import { X } from "../icons";
  import { m } from "../messages";
  import IconButton from "../parts/IconButton.svelte";
  import type { Doings, Done } from "./doings.svelte";
  import Toast from "./Toast.svelte";

  const SHOWN_FOR = 12_000;

  const { doings, done }: { doings: Doings; done: Done } = $props();
  let pointedAt = $state(false);
  let focused = $state(false);

  $effect(() => {
    if (pointedAt || focused) return;
    const timer = setTimeout(() => doings.end(done, "expire"), SHOWN_FOR);
    return () => clearTimeout(timer);
  });
</script>

<Toast
  text={done.text}
  onpointerenter={() => (pointedAt = true)}
  onpointerleave={() => (pointedAt = false)}
  onfocusin={() => (focused = true)}
  onfocusout={() => (focused = false)}
>
  {#if done.undo}
    <button type="button" class="button small" onclick={() => doings.end(done, "undo")}>{m.shelves.undo}</button>
  {/if}
  <IconButton icon={X} label={m.common.dismiss} onclick={() => doings.end(done, "expire")} />
</Toast>
