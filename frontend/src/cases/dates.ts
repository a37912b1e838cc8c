/** A day where the user is, as the API writes days. The server's own day may be another. */
export function localDay(daysAhead = 0): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + daysAhead)).toISOString().slice(0, 10);
}

/** Keeps a browser's date field from taking a year of six digits. */
export const DATE_FIELD = { type: "date", max: "9999-12-31" };
