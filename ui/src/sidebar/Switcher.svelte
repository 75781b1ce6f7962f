<script lang="ts">
  import { DropdownMenu } from "bits-ui";
  import { shell } from "../backend";
  import { Check, ChevronsUpDown, FileText, Folder, FolderOpen, GraduationCap, House } from "../icons";
  import { m } from "../messages";
  import Logo from "../parts/Logo.svelte";
  import Menu from "../parts/Menu.svelte";
  import { app } from "../shell/app.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";

  const workspace = useWorkspace();

  /** Docket's own two workspaces live in its data folder, and have their own lines. */
  function isBuiltIn(folder: string) {
    const data = app.view?.data_folder;
    return !!data && folder.startsWith(data) && ["workspace", "practice"].includes(folder.slice(data.length + 1));
  }
  const recent = $derived(app.view?.recent.filter(({ folder }) => !isBuiltIn(folder)) ?? []);
</script>

{#snippet current(isOpen: boolean)}
  {#if isOpen}
    <Check />
  {/if}
{/snippet}

<Menu label={m.sidebar.switcher(workspace.view.name)} class="entry" align="start">
  {#snippet face()}
    <Logo size={26} />
    <strong class="grow clip">{workspace.view.name}</strong>
    <span class="row quiet"><ChevronsUpDown /></span>
  {/snippet}
  <DropdownMenu.Item onSelect={() => app.open(() => shell("open_practice"))}>
    <GraduationCap /><span class="grow">{m.sidebar.practice}</span>
    {@render current(workspace.open.practice)}
  </DropdownMenu.Item>
  <DropdownMenu.Item onSelect={() => app.open(() => shell("open_own_workspace"))}>
    <House /><span class="grow">{m.sidebar.own}</span>
    {@render current(!workspace.open.practice && isBuiltIn(workspace.open.folder))}
  </DropdownMenu.Item>
  {#each recent as { name, folder } (folder)}
    <DropdownMenu.Item title={folder} onSelect={() => app.open(() => shell("open_recent", { folder }))}>
      <Folder /><span class="grow clip">{name}</span>
      {@render current(folder === workspace.open.folder)}
    </DropdownMenu.Item>
  {/each}
  <hr>
  <DropdownMenu.Item onSelect={() => app.open(() => shell("pick_workspace_file"))}>
    <FileText />{m.sidebar.openFile}
  </DropdownMenu.Item>
  <DropdownMenu.Item onSelect={() => app.open(() => shell("pick_workspace"))}>
    <FolderOpen />{m.sidebar.openFolder}
  </DropdownMenu.Item>
</Menu>
