import { memo, type RefObject, useLayoutEffect, useMemo } from "react";

import { useStage } from "../canvas/useStage";
import type { Editor } from "../editor";
import type { Box } from "../types";
import { type Layout, layOut } from "./layout";
import { poseOf } from "./pose";
import { SheetStage } from "./SheetStage";
import { useStrips } from "./useStrips";

/** The karyogram's pane. */
export function Sheet({ editor, stageRef }: { editor: Editor; stageRef: RefObject<SheetStage | null> }) {
  const { host, width, height } = useStage(SheetStage, stageRef);
  const { chromosomes, rows, image, locked } = editor.cell;
  const unit = image.chromosome_width || 16;
  const straightened = useMemo(() => chromosomes.filter((each) => each.straightened), [chromosomes]);
  const strips = useStrips(
    straightened.map((each) => each.straight_url),
    editor.view.adjustment,
    unit / 8,
  );
  const layout = useMemo(() => {
    const poses = chromosomes.map((each) => [each.id, poseOf(each, strips[straightened.indexOf(each)])] as const);
    return layOut(rows, new Map(poses), unit, width, height);
  }, [chromosomes, straightened, strips, rows, unit, width, height]);
  useLayoutEffect(() => stageRef.current?.arrange(editor, layout));

  return (
    <div ref={host} className="cell-stage">
      <canvas />
      <div className="cell-map" role="listbox" aria-label="Karyogram" aria-multiselectable style={{ width, height }}>
        <Places layout={layout} selection={editor.selection} locked={locked} />
      </div>
    </div>
  );
}

const position = ([left, top, width, height]: Box) => ({ left, top, width, height });

/** What the canvas shows, for screen readers. */
const Places = memo(function Places(props: { layout: Layout; selection: string[]; locked: Set<string> }) {
  return props.layout.places.map(({ label, zone, members }) => (
    <div key={label} role="group" aria-label={`Class ${label}`} style={position(zone)}>
      {members.map(({ chromosome: { id, doubts, flag, abnormality }, box: [x, y, width, height] }) => (
        <div
          key={id}
          role="option"
          data-id={id}
          aria-label={[`Chromosome ${label}`, abnormality, doubts.length && "doubtful", flag && "unusual bands"]
            .filter(Boolean)
            .join(", ")}
          aria-selected={props.selection.includes(id)}
          aria-busy={props.locked.has(id)}
          style={position([x - zone[0], y - zone[1], width, height])}
        />
      ))}
    </div>
  ));
});
