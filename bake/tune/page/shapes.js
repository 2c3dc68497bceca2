// The job's blasts, boxes and colliders, drawn in the scene with handles to drag them by.
import { measure, plus, project, slid, slidLevel, toWorld } from "../../preview/page/camera.js";
import { control, cssColor, element } from "../../preview/page/dom.js";
import { onDrag } from "../../preview/page/gestures.js";
import { changeOf, rounded } from "./values.js";

/**
 * @typedef {import("./values.js").Steps} Steps
 * @typedef {{name: string, color: number[], steps: Steps, place: string, table: any}} Shape `place` is a key of its table.
 */

/** For each list in a job: what its items are called, their colour, and the key that says where each is. */
const KINDS = /** @type {const} */ ([
  ["blast", "Blast", [1, 0.35, 0.25], "position"],
  ["projectile", "Projectile", [1, 0.5, 0.8], "target"],
  ["remove", "Removal", [0.8, 0.6, 1], "position"],
  ["sweep.sphere", "Sweep sphere", [1, 0.68, 0.25], "center"],
  ["sweep.box", "Sweep box", [1, 0.68, 0.25], "position"],
  ["collider", "Collider", [0.35, 0.75, 1], "position"],
  ["keep_out", "Keep-out", [0.55, 0.9, 0.55], "position"],
]);

/** @param {(key: string) => any} valueOf @param {Steps} above @returns {Shape[]} */
function shapesIn(valueOf, above) {
  return KINDS.flatMap(([key, name, color, place]) => (valueOf(key) ?? []).flatMap((/** @type {any} */ item, /** @type {number} */ i) => {
    const tables = item.keys?.map((/** @type {any} */ table, /** @type {number} */ k) => ({ table, steps: [key, i, "keys", k] }));
    return (tables ?? [{ table: item, steps: [key, i] }])
      .filter((/** @type {any} */ { table }) => Array.isArray(table[place]) && !table.bone)
      .map((/** @type {any} */ { table, steps }) => ({ name, color: [...color], steps: [...above, ...steps], place, table: { ...table } }));
  }));
}

/** The key that says how large it is, if it has one. @param {Shape} shape */
const sizeKeyOf = ({ table }) => table.shape === "plane" ? undefined : ["size", "radius"].find((key) => typeof table[key] === "number" || Array.isArray(table[key]));

/** @param {Shape} shape */
function reachOf(shape) {
  const key = sizeKeyOf(shape);
  return key ? Math.max(...[shape.table[key]].flat()) / (key === "size" ? 2 : 1) : 0;
}

/** Pairs of points, round the origin. @param {Shape} shape */
function outlineOf(shape) {
  const { size, rotation: [x, y, z] = [0, 0, 0] } = shape.table;
  if (Array.isArray(size)) {
    const turn = new DOMMatrix().rotate(x, y, z);
    const corner = (/** @type {number} */ bits) => project(turn, size.map((side, axis) => side * ((bits >> axis & 1) - 0.5)));
    return [...Array(8).keys()].flatMap((from) => [1, 2, 4].filter((axis) => !(from & axis)).flatMap((axis) => [corner(from), corner(from | axis)]));
  }
  const [sides, radius] = [32, reachOf(shape)];
  return [0, 1, 2].flatMap((axis) => Array.from({ length: 2 * sides }, (_, i) => {
    const angle = (2 * Math.PI * Math.ceil(i / 2)) / sides;
    const point = [radius * Math.cos(angle), radius * Math.sin(angle), 0];
    return [...point.slice(axis), ...point.slice(0, axis)];
  }));
}

export class Shapes {
  /** @type {{shape: Shape, mover: HTMLElement, sizer: HTMLElement}[]} */
  #all = [];
  #isDragging = false;
  /** @type {Steps | undefined} Of the one that was last touched. */
  touched;

  /**
   * @param {import("../../preview/page/viewer.js").Viewer} viewer @param {import("./panel.js").Panel} panel
   */
  constructor(viewer, panel) {
    this.viewer = viewer;
    this.panel = panel;
  }

  /** Reads them again from the panel's values. */
  show() {
    if (this.#isDragging) return;
    const { rows } = this.panel;
    const stages = rows.get("damage")?.value ?? [];
    const shapes = [...shapesIn((key) => rows.get(key)?.value, []),
      ...stages.flatMap((/** @type {any} */ stage, /** @type {number} */ i) => shapesIn((key) => stage[key], ["damage", i]))];
    for (const { mover, sizer } of this.#all) for (const handle of [mover, sizer]) handle.remove();
    this.#all = shapes.map((shape) => ({ shape, mover: this.#moverOf(shape), sizer: this.#sizerOf(shape) }));
  }

  /** Places the handles, and gives the lines. */
  lines() {
    const isShown = control("handles").checked && !this.panel.rows.get("lock")?.given;
    const right = project(toWorld({ ...this.viewer.orbit, target: [0, 0, 0], distance: 0 }), [1, 0, 0]);
    return this.#all.flatMap(({ shape, mover, sizer }) => {
      const center = this.#centerOf(shape);
      mover.hidden = !isShown;
      sizer.hidden = !isShown || !sizeKeyOf(shape);
      this.viewer.place(mover, center);
      this.viewer.place(sizer, plus(center, right, reachOf(shape)));
      return isShown ? [{ color: shape.color, points: outlineOf(shape).flatMap((point) => plus(center, point)) }] : [];
    });
  }

  /** In the scene's space. @param {Shape} shape */
  #centerOf({ table, place }) {
    return plus(table[place], this.viewer.scene?.origin ?? [0, 0, 0], -1);
  }

  /** @param {Shape} shape @param {string} key That it changes. @param {string} className @param {string} title @param {Parameters<typeof onDrag>[1]} move */
  #handle(shape, key, className, title, move) {
    const handle = element("div", { className, title: `${shape.name}: ${title}`, hidden: true });
    handle.style.background = cssColor(shape.color);
    control("hint").before(handle);
    onDrag(handle, (...moved) => {
      this.#isDragging = true;
      move(...moved);
    }, () => {
      const { size } = measure(this.viewer.timeline.current.box);
      const tidy = (/** @type {any} */ value) => (Array.isArray(value) ? value.map((each) => rounded(each, size)) : rounded(value, size));
      [this.#isDragging, this.touched] = [false, shape.steps];
      this.panel.set([changeOf(this.panel.rows, [...shape.steps, key], () => tidy(shape.table[key]))]);
    });
    return handle;
  }

  /** @param {Shape} shape */
  #moverOf(shape) {
    return this.#handle(shape, shape.place, "handle shape", "drag to move it. Shift keeps its height.", (event, right, up) => {
      const center = this.#centerOf(shape);
      const moved = (event.shiftKey ? slidLevel : slid)(this.viewer.view, center, right, up);
      shape.table[shape.place] = plus(shape.table[shape.place], plus(moved, center, -1));
    });
  }

  /** @param {Shape} shape */
  #sizerOf(shape) {
    const key = sizeKeyOf(shape) ?? "";
    return this.#handle(shape, key, "handle shape sizer", "drag to change its size.", (_, right) => {
      const center = this.#centerOf(shape);
      const growth = Math.sign(right) * Math.hypot(...plus(slid(this.viewer.view, center, right, 0), center, -1));
      const factor = Math.max(1 + growth / reachOf(shape), 0.5);
      const old = shape.table[key];
      if (Number.isFinite(factor)) shape.table[key] = Array.isArray(old) ? old.map((side) => side * factor) : old * factor;
    });
  }
}
