import { Group, NativeSelect } from "@mantine/core";
import { type MouseEvent, type ReactNode, useState } from "react";

import { type Band, bandAt, Ideogram, IDEOGRAM_WIDTH, type IdeogramData } from "../cell/bands/Ideogram";
import { useIdeogram } from "../cell/bands/useIdeogram";
import { CLASSES, type Label } from "../cell/types";

const LENGTH = 330;
const MARGIN = 8;
const LEFT = 50;
const WIDTH = 150;

export interface Picked {
  label: Label;
  bands: string[];
}

interface Props {
  picked: Picked[];
  /** For each chromosome shown, the most breakpoints that it takes. */
  most: number[];
  onChange: (picked: Picked[]) => void;
  children: ReactNode;
}

/** One or two ideograms to click breakpoints on. A second click takes one back. */
export function Breakpoints({ picked, most, onChange, children }: Props) {
  const first = useIdeogram(picked[0]?.label);
  const second = useIdeogram(picked[1]?.label);
  return (
    <>
      <Group justify="space-between">
        {children}
        {first.levelControl}
      </Group>
      <Group justify="center" gap="xs" wrap="nowrap">
        {picked.slice(0, most.length).map(({ label, bands }, index) => {
          const { ideogram } = index ? second : first;
          const set = (next: Picked) => onChange(picked.with(index, next));
          const toggle = (band: string) =>
            bands.includes(band) ? bands.filter((each) => each !== band) : [...bands, band].slice(-(most[index] ?? 1));
          return (
            <div key={index} className="review-ideogram" style={{ width: WIDTH }}>
              <div style={{ height: LENGTH + 2 * MARGIN }}>
                {ideogram && (
                  <Clickable ideogram={ideogram} bands={bands} pick={(band) => set({ label, bands: toggle(band) })} />
                )}
              </div>
              <NativeSelect
                aria-label={index ? "Second chromosome" : "Chromosome"}
                size="xs"
                w={62}
                ml={LEFT - 22}
                data={CLASSES}
                value={label}
                onChange={({ target }) => set({ label: target.value as Label, bands: [] })}
              />
            </div>
          );
        })}
      </Group>
    </>
  );
}

function Clickable({
  ideogram,
  bands,
  pick,
}: {
  ideogram: IdeogramData;
  bands: string[];
  pick: (band: string) => void;
}) {
  const [under, setUnder] = useState<Band>();
  const placed = { ideogram, y: MARGIN + ideogram.centromere * LENGTH, length: LENGTH };
  const hit = ({ clientY, currentTarget }: MouseEvent) =>
    bandAt(placed, clientY - currentTarget.getBoundingClientRect().top);
  return (
    <svg
      width={WIDTH}
      height={LENGTH + 2 * MARGIN}
      onPointerMove={(event) => setUnder(hit(event))}
      onPointerLeave={() => setUnder(undefined)}
      onClick={(event) => {
        const band = hit(event);
        if (band) pick(band.name);
      }}
    >
      <Ideogram {...placed} x={LEFT} marked={under} />
      {ideogram.bands
        .filter((band) => band === under || bands.includes(band.name))
        .map(({ name, start, end }) => (
          <text
            key={name}
            x={LEFT + IDEOGRAM_WIDTH + 4}
            y={MARGIN + ((start + end) / 2) * LENGTH + 4}
            data-picked={bands.includes(name) || undefined}
          >
            {bands.includes(name) && "◀ "}
            {name}
          </text>
        ))}
    </svg>
  );
}
