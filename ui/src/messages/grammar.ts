import { number } from "../format";
import { once } from "../parts/once";

const plurals = once(() => new Intl.PluralRules("en"));
export const lists = once(() => new Intl.ListFormat("en-GB"));

export const plural = (n: number, one: string, other: string) => (plurals().select(n) === "one" ? one : other);
export const count = (n: number, one: string, other: string) => `${number(n)} ${plural(n, one, other)}`;
export const changes = (n: number) => count(n, "change", "changes");
export const repeated = (title: string, n: number) => (n > 1 ? `${title} ×${number(n)}` : title);
export const tools = (n: number) => count(n, "tool", "tools");
