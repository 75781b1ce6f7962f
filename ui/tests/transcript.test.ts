import { fireEvent, render, screen } from "@testing-library/svelte";
import { createRawSnippet } from "svelte";
import { expect, test } from "vitest";
import ConversationPane from "../src/conversation/ConversationPane.svelte";
import type { CallView, Item } from "../src/protocol.gen";
import InWorkspace from "./InWorkspace.svelte";
import { answer, backend, call, click, fill, later, message, problem, settle, workspaceWith, write } from "./support";

function pane() {
  const [opened, decided] = [later<{ items: Item[]; earlier?: number }>(), later<null>()];
  backend({ draft: () => "", send: () => 1, open_conversation: () => opened.promise, decide: () => decided.promise });
  const workspace = workspaceWith({});
  const children = createRawSnippet(() => ({ render: () => "<span></span>" }));
  render(InWorkspace, { workspace, Inner: ConversationPane, inner: { children } });
  const turn = (type: "calling" | "waiting") =>
    workspace.apply({ type: "conversation", summary: { id: 1, title: "", updated_at: 0, turn: { type } } });
  function report(call: CallView) {
    workspace.apply({ type: "call", conversation: 1, entry: 2, call });
    return settle();
  }
  return { workspace, opened, decided, turn, report };
}

const asking = (calls: CallView[]) => ({ ...answer(2, { calls }), at: Date.now() });

async function showing(calls: CallView[]) {
  const shown = pane();
  shown.turn("waiting");
  shown.workspace.show(1);
  shown.opened.resolve({ items: [message(1), asking(calls)] });
  await settle();
  return shown;
}

const buttons = () =>
  screen.queryAllByRole("button", { name: /^(Send \d|Decline|Stop sending)/ }).map((it) => it.textContent.trim());

test("decided rows switch together at the click, and one that the engine returns is reviewed again", async () => {
  const { decided, turn, report } = await showing([write(1), write(2), write(3)]);
  await click("Include change 3: Update page", "checkbox");
  await click("Send 2 changes");
  expect(buttons()).toEqual(["Stop sending"]);
  screen.getByText("Declined");
  decided.resolve(null);
  for (const reported of [
    write(1, { state: "approved" }),
    write(2, { state: "approved" }),
    write(3, { state: "declined" }),
  ]) {
    await report(reported);
    expect(buttons()).toEqual(["Stop sending"]);
  }
  turn("calling");
  await report(write(1, { state: "failed" }));
  await report(write(2));
  turn("waiting");
  await settle();
  expect(buttons()).toEqual(["Decline", "Send 1 change"]);
});

test("a decision that fails brings the review back as the person left it", async () => {
  const { decided } = await showing([write(1), write(2)]);
  await click("Decline all");
  await fill("Reason (optional)", "Wrong page");
  await click("Decline 2 changes");
  expect(buttons()).toEqual([]);
  decided.reject(problem);
  await settle();
  screen.getByText("Review 2 changes");
  screen.getByText(problem.message);
  expect(screen.getByLabelText<HTMLInputElement>("Reason (optional)").value).toBe("Wrong page");
});

test.each([0, 1, 2, 3, 4])("a new conversation shows its review when it opens after %i events", async (early) => {
  const { workspace, opened, turn, report } = pane();
  const events = [
    () => turn("calling"),
    () => workspace.apply({ type: "item", conversation: 1, item: asking([]) }),
    () => report(write(1)),
    () => turn("waiting"),
  ];
  await workspace.send("Rename it");
  for (const happen of events.slice(0, early)) await happen();
  opened.resolve({ items: [message(1, "Rename it")] });
  await settle();
  for (const happen of events.slice(early)) await happen();
  await settle();
  screen.getByText("Rename it");
  expect(buttons()).toEqual(["Decline", "Send 1 change"]);
});

test("why a call was refused is said once, with nothing to open", async () => {
  const refused = (id: string) => call(id, { state: "refused", summary: "Website is set to Look only." });
  await showing([refused("a"), refused("b")]);
  expect(screen.getByText(/Look only\./).textContent).toBe("“Get page” was not allowed. Website is set to Look only.");
});

test("the arrow to the latest keeps off a review that waits", async () => {
  await showing([write(1)]);
  const [view, card] = ["Messages", "Review 1 change"].map((name) => screen.getByRole("region", { name })) as [
    HTMLElement,
    HTMLElement,
  ];
  Object.defineProperty(view, "scrollHeight", { value: 2000 });
  view.getBoundingClientRect = () => ({ bottom: 600 }) as DOMRect;
  async function hasArrowAt(scrollTop: number) {
    card.getBoundingClientRect = () => ({ top: 1000 - scrollTop, bottom: 2000 - scrollTop }) as DOMRect;
    await fireEvent.scroll(view, { target: { scrollTop } });
    return screen.queryByRole("button", { name: "Go to the latest" }) !== null;
  }
  await hasArrowAt(1000);
  expect([await hasArrowAt(900), await hasArrowAt(100)]).toEqual([false, true]);
});

test("earlier turns are read on request, and miss nothing that happened to them meanwhile", async () => {
  const page = later<{ items: Item[]; earlier: null }>();
  const { workspace, opened, turn, report } = pane();
  backend({ draft: () => "", open_conversation: () => opened.promise, earlier_turns: () => page.promise });
  turn("waiting");
  workspace.show(1);
  opened.resolve({ items: [message(3), answer(4)], earlier: 2 });
  await settle();
  const shown = screen.getByRole("article", { name: "You" });

  await click("Show earlier");
  await report(call("a", { state: "failed" }));
  page.resolve({ items: [message(1), answer(2, { calls: [call("a", { state: "running" })] })], earlier: null });
  await settle();

  expect(screen.getAllByRole("article", { name: "You" })[1]).toBe(shown);
  workspace.conversation.flush();
  expect(workspace.conversation.items[1].body.calls).toMatchObject([{ state: "failed" }]);
  expect(screen.queryByRole("button", { name: "Show earlier" })).toBeNull();
});

test.each([null, 1])("a message to conversation %s is said to be on its way until it is stored", async (id) => {
  const { workspace } = pane();
  const stored = later<number>();
  backend({ draft: () => "", send: () => stored.promise, open_conversation: () => ({ items: [message(1)] }) });
  workspace.show(id);
  await settle();
  await fill("Message", "Close it");
  await click("Send");
  expect(screen.queryByText("Sending your message…")).not.toBeNull();
  expect(screen.queryByText("Set up a model to begin")).toBeNull();
  stored.resolve(1);
  await settle();
  expect(screen.queryByText("Sending your message…")).toBeNull();
});
