<script lang="ts">
  import { tick, untrack } from "svelte";
  import { SvelteMap } from "svelte/reactivity";
  import { m } from "../messages";
  import Feed from "../parts/Feed.svelte";
  import type { EntryId, RecordId } from "../protocol.gen";
  import { turnEnds } from "../records/turnEnds";
  import { isRunning, useWorkspace } from "../shell/workspace.svelte";
  import TableRow from "../tables/TableRow.svelte";
  import AnswerRow from "./AnswerRow.svelte";
  import { resend } from "./branches";
  import CallsRow from "./CallsRow.svelte";
  import type { Conversation, Sought } from "./conversation.svelte";
  import DenialCard from "./DenialCard.svelte";
  import Message from "./Message.svelte";
  import NoticeRow from "./NoticeRow.svelte";
  import PicturesRow from "./PicturesRow.svelte";
  import Progress from "./Progress.svelte";
  import ReadCard from "./ReadCard.svelte";
  import ReceiptCard from "./ReceiptCard.svelte";
  import ResultCard from "./ResultCard.svelte";
  import ReviewCard from "./ReviewCard.svelte";
  import { firstRowOf, type Row, toRows } from "./rows";
  import SpeakerRow from "./SpeakerRow.svelte";

  /** `onanswered`: the person has answered a card, whose buttons have gone and taken the focus with them. */
  const { conversation, onanswered }: { conversation: Conversation; onanswered: () => void } = $props();
  const workspace = useWorkspace();

  const rows = $derived(toRows(conversation.items ?? []));
  const ends = $derived(turnEnds(conversation.items ?? [], rows));
  const subjects = new SvelteMap<EntryId, RecordId[]>();
  const latest = $derived(conversation.items?.findLast(({ body }) => body.type === "answer")?.body);
  let feed: Feed<Row>;

  export function follow() {
    marked = null;
    feed.follow();
  }

  function answered() {
    marked = null;
    feed?.follow();
    onanswered();
  }

  async function sendAgain(message: EntryId, text: string | null) {
    const sent = await resend(workspace, conversation.id, message, text);
    if (sent) answered();
    return sent;
  }

  /** The row that a search, or an arrow between branches, has led to. */
  let marked = $state.raw<(Sought & { key: string }) | null>(null);

  $effect(() => {
    const { found } = conversation;
    if (!found) return;
    untrack(() => {
      const key = firstRowOf(rows, found.entry)?.key;
      conversation.found = null;
      marked = key ? { ...found, key } : null;
      if (key) feed.drawAround(key);
    });
  });

  $effect(() => {
    if (!conversation.seeksEnd) return;
    conversation.seeksEnd = false;
    untrack(follow);
  });

  async function arrive(mark: HTMLElement, step: Sought["step"]) {
    await tick();
    mark.scrollIntoView();
    const arrow = step && mark.nextElementSibling?.querySelector<HTMLElement>(`[data-step="${step}"]`);
    (arrow || mark).focus({ preventScroll: true });
  }
</script>

<Feed bind:this={feed} label={m.conversation.messages} {rows} page={40} readEarlier={conversation.readEarlier}>
  {#snippet children(shown)}
    <div class="transcript">
      <div class="rows" role="log" aria-busy={isRunning(workspace.turn)}>
        {#each shown as row (row.key)}
          {#if marked?.key === row.key}
            {#key marked}
              <span
                class={["mark", { lit: !marked.step }]}
                tabindex="-1"
                {@attach (mark: HTMLElement) => void arrive(mark, marked?.step)}
              ></span>
            {/key}
          {/if}
          {#if row.type === "message"}
            <Message conversation={conversation.id} {row} onresend={(text) => sendAgain(row.id, text)} />
          {:else if row.type === "speaker"}
            <SpeakerRow model={row.model} remote={row.remote} />
          {:else if row.type === "answer"}
            <AnswerRow
              answer={row.answer}
              blocks={conversation.blocks(row.item)}
              reasoning={conversation.blocks(row.item, "reasoning")}
              usage={row.usage}
              onretry={isRunning(workspace.turn) ? undefined : () => row.message && sendAgain(row.message, null)}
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
          {:else if row.type === "table"}
            <TableRow conversation={conversation.id} call={row.call} />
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
          {const end = $derived(ends.get(row.key))}
          {#if end && (!end.isLast || workspace.turn.type === "idle")}
            {#await import("../records/TurnRecords.svelte") then { default: TurnRecords }}
              <TurnRecords conversation={conversation.id} {end} {subjects} />
            {/await}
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

  .rows > :global(article) {
    contain: layout;
    contain-intrinsic-height: auto 120px;
  }

  /* A stream's frames pass over messages that are out of sight. Each has been laid out before, and keeps its height. */
  .rows[aria-busy="true"] > :global(article:not(:last-of-type, :hover, :focus-within)) {
    content-visibility: auto;
  }

  .rows > .mark {
    display: block;
    margin: 0;
    outline: none;
    scroll-margin-top: 80px;
  }

  .lit + :global(*) {
    border-radius: var(--radius);
    animation: lit 3s ease-in;
  }

  @keyframes lit {
    0%,
    50% {
      background: var(--waiting-tint);
      box-shadow: 0 0 0 6px var(--waiting-tint);
    }
  }
</style>
