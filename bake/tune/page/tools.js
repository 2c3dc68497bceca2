// What a click on the model, or on a tool, changes in a collapse job.
import { measure, plus, project, toWorld } from "../../preview/page/camera.js";
import { asList, changeOf, rounded } from "./values.js";

/**
 * @typedef {import("./values.js").Changes} Changes
 * @typedef {import("./values.js").Steps} Steps
 */

export class Tools {
  /** @param {import("../../preview/page/viewer.js").Viewer} viewer @param {import("./panel.js").Panel} panel */
  constructor(viewer, panel) {
    this.viewer = viewer;
    this.panel = panel;
  }

  get isLocked() {
    return this.#value("lock") !== "none";
  }

  /** A preset's own blow, or else a blast. @param {number[]} atRest @param {Steps} [touched] @returns {Changes} */
  aim(atRest, touched) {
    const place = this.#inModel(atRest);
    const toEye = this.#toEye();
    const away = String(Math.round((Math.atan2(-toEye[2], -toEye[0]) * 180) / Math.PI));
    const preset = this.#value("preset");
    if (preset === "topple") return [["toward", away]];
    if (["breach", "shatter", "explode"].includes(preset) && !this.panel.rows.get("blast")?.given) {
      return [["at", `[${place}]`], ["toward", away]];
    }
    const list = [...this.#stage(), "blast"];
    const blasts = list.length > 1 ? this.#value("damage")[list[1]].blast : this.#value("blast");
    if (blasts.length === 0) return this.#firstBlast(list, place, toEye);
    const index = touched?.slice(0, -1).join() === list.join() ? touched[list.length] : blasts.length - 1;
    return [changeOf(this.panel.rows, [...list, index, "position"], () => place)];
  }

  /** @param {string} key Of a list of shapes. @returns {Changes} */
  add(key) {
    const { box } = this.viewer.timeline.current;
    const { middle, size } = measure(box);
    const [position, radius] = [this.#inModel(middle), rounded(0.2 * size, size)];
    // On the ground in front of it, where it is in view.
    const toEye = this.#toEye();
    const toSide = Math.min(...[0, 2].map((axis) => (box.max[axis] - middle[axis]) / Math.abs(toEye[axis])));
    const beside = this.#inModel(plus([middle[0], box.min[1] + radius / 2, middle[2]], toEye, toSide + 1.1 * radius));
    const extent = plus(box.max, box.min, -1).map((side) => rounded(1.1 * side, size));
    const top = this.#inModel([middle[0], middle[1] + extent[1], middle[2]]);
    if (key === "collider") return [this.#append([key], { shape: "sphere", position: beside, radius })];
    if (key === "keep_out") return [this.#append([key], { position: beside, radius })];
    const keys = [{ time: 0, position: top, size: extent }, { time: 2, position, size: extent }];
    return [this.#append([...this.#stage(), key], key === "blast" ? this.#blast(position) : { keys })];
  }

  /** Or lets it go again. @param {string} name @returns {Changes} */
  pin(name) {
    const pins = this.#value("sweep.pin");
    return [changeOf(this.panel.rows, ["sweep.pin"], () => (pins.includes(name) ? pins.filter((/** @type {string} */ pin) => pin !== name) : [...pins, name]))];
  }

  /** @param {string} name */
  isPinned(name) {
    return this.#value("sweep.pin")?.includes(name);
  }

  /** In a locked take nothing else may move, so the piece is only hidden. @param {string} name @returns {Changes} */
  remove(name) {
    return [this.isLocked ? this.#append(["edit"], { names: name, hide: true }) : this.#append([...this.#stage(), "remove"], { names: name })];
  }

  /** Each time gives another try. @param {string} name @returns {Changes} */
  redo(name) {
    if (!this.#value("redo").includes(name)) return [this.#append(["redo"], name)];
    return [["motion_seed", String((Number(this.#value("motion_seed")) || this.#value("seed")) + 1)]];
  }

  /** @param {string} key */
  #value(key) {
    return this.panel.rows.get(key)?.value;
  }

  /** Level, and of unit length. */
  #toEye() {
    return project(toWorld({ ...this.viewer.orbit, tilt: 0, target: [0, 0, 0], distance: 1 }), [0, 0, 0]);
  }

  /** @param {number[]} point */
  #inModel(point) {
    const { size } = measure(this.viewer.timeline.current.box);
    return plus(point, this.viewer.scene?.origin ?? [0, 0, 0]).map((value) => rounded(value, size));
  }

  /** Where a blow goes: into the stage of damage that is on show, if the job has stages. @returns {Steps} */
  #stage() {
    const count = this.#value("damage").length;
    if (count === 0) return [];
    const { current, frame } = this.viewer.timeline;
    const begun = (this.viewer.scene?.clips ?? []).slice(-count).filter(({ clip }) => clip[0] <= current.clip[0] + frame);
    return ["damage", begun.length - 1];
  }

  /** @param {Steps} list @param {unknown} item */
  #append(list, item) {
    return changeOf(this.panel.rows, list, (old) => [...asList(old), item]);
  }

  /** @param {number[]} position */
  #blast(position) {
    const { size } = measure(this.viewer.timeline.current.box);
    const speed = Math.sqrt(9.81 * this.#value("physics.gravity_scale") * size) * 0.7;
    return { time: 0.1, position, radius: rounded(0.18 * size, size), speed: Number(speed.toPrecision(2)) };
  }

  /** The usual sweep would bring it all down anyway. @param {Steps} list @param {number[]} place @param {number[]} toEye @returns {Changes} */
  #firstBlast(list, place, toEye) {
    const direction = plus(toEye, [0, 0.2, 0]).map((value) => rounded(value, 10));
    /** @type {Changes} */
    const usual = [["sweep.direction", "none"], ["structure.on", "true"], ["structure.strength", "20"], ["floor.kind", "ground"], ["ending.debris", "settle"]];
    const isPlain = list.length === 1 && this.#value("preset") === "none";
    return [this.#append(list, { ...this.#blast(place), direction, cone: 180 }),
      ...usual.filter(([key]) => isPlain && !this.panel.rows.get(key)?.given)];
  }
}
