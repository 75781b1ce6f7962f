<!-- One line of a timeline, which opens. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { duration } from "../format";
  import Meter from "../parts/Meter.svelte";
  import type { Status } from "../parts/status";
  import type { CallProgress } from "../protocol.gen";
  import type { Bar, Span } from "./timeline";

  /** `routine`: a read that went well is the rule, and its tick says enough. */
  type Props = {
    title: string;
    about: (string | null)[];
    status: Status;
    routine: boolean;
    /** `about` is a reason, which is no use when cut off. */
    whole?: boolean;
    ran: Span | null;
    bar?: Bar;
    progress?: CallProgress | null;
    children: Snippet;
  };
  const { title, about, status, routine, whole = false, ran, bar, progress, children }: Props = $props();
  let open = $state(false);
</script>

<li data-tone={status.tone}>
  <details bind:open>
    <summary>
      <span class="mark" title={status.word}><status.icon /></span>
      <span class="grow">
        <span class="heading">
          <span class="title grow">{title}</span>
          {#if ran}
            <span class="quiet time">{duration(ran.to - ran.from)}</span>
          {/if}
        </span>
        <span class={["quiet", { clip: routine || (!open && !whole) }]}>{about.filter(Boolean).join(" · ")}</span>
        <span class={["word", { unseen: routine || progress }]}>{status.word}</span>
        {#if progress}
          <Meter {title} {progress} />
        {:else if bar}
          <span class="track"><span style:--start={bar.start} style:--length={bar.length}></span></span>
        {/if}
      </span>
    </summary>
    {#if open}
      {@render children()}
    {/if}
  </details>
</li>

<style>
  li {
    position: relative;
    padding-bottom: 6px;
  }

  li:not(:last-child) > details > summary::before {
    content: "";
    position: absolute;
    top: 32px;
    bottom: -8px;
    left: 18px;
    border-left: 1px solid var(--line);
  }

  summary {
    position: relative;
    display: flex;
    gap: 11px;
    margin: 0 -6px;
    padding: 4px 6px;
    border-radius: var(--radius);
    list-style: none;
  }

  summary::-webkit-details-marker {
    display: none;
  }

  summary:hover {
    background: var(--hover);
  }

  .grow > span {
    display: block;
  }

  .mark {
    --icon: 14px;
    display: grid;
    flex: none;
    place-items: center;
    width: 25px;
    height: 25px;
    border-radius: 50%;
    background: var(--tint);
    color: var(--tone);
  }

  .grow > .heading {
    display: flex;
    align-items: baseline;
    gap: 8px;
  }

  .title {
    font-weight: 500;
  }

  .quiet,
  .word {
    font-size: 12.5px;
  }

  .word {
    color: var(--tone);
  }

  .time {
    flex: none;
    font-variant-numeric: tabular-nums;
  }

  .track {
    margin: 6px 0 2px;
    padding-right: 6px;
    border-radius: 2px;
    background: var(--hover);
  }

  .track span {
    display: block;
    width: calc(var(--length) * 100% + 6px);
    height: 4px;
    margin-left: calc(var(--start) * 100%);
    border-radius: 2px;
    background: var(--tone);
    opacity: 0.6;
  }
</style>
