<script lang="ts">
  import { Bot, Plus } from "../icons";
  import { m } from "../messages";
  import ModelCard from "../models/ModelCard.svelte";
  import ModelEditor from "../models/ModelEditor.svelte";
  import Empty from "../parts/Empty.svelte";
  import Modal from "../parts/Modal.svelte";
  import type { ModelView } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";

  const { adding }: { adding?: boolean } = $props();
  const workspace = useWorkspace();
  const { models, active_model } = $derived(workspace.view);

  let editing = $derived<{ previous?: ModelView } | null>(adding ? {} : null);
  const close = () => (editing = null);

  function saved() {
    // Whoever came from a conversation to set up a model wants to get on with it.
    if (adding) workspace.settings = null;
    else close();
  }
</script>

{#snippet add()}
  <button type="button" class={["button", { primary: models.length === 0 }]} onclick={() => (editing = {})}>
    <Plus />{m.models.add}
  </button>
{/snippet}

{#if models.length === 0}
  <Empty icon={Bot} title={m.models.none} text={m.models.about} children={add} />
{:else}
  <div class="row">
    <p class="quiet grow">{m.models.about}</p>
    {@render add()}
  </div>
  <ul class="card divided">
    {#each models as model (model.name)}
      <ModelCard {model} active={model.name === active_model} onedit={() => (editing = { previous: model })} />
    {/each}
  </ul>
{/if}

{#if editing}
  <Modal title={editing.previous ? m.models.editTitle(editing.previous.name) : m.models.add} onclose={close}>
    <ModelEditor previous={editing.previous} onsaved={saved}>
      <button type="button" class="button" onclick={close}>{m.common.cancel}</button>
    </ModelEditor>
  </Modal>
{/if}
