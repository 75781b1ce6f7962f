// The icon, word and tone of every state.

import type { LucideIcon } from "@lucide/svelte";
import * as icons from "../icons";
import { m } from "../messages";
import type { CallState, CallView, ChangeState, ConnectionState } from "../protocol.gen";

export type Tone = "good" | "waiting" | "wrong" | "plain";
export type Status = { icon: LucideIcon; tone: Tone; word: string };
type Looks<State extends string> = Record<State, Omit<Status, "word">>;

const calls: Looks<CallState> = {
  preparing: { icon: icons.Eye, tone: "plain" },
  running: { icon: icons.Spinner, tone: "plain" },
  done: { icon: icons.Check, tone: "good" },
  failed: { icon: icons.X, tone: "wrong" },
  refused: { icon: icons.Ban, tone: "wrong" },
  unconfirmed: { icon: icons.CircleQuestionMark, tone: "waiting" },
  unapproved: { icon: icons.CircleQuestionMark, tone: "waiting" },
  denied: { icon: icons.ShieldX, tone: "wrong" },
  in_review: { icon: icons.Eye, tone: "waiting" },
  queued: { icon: icons.Clock, tone: "plain" },
  declined: { icon: icons.Ban, tone: "plain" },
  stopped: { icon: icons.CirclePause, tone: "plain" },
  unknown: { icon: icons.TriangleAlert, tone: "waiting" },
};

const changes: Looks<ChangeState> = {
  proposed: calls.in_review,
  declined: calls.declined,
  cancelled: calls.declined,
  approved: { icon: icons.Clock, tone: "plain" },
  queued: calls.queued,
  stale: { icon: icons.Users, tone: "waiting" },
  sending: calls.running,
  verified: { icon: icons.BadgeCheck, tone: "good" },
  sent: { icon: icons.Check, tone: "plain" },
  mismatch: { icon: icons.TriangleAlert, tone: "wrong" },
  undone: { icon: icons.Undo, tone: "plain" },
  failed: calls.failed,
  denied: calls.denied,
  unknown: calls.unknown,
};

const connections: Looks<ConnectionState["type"]> = {
  disabled: { icon: icons.CirclePause, tone: "plain" },
  confirming: { icon: icons.CircleQuestionMark, tone: "waiting" },
  connecting: { icon: icons.Spinner, tone: "plain" },
  connected: { icon: icons.CircleCheck, tone: "good" },
  needs_sign_in: { icon: icons.LogIn, tone: "waiting" },
  signing_in: { icon: icons.Spinner, tone: "waiting" },
  needs_secret: { icon: icons.KeyRound, tone: "waiting" },
  needs_consent: { icon: icons.ExternalLink, tone: "waiting" },
  failed: { icon: icons.CircleAlert, tone: "wrong" },
};

export function callStatus({ state, change }: CallView): Status {
  if (change?.receipt?.delivered === false) return { ...calls.unknown, word: m.receipt.undelivered };
  return change
    ? { ...changes[change.state], word: m.changeState[change.state] }
    : { ...calls[state], word: m.callState[state] };
}

const MOST_PRESSING_FIRST = ["running", "wrong", "waiting", "cancelled", "good", "plain"];

/** A batch that was stopped halfway must not look finished. */
function rank({ icon, tone, word }: Status): number {
  const kind = icon === icons.Spinner ? "running" : word === m.changeState.cancelled ? "cancelled" : tone;
  return MOST_PRESSING_FIRST.indexOf(kind);
}

/** Looks like the call that most needs attention, and counts each state unless all share one. */
export function batchStatus([first, ...rest]: [CallView, ...CallView[]]): Status {
  let pressing = callStatus(first);
  const counts = new Map([[pressing.word, 1]]);
  for (const status of rest.map(callStatus)) {
    counts.set(status.word, (counts.get(status.word) ?? 0) + 1);
    if (rank(status) < rank(pressing)) pressing = status;
  }
  return counts.size === 1 ? pressing : { ...pressing, word: m.activity.tally([...counts]) };
}

export function connectionStatus({ type }: ConnectionState): Status {
  return { ...connections[type], word: m.services.states[type] };
}
