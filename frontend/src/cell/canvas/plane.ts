/** What drawing and pointing need of plane geometry. Shapes themselves are worked out by the server. */

import type { Box, Point } from "../types";

export function distance(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** The distance to the nearest of `others`. */
export function gap([x, y]: Point, others: Point[]): number {
  return Math.sqrt(
    others.reduce((least, other) => Math.min(least, (other[0] - x) ** 2 + (other[1] - y) ** 2), Infinity),
  );
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function first(points: Point[]): Point {
  return points[0] as Point;
}

export function last(points: Point[]): Point {
  return points.at(-1) as Point;
}

/** The point at `fraction` of the way from `a` to `b`. */
export function between(a: Point, b: Point, fraction: number): Point {
  return [a[0] + (b[0] - a[0]) * fraction, a[1] + (b[1] - a[1]) * fraction];
}

/** The point at `fraction` of a line of evenly spaced points. */
export function pointAt(points: Point[], fraction: number): Point {
  const position = clamp(fraction, 0, 1) * (points.length - 1);
  return between(points[Math.floor(position)] as Point, points[Math.ceil(position)] as Point, position % 1);
}

export function bounds(points: Point[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  return [left, top, right - left, bottom - top];
}

export function grow([x, y, width, height]: Box, margin: number): Box {
  return [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
}

export function overlap(a: Box, b: Box): boolean {
  return a[0] <= b[0] + b[2] && b[0] <= a[0] + a[2] && a[1] <= b[1] + b[3] && b[1] <= a[1] + a[3];
}

export function centre([x, y, width, height]: Box): Point {
  return [x + width / 2, y + height / 2];
}

/** 0 inside the box. */
export function distanceToBox(point: Point, [x, y, width, height]: Box): number {
  return distance(point, [clamp(point[0], x, x + width), clamp(point[1], y, y + height)]);
}

/** The line through `points`, with no step longer than `step`. */
export function densify(points: Point[], step: number): Point[] {
  return points.flatMap((point, index) => {
    const previous = points[index - 1] ?? point;
    const count = Math.max(1, Math.ceil(distance(previous, point) / step));
    return Array.from({ length: count }, (_, part) => between(previous, point, (part + 1) / count));
  });
}

export function transform(matrix: DOMMatrix, [x, y]: Point): Point {
  return [matrix.a * x + matrix.c * y + matrix.e, matrix.b * x + matrix.d * y + matrix.f];
}

/** The item with the least `cost`, if that is at most `limit`. */
export function nearest<T>(items: Iterable<T>, cost: (item: T) => number, limit = Infinity): T | undefined {
  let best: T | undefined;
  for (const item of items) {
    const value = cost(item);
    if (value <= limit) [best, limit] = [item, value];
  }
  return best;
}
