import { SvelteMap } from "svelte/reactivity";
import { engine } from "../backend";
import type { Attachment, ConversationId, Event, FileId, Problem } from "../protocol.gen";

type Place = ConversationId | null;
export type Reading = { file: FileId; name: string; place: Place; fraction: number | null };

/** The files that are being read, and those that could not be. Each stays with the conversation that it came to. */
export class Readings {
  readonly #underWay = new SvelteMap<FileId, Reading>();
  /** A report of progress may come after the end. */
  readonly #ended = new Set<FileId>();
  readonly #attach: (place: Place, attachment: Attachment) => void;
  #refusals = $state.raw<{ place: Place; name?: string; problem: Problem }[]>([]);
  /** Whether files are held over the window. */
  dragging = $state(false);
  /** For a screen reader. */
  lastAttached = $state<string | null>(null);

  constructor(attach: (place: Place, attachment: Attachment) => void) {
    this.#attach = attach;
  }

  at(place: Place): Reading[] {
    return [...this.#underWay.values()].filter((reading) => reading.place === place);
  }

  problems(place: Place): Problem[] {
    return this.#refusals.filter((refusal) => refusal.place === place).map(({ problem }) => problem);
  }

  /** Gives whether the file is new. `shown` is the conversation on screen. */
  apply({ file, name, state }: Extract<Event, { type: "file" }>, shown: Place): boolean {
    if (this.#ended.has(file)) return false;
    const known = this.#underWay.get(file);
    const place = known ? known.place : shown;
    // A file of the same name is another try.
    if (!known) this.#refusals = this.#refusals.filter((it) => it.place !== place || it.name !== name);
    if (state.type === "reading") this.#underWay.set(file, { file, name, place, fraction: state.fraction });
    else this.#end(file);
    if (state.type === "refused") this.refuse(place, state.problem, name);
    if (state.type === "read") {
      this.#attach(place, state.attachment);
      this.lastAttached = name;
    }
    return !known;
  }

  refuse(place: Place, problem: Problem, name?: string) {
    this.#refusals = [...this.#refusals, { place, name, problem }];
  }

  dismiss(problem: Problem) {
    this.#refusals = this.#refusals.filter((refusal) => refusal.problem !== problem);
  }

  dismissAll(place: Place) {
    this.#refusals = this.#refusals.filter((refusal) => refusal.place !== place);
  }

  stop(file: FileId) {
    this.#end(file);
    engine("stop_reading", { file });
  }

  #end(file: FileId) {
    this.#underWay.delete(file);
    this.#ended.add(file);
  }
}
