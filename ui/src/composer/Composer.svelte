<!-- The message box, with its attachments and the prompts that a slash offers. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { asProblem, engine, shell } from "../backend";
  import { isPlainEnter } from "../conversation/keys";
  import { m } from "../messages";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import type { Problem, Prompt } from "../protocol.gen";
  import { touch } from "../shell/screen";
  import { isRunning, useWorkspace } from "../shell/workspace.svelte";
  import Attachments from "./Attachments.svelte";
  import { Fetching } from "./fetching.svelte";
  import { type Offered, promptsFor } from "./offers";
  import PromptForm from "./PromptForm.svelte";
  import PromptList from "./PromptList.svelte";
  import { attachPasted } from "./paste";
  import ReadingChips from "./ReadingChips.svelte";
  import Toolbar from "./Toolbar.svelte";

  type Props = { sending?: boolean; onsend: () => void; onraise: () => void };
  const { sending = false, onsend, onraise }: Props = $props();
  const workspace = useWorkspace();
  const { drafts } = workspace;
  const { readings } = drafts;

  let box: HTMLTextAreaElement;
  const conversation = $derived(workspace.conversation?.id ?? null);
  const text = $derived(drafts.text(conversation));
  const attachments = $derived(drafts.attachments(conversation));
  const reading = $derived(readings.at(conversation));
  const isReading = $derived(reading.length > 0);
  const refusals = $derived(readings.problems(conversation));
  const running = $derived(isRunning(workspace.turn));
  const waiting = $derived(workspace.turn.type === "waiting");
  const { connections } = $derived(workspace.view);
  const opening = $derived(
    connections.some(({ prompts }) => prompts.length > 0) ? m.composer.firstWithPrompts : m.composer.first,
  );

  const fetching = new Fetching();
  const canSend = $derived(
    !running && fetching.name === null && (text.trim() !== "" || attachments.length > 0 || isReading),
  );

  /** Send was pressed while files were being read. It is called off if the message turns out otherwise than it was. */
  let isHeld = $state(false);
  const refused = $derived(refusals.length);
  $effect(() => {
    void [conversation, text, refused];
    isHeld = false;
  });
  $effect(() => {
    if (isHeld && !isReading) untrack(send);
  });

  function send() {
    isHeld = isReading;
    if (canSend && !isHeld) onsend();
  }

  const listId = $props.id();
  /** The text at which the person closed the list of prompts. */
  let closedAt = $state<string | null>(null);
  const prompts = $derived(text === closedAt ? [] : promptsFor(text, connections));
  let moves = $state(0);
  const active = $derived(prompts.length && ((moves % prompts.length) + prompts.length) % prompts.length);
  let filling = $state.raw<Offered<Prompt> | null>(null);

  $effect(() => {
    const place = conversation;
    untrack(() => {
      drafts.load(place);
      stopFilling();
    });
  });

  // After a drop or the picker, the next thing to do is to type.
  $effect(() => {
    if (isReading) focus();
  });

  export function focus() {
    if (!touch.current) box?.focus();
  }

  function type(typed: string) {
    drafts.edit(conversation, typed);
    [moves, closedAt] = [0, null];
  }

  function onkeydown(event: KeyboardEvent) {
    const prompt = event.isComposing ? undefined : prompts[active];
    if (isPlainEnter(event)) {
      if (prompt) pick(prompt);
      // An Enter that is still held from picking a prompt must not send it unread.
      else if (canSend && !event.repeat) send();
    } else if (prompt && event.key === "ArrowDown") moves++;
    else if (prompt && event.key === "ArrowUp") moves--;
    else if (prompt && event.key === "Escape") closedAt = text;
    else return;
    event.preventDefault();
  }

  function pick(prompt: Offered<Prompt>) {
    type("");
    if (prompt.blanks.length > 0) filling = prompt;
    else fill(prompt, {});
  }

  function fill({ connection, name, title }: Offered<Prompt>, blanks: Record<string, string>) {
    const place = conversation;
    fetching.run(title ?? name, engine("fill_prompt", { connection, prompt: name, blanks }), (filled) => {
      drafts.add(place, filled);
      filling = null;
      focus();
    });
  }

  function stopFilling() {
    if (filling) fetching.stop();
    filling = null;
  }

  /** `take` brings files in, and may find some too large to hand over. */
  async function takeFiles(take: (refuse: (problem: Problem) => void) => Promise<unknown>) {
    const place = conversation;
    const refuse = (problem: Problem) => readings.refuse(place, problem);
    await take(refuse).catch((error) => refuse(asProblem(error)));
  }
</script>

{#if filling}
  {#key filling}
    <PromptForm
      prompt={filling}
      onfill={(blanks) => filling && fill(filling, blanks)}
      oncancel={() => {
        stopFilling();
        focus();
      }}
    />
  {/key}
{/if}
{#if fetching.problem}
  <ProblemNote problem={fetching.problem} ondismiss={() => fetching.stop()} />
{/if}
{#if refused > 0}
  <div class="refusals stack">
    {#each refusals as problem (problem)}
      <ProblemNote {problem} ondismiss={() => readings.dismiss(problem)} />
    {/each}
  </div>
{/if}

<div class="composer card">
  {#if prompts.length > 0}
    <PromptList id={listId} {prompts} {active} onpick={pick} />
  {/if}
  <Attachments
    {attachments}
    onremove={(attachment) => {
      drafts.detach(conversation, attachment);
      focus();
    }}
  />
  <ReadingChips
    readings={reading}
    onstop={(file) => {
      isHeld = false;
      readings.stop(file);
      focus();
    }}
  />
  <p class="unseen" aria-live="polite">
    {reading[0] ? m.files.reading(reading[0].name) : readings.lastAttached && m.files.attached(readings.lastAttached)}
  </p>
  <div class="text" data-text={text}>
    <textarea
      bind:this={box}
      bind:value={() => text, type}
      rows="1"
      dir="auto"
      aria-label={m.composer.label}
      placeholder={waiting ? m.composer.waiting : conversation === null ? opening : m.composer.reply}
      aria-controls={prompts.length > 0 ? listId : undefined}
      aria-activedescendant={prompts.length > 0 ? `${listId}-${active}` : undefined}
      {onkeydown}
      onpaste={(event) => takeFiles((refuse) => attachPasted(event, refuse))}
    ></textarea>
  </div>
  <Toolbar
    {conversation}
    {fetching}
    {sending}
    {canSend}
    {isHeld}
    onsend={send}
    {onraise}
    onpick={() => takeFiles(() => shell("pick_attachments"))}
    ondone={focus}
  />
</div>

<style>
  .composer {
    position: relative;
  }

  .refusals {
    gap: 6px;
    max-height: 28vh;
    overflow-y: auto;
  }

  .composer > :global(.chips) {
    max-height: 20vh;
    padding: 10px 12px 2px;
    overflow-y: auto;
  }

  .composer:has(textarea:focus) {
    border-color: var(--good);
  }

  /* The box is as tall as an unseen copy of its text. */
  .text {
    position: relative;
    font-size: 15px;
    line-height: 22px;
  }

  .text::after {
    content: attr(data-text) " ";
    display: block;
    max-height: 36vh;
    overflow: hidden;
    visibility: hidden;
  }

  .text::after,
  textarea {
    padding: 12px 14px 10px;
    white-space: pre-wrap;
  }

  @media (height < 480px) {
    .text::after,
    textarea {
      padding-block: 6px 2px;
    }
  }

  textarea {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    outline: none;
    resize: none;
  }
</style>
