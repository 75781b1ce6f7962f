// Lays out a field's pieces for reading. What stays may be shortened, and what changes never is.

import { readable } from "../format";
import { inWords, isCode, namesAStatus } from "../forms/choices";
import { speltOut } from "../parts/reveal";
import type { Piece, PieceKind, RecordView } from "../protocol.gen";

/** `before` and `after` show one value alone, with the places where the other differs marked. */
export type Side = "both" | "before" | "after";
export type Part = { text: string; markup: boolean };
export type Run = { kind: "same"; text: string } | { kind: "gap" } | { kind: "removed" | "added"; parts: Part[] };

/** The characters that are kept on each side of a change. */
const CONTEXT = 48;
/** Leaving out less than this would save nothing. */
const SHORTEST_GAP = 48;
const ENDS_A_LINE = /^<\/?(?:p|div|br|hr|h[1-6]|li|[uod]l|d[td]|t[rdh]|table|blockquote|section|figure)\b/i;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: "\u00A0" };

const decoded = (text: string) =>
  text.replace(/&(#?\w+);/g, (entity, name: string) => (Object.hasOwn(ENTITIES, name) && ENTITIES[name]) || entity);

/** Unchanged tags are out of sight, but still keep one paragraph from running into the next. */
function asRead(same: Piece[], isRich: boolean): string {
  const text = same.map(({ text, markup }) => (markup ? (ENDS_A_LINE.test(text) ? "\n" : "") : text)).join("");
  if (!isRich) return text;
  return decoded(text.replace(/[ \t\r\n]+/g, (space) => (space.includes("\n") ? "\n" : " ")));
}

/** Cuts at the end of the line, else between words, and never inside a character. */
const head = (text: string) => text.slice(0, CONTEXT).replace(/\r?\n.*|\s+\S*$|[\uD800-\uDBFF]$/s, "");
const tail = (text: string) => text.slice(-CONTEXT).replace(/^.*\n(?=\s*\S)|^\S*\s+(?=\S)|^[\uDC00-\uDFFF]/s, "");

function shortened(text: string, afterChange: boolean, beforeChange: boolean): Run[] {
  const [keepsHead, keepsTail] = [afterChange || !beforeChange, beforeChange];
  if (text.length < (Number(keepsHead) + Number(keepsTail)) * CONTEXT + SHORTEST_GAP) return [{ kind: "same", text }];
  const kept = (keeps: boolean, text: string): Run[] => (keeps ? [{ kind: "same", text }] : []);
  return [...kept(keepsHead, head(text)), { kind: "gap" }, ...kept(keepsTail, tail(text))];
}

function byKind(pieces: Piece[]): { kind: PieceKind; pieces: Piece[] }[] {
  const stretches: { kind: PieceKind; pieces: Piece[] }[] = [];
  for (const piece of pieces) {
    const last = stretches.at(-1);
    if (last?.kind === piece.kind) last.pieces.push(piece);
    else stretches.push({ kind: piece.kind, pieces: [piece] });
  }
  return stretches;
}

export function toRuns(pieces: Piece[], side: Side, whole: boolean): Run[] {
  const isRich = pieces.some(({ markup }) => markup);
  const hidden = { both: null, before: "added", after: "removed" }[side];
  const stretches = byKind(pieces.filter(({ text }) => text !== ""));
  const lastShown = stretches.findLastIndex(({ kind }) => kind !== hidden);
  const runs = stretches.flatMap(({ kind, pieces }, place): Run[] => {
    if (kind === hidden) return [];
    if (kind !== "same") return [{ kind, parts: pieces }];
    const [isFirst, isLast] = [place === 0, place === stretches.length - 1];
    let text = asRead(pieces, isRich);
    if (isRich && isFirst) text = text.trimStart();
    if (isRich && place === lastShown) text = text.trimEnd();
    return whole ? [{ kind, text }] : shortened(text, !isFirst, !isLast);
  });
  return runs.map((run) => (run.kind === "same" ? { ...run, text: speltOut(run.text) } : run));
}

/** Where the first new words stand in the new value, if its pieces spell it. */
export function firstAddition(pieces: Piece[], text: string): [number, number] | null {
  let from = 0;
  for (const piece of pieces) {
    if (piece.kind === "added") return text.startsWith(piece.text, from) ? [from, from + piece.text.length] : null;
    if (piece.kind === "same") from += piece.text.length;
  }
  return null;
}

const WORDING = /(?<name>\s(?:text|alt|title))="(?<words>[^"<>=]*)"/g;

/** A link or image field is one tag. Where its translation differs only in wording, both sides are those words. */
export function wordedSides(source: Piece[], translated: Piece[]): [Piece[], Piece[]] {
  const read = ([tag, ...more]: Piece[]) => {
    if (!tag?.markup || more.length > 0) return null;
    const words = [...tag.text.matchAll(WORDING)].flatMap(({ groups }) => groups?.words || []).join(" · ");
    const piece: Piece = { kind: "same", text: decoded(words), markup: false };
    return words ? { pieces: [piece], rest: tag.text.replace(WORDING, "$<name>") } : null;
  };
  const [from, to] = [read(source), read(translated)];
  return from && to && from.rest === to.rest ? [from.pieces, to.pieces] : [source, translated];
}

/** How to put a field's values in words, if each that its row shows is one whole code, or each one whole time. */
export function wordingOf(record: RecordView | null, field: string): ((value: string) => string) | undefined {
  const diffs = [...(record?.edits ?? []), ...(record?.moved ?? [])].filter(({ label }) => label === field);
  const isWhole = (pieces: Piece[]) => pieces.length < 2 || pieces.map(({ kind }) => kind).join() === "removed,added";
  if (!diffs.every(({ pieces }) => isWhole(pieces))) return undefined;
  const values = [...new Set(diffs.flatMap(({ pieces }) => pieces.map(({ text }) => text)))];
  if (namesAStatus(field) && values.every(isCode)) return inWords;
  // Two spellings of one moment would pass for no change.
  const areTimes = values.every((value) => readable(value) !== value);
  return areTimes && new Set(values.map(readable)).size === values.length ? readable : undefined;
}
