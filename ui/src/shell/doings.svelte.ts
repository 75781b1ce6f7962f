/** Something that was just done. `expire` makes it final, once it can no longer be undone. */
export type Done = { text: string; undo?: () => Promise<unknown>; expire?: () => Promise<unknown> };

const MOST_SHOWN = 3;

/** What the toasts say of a workspace. */
export class Doings {
  all = $state.raw<Done[]>([]);

  async add(done: Done) {
    this.all = [...this.all, done];
    if (this.all.length > MOST_SHOWN && this.all[0]) await this.end(this.all[0], "expire");
  }

  async end(done: Done, how: "undo" | "expire") {
    if (!this.all.includes(done)) return;
    this.all = this.all.filter((other) => other !== done);
    await done[how]?.();
  }
}
