/** The cell as it will be once the waiting edits are stored, as far as that is known without the server. */

import { extentOf } from "../sheet/pose";
import type { Chromosome, Karyogram, Label, Operation } from "../types";
import type { Waiting } from "./waiting";

export interface Preview extends Karyogram {
  /** Changes of shape that only the server can work out. */
  reshaping: Waiting[];
  locked: Set<string>;
  /** Whether a waiting edit will change classes or shapes in a way that is not shown. */
  unsettled: boolean;
  /** The keys of the edits that undo and redo would act on next. */
  undoKey?: string;
  redoKey?: string;
}

const RESHAPING = new Set(["cut", "join", "add", "trace", "brush", "erase", "polygon", "delete"]);
const UNFORESEEN = new Set([...RESHAPING, "undo", "redo", "reclassify", "analyse"]);

export function reshapes(operation: Operation): boolean {
  return RESHAPING.has(operation.op);
}

export function preview(stored: Karyogram, waiting: Waiting[]): Preview {
  const undo = stored.undo.map(({ key }) => key);
  let redo = stored.redo.map(({ key }) => key);
  const unsent = waiting.filter(({ key }) => !undo.includes(key) && !redo.includes(key));
  for (const { key, operation } of unsent) {
    if (operation.op === "undo") {
      if (undo[0] === operation.target) redo.unshift(...undo.splice(0, 1));
    } else if (operation.op === "redo") {
      if (redo[0] === operation.target) undo.unshift(...redo.splice(0, 1));
    } else {
      undo.unshift(key);
      redo = [];
    }
  }
  const standing = unsent.filter(({ key }) => undo.includes(key));
  const reshaping = standing.filter(({ operation }) => reshapes(operation));
  return {
    ...standing.reduce((cell, { operation }) => apply(cell, operation), stored),
    reshaping,
    locked: new Set(reshaping.flatMap(({ locks }) => locks)),
    unsettled: unsent.some(({ operation }) => UNFORESEEN.has(operation.op)),
    undoKey: undo[0],
    redoKey: redo[0],
  };
}

function apply(cell: Karyogram, operation: Operation): Karyogram {
  switch (operation.op) {
    case "classify":
      return operation.label ? classify(cell, operation.targets, operation.label) : cell;
    case "swap": {
      const [first, second] = operation.labels;
      if (first === second) return cell;
      return classify(classify(cell, operation.targets.slice(0, 1), second), operation.targets.slice(1), first);
    }
    case "flip":
      return turn(cell, operation.target, ({ angle, axis, centromere_fraction, oddity }) => ({
        angle: angle + 180,
        axis: axis.toReversed(),
        centromere_fraction: 1 - centromere_fraction,
        oddity: oddity && [1 - oddity[1], 1 - oddity[0]],
      }));
    case "mirror":
      return turn(cell, operation.target, () => ({ mirrored: operation.mirrored }));
    case "rotate":
      return turn(cell, operation.target, ({ angle }) => ({ angle: operation.angle ?? angle }));
    case "straighten":
      return change(cell, operation.targets, () => ({ straightened: operation.straightened }));
    case "abnormality":
      return change(cell, [operation.target], () => ({ abnormality: operation.text }));
    case "mark": {
      const marks = new Map(cell.marks.map((mark) => [mark.id, mark]));
      for (const mark of operation.marks) {
        marks.set(mark.id, { tail: null, text: "", chromosome: null, along: null, ...mark });
      }
      return { ...cell, marks: [...marks.values()] };
    }
    case "unmark":
      return { ...cell, marks: cell.marks.filter(({ id }) => !operation.targets.includes(id)) };
    case "band_level":
      return { ...cell, band_level: operation.level };
    default:
      return cell;
  }
}

type Change = (chromosome: Chromosome) => Partial<Chromosome>;

function change(cell: Karyogram, ids: string[], changed: Change): Karyogram {
  const chromosomes = cell.chromosomes.map((old) => (ids.includes(old.id) ? { ...old, ...changed(old) } : old));
  return { ...cell, chromosomes };
}

function turn(cell: Karyogram, id: string, changed: Change): Karyogram {
  return change(change(cell, [id], changed), [id], (turned) => ({ extent: extentOf(turned) }));
}

function classify(cell: Karyogram, ids: string[], label: Label): Karyogram {
  const rows = cell.rows.map((row) =>
    row.map((slot) => ({
      ...slot,
      chromosomes:
        slot.label === label
          ? [...new Set([...slot.chromosomes, ...ids])]
          : slot.chromosomes.filter((id) => !ids.includes(id)),
    })),
  );
  const doubtful = cell.doubtful.filter((id) => !ids.includes(id));
  const settled: Change = () => ({ label, decided_by: "person", doubts: [], flag: false, oddity: null, also_in: 0 });
  return { ...change(cell, ids, settled), rows, doubtful };
}
