/** Chromosomes cut out of the image and stood upright, kept as bitmaps until their look changes. */

import { drawn } from "../canvas/bitmap";
import { pathOf } from "../canvas/outlines";
import type { Picture } from "../canvas/picture";
import { clamp, grow } from "../canvas/plane";
import type { Box } from "../types";
import { type Pose, upright } from "./pose";

/** Pale fringes lie just outside a mask, so this many more pixels are shown. */
const FRINGE = 1;
const MAX_SIDE = 2048;
const STEPS_AN_OCTAVE = 2;

interface Sprite {
  picture: Picture;
  look: string;
  resolution: number;
  bitmap: ImageBitmap;
}

export class Sprites {
  private kept = new Map<string, Sprite>();

  /**
   * Draws at the origin, in pixels of the image, which the context shows at `scale` device pixels each.
   * A sprite is cut again for another scale only once the view is `still`.
   */
  draw(context: CanvasRenderingContext2D, pose: Pose, picture: Picture, scale: number, still: boolean): void {
    const { chromosome, strip, extent } = pose;
    if (strip) return drawStrip(context, pose, strip, scale);
    const box = grow(
      [-extent.left, -extent.above, extent.left + extent.right, extent.above + extent.below],
      FRINGE + 1,
    );
    const octaves = clamp(Math.ceil(STEPS_AN_OCTAVE * Math.log2(scale)) / STEPS_AN_OCTAVE, -4, 2);
    const resolution = Math.min(2 ** octaves, MAX_SIDE / Math.max(box[2], box[3]));
    // The address of the straightened picture changes whenever the shape does.
    const look = [chromosome.straight_url, chromosome.angle, chromosome.mirrored, ...box].join();
    let sprite = this.kept.get(chromosome.id);
    if (sprite?.look !== look || sprite.picture !== picture || (still && sprite.resolution !== resolution)) {
      sprite = { picture, look, resolution, bitmap: cutOut(pose, picture, box, resolution) };
      this.kept.set(chromosome.id, sprite);
    }
    context.drawImage(
      sprite.bitmap,
      box[0],
      box[1],
      sprite.bitmap.width / sprite.resolution,
      sprite.bitmap.height / sprite.resolution,
    );
  }
}

export function drawStrip(
  context: CanvasRenderingContext2D,
  { chromosome, extent }: Pose,
  strip: Picture,
  scale: number,
) {
  context.save();
  context.scale(chromosome.mirrored ? -1 : 1, 1);
  context.translate(0.5 - extent.left, 0.5 - extent.above);
  context.imageSmoothingQuality = "high";
  strip.draw(context, [0, 0, strip.bitmap.width, strip.bitmap.height], scale);
  context.restore();
}

function cutOut({ chromosome }: Pose, picture: Picture, [x, y, width, height]: Box, resolution: number): ImageBitmap {
  return drawn(width * resolution, height * resolution, (context) => {
    context.setTransform(new DOMMatrix().scaleSelf(resolution).translateSelf(-x, -y).multiplySelf(upright(chromosome)));
    const path = pathOf(chromosome.outline);
    context.lineWidth = 2 * FRINGE;
    context.lineJoin = "round";
    context.fill(path, "evenodd");
    context.stroke(path);
    context.globalCompositeOperation = "source-atop";
    context.imageSmoothingQuality = resolution > 1 ? "high" : "low";
    picture.draw(context, grow(chromosome.box, FRINGE + 2), resolution);
  });
}
