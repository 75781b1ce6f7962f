import { number } from "../format";
import type { PracticeSwitch } from "../protocol.gen";
import { changes, count, lists, plural } from "./grammar";

export const records = {
  form: {
    notSet: "Not set",
    localTime: "In this computer’s time.",
    pairName: "Name",
    pairValue: "Value",
    row: (list: string, place: number) => `${list} ${number(place)}`,
    add: "Add",
    addTo: (list: string) => `Add to ${list}`,
    remove: (row: string) => `Remove ${row}`,
    notReady: "Nothing was sent. Put this right first:",
    missing: (field: string) => `${field} is needed.`,
    notANumber: (field: string, whole: boolean, least: number | null, most: number | null) => {
      const kind = `${field} must be ${whole ? "a whole number" : "a number"}`;
      if (least !== null) return most === null ? `${kind} of at least ${least}.` : `${kind} from ${least} to ${most}.`;
      return most === null ? `${kind}, such as ${whole ? "3" : "2.5"}.` : `${kind} of at most ${most}.`;
    },
    twoReadings: (field: string, typed: string) =>
      `“${typed}” in ${field} can be read in two ways. Type ${typed.replace(/[,.]/, "")} or ${Number(typed.replace(",", "."))}.`,
    sameName: (field: string) => `${field} has the same name twice.`,
    rounded: (field: string) => `${field} holds a number that is too long for this form to send exactly.`,
    within: (field: string, fault: string) => `${field}: ${fault}`,
  },

  runTool: {
    title: "Run a tool",
    about: "Fill in a form yourself. No model is asked.",
    filter: "Find a tool",
    none: "No service has offered a tool yet. Connect one once, and its tools stay listed with no signal.",
    noMatch: "Nothing matches.",
    more: (n: number) => `${number(n)} more. Type to narrow the list.`,
    writes: "Makes a change",
    noFields: "This tool needs nothing filled in.",
    run: "Run",
    review: "Review the change",
  },

  records: {
    title: "Records",
    all: "All records",
    filter: "Find a record",
    pinned: "Pinned",
    recent: "Recently read",
    emptyTitle: "No saved records yet",
    emptyText:
      "Each record that is read in a conversation is saved here, so that you can read and change it with no signal.",
    noMatch: "No saved record matches.",
    more: (n: number) => `Show ${number(n)} more`,
    asOf: (when: string) => `as of ${when}`,
    pin: "Pin",
    unpin: "Unpin",
    pinNamed: (name: string) => `Pin ${name}`,
    unpinNamed: (name: string) => `Unpin ${name}`,
    waiting: "Change waiting",
    waitingText: "A change to this record waits in the outbox. The form already includes it.",
    asRead: "As last read",
    refresh: "Read again",
    refreshing: "Reading it again…",
    savedCopy: "No signal, so this is the saved copy.",
    edit: "Edit all fields",
    readOnly: "Docket cannot change this record from a form.",
    lookOnly: (service: string) => `Your profile for ${service} allows no changes.`,
    edited: (fields: string[]) => `Edited: ${lists().format(fields)}`,
    discard: "Discard",
    review: "Review the change",
    moved: (fields: string[]) => `${lists().format(fields)} changed in the service while you were editing.`,
    movedText: "What you typed is kept, and would replace it. It now holds:",
    takeTheirs: "Use the service’s",
  },

  signal: {
    none: "No signal",
    waiting: (n: number) => `${changes(n)} ${plural(n, "waits", "wait")} to be sent`,
    waitingShort: (n: number) => `${number(n)} waiting`,
    waitingNamed: (n: number) => `${number(n)} waiting to be sent`,
    willWait: (n: number, of: number) =>
      `No signal. ${n < of ? changes(n) : plural(n, "This change", "These changes")} will wait in the outbox.`,
    restsOnCopy: "The review uses a saved copy, which is checked first.",
    unanswered: "The model gave no answer here.",
    kept: "Your message is kept here.",
    offer: "Your saved records can be read and changed without a model.",
    allRecords: (n: number) => `See all ${count(n, "saved record", "saved records")}`,
  },

  badDay: {
    title: "Practise a bad day",
    about: "Make the practice services go wrong on purpose, and see what Docket does. Nothing real is touched.",
    switches: {
      colleague_edits: {
        name: "A colleague edits first",
        text: "Send a change. A colleague gets to the record first, so Docket holds yours back and asks you again.",
      },
      false_success: {
        name: "A false success",
        text: "Send a change. The service says yes and does nothing. Docket reads it back and says it did not stick.",
      },
      lost_answer: {
        name: "A lost answer",
        text: "Send a change. No answer comes, so Docket reads the record to find out, and never sends it twice.",
      },
      no_signal: {
        name: "No signal",
        text: "Get your jobs under Today first, then complete one. It waits, and goes out once when this is off.",
      },
    } satisfies Record<PracticeSwitch, { name: string; text: string }>,
    sign: (names: string[]) => `Practising: ${lists().format(names.map((name) => name.toLowerCase()))}`,
    noGuide: {
      message: "With no signal, the guide cannot be reached.",
      next_step: "Try again once the signal is back.",
    },
    on: "On",
    off: "Off",
    change: "Switches",
    turnOff: "Turn off",
    done: "Done",
  },
};
