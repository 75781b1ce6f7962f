import { createContext } from "svelte";
import { SvelteMap, SvelteSet } from "svelte/reactivity";
import { engine } from "../backend";
import { Pending } from "../changes/pending.svelte";
import { Drafts } from "../composer/drafts.svelte";
import { Conversation } from "../conversation/conversation.svelte";
import { Ticks } from "../conversation/ticks.svelte";
import { Instructions } from "../instructions/instructions.svelte";
import { isRemoteAgent } from "../models/kinds";
import { drawn } from "../parts/drawn";
import { Task } from "../parts/task.svelte";
import type {
  Attachment,
  ConversationId,
  ConversationSummary,
  EntryId,
  Event,
  OpenWorkspace,
  RecordId,
  Restored,
  Turn,
  WorkspaceView,
} from "../protocol.gen";
import { Replies } from "../questions/replies.svelte";
import { BadDay } from "../records/badDay.svelte";
import { Records } from "../records/records.svelte";
import { hasNoSignal, signalIsBack, signalIsGone } from "../records/signal";
import type { Section } from "../settings/sections";
import { Access } from "./access.svelte";
import { Doings } from "./doings.svelte";

/** Where Settings opens: on a section, at a connection, with the form that adds one, or after a reset or a restore. */
export type SettingsPlace = {
  section: Section;
  connection?: string;
  adding?: boolean;
  wasReset?: boolean;
  restored?: Restored;
};

/** What the main pane shows, under Settings while they are open. Changes opens filtered by `text`. */
export type Screen =
  | { type: "conversation" }
  | { type: "changes"; text: string }
  | { type: "today" }
  | { type: "records"; record: RecordId | null };

export const isRunning = ({ type }: Turn) => type !== "idle" && type !== "waiting";

const NOT_LOADED: WorkspaceView = {
  name: "",
  folder: "",
  starters: [],
  models: [],
  active_model: null,
  connections: [],
  services: [],
  skills: [],
  operator: null,
  policy: null,
  problems: [],
};

/** One opening of a workspace: what the engine said about it, and where the person is in it. */
export class Workspace {
  readonly open: OpenWorkspace;
  readonly loading = new Task();
  readonly access = new Access();
  readonly replies = new Replies();
  readonly drafts = new Drafts();
  readonly instructions = new Instructions();
  readonly records = new Records();
  readonly badDay = new BadDay((hasSignal) => (hasSignal ? signalIsBack : signalIsGone)(this.view.connections));
  readonly pending = new Pending();
  readonly doings = new Doings();
  readonly ticks = new Ticks();
  /** The new text of each earlier message that is being edited. It outlasts a look at another screen. */
  readonly rewrites = new SvelteMap<EntryId, string>();
  /** The messages of the banners that the person has closed. */
  readonly dismissed = new SvelteSet<string>();

  view = $state.raw(NOT_LOADED);
  /** Newest first. */
  conversations = $state.raw<ConversationSummary[]>([]);
  isListed = $state(false);
  /** `null` is the new conversation, which does not exist until its first message. */
  conversation = $state.raw<Conversation | null>(null);
  settings = $state<SettingsPlace | null>(null);
  screen = $state.raw<Screen>({ type: "conversation" });
  inPalette = $state(false);
  drawer = $state<"sidebar" | "panel" | null>(null);
  /** Whether a wide window shows the side panel. */
  isPanelDocked = $state(true);
  /** Its ids now stand for other things, in another workspace. */
  isClosed = false;

  readonly loaded = $derived(this.view !== NOT_LOADED);
  readonly shown = $derived(this.settings ? "settings" : this.screen.type);
  readonly inConversation = $derived(this.shown === "conversation");
  readonly banners = $derived(this.view.problems.filter(({ message }) => !this.dismissed.has(message)));
  readonly model = $derived(this.view.models.find(({ name }) => name === this.view.active_model));
  /** The remote agent that the next message goes to, if it goes to one. */
  readonly agent = $derived(this.model && isRemoteAgent(this.model.form.provider) ? this.model : undefined);
  readonly summary = $derived(this.conversations.find(({ id }) => id === this.conversation?.id));
  readonly turn: Turn = $derived(this.summary?.turn ?? { type: "idle" });

  #missed: Event[] | null = null;

  constructor(open: OpenWorkspace) {
    this.open = open;
  }

  /** Once the view is there, this only lists the conversations. */
  load() {
    return this.loading.run(async () => {
      const missed: Event[] = [];
      this.#missed = missed;
      try {
        if (!this.loaded) [this.view] = await Promise.all([engine("workspace"), this.drafts.load(null)]);
        // The screen comes first, however many conversations there are.
        await drawn();
        this.conversations = await engine("list_conversations");
        this.isListed = true;
      } finally {
        this.#missed = null;
        for (const event of missed) this.apply(event);
      }
    });
  }

  apply(event: Event) {
    if (this.#missed) {
      this.#missed.push(event);
      return;
    }
    switch (event.type) {
      case "workspace":
        if (this.view.connections.some(hasNoSignal) && !event.workspace.connections.some(hasNoSignal)) {
          this.records.gathering.problem = null;
        }
        this.view = event.workspace;
        this.replies.keepOnly(this.view.connections);
        this.records.mayHaveChanged();
        break;
      case "instructions":
        this.instructions.changedOnDisk(event.text);
        break;
      case "conversation":
        // A turn's calls are on screen before it is said to wait for them.
        if (this.conversation?.id === event.summary.id) this.conversation.flush();
        this.conversations = [event.summary, ...this.#without(event.summary.id)].sort(
          (a, b) => b.updated_at - a.updated_at || b.id - a.id,
        );
        break;
      case "conversation_deleted":
        this.conversations = this.#without(event.conversation);
        this.drafts.forget(event.conversation);
        if (this.conversation?.id === event.conversation) this.conversation = null;
        break;
      case "file": {
        // A conversation that is out of sight may be about something else.
        const shown = this.inConversation ? (this.conversation?.id ?? null) : null;
        if (this.drafts.readings.apply(event, shown)) this.show(shown);
        break;
      }
      case "dragging":
        this.drafts.readings.dragging = event.over;
        break;
      case "change":
        this.pending.apply(event.change);
        this.records.mayHaveChanged();
        break;
      case "branch":
      case "item":
      case "call":
      case "streamed":
        if (this.conversation?.id === event.conversation) this.conversation.apply(event);
        break;
    }
  }

  show(id: ConversationId | null) {
    this.#goTo({ type: "conversation" });
    this.#select(id);
  }

  /** For what a button has just added to it, which may be far below that button. */
  showEnd(id: ConversationId) {
    this.show(id);
    if (this.conversation) this.conversation.seeksEnd = true;
  }

  showRecords(record: RecordId | "today" | null = null) {
    this.#goTo(record === "today" ? { type: "today" } : { type: "records", record });
  }

  showChanges(text = "") {
    this.#goTo({ type: "changes", text });
  }

  search() {
    this.inPalette = true;
    this.drawer = null;
  }

  showSettings(place: SettingsPlace) {
    this.settings = place;
    this.drawer = null;
  }

  /** Sends a starter prompt, or else the draft. */
  async send(starter?: string) {
    const from = this.conversation;
    const sample = this.view.starters.find(({ prompt }) => prompt === starter)?.attachment;
    const attached: Attachment[] = sample ? [{ name: sample.name, body: { type: "text", text: sample.text } }] : [];
    const id = await this.drafts.send(from?.id ?? null, starter, attached);
    if (this.conversation === from) this.#select(id);
  }

  connection(name: string) {
    return this.view.connections.find(({ form }) => form.name === name);
  }

  async flush() {
    await Promise.all([this.drafts.flush(), this.instructions.flush()]);
  }

  /** Commands go to another workspace from now on, so nothing more may be saved from this one. */
  close() {
    this.isClosed = true;
    this.drafts.close();
    this.instructions.close();
  }

  #goTo(screen: Screen) {
    this.screen = screen;
    this.settings = null;
    this.drawer = null;
  }

  #select(id: ConversationId | null) {
    if (id === (this.conversation?.id ?? null)) return;
    this.conversation = id === null ? null : new Conversation(id);
    this.conversation?.load();
  }

  #without(id: ConversationId) {
    return this.conversations.filter((summary) => summary.id !== id);
  }
}

export const [useWorkspace, provideWorkspace] = createContext<Workspace>();
