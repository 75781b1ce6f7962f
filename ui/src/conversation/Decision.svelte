<!-- The foot of a review that waits: what approving means, and the buttons that answer it. -->
<script lang="ts">
  import { tick } from "svelte";
  import { SvelteSet } from "svelte/reactivity";
  import { engine } from "../backend";
  import Assurances from "../changes/Assurances.svelte";
  import NoSignal from "../changes/NoSignal.svelte";
  import { m } from "../messages";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import TextField from "../parts/TextField.svelte";
  import TickLine from "../parts/TickLine.svelte";
  import type { Task } from "../parts/task.svelte";
  import type { ChangeId, ConversationId } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import { deliberately } from "./keys";
  import { toolOf, type Write } from "./rows";

  type Props = {
    conversation: ConversationId;
    waiting: Write[];
    ticked: Write[];
    notes: string[];
    /** More rows may yet join. */
    growing: boolean;
    deciding: Task;
    /** Called at the click, before the engine has replied. */
    onanswered: () => void;
  };
  const { conversation, waiting, ticked, notes, growing, deciding, onanswered }: Props = $props();
  const workspace = useWorkspace();

  let declining = $state(false);
  let declineButton = $state<HTMLElement>();
  let reason = $state("");

  const meant = $derived(ticked.length > 0 ? ticked : waiting);
  const isOneTool = $derived(new Set(waiting.map(toolOf)).size === 1);
  const mayAllow = $derived(workspace.view.policy?.always_allow !== false);
  /** One ticked change for each tool that may be always allowed. */
  const allowable = $derived(
    new Map(ticked.filter(({ change }) => mayAllow && change.may_always_allow).map((it) => [toolOf(it), it])),
  );
  const chosen = new SvelteSet<string>();
  const allowed = $derived([...allowable].filter(([tool]) => chosen.has(tool)).map(([, { change }]) => change.id));
  const repeats = $derived(ticked.filter(({ change }) => change.may_repeat).length);
  const destroys = $derived(ticked.filter(({ change }) => change.destructive).length);

  function decide(writes: Write[], reason: string | null) {
    const approved = new Set(writes.map(({ change }) => change.id));
    const decline = waiting.map(({ change }) => change.id).filter((id) => !approved.has(id));
    const allow = allowed.filter((id) => approved.has(id));
    const input = { conversation, approve: [...approved], decline, reason };
    const outcome = (id: ChangeId) =>
      approved.has(id) ? ({ state: "approved", reason: null } as const) : ({ state: "declined", reason } as const);
    const outcomes = new Map(waiting.map(({ change }) => [change.id, outcome(change.id)]));
    deciding.run(async () => {
      const takeBack = workspace.conversation?.presume(outcomes);
      onanswered();
      try {
        // First, so that it holds for the very next step of the turn.
        for (const change of allow) await engine("always_allow", { change });
        await engine("decide", input);
      } catch (error) {
        takeBack?.();
        throw error;
      }
      workspace.ticks.spend(input.approve);
      declining = false;
    });
  }

  function decline(event: SubmitEvent) {
    event.preventDefault();
    decide([], reason.trim() || null);
  }

  async function backToReview() {
    declining = false;
    await tick();
    declineButton?.focus();
  }
</script>

{#snippet refusal()}
  {#if deciding.problem}
    <div class="refusal"><ProblemNote problem={deciding.problem} /></div>
  {/if}
{/snippet}

{#if declining && waiting.length > 0}
  <form class="stack" onsubmit={decline}>
    <TextField
      label={m.review.reason}
      hint={m.review.reasonHint}
      bind:value={reason}
      dir="auto"
      spellcheck
      {@attach (input: HTMLElement) => input.focus()}
    />
    {@render refusal()}
    <div class="actions">
      <button type="button" class="button" onclick={backToReview}>{m.common.back}</button>
      <button type="submit" class="button danger">{m.review.confirmDecline(waiting.length)}</button>
    </div>
  </form>
{:else if waiting.length > 0}
  <!-- Not a form, and never focused unasked: Enter approves only on a button that the person has moved to. -->
  <footer class="actions">
    {@render refusal()}
    <div class="quiet notes">
      <NoSignal writes={meant} />
      <Assurances changes={meant.map(({ change }) => change)} />
      {#each allowable as [tool, { title, service }] (tool)}
        <TickLine
          label={isOneTool ? m.review.alwaysAllow : m.review.alwaysAllowNamed(title, service)}
          checked={chosen.has(tool)}
          onchange={(checked) => (checked ? chosen.add(tool) : chosen.delete(tool))}
        />
      {/each}
      {#each notes as note}
        <p>{note}</p>
      {/each}
      {#if destroys > 0 && waiting.length > 1}
        <p class="warning">{m.review.destroys(destroys)}</p>
      {/if}
      {#if repeats > 0 && waiting.length > 1}
        <p class="warning">{m.review.repeats(repeats)}</p>
      {/if}
      {#if ticked.length > 0 && ticked.length < waiting.length}
        <p>{m.review.unticked(waiting.length - ticked.length)}</p>
      {/if}
      {#if allowed.length > 0}
        <p class="warning">{m.review.alwaysAllowText}</p>
      {/if}
    </div>
    <button bind:this={declineButton} type="button" class="button" onclick={() => (declining = true)}>
      {m.review.decline(waiting.length)}
    </button>
    <button
      type="button"
      class="button primary"
      disabled={growing || ticked.length === 0}
      {...deliberately(() => decide(ticked, null))}
    >
      {m.review.send(ticked.length)}
    </button>
  </footer>
{/if}

<style>
  .notes {
    display: flex;
    flex: 1 1 220px;
    flex-wrap: wrap;
    gap: 0 18px;
    min-width: 0;
  }

  p {
    width: 100%;
  }

  .warning {
    color: var(--waiting);
  }

  .refusal {
    width: 100%;
  }
</style>
