<!-- The row under the message box: what can be added to a message, and what sends or stops it. -->
<script lang="ts">
  import { engine } from "../backend";
  import { deliberately } from "../conversation/keys";
  import { ArrowUp, Files, Paperclip, Square, Wrench } from "../icons";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import IconButton from "../parts/IconButton.svelte";
  import type { ConversationId, Resource } from "../protocol.gen";
  import { isRunning, useWorkspace } from "../shell/workspace.svelte";
  import type { Fetching } from "./fetching.svelte";
  import MemoryMeter from "./MemoryMeter.svelte";
  import ModelPicker from "./ModelPicker.svelte";
  import type { Offered } from "./offers";

  type Props = {
    conversation: ConversationId | null;
    fetching: Fetching;
    /** A message has left the box, and is not in the conversation yet. */
    sending: boolean;
    /** The message goes once its files have been read. */
    isHeld: boolean;
    canSend: boolean;
    onsend: () => void;
    /** The person wants to allow the tools that are held back. */
    onraise: () => void;
    /** The person wants to pick files. */
    onpick: () => void;
    /** The next thing to do is to type. */
    ondone: () => void;
  };
  const { conversation, fetching, sending, isHeld, canSend, onsend, onraise, onpick, ondone }: Props = $props();
  const workspace = useWorkspace();
  const { drafts } = workspace;

  const attachments = $derived(drafts.attachments(conversation));
  const running = $derived(isRunning(workspace.turn));
  const waiting = $derived(workspace.turn.type === "waiting");
  const { connections } = $derived(workspace.view);
  const mayRaise = $derived(
    connections.some(
      ({ profile, tools }) => profile !== workspace.view.policy?.max_profile && tools.some((tool) => !tool.offered),
    ),
  );
  const hiddenTools = $derived(connections.flatMap(({ tools }) => tools).filter(({ offered }) => !offered).length);
  const withResources = $derived(connections.filter(({ has_resources }) => has_resources));
  let attaching = $state(false);
  let runningTool = $state(false);

  function attach({ connection, uri, title }: Offered<Resource>) {
    const place = conversation;
    attaching = false;
    fetching.run(title, engine("read_resource", { connection, uri }), (parts) => {
      // The person knows it by the title that they picked.
      drafts.add(place, { text: "", attachments: parts.map((it) => (parts.length > 1 ? it : { ...it, name: title })) });
      ondone();
    });
  }

  function stop() {
    if (conversation !== null) engine("stop", { conversation });
    ondone();
  }
</script>

{#if attaching}
  {#await import("./ResourcePicker.svelte") then { default: ResourcePicker }}
    <ResourcePicker connections={withResources} onpick={attach} onclose={() => (attaching = false)} />
  {/await}
{/if}
{#if runningTool}
  {#await import("../forms/ToolDialog.svelte") then { default: ToolDialog }}
    <ToolDialog onclose={() => (runningTool = false)} />
  {/await}
{/if}

<div class="tools">
  <IconButton icon={Paperclip} label={m.files.attach} onclick={onpick} />
  {#if withResources.length > 0}
    <IconButton
      icon={Files}
      label={m.attachments.attach}
      disabled={fetching.name !== null}
      onclick={() => (attaching = true)}
    />
  {/if}
  {#if connections.some(({ state }) => state.type !== "disabled")}
    <IconButton icon={Wrench} label={m.runTool.title} onclick={() => (runningTool = true)} />
  {/if}
  <div class="grow row">
    {#if sending}
      <Busy text={m.composer.sending} />
    {:else if isHeld}
      <Busy text={m.files.sendsWhenRead} />
    {:else if fetching.name !== null}
      <Busy text={m.attachments.fetching(fetching.name)} />
      <button type="button" class="button plain small" onclick={() => fetching.stop()}>{m.common.cancel}</button>
    {:else if waiting && canSend}
      <p class="quiet cancels">{m.composer.cancelsReview}</p>
    {:else if workspace.agent && attachments.some(({ body }) => body.type === "picture")}
      <p class="quiet cancels">{m.files.notToAgent}</p>
    {:else if hiddenTools > 0 && !workspace.agent}
      <button type="button" class="button plain small" onclick={onraise}>
        <span class="clip">{m.profile.hidden(hiddenTools)} · <u>{mayRaise ? m.profile.raise : m.policy.why}</u></span>
      </button>
    {/if}
  </div>
  {#if conversation !== null}
    {#key conversation}
      <MemoryMeter {conversation} />
    {/key}
  {/if}
  <ModelPicker />
  {#if running}
    <button
      type="button"
      class="button go stop"
      aria-label={m.composer.stop}
      title={m.composer.stop}
      {...deliberately(stop)}
    >
      <Square />
    </button>
  {:else}
    <button
      type="button"
      class="button primary go"
      aria-label={m.composer.send}
      title={m.composer.send}
      disabled={!canSend}
      {...deliberately(onsend)}
    >
      <ArrowUp />
    </button>
  {/if}
</div>

<style>
  .tools > :global(.icon-button),
  .tools :global([role="status"]) {
    margin-left: 4px;
  }

  .tools {
    display: flex;
    align-items: center;
    gap: 4px;
    padding: 0 12px 11px 4px;
  }

  @media (height < 480px) {
    .tools {
      padding-bottom: 4px;
    }
  }

  .tools .plain {
    max-width: 100%;
  }

  u {
    text-underline-offset: 2px;
  }

  .cancels {
    padding-left: 10px;
    color: var(--waiting);
  }

  .go {
    --target: calc(var(--target-small) + 2px);
    padding: 0;
  }

  .stop {
    --icon: 12px;
    border-color: transparent;
    background-color: var(--text);
    color: var(--page);
  }

  .stop :global(.lucide) {
    fill: currentColor;
  }
</style>
