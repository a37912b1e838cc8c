import { Button, Group, NativeSelect, Paper, Pill, Table, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconDownload, IconHistory } from "@tabler/icons-react";
import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, type Schemas, unwrap } from "../api/client";
import { useAddress, withQuery } from "../cases/address";
import { CaseLink } from "../cases/CaseTable";
import { DATE_FIELD } from "../cases/dates";
import { Empty } from "../shell/Empty";
import { List } from "../shell/List";
import { Page } from "../shell/Page";
import { Pending } from "../shell/Pending";
import { choices } from "../shell/words";
import { details, TOPICS, wording } from "./events";
import { Retention } from "./Retention";

const TO_THE_SECOND = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** The moment at which a day, or a later one, starts where the user is. */
function startOf(day: string | undefined, daysLater = 0) {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + daysLater);
  return start.getFullYear() >= 2000 ? start.toISOString() : undefined;
}

export function AuditPage() {
  const { get, change, field } = useAddress();
  const [typed, setTyped] = useState("");
  const [accession] = useDebouncedValue(typed.trim(), 250);
  const filters = {
    topic: get("topic") as Schemas["TopicEnum"] | undefined,
    actor: Number(get("actor")) || undefined,
    case: Number(get("case")) || undefined,
    accession: accession || undefined,
    since: startOf(get("from")),
    until: startOf(get("to"), 1),
  };
  const members = useQuery({ queryKey: ["members"], queryFn: () => unwrap(api.GET("/api/members/")) }).data ?? [];
  const trail = useInfiniteQuery({
    queryKey: ["audit", filters],
    queryFn: ({ pageParam: cursor }) => unwrap(api.GET("/api/audit/", { params: { query: { ...filters, cursor } } })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => (next ? new URL(next).searchParams.get("cursor") : undefined),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const events = trail.data?.pages.flatMap(({ results }) => results);
  const people = [
    { value: "", label: "Anyone" },
    ...members.map(({ id, name }) => ({ value: String(id), label: name })),
  ];
  return (
    <Page
      title="Audit trail"
      actions={
        <>
          <Retention />
          <Button
            component="a"
            href={withQuery("/api/audit/csv/", filters)}
            variant="default"
            leftSection={<IconDownload size={16} />}
          >
            Export CSV
          </Button>
        </>
      }
    >
      <Group gap="xs" align="flex-end">
        <NativeSelect size="xs" label="What" data={choices({ "": "Everything", ...TOPICS })} {...field("topic")} />
        <NativeSelect size="xs" label="Who" maw={200} data={people} {...field("actor")} />
        <TextInput
          size="xs"
          label="Accession number"
          maxLength={100}
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
        />
        <TextInput
          size="xs"
          label="From"
          {...DATE_FIELD}
          defaultValue={get("from")}
          onChange={field("from").onChange}
        />
        <TextInput size="xs" label="To" {...DATE_FIELD} defaultValue={get("to")} onChange={field("to").onChange} />
        {filters.case && (
          <Pill mb={4} withRemoveButton onRemove={() => change({ case: "" })}>
            Only {events?.[0]?.accession ?? `case #${filters.case}`}
          </Pill>
        )}
      </Group>
      {!events && <Pending query={trail} />}
      {events?.length === 0 && (
        <Paper withBorder>
          <Empty
            icon={IconHistory}
            title="No event matches"
            text="Widen the dates, or give a whole accession number."
          />
        </Paper>
      )}
      {!!events?.length && (
        <List lastIsOptional columns={["When", "Who", "What", "Case", "Subject", "Details"]}>
          {events.map((event) => (
            <Row key={event.id} event={event} />
          ))}
        </List>
      )}
      {trail.hasNextPage && (
        <Button
          variant="default"
          mx="auto"
          loading={trail.isFetchingNextPage}
          onClick={() => void trail.fetchNextPage()}
        >
          Show earlier events
        </Button>
      )}
    </Page>
  );
}

function Row({ event }: { event: Schemas["AuditEvent"] }) {
  const { case_key: key, accession } = event;
  return (
    <Table.Tr>
      <Table.Td style={{ whiteSpace: "nowrap" }}>{TO_THE_SECOND.format(new Date(event.at))}</Table.Td>
      <Table.Td className="wraps">{event.actor_name || "—"}</Table.Td>
      <Table.Td title={event.action}>{wording(event.action)}</Table.Td>
      <Table.Td className="wraps">
        {key !== null && (accession ? <CaseLink id={key}>{accession}</CaseLink> : `#${key}, deleted`)}
      </Table.Td>
      <Table.Td>{event.subject}</Table.Td>
      <Table.Td className="wraps" maw={380}>
        <Text size="xs" c="dimmed" lineClamp={3}>
          {details(event.details)}
        </Text>
      </Table.Td>
    </Table.Tr>
  );
}
