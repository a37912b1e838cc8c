import { Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { caseQuery } from "../cases/queries";
import { counted } from "../shell/words";
import { ISSUES } from "./names";
import { Notation, Remarks } from "./parts";
import { at } from "./queries";
import type { Desk } from "./ReviewPage";
import { StepDialog } from "./StepDialog";

export type Step = "sign" | "preliminary" | "addendum" | "return" | "reopen";

const PASSWORD = "Your password";

/** The dialog of one step. */
export function StepFor({ id, review, step, onClose }: Desk & { step: Step; onClose: () => void }) {
  const shared = { id, review, onClose };
  const post = <Body extends object>(body: Body) => ({ ...at(id), body });
  switch (step) {
    case "sign":
      return (
        <StepDialog
          {...shared}
          title={`Sign the ${ISSUES[review.conclusion].toLowerCase()}`}
          action="Sign"
          ask={{ reason: review.shortfalls.length ? "Why you sign in spite of this" : undefined, password: PASSWORD }}
          send={(values) => api.POST("/api/cases/{id}/review/sign/", post(values))}
        >
          <Summary id={id} review={review} effect="Signing locks the case. The PDF never changes." />
        </StepDialog>
      );
    case "preliminary":
      return (
        <StepDialog
          {...shared}
          title="Sign a preliminary report"
          action="Sign"
          ask={{ password: PASSWORD }}
          send={(values) => api.POST("/api/cases/{id}/review/preliminary/", post(values))}
        >
          <Summary id={id} review={review} effect="The report says that the result may change. The case stays open." />
        </StepDialog>
      );
    case "addendum":
      return (
        <StepDialog
          {...shared}
          title="Add an addendum"
          action="Sign"
          ask={{ text: "Addendum", password: PASSWORD }}
          send={(values) => api.POST("/api/cases/{id}/review/addendum/", post(values))}
        >
          For a later finding. It is a PDF of its own, and the signed report stands.
        </StepDialog>
      );
    case "return":
      return (
        <StepDialog
          {...shared}
          title="Return the case"
          action="Return"
          ask={{ reason: "What to change" }}
          send={(values) => api.POST("/api/cases/{id}/review/return/", post(values))}
        >
          It goes back with {counted(review.comments.filter(({ answer }) => !answer).length, "open comment")} on cells.
        </StepDialog>
      );
    case "reopen":
      return (
        <StepDialog
          {...shared}
          title="Amend the report"
          action="Reopen the case"
          ask={{ reason: "Reason, which the amended report prints" }}
          send={(values) => api.POST("/api/cases/{id}/review/reopen/", post(values))}
        >
          For a correction. The case is unlocked, and is then analysed, checked and signed again. The signed report is
          kept, and stands until the amended one replaces it.
        </StepDialog>
      );
  }
}

function Summary({ id, review, effect }: Pick<Desk, "id" | "review"> & { effect: string }) {
  const { data: found } = useQuery(caseQuery(id));
  const unreviewed = review.cells.filter(({ checked_as }) => !checked_as).length;
  const notes = [
    review.verdict === "unchecked" && "Karyo could not check all of the result.",
    review.override && `${review.override.by} overrode the verdict: ${review.override.reason}`,
    unreviewed > 0 && `Not in the result: ${counted(unreviewed, "unreviewed cell")}.`,
  ];
  return (
    <Stack gap="xs">
      <span>{[found?.accession, found?.patient.name, found?.patient.identifier].filter(Boolean).join(" · ")}</span>
      <b className="review-result">
        {review.failure ? "No result: the culture failed" : <Notation>{review.result}</Notation>}
      </b>
      <Remarks tone="neutral" label="Notes" items={notes.filter((note) => typeof note === "string")} />
      <Remarks tone="warning" label="Reservations" items={review.shortfalls} />
      {effect}
    </Stack>
  );
}
