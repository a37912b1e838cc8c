import { Text } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";

import { percent } from "./words";

const HEIGHT = 190;
const MARGIN = { left: 52, right: 18, top: 8, bottom: 22 };
const TICKS = [0, 0.25, 0.5, 0.75, 1];

interface Props {
  title: string;
  /** `x` is the share of the schedule. */
  points: { x: number; y: number }[];
  floor?: number;
  ceiling?: number;
  write: (value: number) => string;
}

export function Curve({ title, points, floor, ceiling, write }: Props) {
  const { ref, width } = useElementSize();
  const values = points.map(({ y }) => y);
  const high = ceiling ?? Math.max(...values, 0.001);
  const low = floor ?? Math.min(...values, high - 0.02);
  const left = (x: number) => MARGIN.left + x * (width - MARGIN.left - MARGIN.right);
  const level = (share: number) => MARGIN.top + (1 - share) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const top = (y: number) => level((y - low) / (high - low));
  const last = points.at(-1);
  return (
    <div ref={ref}>
      <Text size="sm">
        {title}: <b>{last && write(last.y)}</b>
      </Text>
      <svg className="curve" width="100%" height={HEIGHT} role="img" aria-label={`${title} over the schedule`}>
        {TICKS.map((tick) => (
          <g key={tick}>
            <line x1={left(0)} x2={left(1)} y1={level(tick)} y2={level(tick)} />
            <text x={left(0) - 6} y={level(tick) + 4} textAnchor="end">
              {write(low + tick * (high - low))}
            </text>
            <text x={left(tick)} y={HEIGHT - 4} textAnchor="middle">
              {percent(tick)}
            </text>
          </g>
        ))}
        <polyline points={points.map(({ x, y }) => `${left(x)},${top(y)}`).join(" ")} />
        {last && <circle cx={left(last.x)} cy={top(last.y)} r={3} />}
      </svg>
    </div>
  );
}
