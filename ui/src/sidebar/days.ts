import { midnight } from "../changes/dates";
import type { m } from "../messages";
import type { ConversationSummary } from "../protocol.gen";

export type Day = keyof typeof m.sidebar.days;

/** Puts a heading before each stretch of days. `conversations` are newest first. */
export function byDay(conversations: ConversationSummary[], now: number): (Day | ConversationSummary)[] {
  const starts: [Day, number][] = [
    ["today", midnight(now)],
    ["yesterday", midnight(now, -1)],
    ["week", midnight(now, -7)],
  ];

  let last: Day | undefined;
  return conversations.flatMap((conversation) => {
    const day = starts.find(([, start]) => conversation.updated_at >= start)?.[0] ?? "earlier";
    if (day === last) return [conversation];
    last = day;
    return [day, conversation];
  });
}
