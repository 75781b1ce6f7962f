<script lang="ts">
  import { shell } from "../backend";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { app } from "./app.svelte";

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
  <div class="note card"><Busy text={updates.installing.busy ? m.updates.installing : m.updates.checking} /></div>
{:else if problem}
  <div class="note"><ProblemNote {problem} ondismiss={dismiss} /></div>
{:else if offered !== null && offered !== updates.putOff}
  <div class="note card row" role="status">
    <strong class="grow">{m.updates.offered(offered)}</strong>
    <button type="button" class="button" onclick={dismiss}>{m.updates.later}</button>
    <button type="button" class="button primary" onclick={install}>{m.updates.install}</button>
  </div>
{:else if updates.wasAsked}
  <div class="note card row" role="status">
    <span class="grow">{app.view?.updates.type === "off" ? m.updates.off : m.updates.current}</span>
    <button type="button" class="button" onclick={dismiss}>{m.common.close}</button>
  </div>
{/if}

<style>
  .note {
    border-radius: var(--radius-large);
    box-shadow: var(--shadow);
  }

  .card {
    flex-wrap: wrap;
    padding: 10px 10px 10px 16px;
  }
</style>
