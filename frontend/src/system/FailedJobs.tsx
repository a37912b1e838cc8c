import { Anchor, Button, Group, Pagination, Table, Text, Title } from "@mantine/core";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";

import { api, hasStatus, type Schemas, unwrap } from "../api/client";
import { queries } from "../api/queries";
import { List } from "../shell/List";
import { Pending } from "../shell/Pending";
import { complain } from "../shell/Problem";
import { moment } from "../shell/words";

export const REFRESH_MS = 5000;
const PAGE_SIZE = 20;
/** The pages of what a job's arguments may name. */
const SUBJECTS = { cell: "/cells", case: "/cases" };

export function FailedJobs() {
  const [page, setPage] = useState(1);
  const jobs = useQuery({
    queryKey: ["system", "failed", page],
    queryFn: () => unwrap(api.GET("/api/failed-jobs/", { params: { query: { page, page_size: PAGE_SIZE } } })),
    refetchInterval: REFRESH_MS,
    placeholderData: keepPreviousData,
  });
  const action = useMutation({
    mutationFn: (call: () => ReturnType<typeof retryAll>) => unwrap(call()),
    onError: complain,
    onSettled: () => queries.invalidateQueries({ queryKey: ["system"] }),
  });
  if (page > 1 && hasStatus(jobs.error, 404)) setPage(1);
  if (!jobs.data) return <Pending query={jobs} />;

  const { count, results } = jobs.data;
  const button = (label: string, call: typeof retryAll) => (
    <Button size="compact-sm" variant="subtle" disabled={action.isPending} onClick={() => action.mutate(call)}>
      {label}
    </Button>
  );
  return (
    <>
      <Group justify="space-between">
        <Title order={2}>Failed jobs</Title>
        {count > 1 && button(`Retry all ${count.toLocaleString()}`, retryAll)}
      </Group>
      {count === 0 ? (
        <Text size="sm" c="dimmed">
          No job of your lab needs attention.
        </Text>
      ) : (
        <List columns={["Job", "Failed", "Cause", ""]}>
          {results.map((job) => {
            const at = { params: { path: { id: job.id } } };
            return (
              <Table.Tr key={job.id}>
                <Table.Td>
                  <JobName job={job} />
                </Table.Td>
                <Table.Td c="dimmed">{job.finished_at && moment(job.finished_at)}</Table.Td>
                <Table.Td className="wraps" w="50%">
                  {job.error}
                </Table.Td>
                <Table.Td>
                  <Group gap={4} justify="flex-end" wrap="nowrap">
                    {button("Retry", () => api.POST("/api/failed-jobs/{id}/retry/", at))}
                    {button("Dismiss", () => api.DELETE("/api/failed-jobs/{id}/", at))}
                  </Group>
                </Table.Td>
              </Table.Tr>
            );
          })}
        </List>
      )}
      <Pagination total={Math.ceil(count / PAGE_SIZE)} value={page} onChange={setPage} size="sm" hideWithOnePage />
    </>
  );
}

function retryAll(): Promise<{ error?: unknown; response: Response }> {
  return api.POST("/api/failed-jobs/retry-all/");
}

/** It is named as in the server's log. */
function JobName({ job }: { job: Schemas["FailedJob"] }) {
  const subject = Object.entries(SUBJECTS).find(([noun]) => typeof job.arguments[noun] === "number");
  return (
    <>
      <Text inherit fw={600}>
        {job.name} {job.id}
      </Text>
      {subject && (
        <Anchor component={Link} to={`${subject[1]}/${String(job.arguments[subject[0]])}`} size="xs">
          Open the {subject[0]}
        </Anchor>
      )}
    </>
  );
}
