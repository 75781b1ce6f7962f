// What is said of a change in a few words: its name and its facts.

import type { Write } from "../conversation/rows";
import { m } from "../messages";
import { once } from "../parts/once";
import type { ChangeView, Edit, Fact, Field, RecordedChange, Shown } from "../protocol.gen";

export type Recorded = RecordedChange & { call: Write };

/** The engine sets the `change` of each. */
export const recorded = (change: RecordedChange) => change as Recorded;
export const idOf = ({ call }: Recorded) => call.change.id;
export const nameOf = ({ change, title }: Write) => change.record?.name ?? title;
/** When it left, or else when it was proposed. */
export const timeOf = ({ call, proposed_at }: Recorded) => call.started_at ?? proposed_at;

const languages = once(() => new Intl.DisplayNames("en", { type: "language", languageDisplay: "standard" }));

export function languageName(code: string): string {
  try {
    return languages().of(code) ?? code;
  } catch {
    return code;
  }
}

/** These speak for themselves, and come first. */
const UNLABELLED = ["Path", "Language"];

/** A word or an id, with nothing in it that is hard to see. */
const BRIEF = /^[\p{L}\p{N}_.-]{1,24}$/u;

export const factOf = ({ record }: ChangeView, wanted: string) =>
  record?.facts.find(({ label }) => label === wanted)?.text;
const briefText = ({ value }: Field) => (value.type === "text" && BRIEF.test(value.text) ? value.text : null);

/** How many values an item of a list of fields sets. One that is no field cannot be told by an edit. */
function valuesIn(item: Shown): number {
  if (item.type !== "fields") return Infinity;
  const [first, second, ...more] = item.fields.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const isPair = first?.name === "name" && first.value.type === "text" && second?.name === "value" && more.length === 0;
  return isPair ? 1 : item.fields.length;
}

/** A list of fields can name one twice, and its edit then tells of only the last. */
function outnumbers({ name, value }: Field, edits: Edit[]): boolean {
  if (value.type !== "list" || edits.some((edit) => edit.name === name)) return false;
  return value.items.reduce((sum, item) => sum + valuesIn(item), 0) > edits.length;
}

/** Fields that would share a label, such as `Title` and `__Title`, go by their names. */
export function editsOf({ record }: ChangeView): Edit[] {
  const uses = new Map<string, number>();
  for (const { label } of record?.edits ?? []) uses.set(label, (uses.get(label) ?? 0) + 1);
  return record?.edits.map((edit) => (uses.get(edit.label) === 1 ? edit : { ...edit, label: edit.name })) ?? [];
}

/** The arguments that neither the edits nor the record's name and facts stand for. */
function uncovered({ fields, record }: ChangeView): Field[] {
  if (!record) return fields;
  // With no edit to show, whatever the holder of the values has in it would go unseen.
  const covered = new Set(record.edits.length > 0 ? record.covers : []);
  const named = record.name !== null && record.facts.length > 0 ? record.key : [];
  return fields.filter((it) => (covered.has(it.name) ? outnumbers(it, record.edits) : !named.includes(it.name)));
}

/** Whether an argument only says where the record is, as its id or its site does. It then stands among the facts. */
function isWhereabouts(change: ChangeView, field: Field): boolean {
  const text = briefText(field);
  if (text === null || !change.record?.name) return false;
  return change.record.key.includes(field.name) || Boolean(factOf(change, "Path")?.split("/").includes(text));
}

/** The arguments that need a line of their own beside the edits. */
export const otherFields = (change: ChangeView) => uncovered(change).filter((field) => !isWhereabouts(change, field));

/** The folder that all these records are in, if their paths are worth shortening by it. */
export function commonFolder(changes: ChangeView[]): string {
  const [first, ...others] = changes.flatMap((change) => factOf(change, "Path") ?? []);
  if (first === undefined || others.length === 0) return "";
  let folder = first.slice(0, first.lastIndexOf("/") + 1);
  for (const path of others) {
    while (!path.startsWith(folder)) folder = folder.slice(0, folder.slice(0, -1).lastIndexOf("/") + 1);
  }
  return folder.length > 1 ? folder : "";
}

/** `folder` is left out of the path. */
export function factsOf(change: ChangeView, folder = ""): string[] {
  const rank = ({ label }: Fact) => (UNLABELLED.includes(label) ? UNLABELLED.indexOf(label) : UNLABELLED.length);
  const facts = (change.record?.facts ?? [])
    .filter(({ text }) => text !== "" && text !== "null")
    .sort((a, b) => rank(a) - rank(b))
    .map(({ label, text }) => {
      if (label === "Language") return languageName(text);
      if (label === "Path") return folder ? m.change.below(text.slice(folder.length)) : text;
      return label === "Workflow state" ? text : m.change.fact(label, text);
    });
  const whereabouts = uncovered(change).filter((field) => isWhereabouts(change, field));
  return [...facts, ...whereabouts.map((field) => m.change.fact(field.label, briefText(field) ?? ""))];
}

/** What tells its record from another of the same name: a short id, and the language. */
export function marksOf(change: ChangeView): string[] {
  const language = factOf(change, "Language");
  const keys = change.fields.filter(({ name }) => change.record?.key.includes(name));
  const ids = keys.flatMap((field) => briefText(field) ?? []).filter((id) => id !== language);
  return language ? [...ids, languageName(language)] : ids;
}
