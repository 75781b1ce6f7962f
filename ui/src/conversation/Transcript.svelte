<script lang="ts">
  import Attachments from "../composer/Attachments.svelte";
  import { m } from "../messages";
  import Feed from "../parts/Feed.svelte";
  import { isRunning, useWorkspace } from "../shell/workspace.svelte";
  import AnswerRow from "./AnswerRow.svelte";
  import CallsRow from "./CallsRow.svelte";
  import type { Conversation } from "./conversation.svelte";
  import DenialCard from "./DenialCard.svelte";
  import NoticeRow from "./NoticeRow.svelte";
  import PicturesRow from "./PicturesRow.svelte";
  import Progress from "./Progress.svelte";
  import ReadCard from "./ReadCard.svelte";
  import ReceiptCard from "./ReceiptCard.svelte";
  import ResultCard from "./ResultCard.svelte";
  import ReviewCard from "./ReviewCard.svelte";
  import { type Row, toRows } from "./rows";
  import SpeakerRow from "./SpeakerRow.svelte";

  /** `onanswered`: the person has answered a card, whose buttons have gone and taken the focus with them. */
  const { conversation, onanswered }: { conversation: Conversation; onanswered: () => void } = $props();
  const workspace = useWorkspace();

  const rows = $derived(toRows(conversation.items ?? []));
  const latest = $derived(conversation.items?.findLast(({ body }) => body.type === "answer")?.body);
  let feed: Feed<Row>;

  export function follow() {
    feed.follow();
  }

  function answered() {
    feed?.follow();
    onanswered();
  }
</script>

<Feed bind:this={feed} label={m.conversation.messages} {rows} page={40} readEarlier={conversation.readEarlier}>
  {#snippet children(shown)}
    <div class="transcript">
      <div class="rows" role="log" aria-busy={isRunning(workspace.turn)}>
        {#each shown as row (row.key)}
          {#if row.type === "message"}
            <article class="message" aria-label={m.conversation.you}>
              {#if row.text}
                <p dir="auto">{row.text}</p>
              {/if}
              <Attachments attachments={row.attachments} />
            </article>
          {:else if row.type === "speaker"}
            <SpeakerRow model={row.model} remote={row.remote} />
          {:else if row.type === "answer"}
            <AnswerRow
              answer={row.answer}
              blocks={conversation.blocks(row.item)}
              reasoning={conversation.blocks(row.item, "reasoning")}
              usage={row.usage}
            />
          {:else if row.type === "calls"}
            <CallsRow conversation={conversation.id} calls={row.calls} />
          {:else if row.type === "read"}
            <ReadCard conversation={conversation.id} call={row.call} onanswered={answered} />
          {:else if row.type === "review"}
            <ReviewCard
              conversation={conversation.id}
              at={row.at}
              writes={row.writes}
              remarks={row.remarks}
              onanswered={answered}
            />
          {:else if row.type === "result"}
            <ResultCard conversation={conversation.id} call={row.call} />
          {:else if row.type === "pictures"}
            <PicturesRow conversation={conversation.id} call={row.call} />
          {:else if row.type === "receipt"}
            <ReceiptCard call={row.call} receipt={row.receipt} />
          {:else if row.type === "denial"}
            <DenialCard call={row.call} denial={row.denial} />
          {:else}
            <NoticeRow
              conversation={conversation.id}
              notice={row.notice}
              current={row.last && workspace.turn.type === "idle"}
            />
          {/if}
        {/each}
      </div>
      <Progress turn={workspace.turn} calls={latest?.type === "answer" ? latest.calls : []} />
    </div>
  {/snippet}
</Feed>

<style>
  .transcript {
    width: min(100% - 2 * var(--gutter), var(--column));
    margin: 0 auto;
    padding: 10px 0 12px;
  }

  .rows > :global(*) {
    margin-top: 10px;
  }

  .rows > .message {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    width: fit-content;
    max-width: 85%;
    margin: 12px 0 0 auto;
    padding: 9px 15px;
    border-radius: var(--radius-large);
    background: var(--wash);
    font-size: 15px;
  }

  .message p {
    white-space: pre-wrap;
  }
</style>
