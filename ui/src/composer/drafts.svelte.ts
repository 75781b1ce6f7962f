import { SvelteMap } from "svelte/reactivity";
import { engine, failAsUnsaved } from "../backend";
import { Queue } from "../parts/queue";
import type { Attachment, ConversationId, FilledPrompt } from "../protocol.gen";
import { Readings } from "./readings.svelte";

/** `null` is the new conversation. */
type Place = ConversationId | null;

const SAVE_AFTER = 300;

const contentOf = ({ body }: Attachment) => (body.type === "text" ? body.text : body.data);
const isSame = (one: Attachment, other: Attachment) => one.name === other.name && contentOf(one) === contentOf(other);

/**
 * The unsent message of each conversation. Saves and sends go one at a time, and a save takes the text as it is when its
 * turn comes, so no save can bring back a text that was sent.
 */
export class Drafts {
  readonly readings = new Readings((place, attachment) => this.add(place, { text: "", attachments: [attachment] }));
  readonly #texts = new SvelteMap<Place, string>();
  readonly #attachments = new SvelteMap<Place, Attachment[]>();
  readonly #unsaved = new Set<Place>();
  readonly #unsavedAttachments = new Set<Place>();
  readonly #loaded = new Set<Place>();
  readonly #queue = new Queue();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #closed = false;

  text(place: Place): string {
    return this.#texts.get(place) ?? "";
  }

  attachments(place: Place): Attachment[] {
    return this.#attachments.get(place) ?? [];
  }

  /** Adds to what is there. A document that is attached already is not attached twice. */
  add(place: Place, { text, attachments }: FilledPrompt) {
    if (text) this.edit(place, this.text(place) ? `${this.text(place)}\n\n${text}` : text);
    if (attachments.length === 0) return;
    this.#hold(place, [...this.attachments(place), ...attachments]);
    this.#saveAttachments(place);
  }

  detach(place: Place, attachment: Attachment) {
    this.#attachments.set(
      place,
      this.attachments(place).filter((other) => other !== attachment),
    );
    this.#saveAttachments(place);
  }

  async load(place: Place) {
    this.#loadAttachments(place);
    if (this.#texts.has(place)) return;
    const stored = await engine("draft", { conversation: place });
    if (!this.#texts.has(place)) this.#texts.set(place, stored);
  }

  edit(place: Place, text: string) {
    this.#texts.set(place, text);
    this.#unsaved.add(place);
    // Not put off by further typing, so that a crash costs a moment's text at most.
    this.#timer ??= setTimeout(() => this.flush(), SAVE_AFTER);
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#queue.add(async () => {
      for (const place of [...this.#unsaved]) {
        if (this.#closed || !this.#unsaved.delete(place)) continue;
        await engine("save_draft", { conversation: place, text: this.text(place) }).catch(failAsUnsaved);
      }
      for (const place of [...this.#unsavedAttachments]) {
        if (this.#closed || !this.#unsavedAttachments.delete(place)) continue;
        const attachments = this.attachments(place);
        await engine("save_unsent_attachments", { conversation: place, attachments }).catch(failAsUnsaved);
      }
    });
  }

  /** Sends a starter prompt, or else the draft, which comes back if the engine refuses it. */
  async send(place: Place, starter?: string, withStarter: Attachment[] = []): Promise<ConversationId> {
    const draft = starter === undefined ? this.text(place) : "";
    const attachments = starter === undefined ? this.attachments(place) : [];
    if (draft) this.#texts.set(place, "");
    if (starter === undefined) this.#attachments.delete(place);
    try {
      const id = await this.#queue.add(() =>
        engine("send", { conversation: place, text: starter ?? draft, attachments: [...attachments, ...withStarter] }),
      );
      // The engine has cleared the draft. What is in the box now belongs to the conversation that was sent to.
      const rest = { text: this.text(place), attachments: this.attachments(place) };
      this.#texts.set(place, "");
      this.#attachments.delete(place);
      this.readings.dismissAll(place);
      this.add(id, rest);
      return id;
    } catch (error) {
      if (draft) this.edit(place, draft + this.text(place));
      this.add(place, { text: "", attachments });
      throw error;
    }
  }

  forget(id: ConversationId) {
    this.#texts.delete(id);
    this.#attachments.delete(id);
    this.#unsaved.delete(id);
    this.#unsavedAttachments.delete(id);
    this.#loaded.delete(id);
    for (const { file } of this.readings.at(id)) this.readings.stop(file);
  }

  close() {
    this.#closed = true;
  }

  #hold(place: Place, all: Attachment[]) {
    this.#attachments.set(
      place,
      all.filter((it, index) => all.findIndex((other) => isSame(it, other)) === index),
    );
  }

  /** In line with the saves, so that none replaces attachments that have yet to be read. */
  #loadAttachments(place: Place) {
    if (this.#loaded.has(place)) return;
    this.#loaded.add(place);
    this.#queue.add(async () => {
      const stored = await engine("unsent_attachments", { conversation: place });
      this.#hold(place, [...stored, ...this.attachments(place)]);
    });
  }

  #saveAttachments(place: Place) {
    this.#loadAttachments(place);
    this.#unsavedAttachments.add(place);
    this.#timer ??= setTimeout(() => this.flush(), SAVE_AFTER);
  }
}
