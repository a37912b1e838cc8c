import { Anchor, Button, Group, Modal, Text, Textarea } from "@mantine/core";
import { useRef, useState } from "react";

import { api } from "../api/client";
import { Status } from "../shell/Status";
import { ChangeEntry } from "./ChangeEntry";
import { Notation, Panel } from "./parts";
import { at, type Review } from "./queries";
import type { Desk } from "./ReviewPage";
import { StepDialog } from "./StepDialog";
import { useUsual } from "./useUsual";

const VERDICTS = {
  valid: <Status tone="good">Valid, and agrees with the cells</Status>,
  invalid: <Status tone="bad">Invalid</Status>,
  unchecked: <Status tone="warning">Partly unchecked</Status>,
};

export function Result(desk: Desk) {
  const { review, writing, editable } = desk;
  const { check, override, defaults } = review;
  const [dialog, setDialog] = useState<"override" | "pick">();
  const field = useUsual(desk, "result");
  const input = useRef<HTMLTextAreaElement>(null);
  const own = writing.value("result");
  const text = field.value;
  const close = () => setDialog(undefined);

  function insert(change: string) {
    const caret = input.current?.selectionStart ?? 0;
    const [before, after] = caret ? [text.slice(0, caret), text.slice(caret)] : splitBeforeCells(text);
    const pieces = [before, /(^|,)$/.test(before) ? "" : ",", change, /^($|[,/[])/.test(after) ? "" : ",", after];
    writing.set("result", pieces.join(""));
    close();
  }

  return (
    <Panel title="Result" beside={<span role="status">{verdictOf(desk)}</span>}>
      <Textarea
        ref={input}
        aria-label="ISCN result"
        classNames={{ input: "review-result" }}
        autosize
        spellCheck={false}
        maxLength={20_000}
        placeholder={defaults.result || review.no_draft}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        {...field}
      />
      {check && <Problems check={check} />}
      {override && (
        <Text size="sm" className="review-text">
          <b>{override.by}</b> overrode Karyo’s verdict, {check?.verdict}: {override.reason}
        </Text>
      )}
      {editable && (
        <Group gap="md" fz="sm">
          {check?.suggestion && (
            <Button size="compact-sm" variant="light" onClick={() => writing.set("result", check.suggestion ?? "")}>
              Correct the spelling
            </Button>
          )}
          {own && own !== defaults.result && defaults.result && (
            <Anchor component="button" inherit ta="left" onClick={() => writing.set("result", "")}>
              Use the draft: <Notation>{defaults.result}</Notation>
            </Anchor>
          )}
          {!own && defaults.result && (
            <Text inherit c="dimmed">
              Drafted from the tally. It follows the cells until you edit it.
            </Text>
          )}
          <Group gap="xs" ml="auto">
            <Button size="compact-sm" variant="default" onClick={() => setDialog("pick")}>
              Insert a change…
            </Button>
            <Button
              size="compact-sm"
              variant="default"
              disabled={!check || writing.unsaved}
              onClick={() => setDialog("override")}
            >
              {override ? "Withdraw the override…" : "Override the verdict…"}
            </Button>
          </Group>
        </Group>
      )}
      {review.explanation.length > 0 && (
        <div className="review-words" aria-label="In plain words" role="note">
          {review.explanation.map((paragraph) => (
            <p key={paragraph}>{paragraph}</p>
          ))}
        </div>
      )}
      {dialog === "pick" && (
        <Modal opened onClose={close} title="Insert a change at the cursor" size={440}>
          <ChangeEntry caseId={desk.id} name="Change" action="Insert" onDone={(change) => change && insert(change)} />
        </Modal>
      )}
      {dialog === "override" && check && <Override {...desk} was={check.verdict} onClose={close} />}
    </Panel>
  );
}

/** The end of the first clone's changes, for when the cursor is nowhere. */
function splitBeforeCells(text: string): [string, string] {
  const end = text.search(/[[/]|$/);
  return [text.slice(0, end), text.slice(end)];
}

function verdictOf({ review: { check, override }, writing }: Desk) {
  if (writing.value("result").trim() && writing.value("result").trim() !== check?.typed)
    return <Status tone="waiting">Checking</Status>;
  if (override) return <Status tone="warning">Held {override.outcome} by override</Status>;
  return check && VERDICTS[check.verdict];
}

function Problems({ check: { typed, problems } }: { check: NonNullable<Review["check"]> }) {
  if (!problems.length) return null;
  // The server counts whole characters, not UTF-16 units.
  const part = (start: number, end: number) => [...typed].slice(Math.max(0, start), end).join("");
  return (
    <ul className="review-problems" aria-label="Problems">
      {problems.map(({ start, end, cause, fix }, index) => (
        <li key={index}>
          {part(start, end) !== typed && (
            <span className="review-notation">
              {start > 12 && "…"}
              {part(start - 12, start)}
              <mark>{part(start, end) || "‸"}</mark>
              {part(end, end + 12)}
              {typed.length > end + 12 && "…"}
            </span>
          )}
          <span>
            {cause} {fix}
          </span>
        </li>
      ))}
    </ul>
  );
}

function Override({ id, review, was, onClose }: Desk & { was: keyof typeof VERDICTS; onClose: () => void }) {
  const opposite = was === "valid" ? "invalid" : "valid";
  const verdict = review.override ? was : opposite;
  return (
    <StepDialog
      id={id}
      review={review}
      title={review.override ? "Withdraw the override" : "Override the verdict"}
      action={review.override ? "Withdraw" : `Hold it ${verdict}`}
      ask={{ reason: "Reason" }}
      send={({ digest, reason }) =>
        api.POST("/api/cases/{id}/review/override/", { ...at(id), body: { digest, reason, verdict } })
      }
      onClose={onClose}
    >
      Karyo finds this result {was}. An override is recorded, is printed in the report, and lapses if the result or the
      tally changes.
    </StepDialog>
  );
}
