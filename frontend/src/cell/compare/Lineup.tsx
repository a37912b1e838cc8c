import { useState } from "react";
import { Link } from "react-router";

import { bandAt, Ideogram, IDEOGRAM_WIDTH, type IdeogramData } from "../bands/Ideogram";
import { stripExtent } from "../sheet/pose";
import type { ComparedCell as Cell } from "../types";

type Copy = Cell["chromosomes"][number];

const MARGIN = 14;
/** The ideogram is this long, plus this much for each length of chromosome 1. */
const BASE_PX = 50;
const PER_LENGTH_PX = 240;
const NAMES_WIDTH = 44;

interface Props {
  cells: Cell[];
  ideogram?: IdeogramData;
  straight: boolean;
  zoom: number;
}

export function Lineup({ cells, ideogram, straight, zoom }: Props) {
  const [pointer, setPointer] = useState<number>();
  const size = zoom * (BASE_PX + PER_LENGTH_PX * (ideogram?.length ?? 0.25));
  const copies = cells.flatMap(({ chromosomes }) => chromosomes);
  // One scale for all: fitting each cell to the ideogram would stretch a lone, deleted copy to normal length.
  const lengths = copies.map(({ length }) => length).toSorted((a, b) => a - b);
  const scale = size / (lengths[Math.floor(0.6 * lengths.length)] ?? 1);
  const arms = copies.map(({ length, centromere_fraction }) => ({
    above: length * centromere_fraction * scale,
    below: length * (1 - centromere_fraction) * scale,
  }));
  const centromere = ideogram?.centromere ?? 0.4;
  const line = MARGIN + Math.max(size * centromere, ...arms.map(({ above }) => above));
  const height = line + MARGIN + Math.max(size * (1 - centromere), ...arms.map(({ below }) => below));
  const placed = ideogram && { ideogram, y: line, length: size };
  const band = placed && pointer !== undefined ? bandAt(placed, pointer) : undefined;

  if (!cells.length) return <p className="cell-paper">This case has no cells yet. Add images on the case’s page.</p>;
  return (
    <main className="cell-paper cell-lineup">
      {placed && (
        <figure>
          <svg
            width={NAMES_WIDTH + IDEOGRAM_WIDTH + 2}
            height={height}
            onPointerMove={({ clientY, currentTarget }) =>
              setPointer(clientY - currentTarget.getBoundingClientRect().top)
            }
            onPointerLeave={() => setPointer(undefined)}
          >
            <Ideogram {...placed} x={NAMES_WIDTH} marked={band} />
          </svg>
          <figcaption>{band ? <b role="tooltip">{ideogram.label + band.name}</b> : "Ideogram"}</figcaption>
        </figure>
      )}
      {cells.map((cell) => (
        <figure key={cell.cell} aria-label={`Cell ${cell.number}`}>
          <div className="cell-copies" style={{ height }}>
            {cell.chromosomes.map((copy) => (
              <Link
                key={copy.id}
                to={`/cells/${cell.cell}?select=${copy.id}`}
                aria-label={`Edit in cell ${cell.number}`}
              >
                <Picture key={String(straight)} copy={copy} straight={straight} scale={scale} line={line} />
              </Link>
            ))}
            {!cell.chromosomes.length && <span>{cell.analysed ? "None" : "Not analysed"}</span>}
            {band && <hr style={{ top: pointer }} />}
          </div>
          <figcaption>
            <Link to={`/cells/${cell.cell}`} title={cell.name}>
              Cell {cell.number}
            </Link>
            {cell.analysed && <b> ×{cell.chromosomes.length}</b>}
            <div>{cell.accepted ? "✓ Reviewed" : "Unreviewed"}</div>
            {cell.chromosomes.some(({ flag }) => flag) && <div data-doubt>! Unusual bands</div>}
            {cell.chromosomes.some(({ doubts, flag }) => doubts.length > Number(flag)) && (
              <div data-doubt>? Doubtful</div>
            )}
            {cell.chromosomes.map(({ id, abnormality }) => abnormality && <mark key={id}>{abnormality}</mark>)}
          </figcaption>
        </figure>
      ))}
    </main>
  );
}

function Picture({ copy, straight, scale, line }: { copy: Copy; straight: boolean; scale: number; line: number }) {
  const [height, setHeight] = useState(copy.length);
  const { above } = straight ? stripExtent({ width: 0, height }, copy) : copy.extent;
  return (
    <img
      alt=""
      src={straight ? copy.straight_url : copy.upright_url}
      onLoad={({ currentTarget }) => setHeight(currentTarget.naturalHeight)}
      style={{
        height: height * scale,
        marginTop: line - above * scale,
        scale: straight && copy.mirrored ? "-1 1" : undefined,
      }}
    />
  );
}
