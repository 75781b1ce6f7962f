import { number } from "../format";
import { count, lists, plural } from "./grammar";

const figure = (n: number | null) => (n === null ? "unknown" : number(n));

export const field = {
  operator: {
    question: "What does dispatch call you?",
    why: "It says which jobs are yours, so spell it exactly as they do. It is saved on this computer, and told to the model.",
    example: (name: string) => `Such as ${name}`,
    save: "Save name",
    saved: "Saved.",
    skip: "Not now",
  },

  card: {
    open: "Open source",
    openIn: (name: string, service: string) => `Open source: ${name} in ${service}`,
    actions: (name: string) => `Actions for ${name}`,
    note: "Note",
    noteHint: "It is added to the end of the text, with the time. Nothing there is replaced.",
    reviewNote: "Review the note",
    notUploaded: (names: string[], isAhead: boolean) =>
      `${plural(names.length, "The file", "The files")} ${lists().format(names.map((name) => `“${name}”`))} ` +
      (isAhead
        ? `will not be uploaded. This change cannot carry ${plural(names.length, "it", "them")}.`
        : `${plural(names.length, "was", "were")} not uploaded.`),
  },

  today: {
    title: "Today",
    get: "Get today’s jobs",
    update: "Update",
    gathering: "Gathering your jobs…",
    emptyTitle: "Take your day with you",
    emptyText: "Docket saves your jobs with their parts and procedures, so that you can work with no signal.",
    isOld: "This briefing is from an earlier day. Update it when you have a signal.",
    isOthers: (name: string) => `These are the jobs of ${name}. Update to get yours.`,
    gaps: "This briefing is missing something:",
    noJobs: (name: string) => `No open job is assigned to “${name}”. The name must be exactly as dispatch spells it.`,
    changeName: "Change the name",
    dueNow: "For today",
    nothingDue: "Nothing is due today.",
    later: "Coming up",
    overdue: "Overdue",
    shortages: "Check these parts before you leave",
    notReserved: "Nothing has been reserved.",
    supply: (needed: number | null, inStock: number | null) => `${figure(needed)} needed, stock ${figure(inStock)}`,
    short: (n: number) => `${number(n)} short`,
    unknown: "Unknown",
    parts: (n: number) => count(n, "part", "parts"),
    procedures: (n: number) => count(n, "procedure", "procedures"),
    saved: (jobs: number) => `${count(jobs, "job", "jobs")} saved for work with no signal`,
    open: "Open Today",
  },

  blanks: {
    hint: "This goes into the message box, where you can add a photo before you send it.",
    use: "Fill in",
  },
};
