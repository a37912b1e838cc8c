import { ActionIcon, Anchor, Button, Group, Menu, Paper, Stack, Text } from "@mantine/core";
import { IconDots, IconDownload, IconTrash } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { Link } from "react-router";

import { useCanWrite } from "../account/me";
import { api, unwrap } from "../api/client";
import { type Cell, refreshCases } from "../cases/queries";
import { loadAhead } from "../cell/queries";
import { complain } from "../shell/Problem";
import { Status } from "../shell/Status";
import { counted } from "../shell/words";

export function CellCard({ cell, onRemove }: { cell: Cell; onRemove: () => void }) {
  const canWrite = useCanWrite();
  const source = cell.page ? `${cell.file_name}, page ${cell.page + 1}` : cell.file_name;
  return (
    <Paper withBorder component="li" className="cell-card" aria-label={`Cell ${cell.number}`}>
      <Link
        to={`/cells/${cell.id}`}
        className="cell-card-picture"
        aria-label={`Open cell ${cell.number}`}
        onPointerEnter={() => cell.state === "ready" && loadAhead(cell)}
      >
        <img src={cell.thumbnail_url} alt="" loading="lazy" draggable={false} />
      </Link>
      <Stack gap={2} px="xs" py={8} fz="xs">
        <Group gap={8} wrap="nowrap">
          <Text size="sm" fw={700}>
            {cell.number}
          </Text>
          <Text inherit c="dimmed" truncate="start" ta="left" flex={1} title={source}>
            <bdi>{source}</bdi>
          </Text>
          <Menu position="bottom-end">
            <Menu.Target>
              <ActionIcon className="above" size="sm" variant="subtle" color="gray" aria-label="More">
                <IconDots size={16} />
              </ActionIcon>
            </Menu.Target>
            <Menu.Dropdown>
              <Menu.Item
                component="a"
                href={`/api/cells/${cell.id}/original/`}
                leftSection={<IconDownload size={16} />}
              >
                Download the original
              </Menu.Item>
              {canWrite && (
                <Menu.Item leftSection={<IconTrash size={16} />} onClick={onRemove}>
                  Remove from the case
                </Menu.Item>
              )}
            </Menu.Dropdown>
          </Menu>
        </Group>
        <Text size="sm" fw={500} mih="1lh" truncate>
          {summary(cell)}
        </Text>
        <CellStatus cell={cell} />
        {cell.state === "failed" && <Failure cell={cell} />}
        {cell.also_in.map((other) => (
          <Status key={other.id} tone="warning">
            Also in{" "}
            <Anchor component={Link} to={`/cases/${other.id}`} className="above" inherit c="inherit" underline="always">
              {other.accession}
            </Anchor>
          </Status>
        ))}
      </Stack>
    </Paper>
  );
}

/** In words, because "46,XY" would read as a normal result, which a count is not. */
function summary({ count, sex_chromosomes: sex }: Cell): string {
  if (count === null) return "";
  return count === 0 ? "No chromosomes found" : counted(count, "chromosome") + (sex && ` · ${sex}`);
}

function CellStatus({ cell }: { cell: Cell }) {
  if (cell.state === "queued") return <Status tone="waiting">Waiting for analysis</Status>;
  if (cell.state === "analysing") return <Status tone="busy">Analysing</Status>;
  if (cell.state === "failed") return <Status tone="bad">Analysis failed</Status>;
  if (cell.reviewed) return <Status tone="good">Reviewed</Status>;
  return <Status tone="neutral">Unreviewed{cell.doubtful > 0 && ` · ${cell.doubtful} doubtful`}</Status>;
}

function Failure({ cell }: { cell: Cell }) {
  const retry = useMutation({
    mutationFn: () => unwrap(api.POST("/api/cells/{id}/retry/", { params: { path: { id: cell.id } } })),
    onSettled: refreshCases,
    onError: complain,
  });
  return (
    <>
      <Text inherit>{cell.error}</Text>
      {useCanWrite() && (
        <Button
          className="above"
          size="compact-xs"
          variant="default"
          loading={retry.isPending}
          onClick={() => retry.mutate()}
        >
          Analyse again
        </Button>
      )}
    </>
  );
}
