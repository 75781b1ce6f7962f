import { expect, test } from "vitest";
import { Drafts } from "../src/composer/drafts.svelte";
import { backend, later, problem, settle } from "./support";

const saved = (conversation: number | null, text: string) => ({
  name: "save_draft",
  input: { conversation, text },
});
const sent = (conversation: number | null, text: string) => ({
  name: "send",
  input: { conversation, text, attachments: [] },
});

test("each conversation's latest text is saved once", async () => {
  const received = backend();
  const drafts = new Drafts();
  drafts.edit(1, "Cl");
  drafts.edit(1, "Close");
  drafts.edit(null, "New");
  await settle();
  expect(received).toEqual([saved(1, "Close"), saved(null, "New")]);
});

test("a save that was due does not bring back a sent text", async () => {
  const received = backend({ send: () => 1 });
  const drafts = new Drafts();
  drafts.edit(1, "Close it");
  drafts.send(1);
  await settle();
  expect(received).toEqual([sent(1, "Close it"), saved(1, "")]);
});

test("a send waits for a save that is under way", async () => {
  const save = later();
  const received = backend({ save_draft: () => save.promise, send: () => 1 });
  const drafts = new Drafts();
  drafts.edit(1, "Close it");
  await settle();
  drafts.send(1);
  await settle();
  expect(received).toEqual([saved(1, "Close it")]);

  save.resolve(null);
  await settle();
  expect(received).toEqual([saved(1, "Close it"), sent(1, "Close it")]);
});

test("a refused text comes back, before whatever was typed meanwhile", async () => {
  const reply = later();
  const received = backend({ send: () => reply.promise });
  const drafts = new Drafts();
  drafts.edit(1, "Close it");
  const refused = expect(drafts.send(1)).rejects.toEqual(problem);
  drafts.edit(1, " today");
  reply.reject(problem);
  await refused;
  await settle();
  expect(drafts.text(1)).toBe("Close it today");
  expect(received.at(-1)).toEqual(saved(1, "Close it today"));
});

test("a starter prompt leaves the draft, which follows into the conversation that it began", async () => {
  const received = backend({ send: () => 9 });
  const drafts = new Drafts();
  drafts.edit(null, "Half a thought");
  await drafts.send(null, "Which sites do we have?");
  await settle();
  expect([drafts.text(null), drafts.text(9)]).toEqual(["", "Half a thought"]);
  expect(received).toContainEqual(saved(9, "Half a thought"));
});

test("a stored draft does not replace what was typed while it was read", async () => {
  backend({ draft: () => "Stored" });
  const drafts = new Drafts();
  drafts.load(1);
  drafts.load(2);
  drafts.edit(1, "Typed");
  await settle();
  expect([drafts.text(1), drafts.text(2)]).toEqual(["Typed", "Stored"]);
});

test("nothing is saved into the next workspace, or into a deleted conversation", async () => {
  const received = backend();
  const [left, deleted] = [new Drafts(), new Drafts()];
  left.edit(1, "Private");
  left.close();
  deleted.edit(1, "Gone");
  deleted.forget(1);
  await settle();
  expect(received).toEqual([]);
});

const rota = { name: "Rota", body: { type: "text", text: "Nights" } } as const;

test("attachments stay with their conversation, once each, and go with its message alone", async () => {
  const received = backend({ send: ({ conversation }) => conversation });
  const drafts = new Drafts();
  drafts.add(1, { text: "", attachments: [rota] });
  drafts.add(1, { text: "Read it", attachments: [{ ...rota }] });
  drafts.edit(2, "Other");
  await drafts.send(2);
  await drafts.send(1, "A starter");
  await drafts.send(1);
  expect(received.filter(({ name }) => name === "send").map(({ input }) => input)).toEqual([
    { conversation: 2, text: "Other", attachments: [] },
    { conversation: 1, text: "A starter", attachments: [] },
    { conversation: 1, text: "Read it", attachments: [rota] },
  ]);
  expect(drafts.attachments(1)).toEqual([]);
});

test("attachments come back with a message that was refused", async () => {
  backend({ send: () => Promise.reject(problem) });
  const drafts = new Drafts();
  drafts.add(null, { text: "", attachments: [rota] });
  await expect(drafts.send(null)).rejects.toBe(problem);
  expect(drafts.attachments(null)).toEqual([rota]);
});

test("stored attachments come back beside a new one, and what is left after a removal is saved", async () => {
  const received = backend({ draft: () => "", unsent_attachments: () => [rota] });
  const [drafts, photo] = [new Drafts(), { ...rota, name: "Photo" }];
  drafts.load(1);
  drafts.add(1, { text: "", attachments: [photo] });
  await settle();
  drafts.detach(1, photo);
  await settle();
  expect(received.filter(({ name }) => name === "save_unsent_attachments").map(({ input }) => input)).toEqual([
    { conversation: 1, attachments: [rota, photo] },
    { conversation: 1, attachments: [rota] },
  ]);
});

test("a file stays with the conversation that it came to, and one that was stopped is dropped", () => {
  const received = backend();
  const drafts = new Drafts();
  const reading = { type: "reading", fraction: null } as const;
  for (const file of [1, 2]) drafts.readings.apply({ type: "file", file, name: "Rota", state: reading }, 7);
  drafts.readings.stop(2);
  drafts.readings.apply({ type: "file", file: 1, name: "Rota", state: { type: "read", attachment: rota } }, 8);
  drafts.readings.apply({ type: "file", file: 2, name: "Rota", state: { type: "refused", problem } }, 7);
  expect([drafts.attachments(7), drafts.attachments(8)]).toEqual([[rota], []]);
  expect([drafts.readings.at(7), drafts.readings.problems(7)]).toEqual([[], []]);
  expect(received).toContainEqual({ name: "stop_reading", input: { file: 2 } });
});
