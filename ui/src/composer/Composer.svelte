<script lang="ts">
  import { untrack } from "svelte";
  import { asProblem, engine, shell } from "../backend";
  import { deliberately, isPlainEnter } from "../conversation/keys";
  import { ArrowUp, Files, Paperclip, Square, Wrench } from "../icons";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import IconButton from "../parts/IconButton.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import type { Problem, Prompt, Resource } from "../protocol.gen";
  import { touch } from "../shell/screen";
  import { isRunning, useWorkspace } from "../shell/workspace.svelte";
  import Attachments from "./Attachments.svelte";
  import DropSign from "./DropSign.svelte";
  import { Fetching } from "./fetching.svelte";
  import MemoryMeter from "./MemoryMeter.svelte";
  import ModelPicker from "./ModelPicker.svelte";
  import { type Offered, promptsFor } from "./offers";
  import PromptForm from "./PromptForm.svelte";
  import PromptList from "./PromptList.svelte";
  import { attachPasted } from "./paste";
  import ReadingChips from "./ReadingChips.svelte";

  const { onsend, onraise }: { onsend: () => void; onraise: () => void } = $props();
  const workspace = useWorkspace();
  const { drafts } = workspace;
  const { readings } = drafts;

  let box: HTMLTextAreaElement;
  const conversation = $derived(workspace.conversation?.id ?? null);
  const text = $derived(drafts.text(conversation));
  const attachments = $derived(drafts.attachments(conversation));
  const reading = $derived(readings.at(conversation));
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
  const opening = $derived(
    connections.some(({ prompts }) => prompts.length > 0) ? m.composer.firstWithPrompts : m.composer.first,
  );

  const fetching = new Fetching();
  const canSend = $derived(
    !running && fetching.name === null && reading.length === 0 && (text.trim() !== "" || attachments.length > 0),
  );

  const listId = $props.id();
  /** The text at which the person closed the list of prompts. */
  let closedAt = $state<string | null>(null);
  const prompts = $derived(text === closedAt ? [] : promptsFor(text, connections));
  let moves = $state(0);
  const active = $derived(prompts.length && ((moves % prompts.length) + prompts.length) % prompts.length);
  let filling = $state.raw<Offered<Prompt> | null>(null);
  let attaching = $state(false);
  let runningTool = $state(false);

  $effect(() => {
    const place = conversation;
    untrack(() => {
      drafts.load(place);
      stopFilling();
    });
  });

  // After a drop or the picker, the next thing to do is to type.
  const isReading = $derived(reading.length > 0);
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
      else if (canSend && !event.repeat) onsend();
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

  function attach({ connection, uri, title }: Offered<Resource>) {
    const place = conversation;
    attaching = false;
    fetching.run(title, engine("read_resource", { connection, uri }), (parts) => {
      // The person knows it by the title that they picked.
      drafts.add(place, { text: "", attachments: parts.map((it) => (parts.length > 1 ? it : { ...it, name: title })) });
      focus();
    });
  }

  /** `take` brings files in, and may find some too large to hand over. */
  async function takeFiles(take: (refuse: (problem: Problem) => void) => Promise<unknown>) {
    const place = conversation;
    const refuse = (problem: Problem) => readings.refuse(place, problem);
    await take(refuse).catch((error) => refuse(asProblem(error)));
  }

  function stop() {
    if (conversation !== null) engine("stop", { conversation });
    focus();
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
{#if readings.problems(conversation).length > 0}
  <div class="refusals stack">
    {#each readings.problems(conversation) as problem (problem)}
      <ProblemNote {problem} ondismiss={() => readings.dismiss(problem)} />
    {/each}
  </div>
{/if}
{#if readings.dragging}
  <DropSign />
{/if}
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
  <div class="tools">
    <IconButton icon={Paperclip} label={m.files.attach} onclick={() => takeFiles(() => shell("pick_attachments"))} />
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
      {#if fetching.name !== null}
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

  .tools > :global(.icon-button),
  .tools :global([role="status"]) {
    margin-left: 4px;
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

  textarea {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    outline: none;
    resize: none;
  }

  .tools {
    display: flex;
    align-items: center;
    gap: 4px;
    padding: 0 12px 11px 4px;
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
