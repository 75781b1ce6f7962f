import { untrack } from "svelte";
import { SvelteMap } from "svelte/reactivity";
import { engine } from "../backend";
import { Task } from "../parts/task.svelte";
import type { RecordId, RecordSummary, Today } from "../protocol.gen";
import { Edits } from "./edits.svelte";

/** A sheet of changes moves on in a burst of events, and one look at its end will do. */
const CALM = 150;

/** The saved records, and what the person has edited in them and not yet taken to review. */
export class Records {
  /** Pinned first, then the latest read. `null` until they have been read. */
  list = $state.raw<RecordSummary[] | null>(null);
  /** The latest briefing, which is read with them. */
  today = $state.raw<Today | null>(null);
  readonly gathering = new Task();
  /** Notes that are being written. They outlast a look at another screen. */
  readonly notes = new SvelteMap<RecordId, string>();
  readonly loading = new Task();
  filter = $state("");
  /** Goes up whenever a record may have changed. No event says that one has, so what shows them watches this. */
  revision = $state(0);

  readonly #edits = new Map<RecordId, Edits>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #outdated = false;

  /** Asked for while it is under way, it reads once more afterwards. */
  load() {
    this.#outdated = true;
    return this.loading.run(async () => {
      while (this.#outdated) {
        this.#outdated = false;
        [this.list, this.today] = await Promise.all([engine("list_records"), engine("today")]);
      }
    });
  }

  /** For an effect of whatever shows them. */
  follow() {
    void this.revision;
    untrack(() => this.load());
  }

  find(record: RecordId) {
    return this.list?.find(({ id }) => id === record);
  }

  jobOf(record: RecordId) {
    return this.today?.briefing.jobs.find((job) => job.record === record);
  }

  /** The name that the latest briefing found jobs for. */
  get briefed() {
    return this.today?.briefing.jobs.length ? this.today.briefing.operator : undefined;
  }

  gather() {
    return this.gathering.run(async () => {
      await engine("refresh_today");
      await this.load();
    });
  }

  mayHaveChanged() {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.revision++;
    }, CALM);
  }

  async pin(record: RecordId, pinned: boolean) {
    await engine("pin_record", { record, pinned });
    this.revision++;
  }

  editsOf(record: RecordId): Edits {
    const edits = this.#edits.get(record) ?? new Edits();
    this.#edits.set(record, edits);
    return edits;
  }
}
