/** Something that was just done. `expire` makes it final, once it can no longer be undone. */
export type Done = { text: string; undo?: () => Promise<unknown>; expire?: () => Promise<unknown> };

const MOST_SHOWN = 3;

/** What the toasts say of a workspace. */
export class Doings {
  all = $state.raw<Done[]>([]);

  add(done: Done) {
    // To make room must not make anything final before its time.
    const spare = this.all.length >= MOST_SHOWN && this.all.find(({ expire }) => !expire);
    this.all = [...this.all.filter((other) => other !== spare), done];
  }

  async end(done: Done, how: "undo" | "expire") {
    if (!this.all.includes(done)) return;
    this.all = this.all.filter((other) => other !== done);
    await done[how]?.();
  }
}
