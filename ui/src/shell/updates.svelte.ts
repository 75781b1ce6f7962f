import { shell } from "../backend";
import { Task } from "../parts/task.svelte";

/** What the person has done about updates in this run. */
export class Updates {
  readonly checking = new Task();
  readonly installing = new Task();
  /** They asked, so they also hear that there is nothing new. */
  wasAsked = $state(false);
  /** The version to which they said "Later". */
  putOff = $state<string | null>(null);

  /** With updates turned off, there is nothing to look for. */
  async check(areOff = false) {
    this.wasAsked = true;
    this.putOff = null;
    this.installing.problem = null;
    if (!areOff) await this.checking.run(() => shell("check_for_update"));
  }

  dismiss(version: string | null) {
    this.wasAsked = false;
    this.putOff = version;
    this.checking.problem = null;
    this.installing.problem = null;
  }
}
