<script lang="ts">
  import { ChevronRight } from "../icons";
  import { m } from "../messages";
  import type { KnownService } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";

  /** `null` is a server that Docket has no preset for. */
  const { onpick, onimport }: { onpick: (service: KnownService | null) => void; onimport: () => void } = $props();
  const workspace = useWorkspace();
  const { otherText } = $derived(workspace.view.policy?.commands === false ? m.policy : m.services);
</script>

{#snippet way(title: string, text: string, onclick: () => void)}
  <li>
    <button type="button" class="card row" {onclick}>
      <span class="grow">
        <strong>{title}</strong>
        <span class="quiet">{text}</span>
      </span>
      <span class="row quiet"><ChevronRight /></span>
    </button>
  </li>
{/snippet}

<ul>
  {#each workspace.view.services as service (service.preset)}
    {@render way(service.title, service.description, () => onpick(service))}
  {/each}
  {@render way(m.services.other, otherText, () => onpick(null))}
  {@render way(m.importing.title, m.importing.text, onimport)}
</ul>

<style>
  ul {
    display: grid;
    gap: 8px;
  }

  button {
    width: 100%;
    padding: 12px 14px;
  }

  .grow > * {
    display: block;
  }
</style>
