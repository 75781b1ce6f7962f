import { expect, test, vi } from "vitest";
import { Conversation } from "../src/conversation/conversation.svelte";
import type { AnswerPart, ConversationSummary, Item } from "../src/protocol.gen";
import {
  answer,
  backend,
  call,
  connection,
  later,
  message,
  newWorkspace,
  problem,
  settle,
  workspaceView,
  workspaceWith,
} from "./support";

const streamed = (from: number, blocks: string[], part: AnswerPart = "text") =>
  ({ type: "streamed", conversation: 1, entry: 2, part, text: "", from, blocks }) as const;
const put = (item: Item) => ({ type: "item", conversation: 1, item }) as const;
const summary = (id: number, updated_at: number): ConversationSummary => ({
  id,
  title: "",
  shelf: "recent",
  updated_at,
  turn: { type: "idle" },
});
const shown = (conversation: Conversation) => conversation.items?.map((item) => conversation.blocks(item));

async function opened(items: Item[]) {
  backend({ open_conversation: () => ({ items }) });
  const conversation = new Conversation(1);
  await conversation.load();
  return conversation;
}

test("items stay in order of id, and a changed one takes its own place", async () => {
  const conversation = await opened([message(1), message(5)]);
  conversation.apply(put(message(3)));
  conversation.apply(put(message(5, "Changed")));
  expect(conversation.items).toEqual([message(1), message(3), message(5, "Changed")]);
});

test("a call event replaces that call alone", async () => {
  const running = [call("a", { state: "running" }), call("b", { state: "running" })];
  const conversation = await opened([answer(2, { calls: running })]);
  conversation.apply({ type: "call", conversation: 1, entry: 2, call: call("b") });
  await settle();
  expect(conversation.items).toEqual([answer(2, { calls: [call("a", { state: "running" }), call("b")] })]);
});

test("a flood of call events makes one drawing, which a later item or turn does not overtake", async () => {
  backend({ open_conversation: () => ({ items: [answer(2)] }) });
  const workspace = newWorkspace();
  workspace.show(1);
  await settle();
  const called = (id: string, state: "running" | "done") =>
    workspace.apply({ type: "call", conversation: 1, entry: 2, call: call(id, { state }) });
  for (const state of ["running", "done"] as const) for (const id of ["a", "b"]) called(id, state);
  expect([workspace.conversation?.items, vi.getTimerCount()]).toEqual([[answer(2)], 1]);
  workspace.apply({ type: "conversation", summary: summary(1, 0) });
  expect(workspace.conversation?.items).toEqual([answer(2, { calls: [call("a"), call("b")] })]);

  called("a", "running");
  workspace.apply(put(answer(2, { calls: [call("a")] })));
  await settle();
  expect(workspace.conversation?.items).toEqual([answer(2, { calls: [call("a")] })]);
});

test("many chunks make one drawing, at the next frame, and leave the items alone", async () => {
  const conversation = await opened([answer(2, { state: "streaming", blocks: ["one", "t"] })]);
  const items = conversation.items;
  conversation.apply(streamed(1, ["tw"]));
  conversation.apply(streamed(1, ["two", "th"]));
  conversation.apply(streamed(2, ["three"]));
  expect(shown(conversation)).toEqual([["one", "t"]]);
  expect(vi.getTimerCount()).toBe(1);

  vi.advanceTimersToNextFrame();
  expect(shown(conversation)).toEqual([["one", "two", "three"]]);
  expect(conversation.items).toBe(items);
});

test("a finished answer is not drawn over by a chunk that was still waiting, or that comes late", async () => {
  const conversation = await opened([answer(2, { state: "streaming" })]);
  conversation.apply(streamed(0, ["par"]));
  conversation.apply(put(answer(2, { blocks: ["whole"] })));
  conversation.apply(streamed(0, ["part"]));
  await settle();
  expect(shown(conversation)).toEqual([["whole"]]);
});

test("events that arrive while a conversation opens are played over it, and repeat nothing", async () => {
  const reply = later();
  backend({ open_conversation: () => reply.promise });
  const conversation = new Conversation(1);
  conversation.load();
  conversation.apply(streamed(0, ["one", "t"]));
  conversation.apply(streamed(1, ["two"]));
  reply.resolve({ items: [answer(2, { state: "streaming", blocks: ["one", "t"] })] });
  await settle();
  expect(shown(conversation)).toEqual([["one", "two"]]);
});

test("events that arrive while the workspace loads win over what was read", async () => {
  const list = later();
  backend({ workspace: () => workspaceView, list_conversations: () => list.promise });
  const workspace = newWorkspace();
  workspace.load();
  workspace.apply({ type: "workspace", workspace: { ...workspaceView, name: "Renamed" } });
  workspace.apply({ type: "conversation", summary: summary(1, 40) });
  workspace.apply({ type: "conversation_deleted", conversation: 3 });
  list.resolve([summary(3, 30), summary(2, 20), summary(1, 10)]);
  await settle();
  expect(workspace.view.name).toBe("Renamed");
  expect(workspace.conversations).toEqual([summary(1, 40), summary(2, 20)]);
});

test("another conversation's events do not reach the open one", async () => {
  backend({ open_conversation: () => ({ items: [] }) });
  const workspace = newWorkspace();
  workspace.show(7);
  await settle();
  workspace.apply(put(message(1)));
  expect(workspace.conversation?.items).toEqual([]);
});

test("reasoning and text stream apart, and a call that arrives between them loses neither", async () => {
  const conversation = await opened([answer(2, { state: "streaming", remote: true })]);
  conversation.apply(streamed(0, ["hm"], "reasoning"));
  conversation.apply(streamed(0, ["one"]));
  conversation.apply({ type: "call", conversation: 1, entry: 2, call: call("new") });
  conversation.apply(streamed(1, ["two"]));
  await settle();
  expect(shown(conversation)).toEqual([["one", "two"]]);
  expect(conversation.items?.map((item) => conversation.blocks(item, "reasoning"))).toEqual([["hm"]]);
  expect(conversation.items).toMatchObject([{ body: { calls: [call("new")] } }]);
});

test("a file goes to the conversation on screen, and from any other screen to a new one", () => {
  backend({ open_conversation: () => ({ items: [] }), draft: () => "" });
  const workspace = workspaceWith({});
  const drop = (file) =>
    workspace.apply({ type: "file", file, name: "Rota", state: { type: "reading", fraction: null } });
  workspace.show(7);
  drop(1);
  workspace.showChanges();
  drop(2);
  expect([7, null].map((place) => workspace.drafts.readings.at(place).map(({ file }) => file))).toEqual([[1], [2]]);
  expect([workspace.shown, workspace.conversation]).toEqual(["conversation", null]);
});

test("a briefing that failed for want of a signal stops saying so once it is back", () => {
  const lost = connection({ state: { type: "failed", problem: { ...problem, remedy: { type: "try_again" } } } });
  const workspace = workspaceWith({ connections: [lost] });
  const tell = (service) =>
    workspace.apply({ type: "workspace", workspace: { ...workspaceView, connections: [service] } });
  workspace.records.gathering.problem = problem;
  tell(lost);
  expect(workspace.records.gathering.problem).toEqual(problem);
  tell(connection());
  expect(workspace.records.gathering.problem).toBeNull();
});
