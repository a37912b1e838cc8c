import type { Schemas } from "../api/client";

export const HELD_OUT: Record<Schemas["HeldOutEnum"], string> = {
  test: "The test side",
  validation: "The validation side",
  folds: "All folds, one model each",
};

export const percent = (share: number, digits = 0) => `${(100 * share).toFixed(digits)}%`;
export const megabytes = (bytes: number) => `${Math.max(1, Math.round(bytes / 1e6)).toLocaleString()} MB`;
export const versionName = (version: Schemas["VersionLink"]) => `${version.dataset_name}, version ${version.number}`;

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  return seconds < 48 * 3600 ? `${(seconds / 3600).toFixed(1)} h` : `${Math.round(seconds / 86400)} days`;
}
