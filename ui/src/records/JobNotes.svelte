<!-- What the briefing saved for one job. A warning is never folded away. -->
<script lang="ts">
  import { TriangleAlert } from "../icons";
  import { m } from "../messages";
  import Disclosure from "../parts/Disclosure.svelte";
  import type { Job } from "../protocol.gen";
  import Supplies from "./Supplies.svelte";

  const { job }: { job: Job } = $props();
  const { warnings, parts, procedures } = $derived(job);
  const label = $derived(
    [parts.length > 0 && m.today.parts(parts.length), procedures.length > 0 && m.today.procedures(procedures.length)]
      .filter(Boolean)
      .join(" · "),
  );
</script>

{#each warnings as { title, text }}
  <div class="warning" data-tone="waiting">
    <TriangleAlert />
    <p dir="auto">{text} <span class="quiet">{title}</span></p>
  </div>
{/each}
{#if label}
  <Disclosure {label}>
    {#if parts.length > 0}
      <Supplies supplies={parts} />
    {/if}
    {#each procedures as { title, text }}
      <div dir="auto">
        <strong>{title}</strong>
        <p>{text}</p>
      </div>
    {/each}
  </Disclosure>
{/if}

<style>
  .warning {
    display: flex;
    gap: 10px;
    padding: 8px 12px;
    border-radius: var(--radius);
    background: var(--tint);
  }

  .warning > :global(.lucide) {
    margin-top: 2px;
    color: var(--tone);
  }

  p {
    min-width: 0;
    white-space: pre-line;
  }
</style>
