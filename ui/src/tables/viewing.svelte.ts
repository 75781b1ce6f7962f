import { engine, shell } from "../backend";
import { Task } from "../parts/task.svelte";
import type { ConversationId, Table } from "../protocol.gen";
import { folded, type Sort, searchable, sorted } from "./cells";

/** A call's table as the person has sorted and filtered it. Its card and its larger view share one. */
export class Viewing {
  readonly #source: { conversation: ConversationId; call: string };
  readonly loading = new Task();
  readonly exporting = new Task();
  table = $state.raw<Table | null>(null);
  sort = $state.raw<Sort | null>(null);
  filter = $state("");
  exported = $state<string | null>(null);

  readonly #order = $derived(this.table ? sorted(this.table, this.sort) : []);
  readonly #texts = $derived(this.table ? searchable(this.table) : []);
  /** The places of the rows that are shown. */
  readonly shown = $derived.by(() => {
    const words = folded(this.filter).split(/\s+/).filter(Boolean);
    if (words.length === 0) return this.#order;
    const texts = this.#texts;
    return this.#order.filter((place) => words.every((word) => texts[place]?.includes(word)));
  });

  constructor(conversation: ConversationId, call: string) {
    this.#source = { conversation, call };
    this.load();
  }

  load() {
    return this.loading.run(async () => (this.table = await engine("open_table", this.#source)));
  }

  /** Up, then down, then as it came. */
  sortBy(column: number) {
    if (this.sort?.column !== column) this.sort = { column, descending: false };
    else this.sort = this.sort.descending ? null : { column, descending: true };
  }

  export() {
    return this.exporting.run(async () => {
      this.exported = null;
      const text = await engine("export_table", { ...this.#source, rows: this.shown, filter: this.filter });
      this.exported = await shell("save_table", { title: this.table?.title ?? "", text });
    });
  }
}
