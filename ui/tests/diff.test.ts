import { render } from "@testing-library/svelte";
import { expect, test } from "vitest";
import Diff from "../src/changes/Diff.svelte";
import { toRuns, wordedSides, wordingOf } from "../src/changes/diff";
import { moment } from "../src/format";
import { speltOut } from "../src/parts/reveal";
import { pieces } from "./support";

function read(written: string, whole = false) {
  const runs = toRuns(pieces(written), "both", whole);
  const shown = runs.map((run) => {
    if (run.kind === "gap") return "…";
    return run.kind === "same" ? run.text : `[${run.parts.map(({ text }) => text).join("")}]`;
  });
  return shown.join("");
}

test("unchanged tags are out of sight, and a changed tag or link never is", () => {
  expect(read('<p>Tea &amp; <b>cake</b></p><p>See [-<a href="/a">-][+<a href="/b">+]this</a></p>')).toBe(
    'Tea & cake\nSee [<a href="/a">][<a href="/b">]this',
  );
});

test("what stays is shortened between words, and what changes is whole however long", () => {
  const [words, added] = ["lorem ipsum ".repeat(500), "new ".repeat(2000)];
  const written = `${words}[+${added}+]${words}[-gone-] end`;
  expect(read(written)).toMatch(
    /^…(?:(?:lorem|ipsum) )+\[(?:new ){2000}\](?:(?:lorem|ipsum) ?)+…(?:(?:lorem|ipsum) )+\[gone\] end$/,
  );
  expect(read(written).length).toBeLessThan(added.length + 200);
  expect(read(written, true)).toBe(`${words}[${added}]${words}[gone] end`);
});

test("text with no spaces is not cut inside a character", () => {
  expect(() => encodeURIComponent(read(`${"😀".repeat(99)}a[+b+]a${"😀".repeat(99)}`))).not.toThrow();
});

test.each([
  ["pay\u202Elive", "pay\\u{202e}live"],
  ["да\u200Dта’\u200C\u200D", "да\\u{200d}та’\\u{200c}\\u{200d}"],
  ["a\u200Db\u00AD\r", "a\\u{200d}b\\u{ad}\\u{d}"],
  ["می\u200Cخواهم 👩‍🔧 ❤️\r\n", "می\u200Cخواهم 👩‍🔧 ❤️\r\n"],
])("what draws nothing in %j is spelt out", (text, spelt) => {
  expect(speltOut(text)).toBe(spelt);
});

test("a change of nothing but white space is marked, and markup stays text", () => {
  const { container } = render(Diff, { pieces: pieces("a[- -][+\u00A0+]b[+<img src=x>+]") });
  expect([...container.querySelectorAll(":is(del, ins) [data-mark]")].map((it) => it.textContent)).toEqual([
    " ",
    "\u00A0",
  ]);
  expect([container.querySelector("img"), container.textContent.trim()]).toEqual([null, "a \u00A0b<img src=x>"]);
});

test("a translated link reads as its words, unless anything else in it differs", () => {
  const link = (url: string, words: string) => pieces(`[+<link url="${url}" text="${words}" />+]`);
  const shown = (url: string) => wordedSides(link("/q", "Q&amp;A"), link(url, "FAQ")).map(([it]) => it?.text);
  expect(shown("/q")).toEqual(["Q&A", "FAQ"]);
  expect(shown("/other")[1]).toContain('url="/other"');
});

test("a status reads in words and a time in the person's zone, unless that would hide the change", () => {
  const read = (label, old, next) => {
    const pieces = [
      { kind: "removed", text: old, markup: false },
      { kind: "added", text: next, markup: false },
    ];
    return wordingOf({ edits: [{ label, pieces }], moved: [] }, label)?.(next);
  };
  expect(read("Status", "open", "in_progress")).toBe("In progress");
  expect(read("Title", "open", "in_progress")).toBeUndefined();
  const due = "2030-01-02T22:00:00.000Z";
  expect(read("Due", "2030-01-01T08:00:00Z", due)).toBe(moment(Date.parse(due)));
  expect(read("Due", "2030-01-02T23:00:00+01:00", due)).toBeUndefined();
});
