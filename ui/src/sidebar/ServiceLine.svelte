<script lang="ts">
  import { CloudOff } from "../icons";
  import { m } from "../messages";
  import { connectionStatus, type Status } from "../parts/status";
  import type { ConnectionView } from "../protocol.gen";
  import { hasNoSignal } from "../records/signal";
  import { useWorkspace } from "../shell/workspace.svelte";

  const NO_SIGNAL: Status = { icon: CloudOff, tone: "waiting", word: m.signal.none };

  const props: { connection: ConnectionView } = $props();
  const workspace = useWorkspace();

  const { title, state } = $derived(props.connection);
  const connection = $derived(props.connection.form.name);
  const hasButton = $derived(["needs_sign_in", "signing_in", "needs_consent"].includes(state.type));
  const status = $derived(hasNoSignal({ state }) ? NO_SIGNAL : connectionStatus(state));
</script>

<li data-tone={status.tone}>
  <button
    type="button"
    class="entry grow"
    title="{title}: {status.word}"
    onclick={() => workspace.showSettings({ section: "connections", connection })}
  >
    <span class="mark"><status.icon /></span>
    <span class={["names grow", state.type]}>
      <span class="clip">{title}</span>
      <span class={["quiet word", { unseen: hasButton }]}>
        {status.word}
      </span>
    </span>
  </button>
  {#if state.type === "needs_sign_in"}
    <button
      type="button"
      class="button small"
      aria-label={m.services.signInTo(title)}
      onclick={() => workspace.access.signIn(connection)}
    >
      {m.services.signIn}
    </button>
  {:else if state.type === "signing_in"}
    <button
      type="button"
      class="button small"
      aria-label={m.services.cancelSignIn}
      onclick={() => workspace.access.cancelSignIn(connection)}
    >
      {m.common.cancel}
    </button>
  {:else if state.type === "needs_consent"}
    {const { url, host } = $derived(state)}
    {const opened = $derived(workspace.access.consenting.has(connection))}
    <button
      type="button"
      class="button small"
      aria-label={opened ? m.services.retryNamed(title) : m.services.allowAccess(title)}
      title={opened ? m.services.consentOpened : m.services.consentText(host)}
      onclick={() => (opened ? workspace.access.retry(connection) : workspace.access.openConsent(connection, url))}
    >
      {opened ? m.services.retry : m.services.allow}
    </button>
  {/if}
</li>

<style>
  li {
    position: relative;
    display: flex;
    align-items: center;
    gap: 4px;
  }

  .entry {
    min-height: calc(var(--target-small) + 4px);
    font-size: 13px;
  }

  .button {
    outline-offset: -2px;
  }

  .mark {
    display: flex;
    color: var(--tone);
  }

  .names {
    display: flex;
    justify-content: space-between;
    gap: 0 8px;
    height: 20px;
    overflow: hidden;
    line-height: 20px;
  }

  /* Where both do not fit, a tick or a key can do without its word sooner than a service without its name. */
  .connected,
  .needs_secret {
    flex-wrap: wrap;
  }

  .word {
    font-size: 12.5px;
    white-space: nowrap;
  }
</style>
