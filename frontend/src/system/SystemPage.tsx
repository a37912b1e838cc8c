import { Paper, Progress, SimpleGrid, Stack, Table, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { api, type Schemas, unwrap } from "../api/client";
import { List } from "../shell/List";
import { Page } from "../shell/Page";
import { Pending } from "../shell/Pending";
import { Problem } from "../shell/Problem";
import { Status } from "../shell/Status";
import { moment } from "../shell/words";
import { FailedJobs, REFRESH_MS } from "./FailedJobs";

const QUEUES: Record<Schemas["QueueEnum"], { name: string; does: string }> = {
  interactive: { name: "Interactive", does: "The cell that someone has open" },
  bulk: { name: "Bulk", does: "Uploads, imports and exports" },
  training: { name: "Training", does: "Training, and other long work" },
};
const LOW_BYTES = 5e9;
const GIGABYTES = new Intl.NumberFormat(undefined, { style: "unit", unit: "gigabyte", maximumFractionDigits: 1 });

export function SystemPage() {
  const query = useQuery({
    queryKey: ["system"],
    queryFn: () => unwrap(api.GET("/api/system/")),
    refetchInterval: REFRESH_MS,
  });
  if (!query.data) return <Pending query={query} />;
  const { version, database, broker, broker_answers, files_in_bucket, disk, workers, queues } = query.data;
  const free = `${GIGABYTES.format(disk.free / 1e9)} free of ${GIGABYTES.format(disk.total / 1e9)}`;
  return (
    <Page title="System" beside={<Text c="dimmed">Karyo {version}</Text>}>
      {query.error && <Problem error={query.error} />}
      <SimpleGrid cols={{ base: 2, md: 4 }}>
        <Fact name="Database">{database}</Fact>
        <Fact name="Broker">
          {broker_answers ? broker : <Status tone="bad">{broker} does not answer, so jobs wait</Status>}
        </Fact>
        <Fact name="Files">{files_in_bucket ? "In an S3 bucket" : "In the data folder"}</Fact>
        <Fact name="Disk of the data folder">
          {disk.free < LOW_BYTES ? <Status tone="warning">Only {free}</Status> : free}
          <Progress value={100 - (100 * disk.free) / disk.total} size="xs" mt={6} aria-label="Disk in use" />
        </Fact>
      </SimpleGrid>
      <Title order={2}>Queues</Title>
      <List columns={["Queue", "Running", "Waiting", "Oldest waits since", "Workers"]}>
        {queues.map(({ queue, running, waiting, waiting_since }) => (
          <Table.Tr key={queue}>
            <Table.Td>
              <Text inherit fw={600}>
                {QUEUES[queue].name}
              </Text>
              <Text size="xs" c="dimmed">
                {QUEUES[queue].does}
              </Text>
            </Table.Td>
            <Table.Td>{running.toLocaleString()}</Table.Td>
            <Table.Td>{waiting.toLocaleString()}</Table.Td>
            <Table.Td c="dimmed">{waiting_since && moment(waiting_since)}</Table.Td>
            <Table.Td>
              <Workers queue={queue} workers={workers.filter((worker) => worker.queue === queue)} />
            </Table.Td>
          </Table.Tr>
        ))}
      </List>
      <FailedJobs />
    </Page>
  );
}

function Workers({ queue, workers }: { queue: string; workers: Schemas["Worker"][] }) {
  return (
    <Stack gap={2} align="flex-start">
      {!workers.some(({ alive }) => alive) && (
        <Status tone="bad">
          None is running. Start <code>karyo worker --queue {queue}</code>
        </Status>
      )}
      {workers.map(({ name, alive, busy, seen_at }) => (
        <Status key={name} tone={!alive ? "warning" : busy ? "busy" : "good"}>
          {!alive ? `Silent since ${moment(seen_at)}` : busy ? "Working" : "Ready"} · {name}
        </Status>
      ))}
    </Stack>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <Paper withBorder p="sm" fz="sm">
      <Text size="xs" c="dimmed" fw={600} mb={2}>
        {name}
      </Text>
      {children}
    </Paper>
  );
}
