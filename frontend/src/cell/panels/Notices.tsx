import { Loader } from "@mantine/core";
import { IconInfoCircle } from "@tabler/icons-react";

import type { Screen } from "../commands/command";

/** Under the spread: what there is to say about the whole cell. */
export function Notices({ screen: { cell, editable } }: { screen: Screen }) {
  const empty = !cell.chromosomes.length && !cell.marks.length;
  const why = cell.notices.join(" ") || "No chromosome is outlined.";
  const start = `${why} To outline one, click it with Add (A), or draw along it with Trace (T).`;
  const notices = [
    cell.signed ? "This case is signed, so its cells cannot change. Amending its report reopens it." : "",
    cell.rejection && `This cell is rejected, and counts toward no result: ${cell.rejection}`,
    ...(empty && editable && !cell.busy ? [start] : cell.notices),
  ].filter(Boolean);
  return (
    <div className="cell-notices" aria-live="polite">
      {cell.busy && !cell.chromosomes.some(({ pending }) => pending) && (
        <p className="cell-working">
          <Loader size={14} /> The model is analysing this cell.
        </p>
      )}
      {notices.map((notice) => (
        <p key={notice}>
          <IconInfoCircle size={16} /> {notice}
        </p>
      ))}
    </div>
  );
}
