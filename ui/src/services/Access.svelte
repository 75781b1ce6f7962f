<!-- Whatever stands between a connection and being connected, with the means to get past it. -->
<script lang="ts">
  import { engine } from "../backend";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import TextField from "../parts/TextField.svelte";
  import { Task } from "../parts/task.svelte";
  import type { ConnectionView, Problem } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";

  /** `reported` is a problem that is on screen already. */
  const props: { connection: ConnectionView; reported?: Problem | null; onedit?: () => void } = $props();
  const workspace = useWorkspace();
  const { title, state: now } = $derived(props.connection);
  const connection = $derived(props.connection.form.name);

  const task = new Task();
  const problem = $derived(
    "problem" in now ? (now.problem ?? task.problem) : now.type === "needs_consent" ? task.problem : null,
  );
  // By name, and kept while connecting is tried: a key that was refused can then be corrected.
  const typed = $state<Record<string, string>>({});

  /** The name of the key that was last stored from here. */
  let saved = $state<string | null>();

  $effect(() => {
    if (now.type === "connected") for (const name of Object.keys(typed)) delete typed[name];
    if (now.type === "connected") saved = undefined;
  });

  function provide(event: SubmitEvent, name: string | null) {
    event.preventDefault();
    task.run(async () => {
      await engine("provide_secret", { connection, name, value: typed[name ?? ""]?.trim() ?? "" });
      saved = name;
    });
  }

  const reconnect = () => task.run(() => workspace.access.retry(connection));
</script>

{#if problem && problem.message !== props.reported?.message}
  <ProblemNote
    {problem}
    inSettings
    onedit={now.type === "failed" ? props.onedit : undefined}
    onretry={now.type === "failed" && !task.busy ? reconnect : undefined}
  />
{/if}

{#if now.type === "needs_sign_in"}
  <div class="row">
    <button type="button" class="button primary" onclick={() => task.run(() => workspace.access.signIn(connection))}>
      {m.services.signInTo(title)}
    </button>
    <p class="quiet">{m.services.signInText}</p>
  </div>
{:else if now.type === "signing_in"}
  <div class="row">
    <button type="button" class="button" onclick={() => workspace.access.cancelSignIn(connection)}>
      {m.services.cancelSignIn}
    </button>
    <p class="quiet" role="status">{m.services.signingIn}</p>
  </div>
{:else if now.type === "needs_secret"}
  {const { name } = $derived(now)}
  {#if saved !== undefined && saved !== name && !problem}
    <p role="status">{m.services.anotherKey(title)}</p>
  {/if}
  <form onsubmit={(event) => provide(event, name)}>
    <div class="grow">
      <TextField
        label={m.services.secret(title, name)}
        type="password"
        required
        bind:value={() => typed[name ?? ""] ?? "", (value) => (typed[name ?? ""] = value)}
      />
    </div>
    <button type="submit" class="button primary">{m.services.connect}</button>
  </form>
{:else if now.type === "needs_consent"}
  {const { url, host } = $derived(now)}
  {const opened = $derived(workspace.access.consenting.has(connection))}
  <div class="row">
    <button
      type="button"
      class={["button", { primary: !opened }]}
      onclick={() => task.run(() => workspace.access.openConsent(connection, url))}
    >
      {m.services.allowAccess(title)}
    </button>
    {#if opened}
      <button type="button" class="button primary" onclick={reconnect}>{m.common.tryAgain}</button>
    {/if}
    <p class="quiet" role="status">{opened ? m.services.consentOpened : m.services.consentText(host)}</p>
  </div>
{:else if now.type === "confirming"}
  <p class="quiet" role="status">{m.services.confirming}</p>
{:else if now.type === "failed" && task.busy}
  <Busy text={m.services.states.connecting} />
{/if}

<style>
  .row {
    flex-wrap: wrap;
    gap: 6px 12px;
  }

  form {
    display: flex;
    align-items: flex-end;
    gap: 8px;
  }

  form .button {
    margin-bottom: 1px;
  }
</style>
