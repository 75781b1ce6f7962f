<!-- The frame of a card that asks the person something, or tells them an outcome. -->
<script lang="ts">
  import type { LucideIcon } from "@lucide/svelte";
  import type { Snippet } from "svelte";
  import type { Tone } from "../parts/status";

  type Props = { icon: LucideIcon; title: string; remark: string; waiting?: boolean; tone?: Tone; children: Snippet };
  const { icon: Icon, title, remark, waiting = false, tone = "plain", children }: Props = $props();
  const id = $props.id();
</script>

<section class="card divided" aria-labelledby={id} data-hold={waiting || undefined}>
  <!-- Made anew, because WebKitGTK can leave the old words painted in a sticky element that moves. -->
  {#key title + remark}
    <header class="row" data-tone={waiting ? "waiting" : tone}>
      <Icon />
      <h2 {id} class="grow">{title}</h2>
      <span>{remark}</span>
    </header>
  {/key}
  {@render children()}
</section>

<style>
  header {
    min-height: 43px;
    padding: 6px 16px;
    border-radius: 11px 11px 0 0;
    background: var(--tint);
    color: var(--tone);
  }

  [data-hold] header {
    position: sticky;
    top: 0;
    z-index: 1;
  }

  /* However long it is, its buttons are in sight. */
  [data-hold] > :global(footer:last-child) {
    position: sticky;
    bottom: 0;
    z-index: 1;
    margin: 0 -1px -1px;
    border: 1px solid var(--line);
    border-radius: 0 0 var(--radius-large) var(--radius-large);
    background: var(--card);
    /* Hides the card's sides behind its corners. */
    box-shadow: 0 4px 0 4px var(--page);
  }

  h2 {
    color: var(--text);
  }

  span {
    font-size: 13px;
  }

  section > :global(:is(footer, form)) {
    padding: 11px 16px;
  }

  /* Together they would cover all that is to be reviewed. */
  @media (height < 480px) {
    [data-hold] header,
    [data-hold] > :global(footer:last-child) {
      position: static;
    }
  }
</style>
