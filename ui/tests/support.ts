import { mockIPC } from "@tauri-apps/api/mocks";
import { fireEvent, screen } from "@testing-library/svelte";
import { vi } from "vitest";
import type { Recorded } from "../src/changes/describe";
import type { Answer, Write } from "../src/conversation/rows";
import type {
  AppCommand,
  CallView,
  ChangeView,
  Command,
  ConnectionView,
  Item,
  Piece,
  Problem,
  RecordView,
  WorkspaceView,
} from "../src/protocol.gen";
import { newForm } from "../src/services/forms";
import { Workspace } from "../src/shell/workspace.svelte";

type Any = Command | AppCommand;
type Handlers = { [Each in Any as Each["name"]]?: (input: Each["input"]) => unknown };

/** Stands in for the engine at the IPC boundary, and gives the commands that crossed it. */
export function backend(handlers: Handlers = {}): Any[] {
  const received: Any[] = [];
  handlers.unsent_attachments ??= () => [];
  handlers.ticked_changes ??= () => [];
  mockIPC((_, payload) => {
    const { command } = payload as { command: Any };
    // These go on beside the work, and a test that is about them gives handlers.
    if (command.name !== "ticked_changes" && command.name !== "save_ticks") received.push(command);
    return handlers[command.name]?.(command.input as never) ?? null;
  });
  return received;
}

/** A reply that comes when the test says so. */
export function later<T>() {
  let resolve!: (value: T) => void;
  let reject!: (problem: Problem) => void;
  const promise = new Promise<T>((...settle) => {
    [resolve, reject] = settle;
  });
  return { promise, resolve, reject };
}

/** Lets every timer, frame and reply that is due happen, and every part that loads on demand arrive. */
export async function settle() {
  await vi.runAllTimersAsync();
  await vi.dynamicImportSettled();
  await vi.runAllTimersAsync();
}

export const problem: Problem = {
  kind: "failure",
  message: "The disk is full.",
  next_step: "Free some space.",
  remedy: null,
  detail: null,
};

export const workspaceView: WorkspaceView = {
  name: "Website",
  folder: "/website",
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

export const newWorkspace = () => new Workspace({ opening: 1, folder: "/website", practice: false });

export const connection = (rest: Partial<ConnectionView> = {}): ConnectionView => ({
  form: { ...newForm(null, []), name: "depot" },
  title: "Depot",
  state: { type: "connected" },
  profile: "observe",
  signed_in: false,
  bound_to: null,
  tools: [],
  prompts: [],
  has_resources: false,
  questions: [],
  ...rest,
});

export function workspaceWith(view: Partial<WorkspaceView>) {
  const workspace = newWorkspace();
  workspace.apply({ type: "workspace", workspace: { ...workspaceView, ...view } });
  return workspace;
}

export const click = (name: string | RegExp, role = "button") => fireEvent.click(screen.getByRole(role, { name }));
export const fill = (label: string, value: string) =>
  fireEvent.input(screen.getByLabelText(label, { selector: "input, textarea" }), { target: { value } });

export const message = (id: number, text = "Hello"): Item => ({
  id,
  at: 0,
  body: { type: "message", text, attachments: [] },
});

export const answer = (id: number, rest: Partial<Answer> = {}): Item => ({
  id,
  at: 0,
  body: {
    type: "answer",
    markdown: "",
    blocks: [],
    state: "complete",
    model: "m",
    scripted: false,
    direct: false,
    remarks: [],
    remote: false,
    reasoning: [],
    calls: [],
    sources: [],
    usage: null,
    ...rest,
  },
});

export const call = (id: string, rest: Partial<CallView> = {}): CallView => ({
  id,
  title: "Get page",
  tool: "get_page",
  connection: "website",
  service: "Website",
  summary: "",
  state: "done",
  started_at: null,
  ended_at: null,
  change: null,
  denial: null,
  progress: null,
  pictures: 0,
  table: null,
  ...rest,
});

export const write = (id: number, rest: Partial<ChangeView> = {}): Write => ({
  ...call(`write ${id}`, { title: "Update page", state: "in_review" }),
  change: {
    id,
    state: "proposed",
    fields: [],
    scrubbed: [],
    destructive: false,
    confirmations: [],
    may_always_allow: false,
    automatic: false,
    reason: null,
    receipt: null,
    record: null,
    assurance: "unchecked",
    can_undo: false,
    undoes: null,
    dismissed: false,
    queued_at: null,
    may_repeat: false,
    not_uploaded: [],
    ...rest,
  },
});

/** `"Every [-old-][+new+] <b>"`: what is removed and added is in brackets, and each tag is a piece of markup. */
export const pieces = (written: string): Piece[] =>
  written.split(/(\[-.*?-\]|\[\+.*?\+\])/s).flatMap((stretch) => {
    const kind = stretch.startsWith("[-") ? "removed" : stretch.startsWith("[+") ? "added" : "same";
    const texts = (kind === "same" ? stretch : stretch.slice(2, -2)).split(/(<[^ >][^>]*>)/).filter(Boolean);
    return texts.map((text) => ({ kind, text, markup: text.startsWith("<") }));
  });

export const record = (name: string, rest: Partial<RecordView> = {}): RecordView => ({
  name,
  link: null,
  facts: [{ label: "Path", text: "/home" }],
  edits: [{ name: "title", label: "Title", pieces: pieces("[-Old-][+New+] title"), correctable: "New title" }],
  covers: ["fields"],
  key: ["itemId"],
  moved: [],
  note: null,
  ...rest,
});

export const recordedChange = (
  id: number,
  change: Partial<ChangeView> = {},
  rest: Partial<Recorded> = {},
): Recorded => ({
  call: write(id, { state: "verified", record: record(`Page ${id}`), ...change }),
  conversation: 1,
  sheet: id,
  proposed_at: Date.now(),
  updated_at: Date.now(),
  needs_person: ["proposed", "stale", "mismatch", "unknown"].includes(change.state ?? ""),
  ...rest,
});
