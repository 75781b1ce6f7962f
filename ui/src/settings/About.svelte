<script lang="ts">
  import { m } from "../messages";
  import Logo from "../parts/Logo.svelte";
  import { app } from "../shell/app.svelte";
</script>

<div class="row">
  <Logo size={44} />
  <div>
    <h2>{m.name}</h2>
    <p class="quiet">{m.settings.version(app.view?.version ?? "")}</p>
  </div>
</div>
<p>{m.promise}</p>
{#if app.view?.updates.type === "off"}
  <p class="quiet">{m.updates.off}</p>
{:else}
  <p><button type="button" class="button" onclick={() => app.updates.check()}>{m.updates.check}</button></p>
{/if}
<p class="quiet">{m.settings.privacy}<br>{m.settings.licence}</p>

<style>
  .row {
    gap: 12px;
  }

  h2 {
    font-size: 17px;
  }
</style>
