<script lang="ts">
  import { shell } from "../backend";
  import { X } from "../icons";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import IconButton from "../parts/IconButton.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { app } from "./app.svelte";
  import Toast from "./Toast.svelte";

  const { updates } = app;
  const offered = $derived(app.view?.updates.type === "offered" ? app.view.updates.version : null);
  const problem = $derived(updates.installing.problem ?? updates.checking.problem);
  const dismiss = () => updates.dismiss(offered);

  function install() {
    return updates.installing.run(async () => {
      await app.workspace?.flush();
      await shell("install_update");
    });
  }
</script>

{#if updates.installing.busy || updates.checking.busy}
  <div class="card"><Busy text={updates.installing.busy ? m.updates.installing : m.updates.checking} /></div>
{:else if problem}
  <ProblemNote {problem} ondismiss={dismiss} />
{:else if offered !== null && offered !== updates.putOff}
  <Toast text={m.updates.offered(offered)}>
    <button type="button" class="button small" onclick={dismiss}>{m.updates.later}</button>
    <button type="button" class="button small primary" onclick={install}>{m.updates.install}</button>
  </Toast>
{:else if updates.wasAsked}
  <Toast text={app.view?.updates.type === "off" ? m.updates.off : m.updates.current}>
    <IconButton icon={X} label={m.common.close} onclick={dismiss} />
  </Toast>
{/if}

<style>
  .card {
    padding: 12px 14px;
  }
</style>
