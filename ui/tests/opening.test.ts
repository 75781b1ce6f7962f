import { render, screen } from "@testing-library/svelte";
import { expect, test } from "vitest";
import page from "../index.html?raw";
import type { ConversationSummary } from "../src/protocol.gen";
import { Workspace } from "../src/shell/workspace.svelte";
import { backend, click, later, problem, settle, workspaceWith } from "./support";

test("what is typed while Docket opens joins the stored draft", async () => {
  const { open, view } = workspaceWith({});
  const received = backend({
    workspace: () => view,
    draft: () => "Rename ",
    list_conversations: () => [],
    changes_needing_person: () => [],
    outbox: () => [],
    unsent_attachments: () => [],
  });
  document.body.innerHTML = page;
  screen.getByRole("textbox", { hidden: true }).value = "SunVault";
  const { default: WorkspaceScreen } = await import("../src/shell/WorkspaceScreen.svelte");

  const workspace = new Workspace(open);
  workspace.load();
  await settle();
  render(WorkspaceScreen, { workspace });
  await settle();

  expect(screen.getByRole("textbox").value).toBe("Rename SunVault");
  expect(received).toContainEqual({ name: "save_draft", input: { conversation: null, text: "Rename SunVault" } });
});

test("a list of conversations that fails says so, loses no event, and can be tried again", async () => {
  const { open, view } = workspaceWith({});
  const summary: ConversationSummary = { id: 1, title: "Old", shelf: "recent", updated_at: 1, turn: { type: "idle" } };
  let list = later<ConversationSummary[]>();
  backend({
    workspace: () => view,
    draft: () => "",
    list_conversations: () => list.promise,
    changes_needing_person: () => [],
    outbox: () => [],
  });
  const { default: WorkspaceScreen } = await import("../src/shell/WorkspaceScreen.svelte");
  const workspace = new Workspace(open);
  workspace.load();
  await settle();
  render(WorkspaceScreen, { workspace });
  workspace.apply({ type: "workspace", workspace: { ...view, name: "Renamed" } });
  list.reject(problem);
  await settle();
  expect(screen.getByRole("alert").textContent).toContain("could not be listed. The disk is full.");
  expect(workspace.view.name).toBe("Renamed");

  list = later();
  list.resolve([summary]);
  await click("Try again");
  await settle();
  expect([screen.queryByRole("alert"), workspace.conversations]).toEqual([null, [summary]]);
});
