import "./review.css";

import { Button, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, unwrap } from "../api/client";
import type { operations } from "../api/schema";
import { CLASSES, type Label } from "../cell/types";
import { Status } from "../shell/Status";
import { Breakpoints, type Picked } from "./Breakpoints";
import { at } from "./queries";

type Query = NonNullable<operations["iscn_change_retrieve"]["parameters"]["query"]>;
type Kind = NonNullable<Query["symbol"]>;

/** Each symbol's name, and how many breakpoints it takes on each of its chromosomes. */
const KINDS: Record<Kind, [string, ...number[]]> = {
  del: ["Deletion", 2],
  t: ["Translocation", 1, 1],
  inv: ["Inversion", 2],
  dup: ["Duplication", 2],
  add: ["Added material", 1],
  i: ["Isochromosome", 1],
  idic: ["Isodicentric", 1],
  dic: ["Dicentric", 1, 1],
  rob: ["Robertsonian", 1, 1],
  r: ["Ring", 2],
  ins: ["Insertion", 1, 2],
  trp: ["Triplication", 2],
};

interface Props {
  caseId: number;
  /** The field's name, and the text of the button. */
  name: string;
  action: string;
  chromosome?: Label;
  value?: string;
  onDone: (text: string) => void;
}

/** One change in ISCN: typed, taken from another cell of the case, or clicked on the ideogram. */
export function ChangeEntry({ caseId, name, action, chromosome, value = "", onDone }: Props) {
  const own = chromosome && CLASSES.includes(chromosome) ? chromosome : undefined;
  const [typed, setTyped] = useState(value);
  const [kind, setKind] = useState<Kind>("del");
  const [picked, setPicked] = useState<Picked[]>([
    { label: own ?? "1", bands: [] },
    { label: own === "22" ? "9" : "22", bands: [] },
  ]);
  const [, ...most] = KINDS[kind];
  const points = most.flatMap((_, index) => picked[index]?.bands.map((band) => picked[index]?.label + band) ?? []);
  const unpick = () => setPicked(picked.map((each) => ({ ...each, bands: [] })));

  const [settled] = useDebouncedValue(typed.trim(), 250);
  const query: Query = points.length ? { symbol: kind, points } : { text: settled };
  const reading = useQuery({
    queryKey: ["iscn", query],
    queryFn: () => unwrap(api.GET("/api/iscn/change/", { params: { query } })),
    enabled: points.length > 0 || !!settled,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
  const { data: marks = [] } = useQuery({
    queryKey: ["cases", caseId, "marks"],
    queryFn: () => unwrap(api.GET("/api/cases/{id}/marks/", at(caseId))),
  });
  const text = points.length ? (reading.data?.text ?? "") : typed;
  const read = reading.isEnabled ? reading.data : undefined;
  const unready = points.length > 0 && (reading.isPlaceholderData || !text);
  const used = marks.filter((mark) => !own || new RegExp(`[(;]${own}[;)]`, "i").test(mark.text));

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!unready) onDone(text.trim());
      }}
    >
      <Stack gap="xs">
        <Group wrap="nowrap" gap="xs">
          <TextInput
            data-autofocus
            autoFocus
            flex={1}
            aria-label={name}
            placeholder="Type it, or click its breakpoints"
            maxLength={200}
            spellCheck={false}
            value={text}
            onChange={({ target }) => {
              unpick();
              setTyped(target.value);
            }}
          />
          <Button type="submit" disabled={unready}>
            {action}
          </Button>
        </Group>
        <Text size="xs" c="dimmed" mih={34} role="status" className="review-remarks">
          {read?.problem ? <Status tone="warning">{read.problem}</Status> : read?.meaning}
        </Text>
        {used.length > 0 && (
          <Group gap={6} fz="xs">
            In this case:
            {used.map((mark) => (
              <Button key={mark.text} size="compact-xs" variant="light" onClick={() => onDone(mark.text)}>
                {mark.text}
              </Button>
            ))}
          </Group>
        )}
        <Breakpoints picked={picked} most={most} onChange={setPicked}>
          <NativeSelect
            aria-label="Kind of change"
            size="xs"
            data={Object.entries(KINDS).map(([value, [label]]) => ({ value, label: `${value} · ${label}` }))}
            value={kind}
            onChange={({ target }) => {
              setKind(target.value as Kind);
              unpick();
            }}
          />
        </Breakpoints>
      </Stack>
    </form>
  );
}
