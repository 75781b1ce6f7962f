import { fireEvent, render, screen } from "@testing-library/svelte";
import { expect, test, vi } from "vitest";
import { actionsOn } from "../src/conversation/actions";
import { Conversation } from "../src/conversation/conversation.svelte";
import type { ConversationSummary, Findings } from "../src/protocol.gen";
import { Search } from "../src/search/search.svelte";
import DoneToast from "../src/shell/DoneToast.svelte";
import type { Workspace } from "../src/shell/workspace.svelte";
import { backend, later, message, newWorkspace, recordedChange, settle } from "./support";

const summary: ConversationSummary = { id: 1, title: "Hello", updated_at: 0, turn: { type: "idle" }, shelf: "recent" };

test("an entry on an early page of another branch is found once that branch has come", async () => {
  backend({
    open_conversation: () => ({ summary, items: [message(90)], earlier: null }),
    earlier_turns: ({ up_to }) => ({ items: [message(up_to)], earlier: up_to - 1 }),
  });
  const conversation = new Conversation(1);
  await conversation.load();
  await conversation.reveal({ entry: 7 }, true);
  expect(conversation.found).toBeNull();

  conversation.apply({ type: "branch", conversation: 1, page: { items: [message(10)], earlier: 9 } });
  await settle();
  expect([conversation.items?.map(({ id }) => id), conversation.found?.entry]).toEqual([[7, 8, 9, 10], 7]);
});

test("typing during a search asks only for the latest query after it", async () => {
  const first = later<Findings>();
  const received = backend({ search: ({ query }) => (query === "c" ? first.promise : { hits: [], more: true }) });
  const search = new Search();
  for (const query of ["c", "ca", "caf"]) search.find(query);
  first.resolve({ hits: [], more: false });
  await settle();
  expect(received.map(({ input }) => input)).toEqual([{ query: "c" }, { query: "caf" }]);
  expect(search.findings).toEqual({ hits: [], more: true, query: "caf" });
});

const remove = (workspace: Workspace, id: number) =>
  actionsOn(workspace, { ...summary, id })
    .find(({ word }) => word === "Delete")
    ?.run();

test("a delete becomes final when its toast runs out, which waits while it is pointed at", async () => {
  const [received, workspace] = [backend(), newWorkspace()];
  await remove(workspace, 1);
  for (const done of workspace.doings.all) render(DoneToast, { doings: workspace.doings, done });
  await fireEvent.pointerEnter(screen.getByRole("status"));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(received.map(({ name }) => name)).toEqual(["discard_conversation"]);

  await fireEvent.pointerLeave(screen.getByRole("status"));
  await settle();
  expect(received.map(({ name }) => name)).toEqual(["discard_conversation", "delete_conversation"]);
});

test("later toasts take the place of other news, and never cut short the time to undo a delete", async () => {
  const [received, workspace] = [backend(), newWorkspace()];
  await remove(workspace, 1);
  workspace.doings.add({ text: "Saved" });
  for (const id of [2, 3, 4]) await remove(workspace, id);
  expect(workspace.doings.all.map(({ text }) => text)).toEqual(Array(4).fill("Deleted “Hello”"));
  expect(received.map(({ name }) => name)).not.toContain("delete_conversation");
});

test("a delete says that the conversation's changes in the outbox still go out", async () => {
  const outbox = [1, 1, 2].map((conversation, n) => recordedChange(n, { state: "queued" }, { conversation }));
  backend({ changes_needing_person: () => [], outbox: () => outbox });
  const workspace = newWorkspace();
  await workspace.pending.load();
  await remove(workspace, 1);
  expect(workspace.doings.all[0]?.text).toBe(
    "Deleted “Hello”. 2 changes are in the outbox, and will still go out unless you cancel them in Changes.",
  );
});
