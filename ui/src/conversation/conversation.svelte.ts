import { SvelteMap } from "svelte/reactivity";
import { engine } from "../backend";
import { Batch } from "../parts/batch";
import { Task } from "../parts/task.svelte";
import type {
  AnswerPart,
  CallView,
  ChangeId,
  ChangeView,
  ConversationId,
  EntryId,
  Event,
  Item,
  Page,
} from "../protocol.gen";

type Change = Extract<Event, { type: "item" | "call" | "streamed" | "branch" }>;
type Called = Extract<Event, { type: "call" }>;
/** An entry to bring into sight. `step` is the arrow between branches that led to it. */
export type Sought = { entry: EntryId; step?: -1 | 1 };
type Parts = Record<AnswerPart, string[]>;

/** The items of the conversation on screen, kept up to date from events. */
export class Conversation {
  readonly id: ConversationId;
  readonly loading = new Task();
  /** The latest ones, in order of id. `null` until they have been read. */
  items = $state.raw<Item[] | null>(null);
  #earlier = $state<EntryId | null>(null);
  #readingEarlier: Promise<void> | null = null;
  /** Reads the turns before `items`. It is missing if there are none. */
  readonly readEarlier = $derived(this.#earlier ? () => this.#readEarlierOnce() : undefined);

  /** What was sought, from when it is among `items` until it is on screen. */
  found = $state.raw<Sought | null>(null);
  #sought: Sought | null = null;
  /** Set until the transcript has gone to its end. */
  seeksEnd = $state(false);

  /** The blocks of streaming answers, apart from `items` so that a stream redraws nothing but itself. */
  readonly #drawn = new SvelteMap<EntryId, Parts>();
  /** The blocks that the next frame will draw. */
  readonly #undrawn = new Map<EntryId, Parts>();
  readonly #called = new Batch<string, Called>((called) => this.#putCalls(called));
  #missed: Change[] = [];

  constructor(id: ConversationId) {
    this.id = id;
  }

  load() {
    return this.loading.run(async () => {
      this.#missed = [];
      const { items, earlier } = await engine("open_conversation", { conversation: this.id });
      [this.items, this.#earlier] = [items, earlier];
      for (const change of this.#missed.splice(0)) this.apply(change);
      await this.#seek();
    });
  }

  /** Shows an entry, on whichever page it is. One on another branch is found when that branch comes. */
  async reveal(sought: Sought, onOtherBranch: boolean) {
    this.#sought = sought;
    await (onOtherBranch ? engine("show_branch", { conversation: this.id, entry: sought.entry }) : this.#seek());
  }

  async #seek() {
    const sought = this.#sought;
    if (!sought || !this.items) return;
    await this.#readingEarlier;
    if (this.#earlier && this.#earlier >= sought.entry) await this.#readEarlierOnce(sought.entry);
    if (this.#sought === sought && this.items.some(({ id }) => id === sought.entry)) {
      [this.found, this.#sought] = [sought, null];
    }
  }

  #readEarlierOnce(backTo = Infinity) {
    this.#readingEarlier ??= this.#readPages(backTo).finally(() => {
      this.#readingEarlier = null;
      for (const change of this.#missed.splice(0)) this.apply(change);
    });
    return this.#readingEarlier;
  }

  /** One at least. */
  async #readPages(backTo: EntryId) {
    const pages: Item[][] = [];
    let earlier = this.#earlier;
    while (earlier && (pages.length === 0 || earlier >= backTo)) {
      const page: Page = await engine("earlier_turns", { conversation: this.id, up_to: earlier });
      pages.unshift(page.items);
      earlier = page.earlier;
    }
    [this.items, this.#earlier] = [[...pages.flat(), ...(this.items ?? [])], earlier];
  }

  apply(change: Change) {
    if (!this.items || this.#readingEarlier) this.#missed.push(change);
    else if (change.type === "call") this.#called.add(`${change.entry} ${change.call.id}`, change);
    else if (change.type === "streamed") this.#grow(this.items, change);
    else if (change.type === "branch") {
      this.flush();
      [this.items, this.#earlier] = [change.page.items, change.page.earlier];
      this.#seek();
    } else {
      this.flush();
      this.#put(this.items, change.item);
    }
  }

  /** Takes in the calls that would have waited for the next frame. */
  flush() {
    this.#called.flush();
  }

  /**
   * Shows a decision on all its rows at once. The engine reports them one by one, and each report replaces what is
   * presumed here. Gives the way back, for the rows that it has not reported.
   */
  presume(decided: Map<ChangeId, Pick<ChangeView, "state" | "reason">>): () => void {
    this.flush();
    const before = new Map<CallView, CallView>();
    this.#mapCalls((call) => {
      const decision = call.change?.state === "proposed" && decided.get(call.change.id);
      if (!call.change || !decision) return call;
      const presumed = { ...call, change: { ...call.change, ...decision } };
      before.set(presumed, call);
      return presumed;
    });
    return () => this.#mapCalls((call) => before.get(call) ?? call);
  }

  blocks({ id, body }: Item, part: AnswerPart = "text"): string[] {
    if (body.type !== "answer") return [];
    const drawn = body.state === "streaming" && this.#drawn.get(id)?.[part];
    return drawn || (part === "text" ? body.blocks : body.reasoning);
  }

  #put(items: Item[], item: Item) {
    const before = items.findLastIndex(({ id }) => id <= item.id);
    this.items = items[before]?.id === item.id ? items.with(before, item) : items.toSpliced(before + 1, 0, item);
    this.#drawn.delete(item.id);
    this.#undrawn.delete(item.id);
  }

  #mapCalls(replace: (call: CallView) => CallView) {
    const withCalls = (item: Item): Item => {
      if (item.body.type !== "answer") return item;
      const [held, calls] = [item.body.calls, item.body.calls.map(replace)];
      return calls.every((call, place) => call === held[place]) ? item : { ...item, body: { ...item.body, calls } };
    };
    this.items = this.items?.map(withCalls) ?? null;
  }

  #putCalls(called: Called[]) {
    const byEntry = new Map<EntryId, CallView[]>();
    for (const { entry, call } of called) {
      if (!byEntry.has(entry)) byEntry.set(entry, []);
      byEntry.get(entry)?.push(call);
    }
    // What has streamed stays: a remote agent reports calls in the middle of its text.
    const withCalls = (item: Item): Item => {
      const news = byEntry.get(item.id);
      if (!news || item.body.type !== "answer") return item;
      const calls = new Map([...item.body.calls, ...news].map((call) => [call.id, call]));
      return { ...item, body: { ...item.body, calls: [...calls.values()] } };
    };
    this.items = this.items?.map(withCalls) ?? null;
  }

  #grow(items: Item[], { entry, part, from, blocks }: Extract<Change, { type: "streamed" }>) {
    const item = items.findLast(({ id }) => id === entry);
    if (item?.body.type !== "answer" || item.body.state !== "streaming") return;
    if (this.#undrawn.size === 0) requestAnimationFrame(() => this.#draw());
    const next = this.#undrawn.get(entry) ?? {
      text: [...this.blocks(item)],
      reasoning: [...this.blocks(item, "reasoning")],
    };
    next[part].splice(from);
    for (const block of blocks) next[part].push(block);
    this.#undrawn.set(entry, next);
  }

  #draw() {
    for (const [entry, parts] of this.#undrawn) this.#drawn.set(entry, parts);
    this.#undrawn.clear();
  }
}
