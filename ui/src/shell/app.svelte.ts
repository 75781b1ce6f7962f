import { aboutUnsavedData, asProblem, shell, subscribe } from "../backend";
import { Task } from "../parts/task.svelte";
import type { AppView, Event, ExportedWorkspace, MenuAction, Problem } from "../protocol.gen";
import { Updates } from "./updates.svelte";
import { Workspace } from "./workspace.svelte";

/** The window's state outside any one workspace. */
class App {
  view = $state.raw<AppView | null>(null);
  workspace = $state.raw<Workspace | null>(null);
  /** Problems that have no place of their own on screen. */
  problems = $state.raw<Problem[]>([]);
  /** Whether the two steps of set-up stand in front of the workspace. */
  settingUp = $state(false);
  readonly opening = new Task();
  readonly updates = new Updates();
  /** The file that was just written, until the person has read what it lacks. */
  exported = $state.raw<ExportedWorkspace | null>(null);

  async start() {
    await subscribe((event) => this.#apply(event));
    const view = await shell("app");
    if (!this.view) this.#show(view);
  }

  /** Runs a command that opens a workspace, once what was typed in the present one is safe. */
  open(command: () => Promise<unknown>) {
    return this.opening.run(async () => {
      await this.workspace?.flush();
      await command();
    });
  }

  async connectServices() {
    this.settingUp = true;
    await this.open(() => shell("open_own_workspace"));
    if (this.opening.problem) this.settingUp = false;
  }

  async exportWorkspace() {
    await this.workspace?.flush();
    this.exported = await shell("export_workspace");
  }

  report(error: unknown) {
    const problem = asProblem(error);
    this.problems = [...this.problems.filter(({ message }) => message !== problem.message).slice(-2), problem];
  }

  dismiss(problem: Problem) {
    this.problems = this.problems.filter((other) => other !== problem);
  }

  /** The person has gone to another screen or conversation. */
  moveOn() {
    this.problems = this.problems.filter((problem) => aboutUnsavedData.has(problem));
    this.opening.problem = null;
  }

  #apply(event: Event) {
    // The engine tells this way of what it could not save or send in the background.
    if (event.type === "problem") aboutUnsavedData.add(event.problem);
    if (event.type === "app") this.#show(event.app);
    else if (event.type === "problem") this.report(event.problem);
    else if (event.type === "menu") this.#carryOut(event.action);
    else this.workspace?.apply(event);
  }

  #carryOut(action: MenuAction) {
    if (["new_conversation", "search", "settings", "about"].includes(action)) this.settingUp = false;
    const actions: Record<MenuAction, () => unknown> = {
      new_conversation: () => this.workspace?.show(null),
      search: () => this.workspace?.search(),
      open_file: () => this.open(() => shell("pick_workspace_file")),
      open_folder: () => this.open(() => shell("pick_workspace")),
      export_workspace: () => this.exportWorkspace(),
      settings: () => this.workspace?.showSettings(this.workspace.settings ?? { section: "models" }),
      practice: () => this.open(() => shell("open_practice")),
      check_for_update: () => this.updates.check(this.view?.updates.type === "off"),
      about: () => this.workspace?.showSettings({ section: "about" }),
    };
    actions[action]();
  }

  #show(view: AppView) {
    const before = this.view;
    this.view = view;
    if (view.open?.opening !== before?.open?.opening) {
      const previous = this.workspace;
      previous?.close();
      this.workspace = view.open && new Workspace(view.open);
      this.workspace?.load();
      // Resetting the practice data opens the same workspace anew, and the person is still in Settings.
      if (previous?.settings && previous.open.folder === view.open?.folder) {
        this.workspace?.showSettings(previous.settings);
      }
      this.problems = [];
    }
    // The first screen has a place for this problem. An open workspace has none.
    if (view.open && view.problem && view.problem.message !== before?.problem?.message) this.report(view.problem);
  }
}

export const app = new App();
