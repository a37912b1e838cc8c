import { ActionIcon, Anchor, Button, Checkbox, Group, Menu, Paper, Stack, Text } from "@mantine/core";
import {
  IconArrowBackUp,
  IconArrowRight,
  IconBan,
  IconDots,
  IconDownload,
  IconMapPin,
  IconMicroscope,
  IconTrash,
  type TablerIcon,
} from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { Link } from "react-router";

import { useCanWrite } from "../account/me";
import { api, unwrap } from "../api/client";
import { type Cell, refreshCases } from "../cases/queries";
import { loadAhead } from "../cell/queries";
import { complain } from "../shell/Problem";
import { Status } from "../shell/Status";
import { counted } from "../shell/words";
import { changeCells, PLACE } from "./CellForms";

export type CellTask = "place" | "count" | "reject" | "move" | "remove";

interface MenuProps {
  cell: Cell;
  editable: boolean;
  onTask: (task: CellTask) => void;
}

interface Props extends MenuProps {
  ticked: boolean;
  onTick: (ticked: boolean) => void;
}

export function CellCard({ cell, editable, ticked, onTick, onTask }: Props) {
  const source = cell.page ? `${cell.file_name}, page ${cell.page + 1}` : cell.file_name;
  const place = Object.entries(PLACE).flatMap(([detail, name]) => {
    const value = cell[detail as keyof typeof PLACE];
    return value ? [detail === "coordinates" ? value : `${name} ${value}`] : [];
  });
  return (
    <Paper
      withBorder
      component="li"
      className="cell-card"
      mod={{ rejected: !!cell.rejection }}
      aria-label={`Cell ${cell.number}`}
    >
      {cell.has_image ? (
        <Link
          to={`/cells/${cell.id}`}
          className="cell-card-picture"
          aria-label={`Open cell ${cell.number}`}
          onPointerEnter={() => cell.state === "ready" && loadAhead(cell)}
        >
          <img src={cell.thumbnail_url} alt="" loading="lazy" draggable={false} />
        </Link>
      ) : (
        <div className="cell-card-unseen">
          <IconMicroscope size={32} stroke={1.25} />
          No image
        </div>
      )}
      {editable && (
        <Checkbox
          className="cell-card-tick"
          aria-label="Choose"
          checked={ticked}
          onChange={(event) => onTick(event.currentTarget.checked)}
        />
      )}
      <Stack gap={2} px="xs" py={8} fz="xs">
        <Group gap={8} wrap="nowrap">
          <Text size="sm" fw={700}>
            {cell.number}
          </Text>
          <Text inherit c="dimmed" truncate="start" ta="left" flex={1} title={source}>
            <bdi>{source}</bdi>
          </Text>
          {cell.quality !== null && (
            <Text
              inherit
              c="dimmed"
              className="above"
              title="Quality: how well the chromosomes are spread, and how long"
            >
              Q {Math.round(cell.quality * 100)}
            </Text>
          )}
          {(editable || cell.has_image) && <CellMenu cell={cell} editable={editable} onTask={onTask} />}
        </Group>
        <Text size="sm" fw={500} mih="1lh" truncate>
          {summary(cell)}
        </Text>
        {cell.findings && <div className="wraps">{cell.findings}</div>}
        <CellStatus cell={cell} />
        {place.length > 0 && (
          <Text inherit c="dimmed" className="wraps">
            {place.join(" · ")}
          </Text>
        )}
        {cell.state === "failed" && !cell.rejection && <Failure cell={cell} />}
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

function CellMenu({ cell, editable, onTask }: MenuProps) {
  const item = (Icon: TablerIcon, label: string, onClick: () => void) =>
    editable && (
      <Menu.Item leftSection={<Icon size={16} />} onClick={onClick}>
        {label}
      </Menu.Item>
    );
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon className="above" size="sm" variant="subtle" color="gray" aria-label="More">
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {cell.has_image
          ? item(IconMapPin, "Slide and culture…", () => onTask("place"))
          : item(IconMicroscope, "Correct…", () => onTask("count"))}
        {cell.rejection
          ? item(IconArrowBackUp, "Use again", () => void changeCells([cell], { rejection: "" }).catch(complain))
          : item(IconBan, "Reject…", () => onTask("reject"))}
        {item(IconArrowRight, "Move to another case…", () => onTask("move"))}
        {cell.has_image && (
          <Menu.Item component="a" href={`/api/cells/${cell.id}/original/`} leftSection={<IconDownload size={16} />}>
            Download the original
          </Menu.Item>
        )}
        {item(IconTrash, "Remove from the case", () => onTask("remove"))}
      </Menu.Dropdown>
    </Menu>
  );
}

/** In words, because "46,XY" would read as a normal result, which a count is not. */
function summary({ count, sex_chromosomes: sex }: Cell): string {
  if (count === null) return "";
  return count === 0 ? "No chromosomes found" : counted(count, "chromosome") + (sex && ` · ${sex}`);
}

function CellStatus({ cell }: { cell: Cell }) {
  if (cell.rejection) return <Status tone="warning">Rejected: {cell.rejection}</Status>;
  if (!cell.has_image)
    return <Status tone="good">{cell.level === "analysed" ? "Analysed" : "Counted"} at the microscope</Status>;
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
