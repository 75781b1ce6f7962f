// The only door to the rest of Docket. A command's name decides its input and its reply.

import { Channel, invoke } from "@tauri-apps/api/core";
import { m } from "./messages";
import type { AppCommand, AppReplies, Command, Event, Problem, Replies } from "./protocol.gen";

type Input<All extends { input: unknown }, Name> = Extract<All, { name: Name }>["input"];
/** A command with no input takes no argument. */
type Arguments<Given> = keyof Given extends symbol ? [] : [input: Given];

export function engine<Name extends Command["name"]>(
  name: Name,
  ...[input]: Arguments<Input<Command, Name>>
): Promise<Replies[Name]> {
  return invoke("engine", { command: { name, input: input ?? {} } });
}

export function shell<Name extends AppCommand["name"]>(
  name: Name,
  ...[input]: Arguments<Input<AppCommand, Name>>
): Promise<AppReplies[Name]> {
  return invoke("app", { command: { name, input: input ?? {} } });
}

export function subscribe(listener: (event: Event) => void): Promise<void> {
  return invoke("subscribe", { events: new Channel<Event>(listener) });
}

/** Commands reject with a `Problem`. Anything else that is thrown is a fault of Docket's own. */
export function asProblem(error: unknown): Problem {
  if (typeof error === "object" && error !== null && "next_step" in error) return error as Problem;
  return { kind: "failure", ...m.problem.unexpected, remedy: null, detail: String(error) };
}

/** The problems which say that something was not saved. They stay on screen until they are dismissed. */
export const aboutUnsavedData = new WeakSet<Problem>();

export function failAsUnsaved(error: unknown): never {
  const problem = asProblem(error);
  aboutUnsavedData.add(problem);
  throw problem;
}
