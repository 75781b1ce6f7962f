import { render, screen } from "@testing-library/svelte";
import { expect, test, vi } from "vitest";
import { toRows } from "../src/conversation/rows";
import type { ColumnKind, Item, Table } from "../src/protocol.gen";
import { sorted } from "../src/tables/cells";
import TableCard from "../src/tables/TableCard.svelte";
import { answer, backend, call, click, fill, message, settle } from "./support";

const table = (kinds: Record<string, ColumnKind>, rows: string[][]): Table => ({
  title: "Parts",
  columns: Object.entries(kinds).map(([label, kind]) => ({ label, kind })),
  rows,
  notes: [],
  unread: [],
  incomplete: false,
});

function order(kind: ColumnKind, cells: string[], descending = false) {
  const rows = cells.map((cell) => [cell]);
  return sorted(table({ A: kind }, rows), { column: 0, descending }).map((place) => cells[place]);
}

test("each kind sorts in its own way, and what is missing comes last in both directions", () => {
  expect(order("number", ["10", "", "-2", "9.5"])).toEqual(["-2", "9.5", "10", ""]);
  expect(order("number", ["10", "", "-2", "9.5"], true)).toEqual(["10", "9.5", "-2", ""]);
  expect(order("text", ["1.5", "1.25", "-3"])).toEqual(["-3", "1.25", "1.5"]);
  expect(order("text", ["WO-10", "zoo", "Éclair", "WO-9"])).toEqual(["Éclair", "WO-9", "WO-10", "zoo"]);
  const times = ["2030-01-01T09:00:00Z", "2030-01-01T10:00:00+02:00"];
  expect(order("date", times)).toEqual(times.toReversed());
});

const list = (id: string, made = false) => call(id, { table: { rows: 5, made } });
const ends = (id: number, block = "<p>Here.</p>") => answer(id, { blocks: [block] });
const tables = (...items: Item[]) =>
  toRows([message(1), ...items]).flatMap((row) => (row.type === "table" ? [row.call.id] : []));

test("only the lists that an answer rests on, and the tables that the model made, have a place", () => {
  const step = (id: number, ...calls: ReturnType<typeof call>[]) => answer(id, { calls });
  expect(tables(step(2, list("a")), step(3, list("b")), ends(4))).toEqual(["b"]);
  expect(tables(step(2, ...Array.from({ length: 40 }, (_, n) => list(`${n}`))), ends(3))).toEqual([]);
  expect(tables(step(2, list("a")), ends(3, "<table></table>"))).toEqual([]);
  expect(tables(step(2, list("a")), message(3), ends(4))).toEqual([]);
  expect(tables(step(2, list("audit", true)), step(3, list("b")), ends(4))).toEqual(["audit"]);
  expect(tables(answer(2, { direct: true, calls: [list("form")] }))).toEqual(["form"]);
});

test("the export gets every row that the filter leaves, in the order shown", async () => {
  vi.useFakeTimers();
  const rows = Array.from({ length: 30 }, (_, n) => [n % 2 ? `Câble ${n}` : "Tray", n === 1 ? "" : `${n}`]);
  const received = backend({
    open_table: () => table({ Name: "text", Stock: "number" }, rows),
    export_table: () => "csv",
    save_table: () => "/Parts.csv",
  });
  render(TableCard, { conversation: 1, call: list("a") });
  await settle();
  expect(screen.getAllByRole("row")).toHaveLength(9);
  expect(screen.getByRole("row", { name: /Câble 1 / }).textContent).toContain("Unknown");

  await fill("Filter the rows", "CABLE");
  await click("Stock");
  await click("Stock");
  await click("Export");
  await settle();
  const places = Array.from({ length: 15 }, (_, n) => 29 - 2 * n);
  expect(received[1]?.input).toEqual({ conversation: 1, call: "a", rows: places, filter: "CABLE" });
  expect(received[2]?.input).toEqual({ title: "Parts", text: "csv" });
  screen.getByText("15 of 30 rows");
  screen.getByText("Saved as /Parts.csv");
});
