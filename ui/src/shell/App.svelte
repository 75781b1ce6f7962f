<script lang="ts">
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import Confirm from "../parts/Confirm.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { app } from "./app.svelte";
  import Links from "./Links.svelte";
  import { endOpening } from "./opening";
  import { systemIsDark } from "./screen";
  import Toasts from "./Toasts.svelte";
  import WorkspaceScreen from "./WorkspaceScreen.svelte";

  app.start();

  $effect.pre(() => {
    const theme = app.view?.theme ?? "system";
    document.documentElement.dataset.theme = theme !== "system" ? theme : systemIsDark.current ? "dark" : "light";
  });

  $effect.pre(() => {
    if (app.workspace ? app.workspace.loading.problem : app.view) endOpening();
  });

  const flush = () => app.workspace?.flush();
</script>

<!-- A command whose caller has no place for its problem is left to reject, and ends up as a toast. -->
<svelte:window onunhandledrejection={({ reason }) => app.report(reason)} onblur={flush} onpagehide={flush} />

{#if app.workspace?.loaded}
  {#key app.workspace}
    <WorkspaceScreen workspace={app.workspace} />
  {/key}
{:else if app.view?.broken_policy && !app.workspace}
  {#await import("../start/BrokenPolicy.svelte") then { default: BrokenPolicy }}
    <BrokenPolicy problem={app.view.broken_policy} />
  {/await}
{:else if app.view && !app.workspace}
  {#await import("../start/FirstStart.svelte") then { default: FirstStart }}
    <FirstStart view={app.view} />
  {/await}
{:else}
  <main>
    {#if app.workspace?.loading.problem}
      <h1>{m.start.notOpened}</h1>
      <ProblemNote problem={app.workspace.loading.problem} onretry={() => app.workspace?.load()} inSettings />
    {:else}
      <Busy text={m.start.opening} />
    {/if}
  </main>
{/if}

{#if app.exported}
  {#await import("./Exported.svelte") then { default: Exported }}
    <Exported exported={app.exported} onclose={() => (app.exported = null)} />
  {/await}
{/if}

<Confirm />
<Toasts />
<Links />

<style>
  main {
    display: grid;
    place-content: center;
    gap: 12px;
    height: 100%;
    padding: 24px max(24px, 50vw - 320px);
  }

  h1 {
    font-size: 20px;
  }
</style>
