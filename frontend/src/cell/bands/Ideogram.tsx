import { useId } from "react";

import type { Schemas } from "../../api/client";

export type IdeogramData = Schemas["Ideogram"];
export type Band = IdeogramData["bands"][number];

export const IDEOGRAM_WIDTH = 18;

const SHADES: Record<string, string> = {
  gneg: "#fff",
  gpos25: "#c8c8c8",
  gpos50: "#909090",
  gpos75: "#555",
  gpos100: "#1a1a1a",
  acen: "#777",
  gvar: "#aab4c8",
  stalk: "#aab4c8",
};
const NAME_SPACING = 11;

interface Props {
  ideogram: IdeogramData;
  /** Where its left edge and its centromere are, and how long it is, in the drawing's units. */
  x: number;
  y: number;
  length: number;
  marked?: Band;
}

export function bandAt({ ideogram, y, length }: Omit<Props, "x">, at: number): Band | undefined {
  const fraction = ideogram.centromere + (at - y) / length;
  return ideogram.bands.find(({ start, end }) => start <= fraction && fraction < end);
}

/** Part of an SVG: the banding diagram, with as many band names to its left as there is room for. */
export function Ideogram({ ideogram, x, y, length, marked }: Props) {
  const outline = useId();
  const at = (fraction: number) => y + (fraction - ideogram.centromere) * length;
  const middle = ({ start, end }: Band) => at((start + end) / 2);
  const named: Band[] = [];
  for (const band of ideogram.bands.toSorted((a, b) => b.end - b.start - (a.end - a.start))) {
    if (named.every((other) => Math.abs(middle(other) - middle(band)) >= NAME_SPACING)) named.push(band);
  }
  const arms = [
    [0, ideogram.centromere],
    [ideogram.centromere, 1],
  ].map(([from = 0, to = 1]) => (
    <rect key={from} x={x} y={at(from)} width={IDEOGRAM_WIDTH} height={(to - from) * length} rx={7} />
  ));
  return (
    <g role="img" aria-label={`Ideogram of ${ideogram.label}`} data-bands={ideogram.bands.length}>
      <clipPath id={outline}>{arms}</clipPath>
      <g clipPath={`url(#${outline})`}>
        {ideogram.bands.map((band) => {
          const inset = band.stain === "stalk" ? IDEOGRAM_WIDTH / 3 : 0;
          return (
            <rect
              key={band.name}
              x={x + inset}
              y={at(band.start)}
              width={IDEOGRAM_WIDTH - 2 * inset}
              height={(band.end - band.start) * length + 0.3}
              fill={band === marked ? "#1c7ed6" : SHADES[band.stain]}
            >
              <title>{ideogram.label + band.name}</title>
            </rect>
          );
        })}
      </g>
      <g fill="none" stroke="#868e96" pointerEvents="none">
        {arms}
      </g>
      {named.map((band) => (
        <text
          key={band.name}
          x={x - 4}
          y={middle(band) + 3.5}
          textAnchor="end"
          fontSize={10}
          fill="currentColor"
          opacity={0.7}
        >
          {band.name}
        </text>
      ))}
    </g>
  );
}
