import { fireEvent, render, screen } from "@testing-library/svelte";
import { expect, test, vi } from "vitest";
import { readable } from "../src/forms/choices";
import { withLineEndsOf } from "../src/forms/lineEnds";
import ToolDialog from "../src/forms/ToolDialog.svelte";
import { faults, toValue } from "../src/forms/values";
import type { FormField, Input, RunnableTool, Turn } from "../src/protocol.gen";
import InWorkspace from "./InWorkspace.svelte";
import { backend, click, fill, newWorkspace, problem, settle } from "./support";

const text: Input = { type: "text", format: null };
const whole: Input = { type: "number", whole: true, minimum: 1, maximum: null };
const field = (label: string, input: Input, rest: Partial<FormField> = {}): FormField => ({
  name: label.toLowerCase(),
  label,
  description: "",
  required: false,
  default: null,
  input,
  ...rest,
});
const needed = (label: string, input: Input) => field(label, input, { required: true });
const options = (...values: string[]) => values.map((value) => ({ value, label: value }));
const tool = (title: string, service: string): RunnableTool => ({
  connection: service.toLowerCase(),
  service,
  name: title.toLowerCase(),
  title,
  description: "",
  writes: false,
});

async function inForm(fields: FormField[], { refuses = false, turn = { type: "idle" } as Turn } = {}) {
  const received = backend({
    runnable_tools: () => [tool("Book", "Depot"), tool("Publish", "Website")],
    tool_form: () => fields,
    run_tool: () => (refuses ? Promise.reject(problem) : 9),
    open_conversation: () => ({ items: [] }),
  });
  const [workspace, onclose] = [newWorkspace(), vi.fn()];
  workspace.apply({ type: "conversation", summary: { id: 1, title: "", updated_at: 0, turn } });
  workspace.show(1);
  render(InWorkspace, { workspace, Inner: ToolDialog, inner: { onclose } });
  await settle();
  await fill("Find a tool", "depot");
  expect(screen.queryByText("Publish")).toBeNull();
  await click("Book");
  await settle();
  async function run() {
    await click("Run");
    await settle();
    return received.flatMap((command) => (command.name === "run_tool" ? [command.input] : []));
  }
  return { run, workspace, onclose };
}

test("optional fields of every kind are left out while they are empty", async () => {
  const { run, workspace, onclose } = await inForm([
    field("Note", text),
    field("Language", text, { default: "en" }),
    field("Size", whole),
    field("Urgent", { type: "flag" }),
    field("Shift", { type: "choice", options: options("early", "late"), several: false }),
    field("Parts", { type: "list", item: text }),
    field("Place", { type: "group", fields: [needed("Street", text), needed("Locked", { type: "flag" })] }),
    field("Tags", { type: "pairs" }),
    needed("Crew", text),
  ]);
  await fill("Crew", "B");
  await fill("Language", "");
  await click("Yes", "radio");
  await fireEvent.click(screen.getAllByRole("radio", { name: "Not set" })[0] as HTMLElement);
  await click("Add to Parts");
  await click("Add to Tags");
  expect(await run()).toEqual([{ conversation: 1, connection: "depot", tool: "book", values: { crew: "B" } }]);
  expect([workspace.conversation?.id, onclose.mock.calls.length]).toEqual([9, 1]);
});

test("lists, groups and pairs are sent as they nest", async () => {
  const part: Input = { type: "group", fields: [needed("Part", text), needed("Count", whole)] };
  const { run } = await inForm([
    field("Parts", { type: "list", item: part }),
    field("Place", { type: "group", fields: [field("Doors", { type: "list", item: whole })] }),
    field("Tags", { type: "pairs" }),
    field("Urgent", { type: "flag" }),
  ]);
  await click("Add to Parts");
  await fill("Part", "Wrong one");
  await click("Add to Parts");
  await click("Remove Parts 1");
  await fill("Part", "Tray");
  await fill("Count", "2");
  await click("Add to Doors");
  await fill("Doors 1", "14");
  await click("Add to Tags");
  await fill("Name", "__proto__");
  await fill("Value (optional)", "x");
  await click("No", "radio");
  expect(JSON.stringify((await run())[0]?.values)).toBe(
    '{"parts":[{"part":"Tray","count":2}],"place":{"doors":[14]},"tags":{"__proto__":"x"},"urgent":false}',
  );
});

test("what is missing or would be lost is named, and nothing runs", async () => {
  const { run } = await inForm([needed("Crew", text), field("Size", whole), field("Tags", { type: "pairs" })]);
  await fill("Size (optional)", "9007199254740993");
  await click("Add to Tags");
  await click("Add to Tags");
  for (const box of screen.getAllByLabelText("Name")) await fireEvent.input(box, { target: { value: "twice" } });
  expect(await run()).toEqual([]);
  expect([...screen.getByRole("alert").querySelectorAll("li")].map((it) => it.textContent)).toEqual([
    "Crew is needed.",
    "Size must be a whole number of at least 1.",
    "Tags has the same name twice.",
  ]);
});

test("what was typed outlasts a refusal and a look at the list", async () => {
  const { run, onclose } = await inForm([needed("Crew", text)], { refuses: true });
  await fill("Crew", "B");
  await run();
  expect(screen.getByRole("alert").textContent).toContain(problem.message);
  await click("Back");
  await settle();
  await click("Book");
  await settle();
  expect(screen.getByLabelText<HTMLInputElement>("Crew").value).toBe("B");
  expect(onclose).not.toHaveBeenCalled();
});

test("a tool never cancels a review that waits", async () => {
  const { run } = await inForm([], { turn: { type: "waiting" } });
  expect((await run())[0]?.conversation).toBeNull();
});

test.each([
  ["a\r\nb\r\nc", "a\nB\nnew\nc", "a\r\nB\r\nnew\r\nc"],
  ["a\nb\r\nc\rd\r\n", "a\nb\nC\nd\n", "a\nb\r\nC\rd\r\n"],
  ["a\r\n", "a\n\n", "a\r\n\r\n"],
  ["a\r\n\r\nb", "a\nb", "a\r\nb"],
  ["a\nb", "a\nb\nc", "a\nb\nc"],
])("an edited text keeps its line ends (%#)", (held, typed, sent) => {
  expect(withLineEndsOf(held, typed)).toBe(sent);
});

test.each([
  [options("new", "in_progress"), ["New", "In progress"]],
  [options("OPEN", "ON_HOLD"), ["Open", "On hold"]],
  [options("en", "de-CH", "USD"), ["en", "de-CH", "USD"]],
  [options("USD", "other"), ["USD", "Other"]],
  [options("open", "Open", "on_hold"), ["open", "Open", "on_hold"]],
  [[{ value: "in_progress", label: "under way" }], ["under way"]],
])("choices read as words, and codes stay codes (%#)", (given, labels) => {
  expect(readable(given).map(({ label }) => label)).toEqual(labels);
});

test("text that is no moment is not turned into one", () => {
  const due = field("Due", { type: "text", format: "date-time" }, { default: "soon" });
  expect(toValue(due, "week 3", "record")).toBe("week 3");
});

test("a list is not sent back with a long number that has lost digits", () => {
  const lines = field("Lines", { type: "list", item: whole }, { default: [2 ** 60, 1] });
  const rows = [{ key: 0, held: 2 ** 60 }];
  expect(faults([lines], new Map([["lines", { rows }]]), "record")).toEqual([expect.stringContaining("too long")]);
});

test("a date that is half typed is not left out in silence", async () => {
  const { run } = await inForm([field("Day", { type: "text", format: "date" })]);
  Object.defineProperty(screen.getByLabelText("Day (optional)"), "validity", { value: { badInput: true } });
  expect(await run()).toEqual([]);
});

const hours = field("Hours", { type: "number", whole: false, minimum: null, maximum: null });

test.each([
  ["2,5", 2.5, []],
  ["-0,125", -0.125, []],
  ["1234,567", 1234.567, []],
  ["1,500", "1,500", ["“1,500” in Hours can be read in two ways. Type 1500 or 1.5."]],
  ["1.000", "1.000", ["“1.000” in Hours can be read in two ways. Type 1000 or 1."]],
  ["1.125", 1.125, []],
  ["1.500,5", "1.500,5", ["Hours must be a number, such as 2.5."]],
  ["1,2,3", "1,2,3", ["Hours must be a number, such as 2.5."]],
])("a sign is a decimal sign only where it can be nothing else: %s", (typed, value, said) => {
  expect([toValue(hours, typed, "tool"), faults([hours], new Map([["hours", typed]]), "tool")]).toEqual([value, said]);
});

test("a number that does not fit is marked until it is put right", async () => {
  await inForm([hours]);
  const box = screen.getByLabelText("Hours (optional)");
  await fill("Hours (optional)", "two");
  await fireEvent.change(box);
  expect(box.getAttribute("aria-invalid")).toBe("true");
  await fill("Hours (optional)", "2,5");
  expect(box.getAttribute("aria-invalid")).toBe("false");
});

test("Enter picks a tool only when it is the one match", async () => {
  const received = backend({
    runnable_tools: () => [tool("Book", "Depot"), tool("Publish", "Website")],
    tool_form: () => [],
  });
  render(InWorkspace, { workspace: newWorkspace(), Inner: ToolDialog, inner: { onclose: vi.fn() } });
  await settle();
  for (const typed of ["", "publ"]) {
    await fill("Find a tool", typed);
    await fireEvent.keyDown(screen.getByLabelText("Find a tool"), { key: "Enter" });
  }
  expect(received.slice(1)).toEqual([{ name: "tool_form", input: { connection: "website", tool: "publish" } }]);
});
