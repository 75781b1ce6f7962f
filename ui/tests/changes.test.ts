import { fireEvent, render, screen, within } from "@testing-library/svelte";
import { expect, test } from "vitest";
import { actionsFor } from "../src/changes/actions";
import ChangesEntry from "../src/changes/ChangesEntry.svelte";
import ChangesPane from "../src/changes/ChangesPane.svelte";
import { idOf, type Recorded } from "../src/changes/describe";
import { type Filter, matcher, NO_FILTER } from "../src/changes/filter";
import { History } from "../src/changes/history.svelte";
import Confirm from "../src/parts/Confirm.svelte";
import InWorkspace from "./InWorkspace.svelte";
import { backend, click, fill, later, newWorkspace, problem, record, recordedChange, settle } from "./support";

const pagesOf =
  (all: Recorded[]) =>
  ({ before, most }: { before: number | null; most: number }) =>
    all
      .filter((it) => idOf(it) < (before ?? Infinity))
      .toReversed()
      .slice(0, most);

/** The screen over this record, oldest first. */
async function opened(all: Recorded[], handlers: Parameters<typeof backend>[0] = {}) {
  const received = backend({
    list_changes: pagesOf(all),
    changes_needing_person: () => all.filter((it) => it.needs_person),
    outbox: () => all.filter((it) => it.call.change.state === "queued"),
    changes_of_sheet: ({ sheet }) => all.filter((it) => it.sheet === sheet),
    ...handlers,
  });
  const workspace = newWorkspace();
  workspace.pending.load();
  render(InWorkspace, { workspace, Inner: ChangesPane, inner: {} });
  await settle();
  const inputs = (name: string) => received.filter((it) => it.name === name).map((it) => it.input);
  return { workspace, inputs };
}

// Looking by role takes jsdom seconds on a screen this full.
const names = () => [...document.querySelectorAll("h3")].map((it) => it.textContent.trim());
const under = (heading: string) => within(screen.getByText(heading).closest("section") as HTMLElement);

test("a waiting review counts once, and events win over a list that was read before them", async () => {
  const list = later();
  backend({ changes_needing_person: () => list.promise, outbox: () => [] });
  const workspace = newWorkspace();
  workspace.pending.load();
  render(InWorkspace, { workspace, Inner: ChangesEntry, inner: {} });
  workspace.apply({ type: "change", change: recordedChange(5) });
  await settle();
  const proposed = [1, 2, 3].map((id) => recordedChange(id, { state: "proposed" }, { sheet: 1 }));
  list.resolve([
    ...proposed,
    recordedChange(4, { state: "stale" }, { sheet: 1 }),
    recordedChange(5, { state: "unknown" }),
  ]);
  await settle();
  screen.getByRole("img", { name: "2 need you" });
});

// A full page of lines can outlast the usual limit on a busy machine.
test("a filter finds what lies beyond the pages that were read", { timeout: 60_000 }, async () => {
  const all = Array.from({ length: 450 }, (_, n) =>
    recordedChange(n + 1, n === 2 ? { record: record("Pricing") } : {}),
  );
  const { inputs } = await opened(all);
  expect([names().length, inputs("list_changes").length]).toEqual([30, 1]);
  await fireEvent.click(screen.getByText("Filter"));
  await fill("Words", "pricing OLD");
  await settle();
  expect(names()).toEqual(["Pricing"]);
});

test("an export looks through the whole record, and reads each page once", async () => {
  const received = backend({ list_changes: pagesOf(Array.from({ length: 450 }, (_, n) => recordedChange(n + 1))) });
  const history = new History();
  history.readMore();
  expect(await history.all((it) => idOf(it) % 200 === 3)).toEqual([403, 203, 3]);
  expect(received.map(({ input }) => input)).toMatchObject([{ before: null }, { before: 251 }, { before: 51 }]);
});

test("a review that spans pages is one line, and Undo all takes the whole of it", async () => {
  const all = Array.from({ length: 250 }, (_, n) => recordedChange(n + 1, { can_undo: true }, { sheet: 9 }));
  const { inputs } = await opened(all, { undo: () => 2, open_conversation: () => ({ items: [] }) });
  expect(names()).toEqual(["250 changes: Page 1, Page 2 and more"]);
  await click("Undo all");
  await settle();
  expect(inputs("undo")).toEqual([{ changes: all.map(idOf), conversation: null }]);
});

test("a change moves from the outbox to the person and on, with its conversation gone", async () => {
  const at = (state: "queued" | "proposed" | "declined") =>
    recordedChange(1, { state, queued_at: 5 }, { conversation: null });
  const { workspace, inputs } = await opened([at("queued")]);
  under("Waiting for a connection").getByRole("button", { name: "Cancel: Page 1" });

  workspace.apply({ type: "change", change: at("proposed") });
  await settle();
  under("Needs you").getByText(/from a conversation that is no longer here/);
  await fireEvent.click(screen.getByRole("button", { name: "Send 1 change" }), { detail: 2 });
  expect(inputs("approve_change")).toEqual([]);
  await click("Send 1 change");
  expect(inputs("approve_change")).toEqual([{ change: 1 }]);

  workspace.apply({ type: "change", change: at("declined") });
  await settle();
  screen.getByText("No changes yet");
});

test("a record that cannot be read says so, once, and does not pass for empty", async () => {
  const { inputs } = await opened([], { list_changes: () => Promise.reject(problem) });
  screen.getByText(problem.message);
  expect([screen.queryByText("No changes yet"), inputs("list_changes").length]).toEqual([null, 1]);
});

test.each<[Partial<Filter>, number[]]>([
  [{ period: "today" }, [30]],
  [{ period: "yesterday" }, [29]],
  [{ period: "dates", from: "2027-03-01", to: "2027-03-29" }, [1, 29]],
  [{ period: "dates", from: "2027-03-29" }, [29, 30]],
  [{ state: "undone" }, [1]],
  [{ connection: "depot" }, []],
  [{ text: "spring page" }, [1, 29, 30]],
])("the filter %j keeps %j", (filter, kept) => {
  const on = (day: number) => new Date(2027, 2, day, 23, 59).getTime();
  const all = [1, 29, 30].map((day) =>
    recordedChange(day, day === 1 ? { state: "undone" } : {}, { proposed_at: on(day) }),
  );
  const matches = matcher({ ...NO_FILTER, ...filter }, on(30), new Map([[1, "Spring campaign"]]));
  expect(all.filter(matches).map(idOf)).toEqual(kept);
});

test("a double click drops one change, and the focus stays on the screen when its line goes", async () => {
  const at = (state: "proposed" | "declined") => recordedChange(1, { state, queued_at: 5 });
  const { workspace, inputs } = await opened([at("proposed")]);
  const drop = screen.getByText("Drop mine");
  drop.focus();
  for (const detail of [1, 2]) {
    await fireEvent.click(drop, { detail });
    await settle();
  }
  expect(inputs("drop_change")).toEqual([{ change: 1 }]);
  workspace.apply({ type: "change", change: at("declined") });
  await settle();
  expect(document.activeElement?.getAttribute("aria-label")).toBe("Changes");
});

async function askedToCancelAll(handlers: Parameters<typeof backend>[0] = {}) {
  const queued = [1, 2, 3].map((id) => recordedChange(id, { state: "queued", queued_at: 5 }));
  const screenful = await opened(queued, handlers);
  render(Confirm);
  await fireEvent.click(screen.getByText("Cancel all"));
  return screenful;
}

async function answer(word: string) {
  await fireEvent.click(screen.getByText(word));
  await settle();
}

test("Cancel all takes the last first, goes on past one that has left, and says so", async () => {
  const { inputs } = await askedToCancelAll({ drop_change: ({ change }) => change === 2 && Promise.reject(problem) });
  await answer("Cancel 3 changes");
  expect(inputs("drop_change")).toEqual([{ change: 3 }, { change: 2 }, { change: 1 }]);
  screen.getByText(/^1 change could not be cancelled/);
});

test("Cancel all cancels nothing without a yes, or once another workspace is open", async () => {
  const { workspace, inputs } = await askedToCancelAll();
  await answer("Keep them");
  await answer("Cancel all");
  workspace.close();
  await answer("Cancel 3 changes");
  expect(inputs("drop_change")).toEqual([]);
});

test("the outbox is listed in the order of approval, in which it is sent", async () => {
  await opened([9, 5, 5].map((queued_at, n) => recordedChange(n + 1, { state: "queued", queued_at })));
  expect(names()).toEqual(["Page 2", "Page 3", "Page 1"]);
});

test("a review that was stopped midway says, once opened, how many changes were not sent", async () => {
  const sent = [1, 2].map((id) => recordedChange(id, {}, { sheet: 1 }));
  const cancelled = recordedChange(3, { state: "cancelled" }, { sheet: 1 });
  await opened(sent, { changes_of_sheet: () => [...sent, cancelled] });
  await click(/^2 changes/);
  await settle();
  screen.getByText("1 change was not sent.");
});

test("a failed change offers a new review only until one has been approved", () => {
  backend();
  const offered = (dismissed: boolean) =>
    actionsFor(newWorkspace(), recordedChange(1, { state: "failed", dismissed }).call.change, null);
  expect([false, true].map((it) => offered(it).map(({ word }) => word))).toEqual([["Review again"], []]);
});
