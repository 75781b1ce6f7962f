<!-- A line of news, with its buttons as `children`. -->
<script lang="ts">
  import type { HTMLAttributes } from "svelte/elements";

  const { text, children, ...rest }: { text: string } & HTMLAttributes<HTMLDivElement> = $props();
</script>

<div class="card actions" role="status" {...rest}>
  <p>{text}</p>
  <div class="row">{@render children?.()}</div>
</div>

<style>
  .card {
    padding: 8px 8px 8px 14px;
  }

  p {
    flex: 1 1 130px;
    min-width: 0;
  }

  .row {
    gap: 6px;
  }
</style>
