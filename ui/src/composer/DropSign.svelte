<!-- Shown while files are held over the window, all of which takes them. -->
<script lang="ts">
  import { Paperclip } from "../icons";
  import { m } from "../messages";

  /** No conversation is on screen. */
  const { toNew }: { toNew: boolean } = $props();
</script>

<div role="status">
  <Paperclip />
  <h2>{toNew ? m.files.dropToNew : m.files.drop}</h2>
  <p class="quiet">{m.files.kinds}</p>
</div>

<style>
  div {
    --icon: 28px;
    position: fixed;
    z-index: 20;
    inset: 10px;
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 6px;
    border: 2px dashed var(--good);
    border-radius: var(--radius-large);
    background: var(--good-tint);
    color: var(--good);
    pointer-events: none;
  }
</style>
