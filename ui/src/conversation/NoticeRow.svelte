<script lang="ts">
  import { engine } from "../backend";
  import { CirclePause } from "../icons";
  import { m } from "../messages";
  import Disclosure from "../parts/Disclosure.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import type { ConversationId, Notice } from "../protocol.gen";
  import { mayPass } from "../records/signal";
  import Unanswered from "../records/Unanswered.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";
  import SummaryRow from "./SummaryRow.svelte";

  /** `current`: nothing has happened since, so the turn can be taken up from here. */
  type Props = { conversation: ConversationId; notice: Notice; current: boolean };
  const { conversation, notice, current }: Props = $props();

  const workspace = useWorkspace();
  const goOn = () => engine("go_on", { conversation });
</script>

{#if notice.type === "failed" && current && mayPass(notice.problem)}
  <Unanswered problem={notice.problem} onretry={goOn} />
{:else if notice.type === "failed" && mayPass(notice.problem)}
  <!-- The person has moved on, so its next step is out of date. -->
  <Disclosure label={m.signal.unanswered}><p class="quiet">{notice.problem.message}</p></Disclosure>
{:else if notice.type === "failed"}
  <ProblemNote problem={notice.problem} onretry={current ? goOn : undefined} />
{:else if notice.type === "blocked"}
  <ProblemNote problem={notice.problem} />
{:else if notice.type === "summary"}
  <SummaryRow text={notice.text} complete={notice.complete} />
{:else if notice.type === "warning"}
  <ProblemNote problem={notice.problem} tone="waiting" />
{:else}
  <div class="row quiet">
    <CirclePause />
    <p>{notice.type === "step_limit" ? m.notice.stepLimit(notice.steps) : m.notice[notice.type]}</p>
    <!-- A remote agent is never sent a message twice, so there is nothing to go on with. -->
    {#if current && !workspace.agent}
      <button type="button" class="button small" onclick={goOn}>{m.notice.goOn}</button>
    {/if}
  </div>
{/if}

<style>
  div {
    --icon: 14px;
    min-height: var(--target-small);
  }
</style>
