import { useElementSize } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, unwrap } from "../../api/client";
import { clamp } from "../canvas/plane";
import type { Screen } from "../commands/command";
import { stripExtent } from "../sheet/pose";
import { useStrips } from "../sheet/useStrips";
import type { Chromosome, Label } from "../types";
import { bandAt, Ideogram, IDEOGRAM_WIDTH, type IdeogramData } from "./Ideogram";
import { Strip } from "./Strip";

const MAX_WIDTH_PX = 52;
const IDEOGRAM_X = 44;
const PROFILE_WIDTH = 36;
const MARGIN = 42;

/** Straightened chromosomes on one centromere line, each with its band profile, beside an ideogram. */
export function Homologues({
  screen,
  copies,
  ideogram,
}: {
  screen: Screen;
  copies: Chromosome[];
  ideogram?: IdeogramData;
}) {
  const { cell, view, selection, select } = screen;
  const { ref, width, height } = useElementSize();
  const [pointer, setPointer] = useState<number>();
  const unit = cell.image.chromosome_width || 16;
  const strips = useStrips(
    copies.map((copy) => copy.straight_url),
    view.adjustment,
    unit / 8,
  );
  const labels = [...new Set(copies.map(({ label }) => label))];
  const { data: profiles } = useQuery({
    queryKey: ["profiles", cell.cell, cell.stamp, labels],
    queryFn: () => Promise.all(labels.map((label) => profilesOf(cell.cell, label))),
    placeholderData: keepPreviousData,
  });

  const valuesOf = (id: string) => profiles?.flat().find((profile) => profile.id === id)?.values ?? [];

  // The ideogram is as long as the longest copy, so that a deletion shows as a shortfall.
  const longest = Math.max(...copies.map(({ length }) => length));
  const arms = [...copies.map((each) => [each.length, each.centromere_fraction]), [longest, ideogram?.centromere]];
  const above = Math.max(...arms.map(([length = 0, fraction = 0]) => length * fraction));
  const below = Math.max(...arms.map(([length = 0, fraction = 1]) => length * (1 - fraction)));
  const left = IDEOGRAM_X + IDEOGRAM_WIDTH + 8;
  const column = (width - left - 4) / Math.max(copies.length, 2);
  const profileWidth = Math.min(PROFILE_WIDTH, column / 3);
  const scale = Math.min(
    MAX_WIDTH_PX / unit,
    (column - profileWidth) / (1.35 * unit),
    (height - 2 * MARGIN) / (above + below),
  );
  // One scale for all copies, from pale bands rather than the background, so that the bands stand out.
  const densities = copies.flatMap(({ id }) => valuesOf(id)).toSorted((a, b) => a - b);
  const palest = 0.8 * (densities[Math.floor(densities.length / 10)] ?? 0);
  const darkest = densities.at(-1) || 1;
  const y = (height + (above - below) * scale) / 2;
  const placed = ideogram && { ideogram, y, length: longest * scale };
  const band = placed && pointer !== undefined ? bandAt(placed, pointer) : undefined;

  return (
    <div
      ref={ref}
      className="cell-homologues"
      onPointerMove={({ clientY, currentTarget }) => setPointer(clientY - currentTarget.getBoundingClientRect().top)}
      onPointerLeave={() => setPointer(undefined)}
    >
      {scale > 0 && (
        <>
          {copies.map((copy, index) => {
            const strip = strips[index];
            if (!strip) return null;
            const extent = stripExtent(strip.bitmap, copy);
            const middle = left + index * column + (column - profileWidth) / 2;
            const corner = { left: middle - extent.left * scale, top: y - extent.above * scale };
            return <Strip key={copy.id} picture={strip} scale={scale} mirrored={copy.mirrored} {...corner} />;
          })}
          <svg width={width} height={height}>
            {placed && <Ideogram {...placed} x={IDEOGRAM_X} marked={band} />}
            {copies.map(({ id, label, length, centromere_fraction, oddity }, index) => {
              const x = left + (index + 1) * column - profileWidth;
              const top = y - length * centromere_fraction * scale;
              const values = valuesOf(id);
              const points = values.map((value, row) => [
                x + clamp((value - palest) / (darkest - palest), 0, 1) * (profileWidth - 3),
                top + (row / (values.length - 1 || 1)) * length * scale,
              ]);
              return (
                <g key={id} onClick={() => select([id])}>
                  <rect x={left + index * column} width={column} height={height} fill="transparent" />
                  {values.length > 0 && (
                    <polygon
                      className="cell-profile"
                      points={[[x, top], ...points, [x, top + length * scale]].join(" ")}
                    />
                  )}
                  {oddity && (
                    <path
                      className="cell-oddity"
                      d={`M${x - 7} ${top + oddity[0] * length * scale}h4V${top + oddity[1] * length * scale}h-4`}
                    >
                      <title>Unusual bands</title>
                    </path>
                  )}
                  <text
                    x={x - (column - profileWidth) / 2}
                    y={y + below * scale + 20}
                    className="cell-copy"
                    data-selected={selection.includes(id) || undefined}
                  >
                    {label}
                    <tspan x={x - (column - profileWidth) / 2} dy="1.3em">
                      {Math.round((100 * length) / longest)}% long
                    </tspan>
                  </text>
                </g>
              );
            })}
            {band && (
              <line x1={IDEOGRAM_X} x2={width} y1={pointer} y2={pointer} stroke="#1c7ed6" pointerEvents="none" />
            )}
          </svg>
          {band && (
            <div className="cell-band-name" role="tooltip" style={{ top: pointer }}>
              {ideogram?.label}
              {band.name}
            </div>
          )}
        </>
      )}
    </div>
  );
}

function profilesOf(id: number, label: Label) {
  return unwrap(api.GET("/api/cells/{id}/profiles/", { params: { path: { id }, query: { label } } }));
}
