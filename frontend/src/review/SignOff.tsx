import { Button, Group, Menu, Text } from "@mantine/core";
import { IconChevronDown, IconFileText } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { useCanWrite, useMe } from "../account/me";
import { api } from "../api/client";
import { Problem } from "../shell/Problem";
import { Status } from "../shell/Status";
import { moment } from "../shell/words";
import { Panel, Remarks } from "./parts";
import { at, change, type Review } from "./queries";
import type { Desk } from "./ReviewPage";
import { type Step, StepFor } from "./StepFor";

export function SignOff(desk: Desk) {
  const { id, review, writing } = desk;
  const { stage, analysis, second_check, blockers, history } = review;
  const me = useMe();
  const canWrite = useCanWrite();
  const [step, setStep] = useState<Step>();
  const passing = useMutation({
    mutationFn: (name: "analyse" | "check") =>
      change(id, api.POST(`/api/cases/{id}/review/${name}/`, { ...at(id), body: { digest: review.digest } })),
  });

  const open = stage === "open" || stage === "returned";
  const signed = stage === "signed";
  const waiting = !open && !signed;
  const held = writing.unsaved || blockers.length > 0;
  const signature = signed ? review.reports.findLast(({ issue }) => issue !== "addendum") : undefined;
  const returned = stage === "returned" && history.findLast(({ action }) => action === "return");
  const pass = (name: "analyse" | "check", label: string) => (
    <Button disabled={held} loading={passing.isPending} onClick={() => passing.mutate(name)}>
      {label}
    </Button>
  );
  const ask = (name: Step, label: string, disabled = false) => (
    <Button variant={name === "sign" ? "filled" : "default"} disabled={disabled} onClick={() => setStep(name)}>
      {label}
    </Button>
  );
  return (
    <Panel title="Sign-off" beside={<Files {...desk} />}>
      <dl className="review-steps">
        <Done name="Analysed" step={analysis} />
        <Done
          name="Checked"
          step={second_check}
          otherwise={signed || !review.needs_check ? "Not required" : undefined}
        />
        <Done name="Signed" step={signature} />
      </dl>
      {returned && (
        <Remarks tone="warning" label="Returned" items={[`Returned by ${returned.by}. ${returned.reason}`]} />
      )}
      {!signed && <Remarks tone="neutral" label="Still needed" items={blockers} />}
      {waiting && <Remarks tone="warning" label="Reservations" items={review.shortfalls} />}
      {passing.error && <Problem error={passing.error} />}
      {canWrite && (
        <>
          <Group gap="xs" grow preventGrowOverflow={false} className="review-actions">
            {open && pass("analyse", "Mark as analysed")}
            {!review.why_not_check && pass("check", "Approve")}
            {!review.why_not_sign && ask("sign", "Sign…", held)}
            {waiting && (me.can_check || me.can_sign) && ask("return", "Return…")}
            {signed && me.can_sign && ask("addendum", "Add an addendum…")}
            {signed && me.can_sign && ask("reopen", "Amend…")}
            {me.can_sign && !signed && review.conclusion === "final" && ask("preliminary", "Preliminary…", held)}
          </Group>
          {waiting && review.why_not_check && review.why_not_sign && (
            <Text size="xs" c="dimmed">
              {stage === "analysed" && review.needs_check ? review.why_not_check : review.why_not_sign}
            </Text>
          )}
        </>
      )}
      {step && <StepFor {...desk} step={step} onClose={() => setStep(undefined)} />}
    </Panel>
  );
}

type Act = Pick<Review["history"][number], "by" | "at">;

function Done({ name, step, otherwise = "Not yet" }: { name: string; step?: Act | null; otherwise?: string }) {
  return (
    <div>
      <dt>
        <Status tone={step ? "good" : "neutral"}>{name}</Status>
      </dt>
      <dd className="wraps">
        {step && <bdi>{step.by}</bdi>} <small>{step ? moment(step.at) : otherwise}</small>
      </dd>
    </div>
  );
}

function Files({ id, review, writing }: Desk) {
  return (
    <>
      {review.stage !== "signed" && (
        <Button
          size="compact-sm"
          variant="default"
          component="a"
          href={writing.unsaved ? undefined : `/api/cases/${id}/draft.pdf`}
          target="_blank"
          disabled={writing.unsaved}
          leftSection={<IconFileText size={14} />}
        >
          Draft PDF
        </Button>
      )}
      <Menu position="bottom-end">
        <Menu.Target>
          <Button size="compact-sm" variant="default" rightSection={<IconChevronDown size={14} />}>
            Export
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item component="a" href={`/api/cases/${id}/export.json`} target="_blank">
            The case as JSON
          </Menu.Item>
          <Menu.Item component="a" href={`/api/cases/${id}/export.zip`} target="_blank">
            With images and reports, as ZIP
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </>
  );
}
