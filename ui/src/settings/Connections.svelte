<script lang="ts">
  import { Plug, Plus } from "../icons";
  import Import from "../import/Import.svelte";
  import { m } from "../messages";
  import Empty from "../parts/Empty.svelte";
  import Modal from "../parts/Modal.svelte";
  import type { ConnectionForm, ConnectionView, KnownService } from "../protocol.gen";
  import ConnectionCard from "../services/ConnectionCard.svelte";
  import ConnectionEditor from "../services/ConnectionEditor.svelte";
  import { newForm } from "../services/forms";
  import ServicePicker from "../services/ServicePicker.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";

  /** With no form yet, the dialog asks which service it is. */
  type Editing = { title: string; previous: string | null; form?: ConnectionForm };
  const ADDING: Editing = { title: m.services.add, previous: null };
  const IMPORTING: Editing = { title: m.importing.title, previous: null };

  const { adding, wanted }: { adding?: boolean; wanted?: string } = $props();
  const workspace = useWorkspace();
  const { connections } = $derived(workspace.view);

  let editing = $derived(adding ? ADDING : null);
  const close = () => (editing = null);

  function pick(service: KnownService | null) {
    editing = {
      title: service ? m.setup.connectTitle(service.title) : m.services.other,
      previous: null,
      form: newForm(service, connections),
    };
  }

  function edit({ title, form }: ConnectionView) {
    editing = { title: m.services.editTitle(title), previous: form.name, form };
  }

  function saved(connection: string) {
    close();
    workspace.showSettings({ section: "connections", connection });
  }
</script>

{#snippet add()}
  <button type="button" class={["button", { primary: connections.length === 0 }]} onclick={() => (editing = ADDING)}>
    <Plus />{m.services.add}
  </button>
{/snippet}

{#if connections.length === 0}
  <Empty icon={Plug} title={m.services.none} text={m.services.noneText} children={add} />
{:else}
  <div class="row">
    <p class="quiet grow">{m.services.about}</p>
    {@render add()}
  </div>
{/if}

{#each connections as view (view.form.name)}
  <ConnectionCard {view} wanted={view.form.name === wanted} onedit={() => edit(view)} />
{/each}

{#snippet cancel()}
  <button type="button" class="button" onclick={close}>{m.common.cancel}</button>
{/snippet}

{#if editing?.form}
  <Modal title={editing.title} onclose={close}>
    <ConnectionEditor form={editing.form} previous={editing.previous} onsaved={saved} children={cancel} />
  </Modal>
{:else if editing === IMPORTING}
  <Modal title={editing.title} onclose={close}>
    <Import finish={m.importing.done} onback={() => (editing = ADDING)} ondone={close} />
  </Modal>
{:else if editing}
  <Modal title={editing.title} onclose={close}>
    <ServicePicker onpick={pick} onimport={() => (editing = IMPORTING)} />
    <div class="actions">{@render cancel()}</div>
  </Modal>
{/if}
