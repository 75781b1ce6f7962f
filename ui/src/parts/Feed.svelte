<!--
  A list that grows at its end. It opens on its latest rows and draws earlier ones as the person scrolls up to them,
  so its length costs nothing. Unlike in a virtual list, rows keep their selection, focus and state off screen.
-->
<script lang="ts" generics="Row extends { key: string }">
  import { flushSync, onMount, type Snippet, untrack } from "svelte";
  import { ArrowDown } from "../icons";
  import { m } from "../messages";
  import { Follower } from "./follower.svelte";
  import IconButton from "./IconButton.svelte";

  /** How far up from the lower edge the arrow reaches, in pixels. */
  const ARROW_REACH = 60;

  /** `readEarlier` puts more at the start of `rows`, where there are more. */
  type Props = {
    label: string;
    rows: Row[];
    page: number;
    readEarlier?: () => Promise<void>;
    children: Snippet<[Row[]]>;
  };
  const { label, rows, page, readEarlier, children }: Props = $props();

  const follower = new Follower();
  let frame: HTMLElement;
  let view: HTMLElement;
  let floor: HTMLElement;
  let content: HTMLElement;
  const keyBefore = (end: number) => rows[Math.max(end - page, 0)]?.key;
  /** A key, since rows can arrive before it. */
  let firstKey = $state(untrack(() => keyBefore(rows.length)));
  const first = $derived.by(() => {
    const found = firstKey === undefined ? 0 : rows.findLastIndex(({ key }) => key === firstKey);
    return found < 0 ? Math.max(rows.length - page, 0) : found;
  });
  const hasEarlier = $derived(first > 0 || readEarlier !== undefined);

  /** Set while the rows after it are left undrawn, so that going to an early row costs no more than a page. */
  let lastKey = $state<string>();
  const end = $derived((lastKey !== undefined && rows.findLastIndex(({ key }) => key === lastKey) + 1) || rows.length);
  const hasLater = $derived(end < rows.length);

  $effect.pre(() => {
    if (hasLater) follower.following = false;
    if (follower.following && rows.length - first > 3 * page) firstKey = keyBefore(rows.length);
  });

  export function drawAround(key: string) {
    const place = rows.findIndex((row) => row.key === key);
    [firstKey, lastKey] = [keyBefore(place + Math.floor(page / 2)), rows[place + page]?.key];
    follower.following = false;
  }

  function showLater() {
    lastKey = rows[end + page]?.key;
    follower.following = false;
  }

  export function follow() {
    if (lastKey !== undefined) [firstKey, lastKey] = [keyBefore(rows.length), undefined];
    follower.follow(view);
  }

  async function showEarlier() {
    follower.following = false;
    if (first === 0) {
      const from = firstKey;
      await readEarlier?.();
      // The view may have gone, and each scroll event meanwhile has asked for the same rows.
      if (!view || firstKey !== from) return;
    }
    const below = view.scrollHeight - view.scrollTop;
    firstKey = keyBefore(first);
    flushSync();
    view.scrollTop = view.scrollHeight - below;
  }

  /** Whether a card that waits lies where the arrow would. */
  let isArrowInTheWay = $state(false);

  function placeArrow() {
    const edge = view.getBoundingClientRect().bottom;
    const cards = [...content.querySelectorAll("[data-hold]")].map((card) => card.getBoundingClientRect());
    isArrowInTheWay = cards.some(({ top, bottom }) => top < edge && bottom > edge - ARROW_REACH);
  }

  function onscroll() {
    follower.scrolled(view);
    placeArrow();
    if (hasEarlier && !follower.following && view.scrollTop < view.clientHeight / 2) showEarlier();
    if (hasLater && view.scrollHeight - view.scrollTop < view.clientHeight * 1.5) showLater();
  }

  let held: Element | null = null;
  /** Up to this height the held row needs no second look. An undo's rows come one by one, so it may fit only at first. */
  let settledHeight = 0;
  /** What the person has just opened, until its content is there. */
  let unfolding: Element | null = null;

  function onresize() {
    follower.scrolled(view);
    // Only here does the view grow or its content shrink. Between frames, the scroll that this forces would pass for
    // the person's own.
    view.style.height = `${frame.clientHeight}px`;
    floor.style.minHeight = `${content.offsetHeight}px`;
    follower.resized(view);
    // It may still fit in the view now, and be far longer once it has loaded.
    if (unfolding?.querySelector("[role='status']")) follower.following = false;
    else unfolding = null;
    hold();
    placeArrow();
  }

  /** Following stops short at a new row that is marked `data-hold`, rather than scroll its beginning out of sight. */
  function hold() {
    const row = content.querySelector<HTMLElement>("[data-hold]");
    if (row !== held) [held, settledHeight] = [row, 0];
    if (!row || row.offsetHeight <= settledHeight) return;
    const lead = row.getBoundingClientRect().top - view.getBoundingClientRect().top;
    settledHeight = follower.following && lead >= 0 ? row.offsetHeight : Number.POSITIVE_INFINITY;
    if (follower.following && lead < 0) {
      view.scrollTop += lead - view.clientHeight / 12;
      follower.scrolled(view);
    }
  }

  onMount(() => {
    const observer = new ResizeObserver(onresize);
    observer.observe(content);
    observer.observe(frame);
    // What the person opens must stay where they opened it.
    content.addEventListener("click", ({ target }) => {
      unfolding = (target instanceof Element && target.closest("summary")?.parentElement) || null;
      if (unfolding) follower.following = false;
    });
    return () => observer.disconnect();
  });
</script>

<div class="feed" bind:this={frame}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, also from the keyboard) -->
  <!-- biome-ignore lint/a11y/noNoninteractiveTabindex: as above -->
  <section bind:this={view} tabindex="0" aria-label={label} {onscroll}>
    <div bind:this={floor}>
      <div class="content" bind:this={content}>
        {#if hasEarlier}
          <p>
            <button type="button" class="button plain small" onclick={showEarlier}>{m.conversation.earlier}</button>
          </p>
        {/if}
        {@render children(rows.slice(first, end))}
        {#if hasLater}
          <p><button type="button" class="button plain small" onclick={showLater}>{m.branches.later}</button></p>
        {/if}
      </div>
    </div>
  </section>
  {#if !follower.following && !isArrowInTheWay}
    <span class="latest"><IconButton icon={ArrowDown} label={m.conversation.latest} onclick={follow} /></span>
  {/if}
</div>

<style>
  .feed {
    position: relative;
    flex: 1;
    min-height: 0;
  }

  /* A card that waits keeps its title and buttons over the edges of the view. */
  .feed:has(:global([data-hold])) {
    --covered: 50px 0 130px;
  }

  section {
    position: absolute;
    inset: 0;
    overflow: hidden auto;
    overflow-anchor: none;
    scroll-padding: var(--covered, 0);
    outline-offset: -2px;
  }

  .content {
    display: flow-root;
  }

  p {
    padding-top: 12px;
    text-align: center;
  }

  .latest {
    --radius: 50%;
    position: absolute;
    bottom: 12px;
    z-index: 2;
    left: 50%;
    display: flex;
    border: 1px solid var(--rim);
    border-radius: 50%;
    background: var(--card);
    box-shadow: var(--shadow);
    translate: -50%;
  }

  @media (height < 480px) {
    section {
      scroll-padding: 8px;
    }
  }
</style>
