import { expect, test } from "vitest";
import { app } from "../src/shell/app.svelte";
import { backend, newWorkspace, problem } from "./support";

test("moving on takes a toast away, unless it says that a draft is not saved", async () => {
  backend({ save_draft: () => Promise.reject(problem) });
  const { drafts } = newWorkspace();
  drafts.edit(null, "Hello");
  await drafts.flush().catch((error: unknown) => app.report(error));
  app.report({ ...problem, message: "The link did not open." });
  expect(app.problems).toHaveLength(2);
  app.moveOn();
  expect(app.problems).toEqual([problem]);
});
