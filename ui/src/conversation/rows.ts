import { m } from "../messages";
import type {
  Attachment,
  CallView,
  ChangeView,
  Denial,
  EntryId,
  Item,
  ItemBody,
  Notice,
  Receipt,
  Timestamp,
  Usage,
} from "../protocol.gen";
import { listsUnder } from "../tables/place";

export type Answer = Extract<ItemBody, { type: "answer" }>;
export type MessageRow = Extract<Row, { type: "message" }>;
export type Write = CallView & { change: ChangeView };

/** A message that is `direct` stands for a button, and cannot be sent again. */
export type Row = { key: string } & (
  | { type: "message"; id: EntryId; text: string; attachments: Attachment[]; branches: EntryId[]; direct: boolean }
  | { type: "speaker"; model: string; remote: boolean }
  /** `usage` is that of the whole turn so far, which began with `message`. */
  | { type: "answer"; item: Item; answer: Answer; usage: Usage | null; message: EntryId | null }
  /** `until` is the last answer whose reads it holds. */
  | { type: "calls"; calls: CallView[]; until: EntryId }
  | { type: "read"; call: CallView }
  | { type: "result"; call: CallView }
  | { type: "review"; at: Timestamp; writes: Write[]; remarks: string[] }
  | { type: "table"; call: CallView }
  | { type: "pictures"; call: CallView }
  | { type: "receipt"; call: CallView; receipt: Receipt }
  | { type: "denial"; call: CallView; denial: Denial }
  | { type: "notice"; notice: Notice; last: boolean }
);

export const toolOf = ({ connection, tool }: CallView) => `${connection}\n${tool}`;
export const titleOf = ({ service, tool, title }: CallView) => (service === null && m.builtIn.get(tool)) || title;

const isWrite = (call: CallView): call is Write => call.change !== null;
const waitsToRead = ({ state }: CallView) => state === "unconfirmed" || state === "unapproved";

/** A row's key starts with its type and its item's id. */
export const firstRowOf = (rows: Row[], entry: EntryId) =>
  rows.find((row) => (row.type === "calls" ? row.until : Number(row.key.split(" ")[1])) >= entry);

/** Lays a conversation out. Reads with nothing else between them share a row, across answers too. */
export function toRows(items: Item[]): Row[] {
  const rows: Row[] = [];
  let model: string | undefined;
  let usage: Usage | null = null;
  let steps: Answer[] = [];
  let message: MessageRow | undefined;
  for (const item of items) {
    const { id, body } = item;
    const key = `${body.type} ${id}`;
    if (body.type === "message") {
      const { text, attachments } = body;
      message = { key, type: "message", id, text, attachments, branches: item.branches ?? [], direct: false };
      rows.push(message);
      usage = null;
      steps = [];
      continue;
    }
    if (body.type === "notice") {
      rows.push({ key, type: "notice", notice: body.notice, last: item === items.at(-1) });
      continue;
    }

    if (body.direct) {
      if (message) message.direct = true;
      addCalls(rows, item, body);
      continue;
    }

    const { remote, blocks, reasoning, state } = body;
    if (remote || body.model !== (model ?? body.model)) {
      rows.push({ key: `speaker ${id}`, type: "speaker", model: body.model, remote });
    }
    model = body.model;
    usage = sum(usage, body.usage);

    // A remote agent writes its answer from the calls that it has made. A model's calls follow its words.
    if (remote) addCalls(rows, item, body);
    if (blocks.length > 0 || reasoning.length > 0 || state === "streaming") {
      rows.push({ key, type: "answer", item, answer: body, usage, message: message?.id ?? null });
    }
    if (!remote) addCalls(rows, item, body);
    for (const call of listsUnder(body, steps)) rows.push({ key: `table ${id} ${call.id}`, type: "table", call });
    steps.push(body);
  }
  return rows;
}

function addCalls(rows: Row[], { id, at }: Item, { calls, direct, remarks }: Answer) {
  const key = (type: Row["type"], call?: CallView) => `${type} ${id} ${call?.id ?? ""}`;

  const reads = calls.filter((call) => !isWrite(call) && !waitsToRead(call) && call.state !== "preparing");
  const addPictures = (from: CallView[]) => {
    for (const call of from) if (call.pictures > 0) rows.push({ key: key("pictures", call), type: "pictures", call });
  };
  if (direct) {
    for (const call of reads.filter(({ denial }) => !denial)) {
      rows.push({ key: key("result", call), type: call.table ? "table" : "result", call });
    }
  } else {
    const before = rows.at(-1);
    if (reads.length > 0 && before?.type === "calls") [before.calls, before.until] = [[...before.calls, ...reads], id];
    else if (reads.length > 0) rows.push({ key: key("calls"), type: "calls", calls: reads, until: id });
    addPictures(reads);
    for (const call of reads) if (call.table?.made) rows.push({ key: key("table", call), type: "table", call });
  }
  for (const call of calls.filter(waitsToRead)) rows.push({ key: key("read", call), type: "read", call });

  const writes = calls.filter(isWrite);
  if (writes.length > 0) rows.push({ key: key("review"), type: "review", at, writes, remarks });
  addPictures(writes);

  for (const call of calls) {
    const [receipt, denial] = [call.change?.receipt, call.denial];
    if (receipt) rows.push({ key: key("receipt", call), type: "receipt", call, receipt });
    if (denial) rows.push({ key: key("denial", call), type: "denial", call, denial });
  }
}

function sum(a: Usage | null, b: Usage | null): Usage | null {
  return a && b ? { input: a.input + b.input, cached: a.cached + b.cached, output: a.output + b.output } : (a ?? b);
}
