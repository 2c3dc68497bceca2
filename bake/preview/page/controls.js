// The panel, the timeline and the pointer.
import { perspective, project, slid, slidLevel } from "./camera.js";
import { showPlots } from "./plots.js";
import { measure } from "./renderer.js";

/** @param {string} id Of an input, or of something that is used as one. */
export const control = (id) => /** @type {HTMLInputElement & HTMLSelectElement} */ (document.getElementById(id));

/** @param {HTMLElement} element @param {(event: PointerEvent, right: number, up: number) => void} move */
function onDrag(element, move) {
  element.onpointerdown = (down) => {
    let last = down;
    element.setPointerCapture(down.pointerId);
    element.onpointermove = (event) => {
      move(event, (2 * (event.clientX - last.clientX)) / innerWidth, (2 * (last.clientY - event.clientY)) / innerHeight);
      last = event;
    };
  };
  element.onlostpointercapture = () => (element.onpointermove = null);
}

export class Controls {
  seconds = 0;
  playing = true;

  /** @param {import("./renderer.js").Scene} scene */
  constructor(scene) {
    const { middle, size } = measure(scene.model);
    this.scene = scene;
    this.size = size;
    this.orbit = { target: middle, turn: 32, tilt: 14, distance: 2.3 * size };
    this.rewindPoint = [scene.model.min[0], middle[1], middle[2]];
    this.overlays = scene.overlays.map(({ label, color, shown }) => {
      const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: shown });
      const swatch = document.createElement("i");
      swatch.style.background = `rgb(${color.map((share) => 255 * share)})`;
      control("overlays").appendChild(document.createElement("label")).append(box, label, swatch);
      return box;
    });
    for (const { name } of scene.clips) control("clip").add(new Option(name));
    control("clips").hidden = scene.clips.length < 2;
    control("coloring").selectedIndex = scene.coloring;
    control("rewinds").hidden = !scene.rewinds;
    this.markPlots = this.plotClip();
    this.listenToTimeline();
    this.listenToPointer();
  }

  plotClip() {
    const { name } = this.scene.clips[control("clip").selectedIndex];
    return showPlots(control("plots"), control("scrub"), this.scene.plots[name] ?? {});
  }

  get clip() {
    return this.scene.clips[control("clip").selectedIndex].clip;
  }

  get span() {
    return this.clip[1] - 1 + this.clip[3];
  }

  get view() {
    return perspective(this.orbit, innerWidth / innerHeight);
  }

  /** For the timeline only: the shader works out its own. */
  get frame() {
    const played = this.seconds * this.clip[2];
    const { span } = this;
    const byMode = [Math.min(played, span), played % span, span - Math.abs((played % (2 * span)) - span),
      Math.max(span - played, 0)];
    return byMode[control("mode").selectedIndex] || 0;
  }

  /** Stops there. A loop would wrap at its very end. @param {number} frame */
  seek(frame) {
    const within = Math.min(Math.max(frame, 0), this.span - 1e-3);
    this.seconds = (control("mode").value === "Reverse" ? this.span - within : within) / this.clip[2];
    this.playing = false;
  }

  toggle() {
    this.playing = !this.playing;
    const repeats = ["Loop", "Ping-pong"].includes(control("mode").value);
    if (this.playing && !repeats && this.seconds * this.clip[2] > this.span - 0.5) this.seconds = 0;
  }

  listenToTimeline() {
    control("play").onclick = () => this.toggle();
    control("scrub").oninput = () => this.seek(control("scrub").valueAsNumber);
    control("mode").onchange = control("clip").onchange = () => {
      this.seconds = 0;
      this.markPlots = this.plotClip();
    };
    control("rewind").onchange = () => control("rewind").checked && this.seek(this.span);
    onkeydown = (event) => {
      if (event.target !== document.body && event.target !== control("scrub")) return;
      if (event.key === " ") this.toggle();
      else if (event.key === "ArrowLeft") this.seek(Math.round(this.frame) - 1);
      else if (event.key === "ArrowRight") this.seek(Math.round(this.frame) + 1);
      else return;
      event.preventDefault();
    };
  }

  listenToPointer() {
    const { orbit } = this;
    onDrag(control("view"), (event, right, up) => {
      if (event.shiftKey || event.buttons > 1) {
        orbit.target = slid(this.view, orbit.target, -right, -up);
      } else {
        orbit.turn -= 150 * right;
        orbit.tilt = Math.min(Math.max(orbit.tilt - 90 * up, -89), 89);
      }
    });
    onDrag(control("handle"), (event, right, up) => {
      this.rewindPoint = (event.shiftKey ? slid : slidLevel)(this.view, this.rewindPoint, right, up);
    });
    control("view").oncontextmenu = (event) => event.preventDefault();
    control("view").onwheel = (event) => {
      orbit.distance *= Math.exp(Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY) / 800, 0.15));
      event.preventDefault();
    };
  }

  /** Moves time on, and brings the page up to date. @param {number} elapsed In seconds. */
  advance(elapsed) {
    if (this.playing) this.seconds += elapsed * Number(control("speed").value);
    const repeats = ["Loop", "Ping-pong"].includes(control("mode").value);
    if (!repeats && this.seconds * this.clip[2] > this.span) this.playing = false;
    control("play").ariaPressed = String(this.playing);
    control("scrub").max = String(this.span);
    control("scrub").valueAsNumber = this.frame;
    control("clock").value = `frame ${Math.round(this.frame)} · ${(this.frame / this.clip[2]).toFixed(2)} s`;
    this.markPlots(this.frame);
    control("handle").hidden = control("reaches").hidden = !control("rewind").checked;
    const [x, y] = project(this.view, this.rewindPoint);
    Object.assign(control("handle").style, { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%` });
  }

  /** @returns {import("./renderer.js").Shot} */
  shot() {
    const { orbit, clip, seconds, frame, rewindPoint } = this;
    const reach = control("rewind").checked ? control("reach").valueAsNumber * this.size : 0;
    const overlays = this.overlays.map((box) => box.checked);
    const looksBelow = orbit.tilt < 0 || this.scene.overlays.some(({ label }, i) => label === "Bowl" && overlays[i]);
    return {
      orbit, clip, seconds, frame, rewindPoint, overlays,
      mode: control("mode").selectedIndex,
      coloring: control("coloring").selectedIndex,
      half: control("half").checked,
      groundOpacity: Number(control("ground").checked) * (looksBelow ? 0.4 : 1),
      rewindRange: [0.4 * reach, reach],
    };
  }
}
