import { cleanup, render, screen } from "@testing-library/svelte";
import { expect, test } from "vitest";
import type {
  ConnectionState,
  FormField,
  Input,
  JsonValue,
  RecordDetail,
  RecordSummary,
  Shown,
} from "../src/protocol.gen";
import RecordsPane from "../src/records/RecordsPane.svelte";
import { asOf, forReading, namedFirst } from "../src/records/showing";
import { hasNoSignal, signalIsBack } from "../src/records/signal";
import InWorkspace from "./InWorkspace.svelte";
import { backend, click, connection, fill, later, problem, settle, workspaceWith } from "./support";

const text: Input = { type: "text", format: null };
const INPUTS: Record<string, Input> = {
  title: text,
  notes: text,
  due: { type: "text", format: "date-time" },
  status: { type: "choice", several: false, options: ["in_progress", "done"].map((it) => ({ value: it, label: it })) },
  parts: { type: "list", item: { type: "group", fields: [field("part", null, text), field("bin", null, text)] } },
};
const HELD = {
  title: "Splice",
  notes: "One\r\nTwo ",
  due: "2027-03-04T10:30:15+05:00",
  status: "in_progress",
  parts: [{ part: "Tray", bin: "", serial: 7 }],
};
const NO_SIGNAL: ConnectionState = { type: "failed", problem: { ...problem, remedy: { type: "try_again" } } };

function field(name: string, held: JsonValue, input = INPUTS[name] ?? text): FormField {
  return { name, label: name, description: "", required: false, default: held, input };
}

const summary = (id: number, rest: Partial<RecordSummary> = {}): RecordSummary => ({
  id,
  connection: "depot",
  service: "Depot",
  name: `Order ${id}`,
  facts: [{ label: "Order", text: `WO-00${id}` }],
  card: [],
  link: null,
  actions: [],
  as_of: 0,
  pinned: false,
  waiting: false,
  ...rest,
});

const detail = (held: Record<string, JsonValue>): RecordDetail => ({
  summary: summary(1),
  fields: Object.entries(held).map(([name, it]) => ({ name, label: name, value: { type: "text", text: String(it) } })),
  form: Object.entries(held).map(([name, value]) => field(name, value)),
});

async function opened(state: ConnectionState = { type: "connected" }) {
  let saved = detail(HELD);
  const refresh = later<RecordDetail>();
  const received = backend({
    open_record: () => saved,
    refresh_record: () => refresh.promise,
    edit_record: () => 5,
    open_conversation: () => ({ items: [] }),
  });
  const workspace = workspaceWith({ connections: [connection({ state })] });
  async function show() {
    render(InWorkspace, { workspace, Inner: RecordsPane, inner: { record: 1 } });
    await settle();
  }
  async function arrives(now: Record<string, JsonValue>) {
    saved = detail({ ...HELD, ...now });
    refresh.resolve(saved);
    await settle();
  }
  async function review() {
    await click("Review the change");
    await settle();
    return received.flatMap((command) => (command.name === "edit_record" ? [command.input.values] : []));
  }
  await show();
  return { received, workspace, show, arrives, review };
}

const shown = (label: string) => screen.getByLabelText<HTMLInputElement>(label).value;

test("with no signal the saved copy shows, nothing is asked of the service, and a status takes two taps", async () => {
  const { received, workspace, review } = await opened(NO_SIGNAL);
  expect(screen.getByText("No signal, so this is the saved copy.")).toBeTruthy();
  expect(screen.getByRole("radio", { checked: true }).textContent?.trim()).toBe("In progress");
  await click("Done", "radio");
  expect(await review()).toEqual([{ status: "done" }]);
  expect(workspace.conversation?.id).toBe(5);
  expect(received.map(({ name }) => name)).not.toContain("refresh_record");
});

test("only what differs is sent, and the rest of a touched field stays byte for byte", async () => {
  const { review } = await opened();
  await click("Edit all fields");
  for (const label of ["title", "due"]) {
    const before = shown(label);
    await fill(label, "");
    await fill(label, before);
  }
  await fill("notes", "One\nTwo \nThree");
  await fill("part", "Clamp");
  expect(await review()).toEqual([{ notes: "One\r\nTwo \r\nThree", parts: [{ part: "Clamp", bin: "", serial: 7 }] }]);
});

test("a newer reading fills untouched fields, leaves what is typed, and says where the two clash", async () => {
  const { arrives, review } = await opened();
  await click("Edit all fields");
  await fill("notes", "Mine");
  await fill("title", "Spliced");
  await fill("title", "Splice");
  await arrives({ title: "Resplice", notes: "Theirs" });
  expect([shown("title"), shown("notes")]).toEqual(["Resplice", "Mine"]);
  expect(screen.getByRole("alert").textContent).toMatch(/notes changed in the service.*Theirs/s);
  expect(await review()).toEqual([{ notes: "Mine" }]);
});

test("edits outlast a look elsewhere, until they are discarded", async () => {
  const { show } = await opened();
  await click("Edit all fields");
  await fill("title", "Mine");
  cleanup();
  await show();
  expect(shown("title")).toBe("Mine");
  await click("Discard");
  expect(screen.getByRole<HTMLButtonElement>("button", { name: "Review the change" }).disabled).toBe(true);
});

test("the list is searched and pinned, and is read once for a burst of events", async () => {
  let list = [summary(1), summary(2)];
  const received = backend({ list_records: () => list });
  const workspace = workspaceWith({});
  render(InWorkspace, { workspace, Inner: RecordsPane, inner: { record: null } });
  await settle();
  received.length = 0;
  list = [summary(1), summary(2, { waiting: true })];
  for (let n = 0; n < 50; n++) workspace.records.mayHaveChanged();
  await settle();
  expect(received.map(({ name }) => name)).toEqual(["list_records", "today"]);
  await fill("Find a record", "wo-002");
  expect(screen.getByRole("listitem").textContent).toContain("Change waiting");
  await click("Pin Order 2");
  expect(received.at(2)).toEqual({ name: "pin_record", input: { record: 2, pinned: true } });
});

test("a reading from another day says which", () => {
  const at = new Date(2027, 2, 4, 23, 50).getTime();
  const time = new Intl.DateTimeFormat(undefined, { timeStyle: "short" }).format(at);
  expect(asOf(at, at + 5 * 60_000)).toBe(`as of ${time}`);
  expect(asOf(at, at + 15 * 60_000)).toMatch(/\b4\b/);
  expect(asOf(at, new Date(2028, 2, 4).getTime())).toContain("2027");
});

test("a list becomes a table only where no cell would be lost", () => {
  const item = (...names: string[]): Shown => ({
    type: "fields",
    fields: names.map((name) => ({ name, label: name, value: { type: "text", text: `a ${name}` } })),
  });
  const read = (...items: Shown[]) =>
    forReading({ name: "parts", label: "", value: { type: "list", items } }, []).value;
  expect(read(item("part", "bin"))).toEqual({ type: "table", columns: ["part", "bin"], rows: [["a part", "a bin"]] });
  expect(read(item("part"), item("part", "bin")).type).toBe("list");
});

test("the record that a message names is offered first", () => {
  expect(namedFirst([summary(1), summary(2)], "Mark wo-002 complete").map(({ id }) => id)).toEqual([2, 1]);
});

test("only a fault that may pass counts as no signal, and its return tries the outbox and that service", async () => {
  const refused: ConnectionState = {
    type: "failed",
    problem: { ...problem, remedy: { type: "try_again" }, kind: "setup" },
  };
  expect([NO_SIGNAL, refused].map((state) => hasNoSignal({ state }))).toEqual([true, false]);
  const received = backend({ outbox: () => [] });
  await signalIsBack([connection({ state: NO_SIGNAL }), connection({ state: refused }), connection()]);
  expect(received.map(({ name }) => name).sort()).toEqual(["outbox", "send_outbox", "test_connection"]);
});
