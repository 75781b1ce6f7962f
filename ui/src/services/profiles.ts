import type { PolicyView, Profile } from "../protocol.gen";

export const MOST_FIRST: Profile[] = ["full", "execute", "govern", "observe"];

export const isAllowed = (profile: Profile, policy: PolicyView | null) =>
  MOST_FIRST.indexOf(profile) >= MOST_FIRST.indexOf(policy?.max_profile ?? "full");
