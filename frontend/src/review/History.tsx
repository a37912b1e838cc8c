import { Anchor, Badge } from "@mantine/core";

import { moment } from "../shell/words";
import { ISSUES } from "./names";
import { Panel } from "./parts";
import type { Review } from "./queries";
import type { Desk } from "./ReviewPage";

export function Reports({ review: { reports } }: Desk) {
  if (!reports.length) return null;
  return (
    <Panel title="Signed reports">
      <ul className="review-log">
        {reports.toReversed().map(({ number, issue, url, by, at, sha256, replaced }) => (
          <li key={number}>
            <Anchor href={url} target="_blank" inherit fw={600}>
              {number}. {ISSUES[issue]}
            </Anchor>{" "}
            {replaced && (
              <Badge variant="default" size="sm">
                Replaced
              </Badge>
            )}
            <small>
              <bdi>{by}</bdi> · {moment(at)}
            </small>
            <small title={sha256}>SHA-256 {sha256.slice(0, 16)}…</small>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function worded({ action, outcome }: Review["history"][number]): string | undefined {
  return {
    override: `Held the result ${outcome}`,
    analyse: "Marked as analysed",
    return: "Returned",
    check: "Checked",
    void: outcome === "checked" ? "An edit voided the check" : "An edit reopened the analysis",
    sign: `Signed: ${ISSUES[outcome as Review["conclusion"]]}`,
    reopen: "Reopened to amend",
  }[action];
}

export function History({ review: { history } }: Desk) {
  if (!history.length) return null;
  return (
    <Panel title="History">
      <ul className="review-log">
        {history.toReversed().map((step) => (
          <li key={step.at + step.action}>
            {worded(step)}
            <small>
              <bdi>{step.by}</bdi> · {moment(step.at)}
            </small>
            {step.reason && <q>{step.reason}</q>}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
