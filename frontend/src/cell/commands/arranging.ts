/** Commands on the selected chromosomes. */

import {
  IconArrowsExchange,
  IconArrowsUpDown,
  IconFlipHorizontal,
  IconLink,
  IconRulerMeasure2,
  IconTag,
  IconTrash,
} from "@tabler/icons-react";

import { last } from "../canvas/plane";
import { type Editor, ids } from "../editor";
import { say } from "../say";
import { join as joinTool } from "../tools/shaping";
import type { Chromosome, Label } from "../types";
import type { Command } from "./command";

const TURN_DEGREES = 5;

export function classify(editor: Editor, chromosomes: Chromosome[], label: Label | null): boolean {
  if (chromosomes.length) return editor.submit({ op: "classify", targets: ids(chromosomes), label });
  say("Select a chromosome first, then type its class.");
  return false;
}

export function swap(editor: Editor, [one, other, third]: Chromosome[]): void {
  if (!one || !other || third) say("Select two chromosomes to swap.");
  else editor.submit({ op: "swap", targets: [one.id, other.id], labels: [one.label, other.label] });
}

export function flip(editor: Editor, chromosomes: Chromosome[]): void {
  for (const { id, axis } of chromosomes) editor.submit({ op: "flip", target: id, p_end: last(axis) });
}

function onSelected(action: (editor: Editor, selected: [Chromosome, ...Chromosome[]]) => void): Command["run"] {
  return (editor) => {
    const [first, ...rest] = editor.selected;
    if (first) action(editor, [first, ...rest]);
    else say("Select a chromosome first.");
  };
}

function straighten(editor: Editor, chromosomes: Chromosome[]): void {
  const straightened = chromosomes.some((chromosome) => !chromosome.straightened);
  if (chromosomes.length) editor.submit({ op: "straighten", targets: ids(chromosomes), straightened });
}

function turn(degrees: number | null): Command["run"] {
  return onSelected((editor, selected) => {
    for (const { id, angle, mirrored } of selected) {
      editor.submit({ op: "rotate", target: id, angle: degrees && (angle + (mirrored ? -degrees : degrees)) % 360 });
    }
  });
}

function give(label: Label, name: string, key: string): Command {
  return { name, keys: [key], run: (editor) => classify(editor, editor.selected, label) };
}

export const arranging = {
  x: give("X", "Class X", "X"),
  y: give("Y", "Class Y", "Y"),
  marker: give("marker", "Marker", "M"),
  unassigned: give("unassigned", "Unassigned", "U"),
  release: {
    name: "Let the model choose its class",
    keys: ["Shift+U"],
    run: onSelected((editor, selected) => classify(editor, selected, null)),
  },
  swap: {
    name: "Swap the two selected",
    keys: ["Q"],
    icon: IconArrowsExchange,
    run: (editor) => swap(editor, editor.selected),
  },
  join: {
    name: "Join the selected",
    keys: [joinTool.key],
    icon: IconLink,
    run: (editor) =>
      editor.selected.length > 1
        ? editor.submit({ op: "join", targets: ids(editor.selected) })
        : editor.setTool(joinTool),
  },
  flip: { name: "Flip: other end up", keys: ["F"], icon: IconArrowsUpDown, run: onSelected(flip) },
  mirror: {
    name: "Mirror",
    keys: ["Shift+F"],
    icon: IconFlipHorizontal,
    run: onSelected((editor, selected) => {
      for (const { id, mirrored } of selected) editor.submit({ op: "mirror", target: id, mirrored: !mirrored });
    }),
  },
  turnLeft: { name: "Rotate left", keys: [","], repeats: true, run: turn(-TURN_DEGREES) },
  turnRight: { name: "Rotate right", keys: ["."], repeats: true, run: turn(TURN_DEGREES) },
  upright: { name: "Stand upright again", keys: ["R"], run: turn(null) },
  straighten: { name: "Straighten", keys: ["S"], icon: IconRulerMeasure2, run: onSelected(straighten) },
  straightenAll: {
    name: "Straighten all",
    keys: ["Shift+S"],
    run: (editor) => straighten(editor, editor.cell.chromosomes),
  },
  abnormality: {
    name: "Describe an abnormality",
    keys: ["D"],
    icon: IconTag,
    run: onSelected((editor, [{ id, label, abnormality }]) =>
      editor.ask({
        title: `Abnormality of this chromosome ${label}`,
        value: abnormality,
        chromosome: label,
        answer: (text) => text !== abnormality && editor.submit({ op: "abnormality", target: id, text }),
      }),
    ),
  },
  remove: {
    name: "Delete",
    keys: ["Delete", "Backspace"],
    icon: IconTrash,
    run(editor) {
      const marks = editor.cell.marks.filter(({ id }) => editor.selection.includes(id));
      if (marks.length) editor.submit({ op: "unmark", targets: ids(marks) });
      if (editor.selected.length) editor.submit({ op: "delete", targets: ids(editor.selected) });
      else if (!marks.length) say("Select what to delete first.");
    },
  },
} satisfies Record<string, Command>;
