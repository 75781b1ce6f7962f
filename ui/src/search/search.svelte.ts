import { engine } from "../backend";
import { Task } from "../parts/task.svelte";
import type { Findings } from "../protocol.gen";

/** Asks for one query at a time, and then for the latest, so that fast typing makes no queue. */
export class Search {
  readonly task = new Task();
  /** With the query that they answer. */
  findings = $state.raw<(Findings & { query: string }) | null>(null);
  #wanted = "";

  find(query: string) {
    this.#wanted = query;
    return this.task.run(async () => {
      while (this.findings?.query !== this.#wanted) {
        const query = this.#wanted;
        this.findings = { ...(await engine("search", { query })), query };
      }
    });
  }
}
