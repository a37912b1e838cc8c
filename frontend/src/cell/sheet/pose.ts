/** How a chromosome stands in the karyogram. Its own coordinates have the centromere at the origin and p above. */

import type { Picture } from "../canvas/picture";
import { between, bounds, clamp, distance, pointAt, transform } from "../canvas/plane";
import type { Chromosome, Mark, Point } from "../types";

export type Extent = Chromosome["extent"];

export interface Pose {
  chromosome: Chromosome;
  /** Its straightened picture, if it is shown straightened. */
  strip?: Picture;
  extent: Extent;
}

export function upright({ angle, mirrored, centromere: [x, y] }: Chromosome): DOMMatrix {
  return new DOMMatrix()
    .scaleSelf(mirrored ? -1 : 1, 1)
    .rotateSelf(angle)
    .translateSelf(-x, -y);
}

export function extentOf(chromosome: Chromosome): Extent {
  const matrix = upright(chromosome);
  const [x, y, width, height] = bounds(chromosome.outline.flat().map((point) => transform(matrix, point)));
  return { left: -x, right: x + width, above: -y, below: y + height };
}

/** A straightened picture has the axis down its middle, and as much room past one tip as past the other. */
export function stripExtent(
  { width, height }: { width: number; height: number },
  { length, centromere_fraction }: Pick<Chromosome, "length" | "centromere_fraction">,
): Extent {
  const above = (height - length) / 2 + length * centromere_fraction;
  return { left: width / 2, right: width / 2, above, below: height - above };
}

export function poseOf(chromosome: Chromosome, strip: Picture | undefined): Pose {
  return { chromosome, strip, extent: strip ? stripExtent(strip.bitmap, chromosome) : chromosome.extent };
}

/** Where a point of the standing chromosome lies in the image. */
export function toImage({ chromosome, strip }: Pose, [x, y]: Point): Point {
  if (!strip) return transform(upright(chromosome).inverse(), [x, y]);
  const { axis, length, centromere_fraction, mirrored } = chromosome;
  const position = (centromere_fraction + y / length) * (axis.length - 1);
  const index = clamp(Math.floor(position), 0, axis.length - 2);
  const [from, to] = [axis[index] as Point, axis[index + 1] as Point];
  const [axisX, axisY] = between(from, to, position - index);
  const across = (mirrored ? -x : x) / (distance(from, to) || 1);
  return [axisX + across * (to[1] - from[1]), axisY - across * (to[0] - from[0])];
}

/** The top and bottom of the bands that look wrong, in the standing chromosome's coordinates. */
export function oddRows({ chromosome, strip }: Pose): [number, number] | undefined {
  const { oddity, axis, length, centromere_fraction } = chromosome;
  if (!oddity) return undefined;
  const [from, to] = oddity;
  if (strip) return [(from - centromere_fraction) * length, (to - centromere_fraction) * length];
  const matrix = upright(chromosome);
  const points = Array.from({ length: 9 }, (_, step) => pointAt(axis, from + ((to - from) * step) / 8));
  const [, top, , height] = bounds(points.map((point) => transform(matrix, point)));
  return [top, top + height];
}

/** The mark in the standing chromosome's coordinates. On a straightened one, arrows come in level from the right. */
export function standingMark({ chromosome, strip, extent }: Pose, mark: Mark): Mark {
  if (strip && mark.along !== null) {
    const y = (mark.along - chromosome.centromere_fraction) * chromosome.length;
    const tail: Point | null = mark.tail && [extent.right + distance(mark.tail, mark.point), y];
    return { ...mark, point: [extent.right, y], tail };
  }
  const matrix = upright(chromosome);
  return { ...mark, point: transform(matrix, mark.point), tail: mark.tail && transform(matrix, mark.tail) };
}
