// Rich text as paragraphs of plain words that can be retyped. Every byte that is not retyped stays.

import type { Piece } from "../protocol.gen";

/** A letter as it is `shown`, and as the HTML spells it. A tag shows nothing, and a deleted letter has neither. */
type Unit = { shown: string; source: string; isNew?: boolean };
type Paragraph = { units: Unit[]; isChanged: boolean };

const INLINE = /^<\/?(?:a|abbr|b|br|code|del|em|font|i|ins|mark|s|small|span|strong|sub|sup|u|wbr)[\s/>]/i;
const BREAK = /^<br[\s/>]/i;
const LETTER = /&#?\w+;|\r\n|./gsu;
const SPELLINGS: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": "<br>" };

const spelt = (shown: string): Unit => ({ shown, source: SPELLINGS[shown] ?? shown });

function unitsOf(source: string): Unit[] {
  if (/^[\r\n]/.test(source)) return [{ shown: " ", source }];
  if (!/^&./.test(source)) return [{ shown: source, source }];
  const read = new DOMParser().parseFromString(source, "text/html").body.textContent ?? "";
  return [...read].length === 1 ? [{ shown: read, source }] : [...source].map((it) => ({ shown: it, source: it }));
}

/** The new text of a field. A tag between two paragraphs is one of its own, with no words. */
export function paragraphsOf(pieces: Piece[]): Paragraph[] {
  let last: Paragraph = { units: [], isChanged: false };
  const all = [last];
  for (const { kind, text, markup } of pieces) {
    if (markup && kind !== "removed" && !INLINE.test(text)) {
      last = { units: [], isChanged: false };
      all.push({ units: [{ shown: "", source: text }], isChanged: false }, last);
      continue;
    }
    last.isChanged ||= kind !== "same";
    if (kind === "removed") continue;
    const units = markup
      ? [{ shown: BREAK.test(text) ? "\n" : "", source: text }]
      : (text.match(LETTER) ?? []).flatMap(unitsOf);
    for (const unit of units) last.units.push({ ...unit, isNew: kind === "added" });
  }
  return all;
}

export const wordsOf = ({ units }: Paragraph) => units.map(({ shown }) => shown).join("");

/** Where its first new words stand among its words. */
export function firstNewWords({ units }: Paragraph): [number, number] {
  const start = units.findIndex(({ isNew }) => isNew);
  const end = units.findIndex(({ isNew }, at) => at > start && !isNew);
  const place = (at: number) => wordsOf({ units: units.slice(0, at), isChanged: true }).length;
  return start < 0 ? [0, 0] : [place(start), place(end < 0 ? units.length : end)];
}

/** After one edit in its box, which leaves the caret at the end of what was typed. */
export function retyped(paragraph: Paragraph, words: string, caret: number): Paragraph {
  const [letters, typed] = [paragraph.units.filter(({ shown }) => shown !== ""), [...words]];
  const most = Math.min(letters.length, typed.length);
  const afterCaret = [...words.slice(caret)].length;
  let [head, tail] = [0, 0];
  while (tail < Math.min(most, afterCaret) && letters.at(-1 - tail)?.shown === typed.at(-1 - tail)) tail++;
  while (head + tail < most && letters[head]?.shown === typed[head]) head++;
  while (head + tail < most && letters.at(-1 - tail)?.shown === typed.at(-1 - tail)) tail++;

  const gone = new Set(letters.slice(head, letters.length - tail));
  // A bare `<` or `&` is text only because of what follows it, so one in the retyped word is spelt out.
  const wordStart = letters.findLastIndex(({ shown }, at) => at < head && /\s/.test(shown)) + 1;
  const bare = new Set(letters.slice(wordStart, head).filter(({ source }) => source === "<" || source === "&"));
  const units = paragraph.units.map((unit) => {
    if (gone.has(unit)) return { shown: "", source: "" };
    return bare.has(unit) ? spelt(unit.shown) : unit;
  });
  // New letters take the place of deleted ones, so that retyped words keep their link.
  const after = paragraph.units.findIndex((unit) => unit === letters[head - 1]) + 1;
  const gap = units.findIndex(({ shown, source }, at) => at >= after && (shown !== "" || source === ""));
  const place = units[gap]?.source === "" ? gap : after;
  const added = typed.slice(head, typed.length - tail).map(spelt);
  return { ...paragraph, units: [...units.slice(0, place), ...added, ...units.slice(place)] };
}

/** A link or other element whose words were all deleted goes with them. */
export function htmlOf(paragraphs: Paragraph[]): string {
  const sources: string[] = [];
  for (const { source } of paragraphs.flatMap(({ units }) => units)) {
    const closes = INLINE.test(source) && /^<\/(\w+)/.exec(source)?.[1];
    const wasEmptied = closes && sources.at(-1) === "" && /^<(\w+)/.exec(sources.at(-2) ?? "")?.[1] === closes;
    if (wasEmptied) sources.splice(-2, 1);
    else if (source !== "" || sources.at(-1) !== "") sources.push(source);
  }
  return sources.join("");
}

export const linksIn = (paragraphs: Paragraph[]) => htmlOf(paragraphs).match(/<a\s/gi)?.length ?? 0;
