<script lang="ts">
  import { shell } from "../backend";
  import { ScrollText } from "../icons";
  import { m } from "../messages";
  import Empty from "../parts/Empty.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";
  import Setting from "./Setting.svelte";

  const workspace = useWorkspace();
  const { skills } = $derived(workspace.view);
</script>

{#snippet showFolder()}
  <button type="button" class="button" onclick={() => shell("show_folder", { folder: "workspace" })}>
    {m.problem.workspaceFolder}
  </button>
{/snippet}

{#if skills.length === 0}
  <Empty icon={ScrollText} title={m.skills.none} text={m.skills.noneText} children={showFolder} />
{:else}
  <div class="row">
    <p class="quiet grow">{m.skills.about}</p>
    {@render showFolder()}
  </div>
  <div class="card divided">
    {#each skills as { name, description }}
      <Setting title={m.skills.named(name)} text={description} />
    {/each}
  </div>
{/if}
