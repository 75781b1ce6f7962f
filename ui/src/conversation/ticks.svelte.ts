import { SvelteMap, SvelteSet } from "svelte/reactivity";
import { engine, failAsUnsaved } from "../backend";
import { once } from "../parts/once";
import { Queue } from "../parts/queue";
import type { ChangeId, ChangeView, Timestamp } from "../protocol.gen";

/**
 * Which rows of a review are to be sent. It outlives the review on screen, and the engine keeps it across a restart.
 * A row starts ticked only where the person cannot have decided otherwise before.
 */
export class Ticks {
  readonly #since = Date.now();
  readonly #chosen = new SvelteMap<ChangeId, boolean>();
  readonly #returned = new SvelteSet<ChangeId>();
  readonly #saves = new Queue();

  /** Takes up the ticks of an earlier run. */
  readonly load = once(async () => {
    for (const change of await engine("ticked_changes")) {
      if (!this.#chosen.has(change)) this.#chosen.set(change, true);
    }
  });

  /** In a review from before this run, only a tick that was saved counts. */
  isFromEarlierRun(drawnUp: Timestamp): boolean {
    return drawnUp < this.#since;
  }

  /** It was approved once, and that approval no longer holds. */
  hasComeBack({ id, queued_at, record }: ChangeView): boolean {
    return queued_at !== null || Boolean(record?.moved.length) || this.#returned.has(id);
  }

  cameBack(change: ChangeId) {
    this.#returned.add(change);
    this.spend([change]);
  }

  /** A row that waits `alone` has no box, and its Send button is about it and nothing else. */
  isTicked(change: ChangeView, drawnUp: Timestamp, alone: boolean): boolean {
    return this.#chosen.get(change.id) ?? (alone || !(this.isFromEarlierRun(drawnUp) || this.hasComeBack(change)));
  }

  /** Of the rows of one review, ticks these and no others. */
  set(rows: ChangeId[], ticked: Set<ChangeId>) {
    for (const change of rows) this.#chosen.set(change, ticked.has(change));
    this.#save();
  }

  /** A tick counts for one approval. */
  spend(changes: ChangeId[]) {
    if (changes.filter((change) => this.#chosen.delete(change)).length > 0) this.#save();
  }

  #save() {
    this.#saves
      .add(async () => {
        await this.load();
        const changes = [...this.#chosen].flatMap(([change, ticked]) => (ticked ? [change] : []));
        await engine("save_ticks", { changes });
      })
      .catch(failAsUnsaved);
  }
}
