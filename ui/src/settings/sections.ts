import { m } from "../messages";
import type { WorkspaceView } from "../protocol.gen";

export type Section = keyof typeof m.settings.sections;

/** The sections of Settings that this workspace has, each with its name. */
export const sectionsOf = ({ policy, operator }: WorkspaceView) =>
  (Object.entries(m.settings.sections) as [Section, string][]).filter(
    ([section]) => (section !== "policy" || policy) && (section !== "operator" || operator),
  );
