<script lang="ts">
  import { DropdownMenu } from "bits-ui";
  import { engine } from "../backend";
  import { Pencil } from "../icons";
  import { m } from "../messages";
  import Menu from "../parts/Menu.svelte";
  import Modal from "../parts/Modal.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import TextField from "../parts/TextField.svelte";
  import { Task } from "../parts/task.svelte";
  import type { ConversationSummary } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import { actionsOn } from "./actions";

  const { summary }: { summary: ConversationSummary } = $props();
  const workspace = useWorkspace();

  let renaming = $state.raw<Task | null>(null);
  let title = $state("");

  function startRenaming() {
    title = summary.title;
    renaming = new Task();
  }

  function rename(event: SubmitEvent) {
    event.preventDefault();
    renaming?.run(async () => {
      await engine("rename_conversation", { conversation: summary.id, title: title.trim() });
      renaming = null;
    });
  }
</script>

<Menu label={m.common.optionsFor(summary.title)}>
  <DropdownMenu.Item onSelect={startRenaming}><Pencil />{m.conversation.rename}</DropdownMenu.Item>
  {#each actionsOn(workspace, summary) as { icon: Icon, word, run, tone } (word)}
    <DropdownMenu.Item data-tone={tone} onSelect={run}><Icon />{word}</DropdownMenu.Item>
  {/each}
</Menu>

{#if renaming}
  <Modal title={m.conversation.renameTitle} onclose={() => (renaming = null)}>
    <form class="stack" onsubmit={rename}>
      <TextField
        label={m.conversation.title}
        bind:value={title}
        dir="auto"
        onfocus={({ currentTarget }) => currentTarget.select()}
      />
      {#if renaming.problem}
        <ProblemNote problem={renaming.problem} />
      {/if}
      <div class="actions">
        <button type="button" class="button" onclick={() => (renaming = null)}>{m.common.cancel}</button>
        <button type="submit" class="button primary" disabled={!title.trim()}>{m.conversation.rename}</button>
      </div>
    </form>
  </Modal>
{/if}
