// Files in a message, and a translation in its review.

import { number } from "../format";

export const attachments = {
  files: {
    attach: "Attach files",
    drop: "Drop to attach",
    dropToNew: "Drop to attach to a new conversation",
    kinds: "Photos, PDF, Word, Excel, CSV and text",
    reading: (name: string) => `Reading ${name}…`,
    stop: (name: string) => `Stop reading ${name}`,
    sendsWhenRead: "Sends once the files are read…",
    attached: (name: string) => `${name} is attached.`,
    characters: (n: number) => (n === 1 ? "1 character" : `${number(n)} characters`),
    asText: "The model gets this text, and not the file. It reads a long one in parts.",
    asPicture: "The model gets this picture as you see it here.",
    more: "Show more",
    notToAgent: "A remote agent cannot take pictures.",
    tooLarge: (name: string, megabytes: number) => ({
      message: `“${name}” is larger than ${megabytes} MB.`,
      next_step: "Attach only the part that you need.",
    }),
  },

  translation: {
    target: "Translation",
    replaces: (language: string) => `Replaces existing text in ${language}:`,
    markupDiffers: (language: string) => `Its markup differs from the text in ${language}, where it is marked.`,
  },
};
