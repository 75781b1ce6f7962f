<!-- Why a change is in its state, where the state's word does not say it all. -->
<script lang="ts">
  import { Paperclip } from "../icons";
  import { m } from "../messages";
  import type { ChangeView } from "../protocol.gen";
  import { when } from "./dates";

  const { change }: { change: ChangeView } = $props();

  const isAhead = $derived(["proposed", "approved", "queued", "stale", "sending"].includes(change.state));
  const text = $derived.by(() => {
    const { state, reason, record, queued_at } = change;
    if (state === "declined") return reason && m.review.yourReason(reason);
    if (state === "unknown") return [reason, m.review.unknown].filter(Boolean).join(" ");
    if (state === "stale" && record?.moved.length) return m.change.stale(record.moved.map(({ label }) => label));
    if (state !== "queued" || queued_at === null) return reason;
    const queued = record ? m.change.queued : m.change.queuedUnchecked;
    return [queued(when(queued_at, Date.now())), reason].filter(Boolean).join(" ");
  });
</script>

{#if text}
  <p class="quiet" dir="auto">{text}</p>
{/if}
{#if change.not_uploaded.length > 0 && change.state !== "declined" && change.state !== "cancelled"}
  <p class="files"><Paperclip />{m.card.notUploaded(change.not_uploaded, isAhead)}</p>
{/if}

<style>
  .files {
    --icon: 14px;
    display: flex;
    gap: 7px;
    color: var(--waiting);
    font-size: 13px;
    font-weight: 500;
  }

  .files > :global(svg) {
    margin-top: 2px;
  }
</style>
