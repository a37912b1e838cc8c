import "./review.css";

import { Group, Paper, Stack, Title } from "@mantine/core";
import { IconCheck } from "@tabler/icons-react";
import type { ReactNode } from "react";

import { Status, type Tone } from "../shell/Status";
import type { Review } from "./queries";

export function Panel({ title, beside, children }: { title: string; beside?: ReactNode; children: ReactNode }) {
  return (
    <Paper withBorder component="section" aria-label={title} p="md" pt="sm">
      <Group justify="space-between" mih={30} mb={6} gap="xs">
        <Title order={2} fz="md">
          {title}
        </Title>
        <Group gap="xs" fz="sm">
          {beside}
        </Group>
      </Group>
      <Stack gap="xs">{children}</Stack>
    </Paper>
  );
}

export function Remarks({ tone, label, items }: { tone: Tone; label: string; items: string[] }) {
  if (!items.length) return null;
  return (
    <ul className="review-remarks" aria-label={label}>
      {items.map((item) => (
        <li key={item}>
          <Status tone={tone}>{item}</Status>
        </li>
      ))}
    </ul>
  );
}

export function Goals({ goals }: Pick<Review, "goals">) {
  return (
    <ul className="review-goals" aria-label="Progress">
      {goals.map(({ name, done, needed }) => (
        <li key={name} data-met={done >= needed || undefined}>
          <span>{name}</span>{" "}
          <b>
            {done} of {needed}
            {done >= needed && <IconCheck size={13} aria-label="met" />}
          </b>
          <i style={{ width: `${Math.min(100, (100 * done) / needed || 0)}%` }} />
        </li>
      ))}
    </ul>
  );
}

/** ISCN, which may break after its commas and slashes. */
export function Notation({ children }: { children: string }) {
  return (
    <span className="review-notation">
      {children.split(/(?<=[,/])/).flatMap((piece, index) => [piece, <wbr key={index} />])}
    </span>
  );
}
