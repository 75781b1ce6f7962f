<script lang="ts">
  import { titleOf } from "../conversation/rows";
  import { ShieldAlert } from "../icons";
  import { m } from "../messages";
  import { clock } from "../parts/clock";
  import { batchStatus } from "../parts/status";
  import type { ConversationId } from "../protocol.gen";
  import CallLines from "./CallLines.svelte";
  import Step from "./Step.svelte";
  import { isRoutine, span, type TurnCalls, toScale } from "./timeline";

  /** Fewer calls than this are as quick to read one by one. */
  const FOLDED_FROM = 3;

  const { conversation, turn, titled }: { conversation: ConversationId; turn: TurnCalls; titled: boolean } = $props();
  const now = clock(200);
  const barOf = $derived(toScale(turn.batches.flat(), now));
</script>

<div>
  {#if titled}
    <h2 class="caption clip"><bdi>{turn.message.slice(0, 200)}</bdi></h2>
  {/if}
  {#if turn.agent !== undefined}
    <p class="quiet"><ShieldAlert />{m.remote.calls(turn.agent)}</p>
  {/if}
  <ol>
    {#each turn.batches as calls (calls[0].id)}
      {#if calls.length < FOLDED_FROM}
        <CallLines {conversation} {calls} {barOf} />
      {:else}
        <Step
          title={m.activity.times(titleOf(calls[0]), calls.length)}
          about={[calls[0].change ? null : m.activity.together, calls[0].service]}
          status={batchStatus(calls)}
          routine={calls.every(isRoutine)}
          ran={span(calls, now)}
          bar={barOf(calls)}
        >
          <ol class="batch">
            <CallLines {conversation} {calls} {barOf} />
          </ol>
        </Step>
      {/if}
    {/each}
  </ol>
</div>

<style>
  h2 {
    margin-bottom: 10px;
  }

  p {
    display: flex;
    gap: 8px;
    margin-bottom: 10px;
    padding: 8px 10px;
    border-radius: var(--radius);
    background: var(--waiting-tint);
    color: var(--waiting);
    font-size: 12.5px;
  }

  .batch {
    margin: 6px 0 0 12px;
    padding-left: 11px;
    border-left: 1px solid var(--line);
  }
</style>
