<script lang="ts">
  import { Activity } from "../icons";
  import { m } from "../messages";
  import Feed from "../parts/Feed.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";
  import TurnTimeline from "./TurnTimeline.svelte";
  import { type TurnCalls, toTurns } from "./timeline";

  const workspace = useWorkspace();
  const conversation = $derived(workspace.conversation);
  const turns = $derived(toTurns(conversation?.items ?? []));

  let feed = $state<Feed<TurnCalls>>();
  const latest = $derived(turns.at(-1)?.key);
  // A new turn is worth seeing, wherever the person had been looking.
  $effect(() => {
    void latest;
    feed?.follow();
  });
</script>

{#if conversation && (turns.length > 0 || conversation.readEarlier)}
  {#key conversation}
    <Feed bind:this={feed} label={m.activity.title} rows={turns} page={8} readEarlier={conversation.readEarlier}>
      {#snippet children(shown)}
        <div class="turns stack">
          {#each shown as turn (turn.key)}
            <TurnTimeline conversation={conversation.id} {turn} titled={turns.length > 1} />
          {/each}
        </div>
      {/snippet}
    </Feed>
  {/key}
{:else}
  <p class="quiet"><Activity />{m.activity.empty}</p>
{/if}

<style>
  .turns {
    padding: 16px 18px;
  }

  p {
    --icon: 20px;
    display: grid;
    justify-items: center;
    gap: 10px;
    max-width: 220px;
    margin: auto;
    text-align: center;
  }
</style>
