<script lang="ts">
  import type { Snippet } from "svelte";
  import Composer from "../composer/Composer.svelte";
  import { ShieldAlert } from "../icons";
  import { m } from "../messages";
  import AgentNote from "../models/AgentNote.svelte";
  import Busy from "../parts/Busy.svelte";
  import { drawn } from "../parts/drawn";
  import Pill from "../parts/Pill.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { Task } from "../parts/task.svelte";
  import type { Starter } from "../protocol.gen";
  import Questions from "../questions/Questions.svelte";
  import PaneHeader from "../shell/PaneHeader.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";
  import { blanksOf } from "./blanks";
  import ConversationMenu from "./ConversationMenu.svelte";
  import type { Conversation } from "./conversation.svelte";
  import GuideBar from "./GuideBar.svelte";
  import ProfileChip from "./ProfileChip.svelte";
  import Welcome from "./Welcome.svelte";

  /** `children` go at the end of the header. */
  const { children }: { children: Snippet } = $props();
  const workspace = useWorkspace();
  const conversation = $derived(workspace.conversation);

  const sending = new Task();
  let sentFrom = $state.raw<Conversation | null>(null);
  /** A message with a photo can take seconds to be stored, and it has left the box by then. */
  const isSending = $derived(sending.busy && sentFrom === conversation);
  let transcript = $state<{ follow: () => void }>();
  let composer = $state<Composer>();
  let choosingProfile = $state(false);

  function send(starter?: string) {
    transcript?.follow();
    composer?.focus();
    sending.run(() => {
      sentFrom = conversation;
      return workspace.send(starter);
    });
  }

  // Not needed for the first frame, and wanted soon after it.
  drawn().then(() => import("./Transcript.svelte"));

  let filling = $state.raw<Starter>();

  function start(prompt: string) {
    if (blanksOf(prompt).length === 0) send(prompt);
    else filling = workspace.view.starters.find((it) => it.prompt === prompt);
  }

  function filled(text: string) {
    const sample = filling?.attachment;
    const attachments = sample ? [{ name: sample.name, body: { type: "text", text: sample.text } as const }] : [];
    workspace.drafts.add(conversation?.id ?? null, { text, attachments });
    filling = undefined;
    // After the dialog has given the focus back.
    setTimeout(() => composer?.focus());
  }

  $effect(() => {
    void conversation;
    sending.problem = null;
    composer?.focus();
  });
</script>

<PaneHeader title={workspace.summary?.title ?? m.sidebar.newConversation}>
  {#if workspace.agent}
    <Pill icon={ShieldAlert} tone="waiting" word={m.remote.chip} />
  {:else}
    <ProfileChip bind:open={choosingProfile} />
  {/if}
  {#if workspace.summary}
    <ConversationMenu summary={workspace.summary} />
  {/if}
  {@render children()}
</PaneHeader>

{#if !conversation && isSending}
  <div class="waiting"><Busy text={m.composer.sending} /></div>
{:else if !conversation}
  <Welcome onstart={start} />
{:else if conversation.items}
  {#key conversation}
    {#await import("./Transcript.svelte") then { default: Transcript }}
      <Transcript bind:this={transcript} {conversation} onanswered={() => composer?.focus()} />
    {/await}
  {/key}
{:else}
  <div class="waiting">
    {#if conversation.loading.problem}
      <ProblemNote problem={conversation.loading.problem} onretry={() => conversation.load()} />
    {:else}
      <Busy />
    {/if}
  </div>
{/if}

{#if filling}
  {const starter = $derived(filling)}
  {#await import("./BlanksDialog.svelte") then { default: BlanksDialog }}
    <BlanksDialog {starter} onfill={filled} onclose={() => (filling = undefined)} />
  {/await}
{/if}

<Questions onanswered={() => composer?.focus()} />

<footer>
  {#if sending.problem}
    <ProblemNote problem={sending.problem} ondismiss={() => (sending.problem = null)} />
  {/if}
  {#if workspace.model?.scripted}
    <GuideBar onstart={start} />
  {:else if workspace.agent}
    <AgentNote name={workspace.agent.name} />
  {/if}
  <Composer
    bind:this={composer}
    sending={isSending && conversation !== null}
    onsend={() => send()}
    onraise={() => (choosingProfile = true)}
  />
</footer>

<style>
  .waiting {
    display: grid;
    flex: 1;
    place-content: center;
    padding: 34px;
  }

  footer {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    width: min(100% - 2 * var(--gutter), var(--column));
    margin: 4px auto 18px;
  }

  @media (height < 480px) {
    footer {
      gap: 2px;
      margin-block: 2px 4px;
    }
  }
</style>
