import { expect, test } from "vitest";
import { htmlOf, paragraphsOf, retyped, wordsOf } from "../src/changes/paragraphs";
import { pieces } from "./support";

/** Each step is what the changed paragraph's box holds, with `|` for the caret. */
function typedOver(written: string, steps: string[]): string {
  const type = (paragraph: Parameters<typeof wordsOf>[0], step: string) =>
    retyped(paragraph, step.replace("|", ""), step.indexOf("|"));
  return htmlOf(paragraphsOf(pieces(written)).map((it) => (it.isChanged ? steps.reduce(type, it) : it)));
}

test("only the changed paragraph is offered, as it reads", () => {
  const all = paragraphsOf(pieces("<p>One</p>\r\n<li>Caf&eacute; &amp;\r\n<b>[-tea-][+😀+]</b><br/>&nosuch;</li>"));
  expect(all.filter(({ isChanged }) => isChanged).map(wordsOf)).toEqual(["Café & 😀\n&nosuch;"]);
  expect(htmlOf(all)).toBe("<p>One</p>\r\n<li>Caf&eacute; &amp;\r\n<b>😀</b><br/>&nosuch;</li>");
});

const LINKED = '<p>Caf&eacute; <a href="/x">[+guide+]</a> here</p>';

test.each([
  [
    "on both sides of a link",
    ["A| Café guide here", "A Café guide there|"],
    'A Caf&eacute; <a href="/x">guide</a> there',
  ],
  ["over a link's words", ["Café m| here", "Café map| here"], 'Caf&eacute; <a href="/x">map</a> here'],
  ["after deleting a link's words", ["Café | here", "Café map| here"], 'Caf&eacute; <a href="/x">map</a> here'],
  ["a link away", ["Café |here"], "Caf&eacute; here"],
  ["tags and a new line", ["Café guide here\n<i>|"], 'Caf&eacute; <a href="/x">guide</a> here<br>&lt;i&gt;'],
])("typing %s leaves the other bytes as they are", (_, steps, html) => {
  expect(typedOver(LINKED, steps)).toBe(`<p>${html}</p>`);
});

test.each([
  ["<p>[+If+] a < b & c</p>", "If a <|b & c", "<p>If a &lt;b & c</p>"],
  ["<p>[+Cut+]&</p>", "Cut&copy|", "<p>Cut&amp;copy</p>"],
])("a bare sign in %s does not become markup", (written, step, html) => {
  expect(typedOver(written, [step])).toBe(html);
});
