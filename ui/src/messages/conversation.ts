import { number } from "../format";
import type { CallState, ChangeState, Usage } from "../protocol.gen";
import { changes, count, lists, plural, repeated } from "./grammar";

export const conversation = {
  conversation: {
    messages: "Messages",
    you: "You",
    answer: "Answer",
    scriptedAnswer: "Answer from the scripted guide, not an AI",
    earlier: "Show earlier",
    latest: "Go to the latest",
    rename: "Rename",
    renameTitle: "Rename conversation",
    title: "Title",
    delete: "Delete",
    emptyTitle: "What would you like to do?",
    emptyText: "Ask in your own words. You review every change before it is sent.",
    emptyScripted: "Pick one to see Docket at work. You review every change before it is sent.",
    emptyAllowed: "Ask in your own words. You review every change, except by tools that you always allow.",
    plainChat: "No service is connected, so this is a plain chat.",
    addService: "Connect a service",
    starters: "Starter prompts",
    noModelTitle: "Set up a model to begin",
    noModelText: "Docket needs a model to answer you, such as your company’s Azure OpenAI.",
    setUpModel: "Set up a model",
    scripted: "Scripted guide, not an AI",
    incomplete: "This answer is incomplete",
    copyCode: "Copy code",
    table: "Table",
    code: "Code",
    linkTo: (address: string) => `Opens outside Docket: ${address}`,
    calls: (groups: { title: string; times: number }[], more: number) =>
      lists().format([
        ...groups.map(({ title, times }) => repeated(title, times)),
        ...(more > 0 ? [`${number(more)} more`] : []),
      ]),
    callsFailed: (n: number) => `${number(n)} did not work`,
    refused: (call: string) => `“${call}” was not allowed.`,
    reasoning: "Reasoning",
    thinking: "Thinking…",
    answeredBy: (model: string) => `From here, ${model} answers`,
    usage: ({ input, cached, output }: Usage) =>
      `${count(input, "token", "tokens")} in${cached > 0 ? ` (${number(cached)} cached)` : ""}, ${number(output)} out`,
  },

  sources: {
    title: "Sources",
    named: (place: number, title: string) => `Source ${place}: ${title}`,
    noPassage: "The service gave no passage for this source.",
    open: "Open in the browser",
  },

  remote: {
    kind: "Remote agent",
    unreviewed: "Its tools run outside Docket’s review",
    named: (agent: string) => `${agent} is a remote agent.`,
    unnamed: "This is a remote agent.",
    warning: "Its tools run outside Docket’s review, so it can change things without asking you.",
    chip: "No review",
    welcome: "Ask in your own words. The agent works with its own tools, and not with your services here.",
    calls: (agent: string) => `${agent} ran these itself, outside Docket’s review.`,
  },

  denial: {
    title: (service: string | null, call: string) => `${service ?? "The service"} denied “${call}”`,
    text: "Nothing of it was carried out, and the turn ended here.",
    message: "Message",
    next: "Next step",
    nextStep:
      "Docket cannot overrule this. If it has to be done, pass the code on to whoever sets the service’s policy.",
    gate: "Gate",
    code: "Code",
    hint: "Override hint",
    noHint: "None given",
    hintIsPrivate: "The model does not see this hint.",
  },

  receipt: {
    title: (service: string | null) => `Receipt from ${service ?? "the service"}`,
    delivered: "Delivered",
    undelivered: "Not delivered",
    undeliveredText:
      "The service accepted this change, but could not pass it on. Look in the service before you ask for it again.",
  },

  asking: {
    title: (service: string) => `${service} asks`,
    remark: "It waits for your answer",
    optional: (label: string) => `${label} (optional)`,
    choose: "Choose…",
    number: (whole: boolean, least: number | null, most: number | null) =>
      `${[
        whole ? "A whole number" : "A number",
        ...(least === null ? [] : [`at least ${least}`]),
        ...(most === null ? [] : [`at most ${most}`]),
      ].join(", ")}.`,
    goesTo: (service: string) => `Your answer goes to ${service}. Never enter a password here.`,
    send: "Send",
    decline: "Decline",
    visit: "It wants you to open this page in your browser:",
    finish: "Finish on this page in your browser, then come back here:",
    openPage: "Open the page",
    openAgain: "Open it again",
    finished: "I have finished",
  },

  prompts: {
    title: "Prompts from your services",
    use: "Add to message",
  },

  attachments: {
    title: "Attachments",
    attach: "Attach from a service",
    filter: "Find a document",
    none: "Your services offer nothing to attach.",
    noMatch: "Nothing matches.",
    more: (n: number) => `${number(n)} more. Type to narrow the list.`,
    fetching: (name: string) => `Fetching ${name}…`,
    open: (name: string) => `Open ${name}`,
    remove: (name: string) => `Remove ${name}`,
    empty: "This attachment is empty.",
  },

  turn: {
    connecting: "Connecting to your services…",
    answering: "Working on an answer…",
    summarising: "Summarising earlier messages to make room…",
    calling: "Working in your services…",
    waiting: "Waiting for you.",
    retrying: (seconds: number) =>
      seconds > 0 ? `Trying again in ${count(seconds, "second", "seconds")}.` : "Trying again…",
  },

  notice: {
    stopped: "You stopped this.",
    interrupted: "Docket was closed before this was finished.",
    stepLimit: (steps: number) => `This has taken ${count(steps, "step", "steps")} and is not finished yet.`,
    goOn: "Go on",
  },

  composer: {
    label: "Message",
    first: "Ask a question, or describe a change",
    firstWithPrompts: "Ask a question, describe a change, or type / for a prompt",
    reply: "Reply",
    waiting: "Reply, or ask for something different",
    cancelsReview: "Sending a message cancels what waits above.",
    send: "Send",
    sending: "Sending your message…",
    stop: "Stop",
    model: (name: string) => `Model: ${name}`,
    noModel: "No model",
    notAi: "Not an AI",
    manageModels: "Manage models…",
  },

  review: {
    title: (n: number) => `Review ${changes(n)}`,
    decided: changes,
    nothingSent: "Nothing has been sent",
    nothingWasSent: "Nothing was sent",
    stillWaiting: (n: number) => `${changes(n)} not sent yet`,
    include: (title: string, place: number) => `Include change ${number(place)}: ${title}`,
    tickAll: "Tick all",
    ticksLost: "Docket was closed while this waited. Tick the changes that you want to send.",
    moreRemarks: (n: number) => `${number(n)} more`,
    destroys: (n: number) => `${changes(n)} may delete or overwrite something for good`,
    repeats: (n: number) => `${changes(n)} may be done twice`,
    sending: (place: number, of: number) => `Sending ${number(place)} of ${number(of)}`,
    stop: "Stop sending",
    beforeUndo: "Before you send this undo:",
    noFields: "This change has no details.",
    destructive: "This may delete or overwrite something for good.",
    unticked: (n: number) => `${count(n, "unticked change", "unticked changes")} will be declined`,
    send: (n: number) => (n === 0 ? "Send" : `Send ${changes(n)}`),
    decline: (n: number) => plural(n, "Decline", "Decline all"),
    reason: "Reason (optional)",
    reasonHint: "The model reads it, and can try something else.",
    confirmDecline: (n: number) => `Decline ${changes(n)}`,
    confirmations: (flags: string[]) => `Docket confirms this to the service as it sends it: ${lists().format(flags)}`,
    alwaysAllow: "Always allow this tool",
    alwaysAllowNamed: (tool: string, service: string | null) => `Always allow “${tool}” in ${service ?? "its service"}`,
    alwaysAllowText: "Its later changes are sent without a review. You can take this back in Settings.",
    automatic: "Always allowed, not reviewed",
    yourReason: (reason: string) => `Your reason: ${reason}`,
    unknown: "Look in the service to see whether it was applied, before you ask for it again.",
  },

  result: {
    title: (call: string, service: string | null) => (service ? `${call} · ${service}` : call),
    none: "The service gave nothing back.",
  },

  /** Docket's own tools. They only prepare a review, which their own names would not say. */
  builtIn: new Map([
    ["load_skill", "Look up how to do this"],
    ["replace_text", "Find the text to replace"],
    ["read_more", "Read more of a long text"],
    ["audit_records", "Check many records"],
    ["show_table", "Make a table"],
    ["list_changes", "Look through earlier changes"],
    ["undo_changes", "Prepare the undo"],
    ["prepare_briefing", "Gather the day’s jobs"],
  ]),

  question: {
    title: (tool: string) => `Does “${tool}” only read?`,
    notRun: "It has not run",
    text: (service: string | null) =>
      `Its name suggests so, but ${service ?? "the service"} does not say. After a yes it runs without a review, now and in future.`,
    yes: "Yes, it only reads",
    no: "Do not run it",
  },

  approval: {
    title: (tool: string) => `Run “${tool}”?`,
    text: (service: string | null) => `${service ?? "The service"} wants you to approve each use of this tool.`,
    yes: "Run it",
  },

  value: {
    yes: "Yes",
    no: "No",
    empty: (raw: string) => ({ '""': "Empty text", "[]": "Empty list", "{}": "Empty" })[raw] ?? "No value",
    picture: "Picture from the service",
    enlarge: (name: string) => `Enlarge: ${name}`,
    sound: "Recording from the service",
    scrubbed: (names: string[]) => `Taken out by Docket, and not sent: ${lists().format(names)}`,
  },

  callState: {
    preparing: "Preparing the review",
    running: "Running",
    done: "Done",
    failed: "Failed",
    refused: "Not allowed",
    unconfirmed: "Waiting for your answer",
    unapproved: "Waiting for your approval",
    in_review: "Waiting for your review",
    queued: "In the outbox",
    denied: "Denied",
    declined: "Declined",
    stopped: "Stopped",
    unknown: "Outcome unknown",
  } satisfies Record<CallState, string>,

  changeState: {
    proposed: "Waiting for your review",
    declined: "Declined",
    cancelled: "Cancelled",
    approved: "Next in line",
    queued: "In the outbox",
    stale: "Out of date",
    sending: "Sending",
    verified: "Verified",
    sent: "Sent, unchecked",
    mismatch: "Did not stick",
    undone: "Undone",
    denied: "Denied",
    failed: "Failed",
    unknown: "Outcome unknown",
  } satisfies Record<ChangeState, string>,

  activity: {
    title: "Activity",
    empty: "Each step that the model takes in your services shows up here.",
    times: repeated,
    together: "At the same time",
    more: (n: number) => `Show more (${number(n)} left)`,
    progress: (call: string) => `Progress of ${call}`,
    tally: (states: [string, number][]) => states.map(([word, n]) => `${number(n)} ${word.toLowerCase()}`).join(", "),
    details: "Request",
    result: "Result",
    raw: "Raw JSON",
    copyRaw: (part: string) => `Copy raw JSON: ${part}`,
  },
};
