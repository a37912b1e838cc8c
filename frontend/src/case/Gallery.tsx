import { Button, Checkbox, Group, Modal, SegmentedControl, Text } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { IconDownload } from "@tabler/icons-react";
import { useState } from "react";

import { api, unwrap } from "../api/client";
import { AccessionForm } from "../cases/AccessionForm";
import { type Cell, refreshCases } from "../cases/queries";
import { Confirm } from "../shell/Confirm";
import { choices, counted } from "../shell/words";
import { CellCard, type CellTask } from "./CellCard";
import { CountForm, PlaceForm, RejectForm } from "./CellForms";

const ORDERS = { quality: "Best spreads first", number: "By number" };

/** Cells come by number, and the sort keeps that order among equals. */
const ranked = (cells: Cell[]) => {
  const rank = (cell: Cell) => (cell.rejection ? -3 : cell.has_image ? (cell.quality ?? -1) : -2);
  return [...cells].sort((one, other) => rank(other) - rank(one));
};

export function Gallery({ caseId, cells, editable }: { caseId: number; cells: Cell[]; editable: boolean }) {
  const [order, setOrder] = useLocalStorage({
    key: "karyo.gallery",
    defaultValue: "quality",
    getInitialValueInEffect: false,
  });
  const [ticked, setTicked] = useState<number[]>([]);
  const [task, setTask] = useState<{ kind: CellTask; ids: number[] }>();
  const among = (ids: number[]) => cells.filter(({ id }) => ids.includes(id));
  const chosen = editable ? among(ticked) : [];
  const rejected = cells.filter((cell) => cell.rejection).length;
  const forAll = (kind: CellTask, label: string) => (
    <Button size="xs" variant="default" onClick={() => setTask({ kind, ids: ticked })}>
      {label}
    </Button>
  );
  return (
    <>
      <Group gap="xs" mih={30}>
        {editable && (
          <Checkbox
            size="xs"
            aria-label="Choose all cells"
            checked={chosen.length === cells.length}
            indeterminate={chosen.length > 0 && chosen.length < cells.length}
            onChange={() => setTicked(chosen.length ? [] : cells.map(({ id }) => id))}
          />
        )}
        <Text size="sm" c="dimmed">
          {chosen.length
            ? `${chosen.length} chosen`
            : counted(cells.length, "cell") + (rejected ? `, ${rejected} rejected` : "")}
        </Text>
        {chosen.length > 0 && (
          <>
            {forAll("place", "Slide and culture…")}
            {forAll("reject", "Reject…")}
            {forAll("move", "Move to another case…")}
          </>
        )}
        <SegmentedControl
          ml="auto"
          size="xs"
          aria-label="Order of the cells"
          data={choices(ORDERS)}
          value={order}
          onChange={setOrder}
        />
        <Button
          component="a"
          href={`/api/cases/${caseId}/cells/csv/`}
          size="xs"
          variant="default"
          leftSection={<IconDownload size={14} />}
        >
          Export CSV
        </Button>
      </Group>
      <ul className="gallery" aria-label="Cells" data-choosing={chosen.length > 0 || undefined}>
        {(order === "quality" ? ranked(cells) : cells).map((cell) => (
          <CellCard
            key={cell.id}
            cell={cell}
            editable={editable}
            ticked={ticked.includes(cell.id)}
            onTick={(on) => setTicked(on ? [...ticked, cell.id] : ticked.filter((id) => id !== cell.id))}
            onTask={(kind) => setTask({ kind, ids: [cell.id] })}
          />
        ))}
      </ul>
      {task && <Dialog kind={task.kind} cells={among(task.ids)} onClose={() => setTask(undefined)} />}
    </>
  );
}

function Dialog({ kind, cells, onClose }: { kind: CellTask; cells: Cell[]; onClose: () => void }) {
  const [first] = cells;
  if (!first) return null;
  const which = cells.length > 1 ? counted(cells.length, "cell") : `cell ${first.number}`;
  const withEach = async (call: (params: { path: { id: number } }) => Promise<unknown>) => {
    try {
      for (const { id } of cells) await call({ path: { id } });
      onClose();
    } finally {
      await refreshCases();
    }
  };
  if (kind === "remove") {
    const what = `${first.file_name} and its karyogram${first.edited ? ", with all corrections," : ""} are`;
    return (
      <Confirm
        title={`Remove ${which}?`}
        action="Remove cell"
        run={() => withEach((params) => unwrap(api.DELETE("/api/cells/{id}/", { params })))}
        onClose={onClose}
      >
        {first.has_image ? what : "This count is"} deleted from this case. This cannot be undone.
      </Confirm>
    );
  }
  const titles = {
    reject: `Reject ${which}`,
    move: `Move ${which} to another case`,
    place: `Slide and culture of ${which}`,
    count: `Correct ${which}`,
  };
  return (
    <Modal opened onClose={onClose} title={titles[kind]} size={kind === "place" || kind === "count" ? "lg" : "md"}>
      {kind === "reject" && <RejectForm cells={cells} onClose={onClose} />}
      {kind === "place" && <PlaceForm cells={cells} onClose={onClose} />}
      {kind === "count" && <CountForm caseId={first.case} cell={first} onClose={onClose} />}
      {kind === "move" && (
        <AccessionForm
          action="Move"
          send={(body) => withEach((params) => unwrap(api.POST("/api/cells/{id}/move/", { params, body })))}
          onCancel={onClose}
        />
      )}
    </Modal>
  );
}
