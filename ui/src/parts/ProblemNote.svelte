<!-- What happened, what to do next, a button for that, and the technical detail one click away. -->
<script lang="ts">
  import { m } from "../messages";
  import type { Problem } from "../protocol.gen";
  import { remedyFor } from "../shell/remedies";
  import CopyButton from "./CopyButton.svelte";
  import Disclosure from "./Disclosure.svelte";
  import Note from "./Note.svelte";
  import Raw from "./Raw.svelte";

  type Props = {
    problem: Problem;
    tone?: "waiting" | "wrong";
    /** It stands beside the very settings that would put it right, so no button leads there. */
    inSettings?: boolean;
    onedit?: () => void;
    onretry?: () => void;
    ondismiss?: () => void;
  };
  const { problem, tone = "wrong", inSettings = false, onedit, onretry, ondismiss }: Props = $props();

  let mended = $state.raw<Problem | null>(null);
  const remedy = $derived(problem.remedy && problem !== mended ? remedyFor(problem.remedy, inSettings) : null);

  async function mend() {
    if ((await remedy?.run()) === true) mended = problem;
  }
</script>

<Note {tone} {ondismiss}>
  <p><strong>{problem.message}</strong> {problem.next_step}</p>
  {#if remedy || onedit || onretry || problem.detail}
    <div class="next">
      {#if remedy}
        <button type="button" class="button small" onclick={mend}>{remedy.label}</button>
      {/if}
      {#if onedit}
        <button type="button" class="button small" onclick={onedit}>{m.common.edit}</button>
      {/if}
      {#if onretry}
        <button type="button" class="button small" onclick={onretry}>{m.common.tryAgain}</button>
      {/if}
      {#if problem.detail}
        <Disclosure label={m.problem.detail}>
          <div class="detail">
            <Raw text={problem.detail} />
            <CopyButton label={m.problem.copyDetail} text={problem.detail} />
          </div>
        </Disclosure>
      {/if}
    </div>
  {/if}
</Note>

<style>
  strong {
    font-weight: 500;
  }

  .next {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 8px;
  }

  .next > :global(details[open]) {
    width: 100%;
  }

  .detail {
    display: flex;
    gap: 4px;
  }
</style>
