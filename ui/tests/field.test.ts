import { render, screen } from "@testing-library/svelte";
import { expect, test } from "vitest";
import Outcome from "../src/changes/Outcome.svelte";
import { blanksOf, filledIn } from "../src/conversation/blanks";
import { toRows } from "../src/conversation/rows";
import { turnEnds } from "../src/records/turnEnds";
import { answer, call, message, write } from "./support";

test("only words in braces are blanks, and what is typed into one stays as it is", () => {
  const prompt = 'Close {work order} ({work order}): {備考} {"a": 1} {AB12CD34-0000-4000-8000-00000000000F} {}';
  expect(blanksOf(prompt)).toEqual(["work order", "備考"]);
  const typed = new Map([
    ["work order", " $& {備考} "],
    ["備考", "done"],
  ]);
  expect(filledIn("Close {work order}: {備考}", typed)).toBe("Close $& {備考}: done");
});

test("records are looked for once at the end of a turn that called a service", () => {
  const items = [
    message(1),
    answer(2, { calls: [call("a"), call("b")] }),
    answer(3, { blocks: ["<p>Found.</p>"] }),
    message(4),
    answer(5, { blocks: ["<p>Hello.</p>"] }),
  ];
  expect([...turnEnds(items, toRows(items))]).toEqual([["answer 3", { answer: 3, isBriefing: false, isLast: false }]]);
});

test.each([
  ["proposed", /“meter.png” will not be uploaded/],
  ["verified", /“meter.png” was not uploaded/],
] as const)("a change that is %s says what becomes of its photo", (state, words) => {
  render(Outcome, { change: write(1, { state, not_uploaded: ["meter.png"] }).change });
  expect(screen.getAllByText(words)).toHaveLength(1);
});
