/** Gives each chromosome of the spread a colour unlike its neighbours', and a free spot for its number. */

import { distance, gap, grow, nearest, overlap, pointAt } from "../canvas/plane";
import type { Chromosome, Point } from "../types";

export interface Tag {
  /** An index into a palette. */
  colour: number;
  /** A point on the chromosome's edge, and the unit step away from it. */
  edge: Point;
  outward: Point;
}

const COLOURS = 5;

/** `unit` is the width of a chromosome. */
export function tagsOf(chromosomes: Chromosome[], unit: number): Map<string, Tag> {
  const tags = new Map<string, Tag>();
  const middle = ({ edge, outward }: Omit<Tag, "colour">): Point => along(edge, outward, 0.7 * unit);
  for (const chromosome of chromosomes.toSorted((a, b) => a.id.localeCompare(b.id))) {
    const around = grow(chromosome.box, 3 * unit);
    const neighbours = chromosomes.filter((other) => other !== chromosome && overlap(other.box, around));
    const tagged = neighbours.flatMap(({ id }) => tags.get(id) ?? []);
    const obstacles = [...neighbours.flatMap(({ axis }) => axis), ...tagged.map(middle)];
    const room = (point: Point) => Math.min(1.7 * unit, gap(point, obstacles));
    const choices = spots(chromosome.axis, unit);
    const spot = nearest(choices, (each) => 0.02 * unit * choices.indexOf(each) - room(middle(each)));

    const line = rough(chromosome);
    const clash = (colour: number) => {
      const alike = neighbours.filter(({ id }) => tags.get(id)?.colour === colour).flatMap(rough);
      return -Math.min(2.5 * unit, ...alike.map((point) => gap(point, line)));
    };
    // Starting from its id keeps a chromosome's colour when others come and go.
    const own = [...chromosome.id].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
    const colours = Array.from({ length: COLOURS }, (_, step) => (own + step) % COLOURS);
    if (spot) tags.set(chromosome.id, { ...spot, colour: nearest(colours, clash) ?? 0 });
  }
  return tags;
}

function rough({ axis }: Chromosome): Point[] {
  return axis.filter((_, index) => index % 3 === 0 || index === axis.length - 1);
}

export function along([x, y]: Point, [dx, dy]: Point, length: number): Point {
  return [x + dx * length, y + dy * length];
}

/** Past either tip, then beside the axis. */
function spots(axis: Point[], unit: number): Omit<Tag, "colour">[] {
  const at = (fraction: number) => pointAt(axis, fraction);
  const direction = (from: Point, to: Point): Point => {
    const length = distance(from, to) || 1;
    return [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
  };
  const tips = [0, 1].map((end) => ({ edge: at(end), outward: direction(at(Math.abs(end - 0.15)), at(end)) }));
  const sides = [0.5, 0.2, 0.8].flatMap((fraction) => {
    const [dx, dy] = direction(at(fraction - 0.1), at(fraction + 0.1));
    return [1, -1].map((side) => {
      const outward: Point = [side * dy, -side * dx];
      return { edge: along(at(fraction), outward, unit / 2), outward };
    });
  });
  return [...tips, ...sides];
}
