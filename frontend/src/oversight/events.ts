import type { Schemas } from "../api/client";

export const TOPICS: Record<Schemas["TopicEnum"], string> = {
  sign_ins: "Sign-ins",
  views: "Views of a case",
  edits: "Edits",
  checks: "Checks and signatures",
  exports: "Exports and downloads",
  models: "Models and training",
  data_sets: "Data sets",
  administration: "Administration",
};

// Those that their own name would leave unclear.
const WORDING: Record<string, string> = {
  "member.sign_in": "Signed in",
  "member.sign_out": "Signed out",
  "member.sign_in_failed": "Sign-in refused",
  "member.time_out": "Signed out when idle",
  "case.analyse": "Case: marked as analysed",
  "case.check": "Case: approved in the second check",
  "case.return": "Case: returned",
  "case.sign": "Case: report signed",
  "case.reopen": "Case: reopened for an amendment",
  "case.override": "Case: verdict overridden",
  "case.review_edit": "Case: report edited",
  "case.draft": "Case: draft report",
  "case.terms": "Case: use in data sets",
  "cell.count": "Cell: counted at the microscope",
  "cell.mark": "Cell: add a mark",
  "cell.add": "Cell: add a chromosome",
  "cell.delete": "Cell: delete a chromosome",
  "cell.erase": "Cell: erase from a mask",
  "cell.remove": "Cell: removed from the case",
};

const spaced = (name: string) => name.replaceAll("_", " ");

export function wording(action: string): string {
  const plain = spaced(action).replace(".", ": ");
  return WORDING[action] ?? plain.charAt(0).toUpperCase() + plain.slice(1);
}

/** A hash is cut short here. The export has it whole. */
export function details(given: Record<string, unknown>): string {
  const shown = (value: unknown): string => {
    if (Array.isArray(value)) return value.map(shown).join(", ") || "none";
    return typeof value === "string"
      ? spaced(value).replace(/^([0-9a-f]{12})[0-9a-f]{52}$/, "$1…")
      : JSON.stringify(value);
  };
  return Object.entries(given)
    .map(([name, value]) => `${spaced(name)}: ${shown(value)}`)
    .join(" · ");
}
