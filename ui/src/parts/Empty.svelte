<!-- A screen with nothing on it yet: what will be there, and in `children` the way to begin. -->
<script lang="ts">
  import type { LucideIcon } from "@lucide/svelte";
  import type { Snippet } from "svelte";

  type Props = { icon: LucideIcon; title: string; text: string; children?: Snippet };
  const { icon: Icon, title, text, children }: Props = $props();
</script>

<div>
  <span class="badge"><Icon /></span>
  <h2>{title}</h2>
  <p>{text}</p>
  {@render children?.()}
</div>

<style>
  div {
    display: grid;
    justify-items: center;
    max-width: 400px;
    margin: 18vh auto 0;
    text-align: center;
  }

  h2 {
    margin: 12px 0 4px;
    font-size: 16px;
  }

  p {
    margin-bottom: 16px;
    color: var(--quiet);
    text-wrap: balance;
  }
</style>
