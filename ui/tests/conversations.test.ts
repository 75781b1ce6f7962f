import { fireEvent, render, screen } from "@testing-library/svelte";
import { expect, test, vi } from "vitest";
import { actionsOn } from "../src/conversation/actions";
import { Conversation } from "../src/conversation/conversation.svelte";
import type { ConversationSummary, Findings } from "../src/protocol.gen";
import { Search } from "../src/search/search.svelte";
import DoneToast from "../src/shell/DoneToast.svelte";
import { backend, later, message, newWorkspace, settle } from "./support";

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

test("a delete becomes final when its toast runs out, which waits while it is pointed at", async () => {
  const [received, workspace] = [backend(), newWorkspace()];
  await actionsOn(workspace, summary)
    .find(({ word }) => word === "Delete")
    ?.run();
  for (const done of workspace.doings.all) render(DoneToast, { doings: workspace.doings, done });
  await fireEvent.pointerEnter(screen.getByRole("status"));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(received.map(({ name }) => name)).toEqual(["discard_conversation"]);

  await fireEvent.pointerLeave(screen.getByRole("status"));
  await settle();
  expect(received.map(({ name }) => name)).toEqual(["discard_conversation", "delete_conversation"]);
});
