// The picture and all that is round it: the camera, the view's options, and the piece that is chosen.
import { fitted, measure, perspective, plus, project, slid, slidLevel } from "./camera.js";
import { control, cssColor, element, tell } from "./dom.js";
import { listenToKeys, listenToPointer, onDrag } from "./gestures.js";
import { Renderer } from "./renderer.js";
import { Timeline } from "./timeline.js";

/**
 * @typedef {import("./renderer.js").Scene} Scene
 * @typedef {import("./renderer.js").Hit} Hit
 */

export class Viewer {
  canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("view"));
  timeline = new Timeline(() => this.resetView([this.orbit.turn, this.orbit.tilt]));
  orbit = { target: [0, 0, 0], turn: 0, tilt: 0, distance: 1 };
  rewindPoint = [0, 0, 0];
  /** @type {Renderer | undefined} */
  renderer;
  /** @type {Scene | undefined} */
  scene;
  /** @type {number[] | undefined} Where a mouse is over the view. */
  pointer;
  /** @type {Hit | undefined} */
  hovered;
  /** @type {Hit | undefined} */
  chosen;
  /** @type {Map<string, HTMLInputElement>} By label. They outlast a scene. */
  overlayBoxes = new Map();
  /** A page may take a tap for itself. @type {(hit: Hit | undefined) => boolean} */
  onTap = () => false;
  /** A page may draw more, and move its own elements. @type {() => import("./renderer.js").Shot["lines"]} */
  onFrame = () => [];
  #drawn = "";
  #picked = "";

  constructor() {
    listenToPointer(this);
    listenToKeys(this);
    onDrag(control("handle"), (event, right, up) => {
      this.rewindPoint = (event.shiftKey ? slid : slidLevel)(this.view, this.rewindPoint, right, up);
    });
    control("reset").onclick = () => this.resetView();
    control("copy").onclick = () => this.#copyName();
    control("fold").onclick = () => this.#fold(control("fold").ariaExpanded === "true");
    this.#fold(matchMedia("(max-width: 700px), (max-height: 480px)").matches);
    this.canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // which asks for it back
      this.renderer = undefined;
      tell("The browser has taken away this page's graphics (its WebGL context). If the picture does not come back, reload the page.");
    });
    this.canvas.addEventListener("webglcontextrestored", () => this.scene && this.show(this.scene));
    let before = performance.now();
    const tick = (/** @type {number} */ now) => {
      if (this.renderer?.scene && this.renderer.scene === this.scene) this.#advance(Math.min(Math.max(now - before, 0) / 1000, 0.25));
      before = now;
      requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  /** Keeps the camera, the frame and the options of the scene before. @param {Scene} scene */
  async show(scene) {
    const old = this.scene;
    document.title = control("title").textContent = scene.title;
    try {
      this.renderer ??= new Renderer(this.canvas, scene.decoder);
      tell(await this.renderer.load(scene));
    } catch (error) {
      return tell(/** @type {Error} */ (error).message);
    }
    this.scene = scene;
    this.timeline.show(scene);
    this.#showOptions(scene);
    if (this.chosen && scene.names[this.chosen.column] !== old?.names[this.chosen.column]) this.select(undefined);
    this.#drawn = this.#picked = "";
    const { box } = this.timeline.current;
    // A new scale or unit would leave the model out of sight.
    const growth = old ? measure(scene.clips[0].box).size / measure(old.clips[0].box).size : 0;
    if (growth > 0.4 && growth < 2.5) return;
    control("coloring").selectedIndex = scene.coloring;
    this.rewindPoint = [box.min[0], ...measure(box).middle.slice(1)];
    this.resetView();
  }

  /** How far the view has gone along with a clip that travels. */
  get travelled() {
    return plus([0, 0, 0], this.timeline.current.travel, this.timeline.frame / (this.timeline.last || 1));
  }

  get aspect() {
    return this.canvas.clientWidth / this.canvas.clientHeight;
  }

  get view() {
    return perspective(this.orbit, this.aspect);
  }

  /** A collapse needs room for its debris. @param {number[]} [angles] */
  resetView(angles = this.scene?.camera ?? [0, 0]) {
    this.orbit = fitted(this.timeline.current.box, angles, this.aspect, this.scene?.collapses ? 0.72 : 0.85);
  }

  /** Puts an element over a point of the scene. @param {HTMLElement} marker @param {number[]} point */
  place(marker, point) {
    const [x, y, z] = project(this.view, point);
    Object.assign(marker.style, { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%`, visibility: Math.abs(z) < 1 ? "" : "hidden" });
  }

  /** @param {number[]} at */
  tap(at) {
    const hit = this.scene && this.renderer?.pick(this.#shot(), at);
    if (!this.onTap(hit)) this.select(hit);
  }

  /** @param {Hit | undefined} hit */
  select(hit) {
    this.chosen = hit;
    control("copy").textContent = "Copy";
  }

  /** @param {Hit} hit */
  nameOf({ column }) {
    return this.scene?.names[column] ?? `vertex ${column}`;
  }

  /** @param {boolean} folded */
  #fold(folded) {
    control("fold").ariaExpanded = String(!folded);
    document.body.classList.toggle("folded", folded);
  }

  async #copyName() {
    getSelection()?.selectAllChildren(control("pieceName"));
    const isCopied = await navigator.clipboard?.writeText(control("pieceName").textContent ?? "").then(() => true, () => false);
    control("copy").textContent = isCopied ? "Copied" : "Press Ctrl+C";
  }

  /** @param {Scene} scene */
  #showOptions(scene) {
    control("facts").textContent = scene.facts;
    control("rewinds").hidden = scene.mode !== "rigid";
    control("dusts").hidden = !scene.dust;
    control("befores").hidden = !scene.before;
    control("overlays").replaceChildren(...scene.overlays.map(({ label, color, shown }) => {
      const box = this.overlayBoxes.get(label) ?? element("input", { type: "checkbox", checked: shown });
      this.overlayBoxes.set(label, box);
      const swatch = element("i");
      swatch.style.background = cssColor(color);
      return element("label", {}, box, label, swatch);
    }));
  }

  /** @param {number} elapsed In seconds. */
  #advance(elapsed) {
    this.timeline.advance(elapsed);
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    // Picking waits for the GPU, so while it plays, only a move of the mouse picks again.
    const picked = JSON.stringify([this.pointer, this.timeline.playing || this.timeline.frame, this.orbit]);
    if (picked !== this.#picked) this.hovered = this.pointer && this.renderer?.pick(this.#shot(), this.pointer);
    this.#picked = picked;
    this.#placeMarkers();
    const shot = this.#shot();
    shot.lines.push(...this.onFrame());
    const wanted = JSON.stringify([shot, width, height]);
    if (wanted !== this.#drawn) this.renderer?.draw(shot);
    this.#drawn = wanted;
  }

  #placeMarkers() {
    const hit = this.chosen ?? this.hovered;
    control("piece").hidden = !hit;
    control("piece").classList.toggle("chosen", Boolean(this.chosen));
    if (hit && control("pieceName").textContent !== this.nameOf(hit)) control("pieceName").textContent = this.nameOf(hit);
    if (hit) control("pieceFacts").textContent = `index ${hit.column} · ${hit.material}`;
    control("handle").hidden = control("reaches").hidden = !control("rewind").checked;
    this.place(control("handle"), this.rewindPoint);
    const before = this.scene?.before;
    control("beforeLabel").hidden = control("afterLabel").hidden = !before || control("ghost").checked;
    if (!before) return;
    const { box } = this.timeline.current;
    const top = measure(box).middle.map((value, i) => (i === 1 ? box.max[1] : value));
    this.place(control("beforeLabel"), plus(top, before.shift, -0.5));
    this.place(control("afterLabel"), plus(top, before.shift, 0.5));
  }

  /** @returns {import("./renderer.js").Shot} */
  #shot() {
    const scene = /** @type {Scene} */ (this.scene);
    const { frame, current: { clip, box } } = this.timeline;
    const { middle, size } = measure(box);
    const shown = scene.overlays.filter(({ label }) => this.overlayBoxes.get(label)?.checked);
    const looksBelow = this.orbit.tilt < 0 || shown.some(({ label }) => label === "Bowl");
    const reach = control("rewind").checked ? control("reach").valueAsNumber * size : 0;
    const ghost = control("ghost").checked ? scene.before : null;
    const moved = plus(this.travelled, ghost?.shift ?? [0, 0, 0], 0.5);
    return {
      clip, frame, size,
      orbit: { ...this.orbit, target: plus(this.orbit.target, moved) },
      middle: plus(middle, moved),
      coloring: control("coloring").selectedIndex,
      marked: (this.chosen ?? this.hovered)?.column ?? -1,
      half: control("half").checked,
      dust: control("dust").checked,
      ghostColumns: ghost?.columns ?? 0,
      ghostShift: ghost?.shift ?? [0, 0, 0],
      groundOpacity: Number(control("ground").checked) * (looksBelow ? 0.4 : 1),
      lines: shown.map(({ color, frames }) => ({ color, points: frames[Math.min(clip[0] + Math.floor(frame), frames.length - 1)] })),
      rewindPoint: this.rewindPoint,
      rewindRange: [0.4 * reach, reach],
    };
  }
}
