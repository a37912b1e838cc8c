import { useComputedColorScheme } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useRef, useState } from "react";
import { useSearchParams } from "react-router";

import { Picture } from "./canvas/picture";
import { type Editor, ids, type Question, type View } from "./editor";
import { bitmapQuery } from "./queries";
import { outbox, type Sending } from "./saving/outbox";
import { preview, reshapes } from "./saving/preview";
import { say } from "./say";
import { select as selectTool } from "./tools/select";
import type { Chromosome, Karyogram, Operation } from "./types";

/** Strokes of these may follow each other faster than the server answers. */
const PAINTING = ["brush", "erase"];

export interface Opened {
  stored: Karyogram;
  sending: Sending;
  view: View;
  setView: Editor["setView"];
}

export function useEditor({ stored, sending, view, setView }: Opened, ask: (question: Question) => void) {
  const { edits, obstacles } = sending;
  const obstacle = obstacles[stored.cell];
  const conflict = obstacle?.kind === "conflict";
  const cell = useMemo(
    () => preview(stored, conflict ? [] : edits.filter((edit) => edit.cell === stored.cell)),
    [stored, edits, conflict],
  );

  const image = useQuery(bitmapQuery(stored.image.url));
  const width = stored.image.chromosome_width;
  const picture = useMemo(
    () => image.data && new Picture(image.data, view.adjustment, width / 8),
    [image.data, view.adjustment, width],
  );

  const darkTheme = useComputedColorScheme("light", { getInitialValueInEffect: false }) === "dark";
  const [parameters] = useSearchParams();
  const [choice, setChoice] = useState({ ids: parameters.getAll("select"), ahead: [] as string[], at: 0 });
  const [tool, setTool] = useState(selectTool);
  const [radius, setRadius] = useState<number>();
  const selected = choice.ids.flatMap((id) => cell.chromosomes.filter((chromosome) => chromosome.id === id));

  useEffect(() => {
    outbox.watcher = {
      cell: stored.cell,
      saved: ({ operation, order }, { changed, summary }) => {
        if (operation.op === "undo" || operation.op === "redo") say(summary, "gray");
        if (!reshapes(operation) || operation.op === "delete") return;
        setChoice((now) => (now.at <= order ? { ...now, ids: changed.slice(0, 1) } : now));
      },
    };
    return () => (outbox.watcher = undefined);
  }, [stored.cell]);

  const known = useRef(stored.revision);
  useEffect(() => {
    const elsewhere = stored.revision > Math.max(known.current, outbox.madeHere(stored.cell));
    if (elsewhere) say("This cell was changed in another window or by a colleague. H shows what changed.");
    known.current = stored.revision;
  }, [stored.cell, stored.revision]);

  function submit(operation: Operation, touches: Chromosome[] = []): boolean {
    const named = "targets" in operation ? (operation.targets ?? []) : "target" in operation ? [operation.target] : [];
    const concerned = cell.chromosomes.filter((each) => named.includes(each.id) || touches.includes(each));
    const locked = concerned.some(({ id }) => cell.locked.has(id)) && (obstacle || !PAINTING.includes(operation.op));
    if (stored.signed) say("This case is signed, so its cells cannot change.");
    else if (!stored.editable) say("You can look at this cell, but not change it.");
    else if (conflict) say("Settle the conflict first: apply your edits or discard them.");
    else if (locked) say("That chromosome is locked until its new shape has been saved.");
    else return outbox.add(stored, operation, reshapes(operation) ? ids(concerned) : []);
    return false;
  }

  const editor: Editor = {
    cell,
    picture,
    editable: stored.editable,
    selection: choice.ids,
    selected,
    ahead: choice.ahead,
    select: (chosen, ahead = choice.ahead) => setChoice({ ids: chosen, ahead, at: Date.now() }),
    tool,
    setTool,
    radius: radius ?? Math.max(2, Math.round(width / 2) || 6),
    setRadius,
    view,
    darkTheme,
    setView,
    submit,
    ask,
  };
  return { editor, image };
}
