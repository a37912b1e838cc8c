import { annotation, badge, circle, DOUBT, font, line, MARK, SELECTED, WAITING } from "../canvas/ink";
import { markAt } from "../canvas/marks";
import { distance, distanceToBox, grow, nearest, overlap } from "../canvas/plane";
import { type Drag, Stage } from "../canvas/Stage";
import { classify, flip, swap } from "../commands/arranging";
import { type Editor, pick } from "../editor";
import { retype } from "../tools/marking";
import type { Tool } from "../tools/tool";
import type { Box, Mark, Point } from "../types";
import type { Layout, Place, Placed } from "./layout";
import { oddRows, standingMark, toImage } from "./pose";
import { Sprites } from "./sprites";

const REACH_PX = 9;

/** What is being dragged. */
type Held =
  | { name: "chromosomes"; members: Placed[]; shift: Point; over?: Place }
  | { name: "rotation"; degrees: number }
  | { name: "centromere"; y: number };

export class SheetStage extends Stage {
  protected readonly slack = 0;
  protected readonly placesCorners = false;
  protected readonly maxScale = 6;
  private layout!: Layout;
  private held?: Held;
  private readonly sprites = new Sprites();

  get world(): Box {
    return [0, 0, this.layout.width, this.layout.height];
  }

  protected get home(): Box {
    return this.world;
  }

  protected get imageScale(): number {
    return this.layout.scale;
  }

  arrange(editor: Editor, layout: Layout): void {
    const before = (this.editor as Editor | undefined)?.selected.at(-1)?.id;
    const resized = (this.layout as Layout | undefined)?.width !== layout.width || this.layout.height !== layout.height;
    if (layout !== this.layout) this.redraw();
    this.layout = layout;
    this.show(editor, layout.width, layout.height);
    if (resized) this.fit();
    const latest = layout.placed.find(({ chromosome }) => chromosome === editor.selected.at(-1));
    if (latest && latest.chromosome.id !== before) this.reveal(latest.box);
  }

  protected takes(tool: Tool): boolean {
    return tool.anchor !== undefined;
  }

  protected locate(points: Point[], tool: Tool) {
    const placed = tool.anchor && this.placedAt(tool.anchor(points), 3 * REACH_PX);
    return placed && { points: points.map((point) => this.inImage(placed, point)), on: placed.chromosome };
  }

  protected grab(from: Point): Drag {
    const handled = this.handled;
    const near = (handle: Point) => distance(handle, from) * this.view.scale <= REACH_PX;
    if (handled && near(this.centromereHandle(handled))) return this.moveCentromere(handled);
    if (handled && !handled.strip && near(this.rotationHandle(handled))) return this.rotate(handled);
    const placed = this.placedAt(from, REACH_PX / 2);
    const mark = placed ? undefined : this.markAt(from);
    const click: Drag["click"] = (_, event) => pick(this.editor, (mark ?? placed?.chromosome)?.id, event);
    return { ...(placed && this.editor.editable ? this.carry(placed, from) : this.pan(from)), click };
  }

  protected open(point: Point): void {
    const mark = this.editor.cell.marks.find(({ id }) => id === this.markAt(point)?.id);
    const placed = this.placedAt(point, REACH_PX / 2);
    if (mark) retype(this.editor, mark);
    else if (placed) flip(this.editor, [placed.chromosome]);
  }

  private carry(placed: Placed, from: Point): Drag {
    const { selected } = this.editor;
    const carried = selected.includes(placed.chromosome) ? selected : [placed.chromosome];
    const members = this.layout.placed.filter(({ chromosome }) => carried.includes(chromosome));
    const placeAt = (point: Point) => this.layout.places.find(({ zone }) => distanceToBox(point, zone) === 0);
    return this.holding(
      (point) => ({
        name: "chromosomes",
        members,
        shift: [point[0] - from[0], point[1] - from[1]],
        over: placeAt(point),
      }),
      (point, event) => {
        const place = placeAt(point);
        if (!place) return;
        const partner = nearest(place.members, ({ box }) => distanceToBox(point, box))?.chromosome;
        const home = carried.every(({ label }) => label === place.label);
        if (carried.length === 1 && partner && (event.shiftKey || home)) {
          if (partner.id !== placed.chromosome.id) swap(this.editor, [placed.chromosome, partner]);
        } else if (!home) classify(this.editor, carried, place.label);
        this.editor.select(carried.map(({ id }) => id));
      },
    );
  }

  private rotate(placed: Placed): Drag {
    const { chromosome, at } = placed;
    const turn = ([x, y]: Point) => (Math.atan2(x - at[0], at[1] - y) * 180) / Math.PI;
    return this.holding(
      (point) => ({ name: "rotation", degrees: turn(point) }),
      (point) => {
        const angle = (chromosome.angle + (chromosome.mirrored ? -1 : 1) * turn(point)) % 360;
        this.editor.submit({ op: "rotate", target: chromosome.id, angle });
      },
    );
  }

  private moveCentromere(placed: Placed): Drag {
    return this.holding(
      ([, y]) => ({ name: "centromere", y }),
      ([, y]) => {
        const point = this.inImage(placed, [placed.at[0], y]);
        this.editor.submit({ op: "centromere", target: placed.chromosome.id, point });
      },
    );
  }

  private holding(held: (point: Point) => Held, drop: Drag["drop"]): Drag {
    return { move: (point) => (this.held = held(point)), drop, end: () => (this.held = undefined) };
  }

  /** The chromosome that shows its handles. */
  private get handled(): Placed | undefined {
    const { selected, editable } = this.editor;
    if (selected.length !== 1 || !editable) return undefined;
    return this.layout.placed.find(({ chromosome }) => chromosome === selected[0]);
  }

  private rotationHandle({ at, box }: Placed): Point {
    return [at[0], box[1] - 11 / this.view.scale];
  }

  private centromereHandle({ at, box }: Placed): Point {
    return [box[0] - 9 / this.view.scale, at[1]];
  }

  private placedAt(point: Point, reach: number): Placed | undefined {
    return nearest(this.layout.placed, ({ box }) => distanceToBox(point, box), reach / this.view.scale);
  }

  private markAt(point: Point): Mark | undefined {
    return markAt(this.marks, point, REACH_PX / this.view.scale);
  }

  private inImage(placed: Placed, [x, y]: Point): Point {
    return toImage(placed, [(x - placed.at[0]) / this.layout.scale, (y - placed.at[1]) / this.layout.scale]);
  }

  /** The marks that belong to a chromosome, moved to where it stands. */
  private get marks(): Mark[] {
    const { placed, scale } = this.layout;
    return this.editor.cell.marks.flatMap((mark) => {
      const owner = placed.find(({ chromosome }) => chromosome.id === mark.chromosome);
      if (!owner) return [];
      const onSheet = ([x, y]: Point): Point => [owner.at[0] + x * scale, owner.at[1] + y * scale];
      const { point, tail } = standingMark(owner, mark);
      return { ...mark, point: onSheet(point), tail: tail && onSheet(tail) };
    });
  }

  protected paint(px: number): void {
    const { context, layout, held, handled } = this;
    const { cell, view, selection } = this.editor;
    const dark = cell.image.bright !== view.adjustment.invert;
    context.fillStyle = dark ? "#000" : "#fff";
    context.fillRect(...grow(this.view.visible, px));
    const carried = held?.name === "chromosomes" ? held : undefined;
    if (carried?.over) {
      context.fillStyle = `${SELECTED}28`;
      context.fillRect(...carried.over.zone);
    }
    for (const place of layout.places) this.paintPlace(place, dark, px);
    const visible = layout.placed.filter(({ box }) => overlap(grow(box, 20 * px), this.view.visible));
    for (const placed of visible) {
      const faded = cell.locked.has(placed.chromosome.id) || carried?.members.includes(placed);
      if (selection.includes(placed.chromosome.id)) this.paintFrame(placed, px);
      this.paintSprite(
        placed,
        placed.at,
        faded ? 0.3 : 1,
        placed === handled && held?.name === "rotation" ? held.degrees : 0,
      );
    }
    for (const placed of visible) {
      this.paintOddity(placed, px);
      this.paintState(placed, placed === handled, px);
    }
    for (const mark of this.marks) annotation(context, mark, selection.includes(mark.id), px);
    if (handled && !carried) this.paintHandles(handled, px);
    for (const placed of carried?.members ?? []) {
      const [dx, dy] = carried?.shift ?? [0, 0];
      this.paintSprite(placed, [placed.at[0] + dx, placed.at[1] + dy], 0.9, 0);
    }
  }

  private paintPlace({ label, rule: { left, right, y }, members }: Place, dark: boolean, px: number): void {
    const { context } = this;
    context.fillStyle = dark ? "#495057" : "#ced4da";
    context.fillRect(left, y, right - left, px);
    const text = members
      .map(({ chromosome }) => chromosome.abnormality)
      .filter(Boolean)
      .join(", ");
    const minor = label === "marker" || label === "unassigned";
    context.textAlign = "center";
    context.font = font(12 * px, minor && !members.length ? 400 : 600);
    context.fillStyle = dark ? "#dee2e6" : "#343a40";
    context.fillText(label, (left + right) / 2, y + 14 * px);
    if (!text) return;
    context.font = font(10.5 * px);
    context.fillStyle = MARK;
    context.fillText(text, (left + right) / 2, y + 25 * px, Math.max(170 * px, right - left));
  }

  private paintSprite(placed: Placed, at: Point, alpha: number, degrees: number): void {
    const { context, layout } = this;
    if (!this.editor.picture) return;
    context.save();
    context.globalAlpha = alpha;
    context.translate(...at);
    context.rotate((degrees * Math.PI) / 180);
    context.scale(layout.scale, layout.scale);
    this.sprites.draw(
      context,
      placed,
      this.editor.picture,
      layout.scale * this.view.scale * devicePixelRatio,
      this.still,
    );
    context.restore();
  }

  private paintFrame({ box }: Placed, px: number): void {
    const { context } = this;
    context.beginPath();
    context.roundRect(...grow(box, 3.5 * px), 4 * px);
    Object.assign(context, { fillStyle: "#ffd43b48", strokeStyle: SELECTED, lineWidth: 1.5 * px });
    context.fill();
    context.stroke();
  }

  /** A bracket to the right of the bands that look wrong. */
  private paintOddity(placed: Placed, px: number): void {
    const rows = oddRows(placed);
    if (!rows) return;
    const [top, bottom] = rows.map((row) => placed.at[1] + row * this.layout.scale) as [number, number];
    const height = Math.max(bottom - top, 6 * px);
    const [x, y] = [placed.box[0] + placed.box[2] + px, (top + bottom - height) / 2];
    Object.assign(this.context, { strokeStyle: DOUBT, lineWidth: 2 * px });
    this.context.stroke(new Path2D(`M${x} ${y}h${4 * px}v${height}h${-4 * px}`));
  }

  private paintState({ chromosome, box: [x, y, width], at }: Placed, handled: boolean, px: number): void {
    const { id, pending, doubts, flag, also_in, mirrored } = chromosome;
    const above: Point = handled ? [Math.max(x + width, at[0] + (also_in ? 24 : 16) * px), y - 11 * px] : [at[0], y - 10 * px];
    const { locked, busy } = this.editor.cell;
    if (locked.has(id) || (pending && busy)) badge(this.context, above, "…", WAITING, px);
    else if (flag) badge(this.context, above, also_in ? `! +${also_in}` : "!", DOUBT, px);
    else if (doubts.length) badge(this.context, above, "?", DOUBT, px);
    else if (mirrored) badge(this.context, above, "↔", WAITING, px);
  }

  private paintHandles(placed: Placed, px: number): void {
    const { context, held } = this;
    const [x, resting] = this.centromereHandle(placed);
    const y = held?.name === "centromere" ? held.y : resting;
    const right = placed.box[0] + placed.box[2] + 4 * px;
    if (held?.name === "centromere")
      line(
        context,
        [
          [x, y],
          [right, y],
        ],
        SELECTED,
        px,
      );
    context.fillStyle = SELECTED;
    context.fill(new Path2D(`M${x + 6 * px} ${y}l${-10 * px} ${-5.5 * px}v${11 * px}Z`));
    if (placed.strip || held) return;
    circle(context, this.rotationHandle(placed), 4.5 * px);
    Object.assign(context, { fillStyle: "#fff", strokeStyle: SELECTED, lineWidth: 2 * px });
    context.fill();
    context.stroke();
  }
}
