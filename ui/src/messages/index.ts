// Every word of the interface. Problems arrive from the engine already in words.

import { attachments } from "./attachments";
import { changes } from "./changes";
import { conversation } from "./conversation";
import { field } from "./field";
import { history } from "./history";
import { longWork } from "./longWork";
import { records } from "./records";
import { settings } from "./settings";
import { shell } from "./shell";
import { tables } from "./tables";

export const m = {
  ...shell,
  ...attachments,
  ...conversation,
  ...changes,
  ...history,
  ...longWork,
  ...field,
  ...records,
  ...settings,
  ...tables,
};
