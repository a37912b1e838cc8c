import type { Adjustment, Picture } from "./canvas/picture";
import type { Preview } from "./saving/preview";
import type { Tool } from "./tools/tool";
import type { Chromosome, Label, Operation } from "./types";

/** How the cell is shown. None of it is stored with the cell. */
export interface View {
  adjustment: Adjustment;
  outlines: boolean;
  labels: "numbers" | "classes" | "none";
  panes: "both" | "spread" | "karyogram";
  bands: boolean;
}

/** A line of text to ask for. */
export interface Question {
  title: string;
  value: string;
  placeholder?: string;
  /** Asks for a change in ISCN, with the ideogram of this class. */
  chromosome?: Label;
  answer: (text: string) => void;
}

/** The open cell, and all that a tool or command can do to it. */
export interface Editor {
  cell: Preview;
  picture: Picture | undefined;
  editable: boolean;
  /** Ids of chromosomes and marks. */
  selection: string[];
  /** The selected chromosomes, in the order chosen. */
  selected: Chromosome[];
  /** The doubtful calls that Tab has yet to reach, as of when it was last pressed. */
  ahead: string[];
  select: (ids: string[], ahead?: string[]) => void;
  tool: Tool;
  setTool: (tool: Tool) => void;
  /** Of the brush and the eraser, in pixels of the image. */
  radius: number;
  setRadius: (radius: number) => void;
  view: View;
  darkTheme: boolean;
  setView: (change: Partial<View>) => void;
  /** Saves an edit, or says why not. `touches` are chromosomes that it reshapes without naming them. */
  submit: (operation: Operation, touches?: Chromosome[]) => boolean;
  ask: (question: Question) => void;
}

export function ids(items: { id: string }[]): string[] {
  return items.map(({ id }) => id);
}

/** Selects what was clicked: alone, or with Shift or Ctrl in addition to the rest. */
export function pick({ selection, select }: Editor, id: string | undefined, event: MouseEvent): void {
  if (!(event.shiftKey || event.ctrlKey || event.metaKey)) select(id ? [id] : []);
  else if (id) select(selection.includes(id) ? selection.filter((other) => other !== id) : [...selection, id]);
}
