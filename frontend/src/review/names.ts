import type { Profile, Review } from "./queries";

export const ISSUES: Record<Review["conclusion"], string> = {
  preliminary: "Preliminary report",
  final: "Final report",
  failed: "Failed-culture report",
  amended: "Amended report",
  addendum: "Addendum",
};

export const RULES: Record<Profile["rule"], string> = {
  constitutional: "Constitutional",
  prenatal: "Prenatal",
  tumour: "Tumour",
};
