import { Badge, Text } from "@mantine/core";

import { Status, type Tone } from "../shell/Status";
import { day } from "../shell/words";
import { localDay } from "./dates";
import { STAGES, URGENCIES } from "./names";
import type { Case } from "./queries";

const TONES = { returned: "warning", analysed: "waiting", checked: "waiting", signed: "good" } satisfies Record<
  string,
  Tone
>;

export function CaseStatus({ of }: { of: Case }) {
  const { cell_count: cells, pending_count: pending, failed_count: failed, reviewed_count: reviewed } = of;
  const used = cells - of.rejected_count;
  if (of.stage !== "open") return <Status tone={TONES[of.stage]}>{STAGES[of.stage]}</Status>;
  if (of.preparing) return <Status tone="busy">Drawing the cells</Status>;
  if (pending) return <Status tone="busy">{`Analysing, ${cells - pending} of ${cells} done`}</Status>;
  if (failed) return <Status tone="bad">{`Analysis failed for ${failed} of ${cells}`}</Status>;
  if (!cells) return <Status tone="neutral">No images</Status>;
  if (!reviewed) return <Status tone="neutral">Unreviewed</Status>;
  return <Status tone={reviewed === used ? "good" : "neutral"}>{`${reviewed} of ${used} reviewed`}</Status>;
}

export function OriginBadge({ of }: { of: Case }) {
  if (!of.synthetic && !of.from_import) return null;
  const title = of.synthetic ? "Drawn by Karyo, not from a patient" : "Made by a data set import";
  return (
    <Badge variant="default" size="sm" radius="sm" tt="none" fw={500} title={title}>
      {of.synthetic ? "Synthetic" : "Imported"}
    </Badge>
  );
}

export function UrgencyMark({ of: { urgency, stage } }: { of: Pick<Case, "urgency" | "stage"> }) {
  if (urgency === "routine" || stage === "signed") {
    return (
      <Text span inherit c="dimmed">
        {URGENCIES[urgency]}
      </Text>
    );
  }
  return <Status tone={urgency === "stat" ? "bad" : "warning"}>{URGENCIES[urgency]}</Status>;
}

export function Due({ of: { due_on: due, stage } }: { of: Case }) {
  if (!due) return null;
  if (stage === "signed" || due > localDay()) return <span style={{ whiteSpace: "nowrap" }}>{day(due)}</span>;
  return due === localDay() ? <Status tone="warning">Today</Status> : <Status tone="bad">{day(due)}, overdue</Status>;
}
