import { number, percent } from "../format";
import { changes, plural } from "./grammar";

export const longWork = {
  memory: {
    short: (share: number) => `${percent(share)} full`,
    label: (share: number) => `The model's memory is ${percent(share)} full`,
    roomy: "There is room for more in this conversation.",
    tight: "Docket will soon summarise the older messages to make room.",
    kept: "Every message stays here, and the record of changes is never summarised away.",
    figures: (used: number, all: number) => `About ${number(used)} of ${number(all)} tokens.`,
    guessed: "The size of this model's memory is a guess.",
    setIt: "Set it",
    field: "Memory (context window)",
    fieldHint: "How many tokens the model can hold, such as 32000. Leave it empty to let Docket find out.",
  },
  summarised: {
    line: "Earlier messages were summarised to make room",
    partly: "Earlier messages were left out to make room",
    about: "The model now has these notes in place of the older messages, and Docket's own record of the changes.",
    notAll:
      "They could not all be summarised, so you may need to repeat something. The model still has this, and Docket's own record of the changes.",
  },
  rest: {
    notSent: (n: number) => `${changes(n)} ${plural(n, "was", "were")} not sent.`,
    review: "Review the rest",
    stopUndo: "Stop preparing the undo",
  },
};
