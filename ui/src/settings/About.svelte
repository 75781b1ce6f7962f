<script lang="ts">
  import { m } from "../messages";
  import Logo from "../parts/Logo.svelte";
  import { app } from "../shell/app.svelte";
  import Diagnostics from "./Diagnostics.svelte";
  import Setting from "./Setting.svelte";
</script>

<header class="row">
  <Logo size={52} />
  <div>
    <h2>{m.name} <span class="quiet">{m.settings.version(app.view?.version ?? "")}</span></h2>
    <p>{m.promise}</p>
  </div>
</header>
<div class="card divided">
  {#if app.view?.updates.type === "off"}
    <Setting title={m.updates.title} text={m.updates.off} />
  {:else}
    <Setting title={m.updates.title} text={m.updates.text}>
      <button type="button" class="button" onclick={() => app.updates.check()}>{m.updates.check}</button>
    </Setting>
  {/if}
  <Setting title={m.settings.privacyTitle} text={m.settings.privacy} />
  <Diagnostics />
</div>
<p class="quiet">{m.settings.licence}</p>

<style>
  header {
    gap: 14px;
    margin-block: 4px 8px;
  }

  h2 {
    font-size: 19px;
  }

  span {
    margin-left: 4px;
    font-weight: 400;
  }
</style>
