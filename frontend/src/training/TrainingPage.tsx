import { Button, Group, Modal, Pagination, Paper, Table } from "@mantine/core";
import { IconChartLine, IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useSearchParams } from "react-router";

import { useMe } from "../account/me";
import { Empty } from "../shell/Empty";
import { List } from "../shell/List";
import { Page } from "../shell/Page";
import { Pending } from "../shell/Pending";
import { Status } from "../shell/Status";
import { moment } from "../shell/words";
import { Backbones } from "./Backbones";
import { Phase, To, useVersions, VersionLink } from "./parts";
import { NoVersion } from "./NoVersion";
import { recipesQuery, runListQuery, RUNS_A_PAGE } from "./queries";
import { RunForm } from "./RunForm";
import { percent } from "./words";

export function TrainingPage() {
  const [page, setPage] = useState(1);
  const [search, setSearch] = useSearchParams();
  const query = useQuery(runListQuery(page));
  const recipes = useQuery(recipesQuery).data;
  const versions = useVersions();
  const isAdmin = useMe().role === "admin";
  if (!query.data) return <Pending query={query} />;

  const close = () => setSearch({}, { replace: true });
  const version = versions?.find(({ id }) => String(id) === search.get("new")) ?? versions?.[0];
  return (
    <Page
      title="Training"
      actions={
        <>
          <Button variant="default" component={Link} to="/training/transforms">
            Preview transforms
          </Button>
          {isAdmin && (
            <Button leftSection={<IconPlus size={16} />} component={Link} to="?new" replace>
              New run
            </Button>
          )}
        </>
      }
    >
      {query.data.count === 0 ? (
        <Paper withBorder>
          <Empty
            icon={IconChartLine}
            title="No runs yet"
            text="A run teaches a model your lab's chromosomes. An admin picks a frozen data set version and a recipe. The live model stays as it is until the new one is promoted."
          />
        </Paper>
      ) : (
        <List columns={["Run", "Data set", "Recipe", "State", "Accuracy", "Started"]} lastIsOptional>
          {query.data.results.map((run) => (
            <Table.Tr key={run.id}>
              <Table.Td className="wraps">
                <To path={`/runs/${run.id}`} bold>
                  {run.name}
                </To>
              </Table.Td>
              <Table.Td className="wraps">
                <VersionLink of={run.version} />
              </Table.Td>
              <Table.Td className="wraps">{run.recipe}</Table.Td>
              <Table.Td>
                <Phase of={run} />
              </Table.Td>
              <Table.Td>
                <Group gap="xs" wrap="nowrap">
                  {run.accuracy !== null && percent(run.accuracy, 2)}
                  {run.leaks.length > 0 && <Status tone="warning">Leaky</Status>}
                </Group>
              </Table.Td>
              <Table.Td c="dimmed">{moment(run.created_at)}</Table.Td>
            </Table.Tr>
          ))}
        </List>
      )}
      <Pagination
        total={Math.ceil(query.data.count / RUNS_A_PAGE)}
        value={page}
        onChange={setPage}
        hideWithOnePage
        size="sm"
      />
      {isAdmin && <Backbones />}
      {isAdmin && search.has("new") && versions && recipes && (
        <Modal opened onClose={close} title="New run" size="lg" closeOnClickOutside={false}>
          {version ? <RunForm version={version.id} recipes={recipes} onCancel={close} /> : <NoVersion />}
        </Modal>
      )}
    </Page>
  );
}
