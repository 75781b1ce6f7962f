import { render, screen } from "@testing-library/svelte";
import { expect, test, vi } from "vitest";
import page from "../index.html?raw";
import { Workspace } from "../src/shell/workspace.svelte";
import { backend, settle, workspaceWith } from "./support";

vi.stubGlobal(
  "ResizeObserver",
  class {
    observe() {}
    unobserve() {}
    disconnect() {}
  },
);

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
