import { expect, test } from "vitest";
import { toScale, toTurns } from "../src/activity/timeline";
import { firstRowOf, toRows } from "../src/conversation/rows";
import { batchStatus } from "../src/parts/status";
import type { ConversationSummary, Item } from "../src/protocol.gen";
import { byDay } from "../src/sidebar/days";
import { answer, call, message, write } from "./support";

test("reads fold across answers until text, a question or a review comes between them", () => {
  const rows = toRows([
    message(1),
    answer(2, { calls: [call("a")] }),
    answer(3, { calls: [call("b"), call("c")] }),
    answer(4, {
      blocks: ["<p>Found</p>"],
      calls: [write(1), call("d"), call("e", { state: "unconfirmed" }), write(2)],
    }),
    answer(5, { calls: [call("f")] }),
  ]);
  expect(rows).toMatchObject([
    { type: "message" },
    { type: "calls", calls: [call("a"), call("b"), call("c")] },
    { type: "answer" },
    { type: "calls", calls: [call("d")] },
    { type: "read", call: { id: "e" } },
    { type: "review", writes: [write(1), write(2)] },
    { type: "calls", calls: [call("f")] },
  ]);
  expect([2, 3, 4].map((entry) => firstRowOf(rows, entry))).toEqual([rows[1], rows[1], rows[2]]);
});

test("only a notice that ends the conversation is the last", () => {
  const stopped = (id: number): Item => ({ id, at: 0, body: { type: "notice", notice: { type: "stopped" } } });
  expect(toRows([stopped(1), stopped(2)])).toMatchObject([{ last: false }, { last: true }]);
});

test("bars show overlap and a running call, and a long wait does not squash them", () => {
  const hour = 3_600_000;
  const calls = [
    call("a", { started_at: 5000, ended_at: 7000 }),
    call("b", { started_at: 6000, ended_at: 7000 }),
    call("never", { state: "declined" }),
    call("c", { started_at: hour, state: "running" }),
  ];
  const barOf = toScale(calls, () => hour + 1000);
  expect(calls.map((one) => barOf([one]))).toEqual([
    { start: 0, length: 0.5 },
    { start: 0.25, length: 0.25 },
    undefined,
    { start: 0.75, length: 0.25 },
  ]);
  expect(barOf(calls.slice(1))).toEqual({ start: 0.25, length: 0.75 });
});

test("calls of one tool are batched within an answer, and a batch never hides a failure", () => {
  const [sent, failed] = [write(1, { state: "verified" }), write(2, { state: "failed" })];
  const search = call("b", { tool: "search" });
  const turns = toTurns([message(1), answer(2, { calls: [search, sent, failed] }), answer(3, { calls: [call("a")] })]);
  expect(turns.map(({ batches }) => batches)).toEqual([[[search], [sent, failed], [call("a")]]]);
  expect(batchStatus([sent, failed, sent])).toMatchObject({ tone: "wrong", word: "2 verified, 1 failed" });
  const stopped = write(3, { state: "cancelled" });
  expect(batchStatus([sent, stopped, stopped])).toMatchObject({ tone: "plain", word: "1 verified, 2 cancelled" });
});

test("conversations are grouped by the calendar's days", () => {
  const at = (day: number, hour: number): ConversationSummary => ({
    id: day * 100 + hour,
    title: "",
    shelf: "recent" as const,
    updated_at: new Date(2026, 2, day, hour).getTime(),
    turn: { type: "idle" },
  });
  const lines = byDay([at(30, 0), at(29, 23), at(29, 0), at(1, 12)], at(30, 1).updated_at);
  expect(lines).toEqual(["today", at(30, 0), "yesterday", at(29, 23), at(29, 0), "earlier", at(1, 12)]);
});

test("who answers is said when it changes, and always for a remote agent, whose calls come first", () => {
  const says = (id: number, model: string, remote = false) =>
    answer(id, { model, remote, blocks: ["x"], calls: remote ? [call("a")] : [] });
  const items = [says(1, "a"), says(2, "a"), says(3, "b"), says(4, "agent", true), says(5, "agent", true)];
  expect(
    toRows(items)
      .map((row) => (row.type === "speaker" ? row.model : row.type))
      .join(" "),
  ).toBe("answer answer b answer agent calls answer agent calls answer");
});

test("usage adds up over the steps of one turn", () => {
  const usage = { input: 100, cached: 10, output: 5 };
  const last = (id: number) => answer(id, { usage, blocks: ["x"] });
  const rows = toRows([message(1), answer(2, { usage }), last(3), message(4), last(5)]);
  expect(rows.flatMap((row) => (row.type === "answer" ? [row.usage] : []))).toEqual([
    { input: 200, cached: 20, output: 10 },
    usage,
  ]);
});

test("pictures, receipts and denials get rows of their own, and an undelivered change does not pass for sent", () => {
  const denial = { gate: "risk", code: "blocked", message: "No.", override_hint: null };
  const undelivered = write(1, { state: "sent", receipt: { fields: [], delivered: false } });
  const calls = [call("a", { pictures: 1 }), undelivered, call("b", { state: "denied", denial })];
  expect(toRows([answer(1, { calls })]).map(({ type }) => type)).toEqual([
    "calls",
    "pictures",
    "review",
    "receipt",
    "denial",
  ]);
  expect(batchStatus([undelivered])).toMatchObject({ tone: "waiting", word: "Not delivered" });
});

test("what Docket drew up itself names no model, and shows a read's result openly", () => {
  const says = (id: number) => answer(id, { blocks: ["x"] });
  const direct = answer(2, { direct: true, model: "", calls: [call("a"), write(1)], remarks: ["Left alone"] });
  expect(toRows([says(1), direct, says(3)])).toMatchObject([
    { type: "answer" },
    { type: "result", call: { id: "a" } },
    { type: "review", remarks: ["Left alone"] },
    { type: "answer" },
  ]);
});

test("many calls fold by tool even where they take turns", () => {
  const calls = Array.from({ length: 500 }, (_, n) => call(String(n), { tool: n % 2 ? "a" : "b" }));
  const [turn] = toTurns([message(1), answer(2, { calls })]);
  expect(turn?.batches.map(({ length }) => length)).toEqual([250, 250]);
});
