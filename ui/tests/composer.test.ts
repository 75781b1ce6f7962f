import { fireEvent, render, screen } from "@testing-library/svelte";
import { expect, test, vi } from "vitest";
import Composer from "../src/composer/Composer.svelte";
import type { Turn } from "../src/protocol.gen";
import InWorkspace from "./InWorkspace.svelte";
import { backend, click, connection, later, newWorkspace, problem, settle, workspaceWith } from "./support";

async function typed(text: string, turn: Turn = { type: "idle" }) {
  const received = backend({ draft: () => "", open_conversation: () => ({ items: [] }) });
  const workspace = newWorkspace();
  workspace.apply({ type: "conversation", summary: { id: 1, title: "", updated_at: 0, turn } });
  workspace.show(1);
  const onsend = vi.fn();
  render(InWorkspace, { workspace, Inner: Composer, inner: { onsend, onraise: vi.fn() } });
  const box = screen.getByRole("textbox", { name: "Message" });
  await fireEvent.input(box, { target: { value: text } });
  return { box, onsend, received, workspace };
}

test.each([
  ["during a composition", { isComposing: true }],
  ["that ends a composition in WebKit", { isComposing: false, keyCode: 229 }],
  ["with Shift", { shiftKey: true }],
])("an Enter %s does not send, and the next plain one sends once", async (_, key) => {
  const { box, onsend } = await typed("にほん");
  await fireEvent.keyDown(box, { key: "Enter", ...key });
  expect(onsend).not.toHaveBeenCalled();
  await fireEvent.keyDown(box, { key: "Enter", keyCode: 13 });
  expect(onsend).toHaveBeenCalledOnce();
});

test("white space alone is not sent", async () => {
  const { box, onsend } = await typed(" \n");
  await fireEvent.keyDown(box, { key: "Enter" });
  expect(onsend).not.toHaveBeenCalled();
});

test("while a turn runs, Enter neither sends nor stops, and the button stops", async () => {
  const { box, onsend, received } = await typed("Next", { type: "answering" });
  await fireEvent.keyDown(box, { key: "Enter" });
  await fireEvent.click(screen.getByRole("button", { name: "Stop" }));
  expect(onsend).not.toHaveBeenCalled();
  expect(received.filter(({ name }) => name === "stop")).toEqual([{ name: "stop", input: { conversation: 1 } }]);
});

async function enteredWhileReading() {
  const { box, onsend, workspace } = await typed("Close WO-001");
  const tell = (file, name, state) => {
    workspace.apply({ type: "file", file, name, state });
    return settle();
  };
  await tell(1, "photo.jpg", { type: "reading", fraction: null });
  await fireEvent.keyDown(box, { key: "Enter" });
  return { box, onsend, tell };
}

const read = { type: "read", attachment: { name: "photo.jpg", body: { type: "text", text: "" } } };

test("an Enter while a file is being read sends once it has been", async () => {
  const { onsend, tell } = await enteredWhileReading();
  screen.getByText("Sends once the files are read…");
  expect(onsend).not.toHaveBeenCalled();
  await tell(1, "photo.jpg", read);
  expect(onsend).toHaveBeenCalledOnce();
});

test("typing on calls that Enter off", async () => {
  const { box, onsend, tell } = await enteredWhileReading();
  await fireEvent.input(box, { target: { value: "Close WO-001 and" } });
  await tell(1, "photo.jpg", read);
  expect(onsend).not.toHaveBeenCalled();
});

test("a refused file calls that Enter off, and its reason stays until that file is tried again", async () => {
  const { onsend, tell } = await enteredWhileReading();
  await tell(1, "photo.jpg", { type: "refused", problem });
  await tell(2, "parts.csv", { type: "reading", fraction: null });
  await tell(2, "parts.csv", read);
  expect(onsend).not.toHaveBeenCalled();
  expect(screen.getByRole("alert").textContent).toContain(problem.message);
  await tell(3, "photo.jpg", { type: "reading", fraction: null });
  expect(screen.queryByRole("alert")).toBeNull();
});

async function slashed(text: string) {
  const filled = later();
  const received = backend({ draft: () => "", fill_prompt: () => filled.promise });
  const prompts = ["briefing", "handover"].map((name) => ({ name, title: null, description: "", blanks: [] }));
  const workspace = workspaceWith({ connections: [connection({ prompts })] });
  const onsend = vi.fn();
  render(InWorkspace, { workspace, Inner: Composer, inner: { onsend, onraise: vi.fn() } });
  const box = screen.getByRole<HTMLTextAreaElement>("textbox", { name: "Message" });
  await fireEvent.input(box, { target: { value: text } });
  return { box, onsend, received, filled };
}

test("Enter on a listed prompt fills the message, and does not send it", async () => {
  const { box, onsend, received, filled } = await slashed("/");
  await fireEvent.keyDown(box, { key: "ArrowUp" });
  await fireEvent.keyDown(box, { key: "Enter" });
  filled.resolve({ text: "Hand over.", attachments: [] });
  await settle();
  await fireEvent.keyDown(box, { key: "Enter", repeat: true });
  expect(received).toContainEqual({
    name: "fill_prompt",
    input: { connection: "depot", prompt: "handover", blanks: {} },
  });
  expect([box.value, onsend.mock.calls]).toEqual(["Hand over.", []]);
});

test("a prompt that the person stopped waiting for is dropped", async () => {
  const { box, filled } = await slashed("/BRIEF");
  await fireEvent.keyDown(box, { key: "Enter" });
  await click("Cancel");
  filled.resolve({ text: "Late.", attachments: [] });
  await settle();
  expect(box.value).toBe("");
});

test.each([
  ["/products/batteries", []],
  ["/hand", ["Escape"]],
])("%s can be sent as it is", async (text, keys) => {
  const { box, onsend } = await slashed(text);
  for (const key of [...keys, "Enter"]) await fireEvent.keyDown(box, { key });
  expect(onsend).toHaveBeenCalledOnce();
});

test("pasted files are attached together, and cells that come with a picture of themselves stay text", async () => {
  vi.useRealTimers();
  const { box, received } = await typed("");
  const paste = (names: string[], types: string[], text: string) =>
    fireEvent.paste(box, {
      clipboardData: { files: names.map((name) => new File(["Hi"], name)), types, getData: () => text },
    });
  await paste(["cells.png"], ["text/plain", "text/html", "Files"], "1\t2");
  await paste(["a.txt", "b.txt"], ["Files"], "");
  const pasted = () => received.filter(({ name }) => name === "attach_pasted").map(({ input }) => input);
  const files = ["a.txt", "b.txt"].map((name) => ({ name, data: "SGk=" }));
  await vi.waitFor(() => expect(pasted()).toEqual([{ files }]));
});
