<script lang="ts">
  import type { Snippet } from "svelte";
  import { CircleAlert, TriangleAlert, X } from "../icons";
  import { m } from "../messages";
  import IconButton from "./IconButton.svelte";

  type Props = { tone: "waiting" | "wrong"; ondismiss?: () => void; children: Snippet };
  const { tone, ondismiss, children }: Props = $props();
  const Icon = $derived(tone === "wrong" ? CircleAlert : TriangleAlert);

  /** In a long dialog it could appear out of sight, under the button that caused it. */
  function reveal(note: HTMLElement) {
    if (tone === "wrong" && note.closest(".dialog")) note.scrollIntoView({ block: "nearest" });
  }
</script>

<div class="note" data-tone={tone} role="alert" {@attach reveal}>
  <span class="icon"><Icon /></span>
  <div class="grow body">{@render children()}</div>
  {#if ondismiss}
    <span class="dismiss"><IconButton icon={X} label={m.common.dismiss} onclick={ondismiss} /></span>
  {/if}
</div>

<style>
  .note {
    display: flex;
    gap: 10px;
    padding: 11px 14px;
    border-radius: var(--radius-large);
    background: var(--tint);
    font-size: 14px;
  }

  .icon {
    display: flex;
    padding-top: 2px;
    color: var(--tone);
  }

  .body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 6px;
  }

  .body :global(.raw) {
    max-height: 200px;
    background: var(--card);
  }

  .dismiss {
    margin: -4px -6px -8px 0;
  }
</style>
