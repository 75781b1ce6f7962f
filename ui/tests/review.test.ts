import { cleanup, fireEvent, render, screen } from "@testing-library/svelte";
import { expect, test, vi } from "vitest";
import ReviewCard from "../src/conversation/ReviewCard.svelte";
import type { Write } from "../src/conversation/rows";
import { reveal } from "../src/parts/reveal";
import InWorkspace from "./InWorkspace.svelte";
import {
  backend,
  click,
  connection,
  fill,
  newWorkspace,
  pieces,
  problem,
  record,
  settle,
  workspaceWith,
  write,
} from "./support";

function review(writes: Write[], workspace = newWorkspace(), { at = Date.now(), remarks = [] as string[] } = {}) {
  const inner = { conversation: 1, at, writes, remarks, onanswered: vi.fn() };
  const { rerender } = render(InWorkspace, { workspace, Inner: ReviewCard, inner });
  return (writes: Write[]) => rerender({ inner: { ...inner, writes } });
}

const button = (name: string) => screen.getByRole("button", { name });
const decided = (approve: number[], decline: number[], reason: string | null = null) => [
  { name: "decide", input: { conversation: 1, approve, decline, reason } },
];

test("an unticked change is declined, also after the person has looked elsewhere", async () => {
  const received = backend();
  const workspace = newWorkspace();
  review([write(1), write(2), write(3)], workspace);
  await fireEvent.click(screen.getByRole("checkbox", { name: "Include change 2: Update page" }));
  cleanup();
  review([write(1), write(2), write(3)], workspace);
  await fireEvent.click(button("Send 2 changes"));
  expect(received).toEqual(decided([1, 3], [2]));
});

test("submitting the reason declines, and approves nothing", async () => {
  const received = backend();
  review([write(1), write(2)]);
  await fireEvent.click(button("Decline all"));
  const reason = screen.getByRole<HTMLInputElement>("textbox", { name: "Reason (optional)" });
  await fireEvent.input(reason, { target: { value: "Wrong page" } });
  reason.form?.requestSubmit();
  expect(received).toEqual(decided([], [1, 2], "Wrong page"));
});

test("a review takes no focus, and is not approved by a held Enter or the end of a double click", async () => {
  const received = backend();
  review([write(1)]);
  expect(document.activeElement).toBe(document.body);
  const goesOn = await fireEvent.keyDown(button("Send 1 change"), { key: "Enter", repeat: true });
  await fireEvent.click(button("Send 1 change"), { detail: 2 });
  expect([goesOn, received]).toEqual([false, []]);
});

test("it does not say that nothing was sent when something may have been", async () => {
  const received = backend();
  review([write(1, { state: "unknown" }), write(2)]);
  expect(screen.queryByText("Nothing has been sent")).toBeNull();
  expect(screen.queryByText("Outcome unknown")).not.toBeNull();
  await fireEvent.click(button("Send 1 change"));
  expect(received).toEqual(decided([2], []));
});

test("a value is shown as text, whole and with its white space", () => {
  const text = ` <b>Solar</b>  power\n${"a".repeat(20_000)} `;
  review([write(1, { fields: [{ label: "Body", name: "body", value: { type: "text", text } }] })]);
  expect(screen.getByRole("definition").querySelector(".text")?.textContent).toBe(text);
});

test.each([
  ["Plain words, 日本, 👩‍🔧 and ❤️", []],
  [" edges ", [" ", " "]],
  ["two  spaces,\ta tab and a\u00A0fixed one", ["  ", "\t", "\u00A0"]],
  ["line \r\nend", [" ", "\r\n"]],
  ["pay\u200Dli\u3164ve", ["\\u{200d}", "\\u{3164}"]],
  ["pay\\u{202e}live", ["\\u{202e}"]],
])("what is hard to see in %j is marked", (text, marked) => {
  expect(reveal(text).flatMap((stretch) => (stretch.mark ? [stretch.text] : []))).toEqual(marked);
});

const allowable = (id: number, tool = "update_page") => ({
  ...write(id, { may_always_allow: true }),
  tool,
  title: tool,
});

test("always allow is recorded before the change is approved, and only for a tool whose change is sent", async () => {
  const received = backend();
  review([allowable(1, "a"), allowable(2, "b"), write(3)]);
  for (const name of ["Always allow “a” in Website", "Always allow “b” in Website", "Include change 2: b"]) {
    await fireEvent.click(screen.getByRole("checkbox", { name }));
  }
  expect(screen.getAllByRole("checkbox", { name: /Always allow/ })).toHaveLength(1);
  await fireEvent.click(button("Send 2 changes"));
  await settle();
  expect(received).toEqual([{ name: "always_allow", input: { change: 1 } }, ...decided([1, 3], [2])]);
});

test("declining allows nothing, whatever was ticked", async () => {
  const received = backend();
  review([allowable(1)]);
  await fireEvent.click(screen.getByRole("checkbox", { name: "Always allow this tool" }));
  await fireEvent.click(button("Decline"));
  await fireEvent.click(button("Decline 1 change"));
  await settle();
  expect(received).toEqual(decided([], [1]));
});

test("the flags that Docket sets are named before the approval", () => {
  review([write(1, { confirmations: ["confirmed", "userConfirmed"] })]);
  expect(screen.getByText(/Docket confirms this/).textContent).toContain("confirmed and userConfirmed");
});

test("a review appears once it is whole, and cannot be approved while the turn runs", async () => {
  backend({ open_conversation: () => ({ items: [] }) });
  const workspace = newWorkspace();
  function turn(type: "calling" | "waiting") {
    workspace.apply({ type: "conversation", summary: { id: 1, title: "", updated_at: 0, turn: { type } } });
    return settle();
  }
  await turn("calling");
  workspace.show(1);
  review([write(1)], workspace);
  expect(screen.queryByText("Review 1 change")).toBeNull();
  await turn("waiting");
  expect(button("Send 1 change")).toHaveProperty("disabled", false);
  await turn("calling");
  expect(button("Send 1 change")).toHaveProperty("disabled", true);
});

const text = (name: string, text: string) => ({ name, label: name, value: { type: "text", text } }) as const;

test("after a restart a review with no saved ticks has none", async () => {
  const received = backend();
  review([write(1), write(2), write(3)], newWorkspace(), { at: 0 });
  expect(button("Send")).toHaveProperty("disabled", true);
  await click("Tick all", "checkbox");
  await click("Include change 3: Update page", "checkbox");
  await click("Send 2 changes");
  expect(received).toEqual(decided([1, 2], [3]));
});

test("ticks are saved, come back after a restart, and are spent by sending", async () => {
  let saved = [9];
  const received = backend({ ticked_changes: () => saved, save_ticks: ({ changes }) => (saved = changes) });
  review([write(1), write(2), write(3)]);
  await click("Include change 2: Update page", "checkbox");
  await settle();
  expect(saved.toSorted()).toEqual([1, 3, 9]);
  cleanup();
  review([write(1), write(2), write(3)], newWorkspace(), { at: 0 });
  await settle();
  await click("Send 2 changes");
  await settle();
  expect([received, saved]).toEqual([decided([1, 3], [2]), [9]]);
});

test("rich text is corrected as words, and its HTML is one step away", async () => {
  const received = backend();
  const [before, after] = ["<p>Stays.</p><p>See <a href='/x'>", "</a> now.</p>"];
  const body = { ...edit("Body", `${before}[-Old-][+New+]${after}`), correctable: `${before}New${after}` };
  review([write(1, { record: record("Home", { edits: [body] }) })]);
  await click("Correct Body of Home");
  expect(screen.getByRole("textbox")).toHaveProperty("value", "See New now.");
  await fill("Body", "See R&D now.");
  await click("Edit all of it as HTML");
  const box = screen.getByRole<HTMLTextAreaElement>("textbox");
  expect(box.value).toBe(`${before}R&amp;D${after}`);
  box.form?.requestSubmit();
  expect(received).toEqual([{ name: "correct", input: { change: 1, field: "Body", text: box.value } }]);
});

test("pasting over a link says that it goes, and putting the words back brings it back", async () => {
  const received = backend();
  const [before, after] = ["<p>See <a href='/x'>", "</a> now.</p>"];
  const body = { ...edit("Body", `${before}[-Old-][+New+]${after}`), correctable: `${before}New${after}` };
  review([write(1, { record: record("Home", { edits: [body] }) })]);
  await click("Correct Body of Home");
  await fill("Body", "Read New today!");
  expect(screen.queryByText(/This removes 1 link/)).not.toBeNull();
  await fill("Body", "See New now.");
  expect(screen.queryByText(/This removes/)).toBeNull();
  await fill("Body", "See New now!");
  screen.getByRole<HTMLTextAreaElement>("textbox").form?.requestSubmit();
  expect(received).toEqual([
    { name: "correct", input: { change: 1, field: "Body", text: `${before}New</a> now!</p>` } },
  ]);
});

test("with no signal, a review says that its change will wait, and whether it rests on a saved copy", async () => {
  backend();
  const state = { type: "failed", problem: { ...problem, remedy: { type: "try_again" } } } as const;
  const unreached = { ...write(1, { record: record("Home") }), connection: "depot" };
  const show = review([unreached], workspaceWith({ connections: [connection({ state })] }));
  expect(screen.queryByText(/This change will wait in the outbox\. The review uses a saved copy/)).not.toBeNull();
  await show([{ ...write(1), connection: "depot" }, write(2)]);
  expect(screen.queryByText("No signal. 1 change will wait in the outbox.")).not.toBeNull();
  await show([write(2)]);
  expect(screen.queryByText(/No signal/)).toBeNull();
});

test("a row that comes back to review does not ride on the approval of the others, nor on its old tick", async () => {
  const received = backend();
  const workspace = newWorkspace();
  workspace.ticks.set([1], new Set([1]));
  const show = review([write(1, { state: "stale" }), write(2), write(3, { queued_at: 5 })], workspace);
  await click("Review again: Update page");
  await show([write(1), write(2), write(3, { queued_at: 5 })]);
  expect(received.splice(0)).toEqual([{ name: "review_again", input: { change: 1 } }]);
  await click("Send 1 change");
  expect(received).toEqual(decided([2], [1, 3]));
});

test("a change from the outbox can be approved while a later turn runs", async () => {
  const received = backend({ open_conversation: () => ({ items: [] }) });
  const workspace = newWorkspace();
  workspace.apply({ type: "conversation", summary: { id: 1, title: "", updated_at: 0, turn: { type: "answering" } } });
  workspace.show(1);
  review([write(1, { queued_at: 5 })], workspace);
  await click("Send 1 change");
  expect(received.slice(1)).toEqual(decided([1], []));
});

test("an argument that is not the record's key is in plain sight, and the key is a click away", async () => {
  const fields = [text("itemId", "3f2a"), text("parentId", "77b1"), text("fields", "covered")];
  const facts = [
    { label: "Version", text: "3" },
    { label: "Language", text: "de-DE" },
  ];
  review([write(1, { fields, record: record("Pricing", { facts }) })]);
  expect(["77b1", "3f2a", "covered"].map((it) => screen.queryByText(it) !== null)).toEqual([true, false, false]);
  screen.getByText(/^German \(Germany\) · Version 3/);
  await click("Everything that is sent for Pricing");
  screen.getByText("3f2a");
});

test("rows leave out the folder that they share, and a site's name stands among their facts", () => {
  const page = (id: number, path: string) =>
    write(id, {
      fields: [text("site", "north"), text("command", "Publish")],
      record: record("Home", { facts: [{ label: "Path", text: path }] }),
    });
  review([page(1, "/content/north/home"), page(2, "/content/northwest/home")]);
  screen.getByText("Update page · Website · /content/");
  screen.getByText("…/north/home · site: north");
  screen.getByText("…/northwest/home");
  expect(screen.getAllByRole("term").map((it) => it.textContent)).toEqual([
    "Title",
    "command",
    "Title",
    "site",
    "command",
  ]);
});

test("what cannot be undone is said before the approval, and of which row", async () => {
  backend();
  const noted = record("Home", { note: "It is not published." });
  const undoable = (id: number) => write(id, { assurance: "undoable", record: noted });
  review([undoable(1), undoable(2), write(3, { may_repeat: true })]);
  screen.getByText("1 can be neither checked nor undone");
  expect(screen.getAllByRole("listitem").map((row) => /neither checked/.test(row.textContent))).toEqual([
    false,
    false,
    true,
  ]);
  screen.getByText(/could do it twice/);
  screen.getByText("It is not published.");
  await click("Include change 3: Update page", "checkbox");
  screen.getByText("These can be undone");
});

test("a correction names the field, and keeps its line ends", async () => {
  const received = backend();
  const edits = [{ name: "body", label: "Body", pieces: pieces("a\r\n[+b+]"), correctable: "a\r\nb" }];
  review([
    write(1, { record: record("Home", { edits }) }),
    write(2, { fields: [text("note", "Hi"), text("odd", "\\u{200b}")] }),
  ]);
  expect(screen.getAllByRole("button", { name: /^Correct/ }).map((it) => it.title)).toEqual([
    "Correct Body of Home",
    "Correct note of Update page",
  ]);
  await click("Correct Body of Home");
  await fill("Body", "a\nc");
  screen.getByRole<HTMLTextAreaElement>("textbox").form?.requestSubmit();
  expect(received).toEqual([{ name: "correct", input: { change: 1, field: "body", text: "a\r\nc" } }]);
});

test("an out-of-date row shows all three values", () => {
  const moved = [{ label: "Status", pieces: pieces("[-open-][+cancelled+]") }];
  const edits = [{ name: "status", label: "Status", pieces: pieces("[-cancelled-][+done+]"), correctable: null }];
  review([write(1, { state: "stale", record: record("WO-1", { moved, edits }) })]);
  expect(screen.getAllByRole("definition").map((it) => it.textContent.trim())).toEqual(["Open", "Cancelled", "Done"]);
});

test.each([
  ["idle", 1],
  ["waiting", null],
] as const)("Undo all in a conversation that is %s cancels no other review", async (type, conversation) => {
  const received = backend({ undo: () => 1, open_conversation: () => ({ items: [] }) });
  const workspace = newWorkspace();
  workspace.apply({ type: "conversation", summary: { id: 1, title: "", updated_at: 0, turn: { type } } });
  const sent = (id: number) => write(id, { state: "verified", can_undo: true });
  review([sent(1), write(2, { state: "declined" }), sent(3), write(4, { state: "sent" })], workspace);
  await click("Undo all");
  expect(received[0]).toEqual({ name: "undo", input: { changes: [1, 3, 4], conversation } });
});

test("a remark's details are folded under its first line", () => {
  review([write(1)], newWorkspace(), { remarks: ["Could not be read: 1\nPricing. No answer."] });
  expect(screen.getByText("Could not be read: 1").closest("details")?.open).toBe(false);
  expect(screen.queryByText("Pricing. No answer.")).toBeNull();
});

const edit = (label: string, written: string, name = label) => ({
  name,
  label,
  pieces: pieces(written),
  correctable: null,
});
const values = () => screen.getAllByRole("definition").map((it) => it.textContent.trim());

test.each([
  ["Status", "[-in_progress-][+done+]", "In progressDone"],
  ["Job priority", "[+low+]", "Low"],
  ["Status", "[-Done-][+done+]", "Donedone"],
  ["Status", "[-on hold-][+on_hold+]", "on holdon_hold"],
  ["Status", "not[+done+]", "notdone"],
  ["State", "[-ny-][+ca+]", "nyca"],
  ["Real estate", "[-flat-][+house+]", "flathouse"],
  ["Owner", "[-crew_north-][+crew_south+]", "crew_northcrew_south"],
])("only a status that is wholly a code is put in words: %s %s", (label, written, shown) => {
  review([write(1, { record: record("WO-1", { edits: [edit(label, written)] }) })]);
  expect(values()).toEqual([shown]);
});

test("a code's exact value is its tooltip, and it stays a code beside a value that would read the same", () => {
  const moved = [edit("Status", "[-open-][+on_hold+]")];
  const row = (id: number, yours: string) =>
    write(id, { state: "stale", record: record("WO-1", { moved, edits: [edit("Status", yours)] }) });
  review([row(1, "[-on_hold-][+done+]"), row(2, "[-on_hold-][+On hold+]")]);
  expect(values()).toEqual(["Open", "On hold", "Done", "open", "on_hold", "On hold"]);
  expect(screen.getByTitle("on_hold").textContent).toBe("On hold");
});

test.each([
  [["New"], false],
  [["Other", "New"], true],
])("a list of fields that sets the title to %j is shown beside its edit: %s", (titles, isShown) => {
  const items = titles.map((it) => ({ type: "fields" as const, fields: [text("name", "title"), text("value", it)] }));
  const fields = [{ name: "fields", label: "Fields", value: { type: "list" as const, items } }];
  review([write(1, { fields, record: record("Home") })]);
  expect(screen.queryByText("Fields") !== null).toBe(isShown);
});

test("two fields with one label go by their names", () => {
  const edits = [edit("Title", "[+a+]"), edit("Title", "[+b+]", "__Title")];
  review([write(1, { record: record("Home", { edits }) })]);
  expect(screen.getAllByRole("term").map((it) => it.textContent)).toEqual(["Title", "__Title"]);
});

test("a correction leaves mixed line ends as they are, and starts on the new words", async () => {
  const received = backend();
  const edits = [{ ...edit("Body", "a\r\nb\n[+c+]\r"), correctable: "a\r\nb\nc\r" }];
  review([write(1, { record: record("Home", { edits }) })]);
  await click("Correct Body of Home");
  const box = screen.getByRole<HTMLTextAreaElement>("textbox");
  expect(box.value.slice(box.selectionStart, box.selectionEnd)).toBe("c");
  await fill("Body", "a\nb\nd\n");
  box.form?.requestSubmit();
  expect(received).toEqual([{ name: "correct", input: { change: 1, field: "Body", text: "a\r\nb\nd\r" } }]);
});

test("a ticked row that deletes is counted beside Send, since it may be out of sight", async () => {
  backend();
  review([write(1), write(2, { destructive: true })]);
  screen.getByText(/^1 change may delete/);
  await click("Include change 2: Update page", "checkbox");
  expect(screen.queryByText(/^1 change may delete/)).toBeNull();
});

test("a watched field was never seen, and stands apart from the person's own edits", () => {
  const moved = [edit("Assigned to", "[-North-][+South+]")];
  const edits = [edit("Status", "[-open-][+done+]")];
  review([write(1, { state: "stale", record: record("WO-1", { moved, edits }) })]);
  const headings = [...document.querySelectorAll(".caption, dt")].map((it) => it.textContent.trim());
  expect(headings).toEqual(["Assigned to", "Was", "Now", "Your change", "Status"]);
});

test("a review that was stopped midway says how many changes were not sent, and offers the rest", async () => {
  const received = backend();
  const states = ["verified", "declined", "cancelled", "cancelled"] as const;
  review(states.map((state, id) => write(id, { state })));
  screen.getByText("2 changes were not sent.");
  await click("Review the rest");
  expect(received).toContainEqual({ name: "finish_review", input: { change: 2, conversation: null } });
});

test("what an undo leaves alone is a warning until it is answered", async () => {
  const show = review([write(2, { undoes: 1 })], newWorkspace(), { remarks: ["Pricing is left alone."] });
  expect(screen.getByRole("alert").textContent).toContain("Pricing is left alone.");
  await show([write(2, { undoes: 1, state: "verified" })]);
  expect(screen.queryByRole("alert")).toBeNull();
  screen.getByText("Pricing is left alone.");
});

test("a number has no pencil", () => {
  review([write(1, { fields: [text("hours", "2.5"), text("note", "2 rods")] })]);
  expect(screen.getAllByRole("button", { name: /^Correct/ }).map((it) => it.title)).toEqual([
    "Correct note of Update page",
  ]);
});
