// Which clip and frame are shown, and the controls for them.
import { control, cssColor, element } from "./dom.js";
import { showPlots } from "./plots.js";

/** Takes off the start that all the names share, up to a separator, as in "Armature|Walk". @param {string[]} names */
function telling(names) {
  let shared = names[0].replace(/[^|:/_ .-]*$/, "");
  while (names.some((name) => !name.startsWith(shared) || name === shared) && shared) {
    shared = shared.slice(0, -1).replace(/[^|:/_ .-]*$/, "");
  }
  return names.map((name) => (shared.length > 8 ? "…" + name.slice(shared.length) : name));
}

export class Timeline {
  frame = 0;
  playing = true;
  bounces = false; // on its way back, in a ping-pong
  /** @type {import("./renderer.js").Scene | undefined} */
  scene;
  /** @type {(frame: number) => void} */
  markPlots = () => {};

  /** @param {() => void} onClip */
  constructor(onClip) {
    control("play").onclick = () => this.toggle();
    control("back").onclick = () => this.step(-1);
    control("forward").onclick = () => this.step(1);
    control("scrub").oninput = () => this.seek(control("scrub").valueAsNumber);
    control("clip").onchange = () => {
      this.frame = 0;
      this.#describeClip();
      onClip();
    };
  }

  /** Keeps the clip and the frame, as far as the scene has them. @param {import("./renderer.js").Scene} scene */
  show(scene) {
    const chosen = control("clip").value;
    const names = scene.clips.map(({ name }) => name);
    this.scene = scene;
    control("clip").replaceChildren(...telling(names).map((text, i) => new Option(text, names[i])));
    control("clip").selectedIndex = Math.max(names.indexOf(chosen), 0);
    control("clips").hidden = names.length < 2;
    this.frame = Math.min(this.frame, this.last);
    this.#describeClip();
  }

  get current() {
    return /** @type {import("./renderer.js").Scene} */ (this.scene).clips[control("clip").selectedIndex];
  }

  get last() {
    return this.current.clip[1] - 1;
  }

  /** A loop's last frame leads on to its first, so while it plays it is one frame longer. */
  get span() {
    return this.last + (control("mode").value === "Loop" ? this.current.clip[3] : 0);
  }

  /** Stops on a whole frame. @param {number} frame */
  seek(frame) {
    this.frame = Math.min(Math.max(Math.floor(frame), 0), this.last);
    this.playing = false;
  }

  /** @param {number} frames */
  step(frames) {
    this.seek(this.frame + frames);
  }

  toggle() {
    if (this.playing) return this.seek(this.frame);
    const mode = control("mode").value;
    if (mode === "Once" && this.frame >= this.last) this.frame = 0;
    if (mode === "Reverse" && this.frame <= 0) this.frame = this.last;
    this.playing = true;
  }

  /** Moves time on, and brings the controls up to date. @param {number} elapsed In seconds. */
  advance(elapsed) {
    const [, , fps] = this.current.clip;
    if (this.playing) this.#move(elapsed * Number(control("speed").value) * fps);
    const whole = Math.min(Math.floor(this.frame), this.last);
    control("play").ariaPressed = String(this.playing);
    control("scrub").valueAsNumber = whole;
    control("clock").value = `frame ${whole} · ${(whole / fps).toFixed(2)} s`;
    this.markPlots(this.frame);
  }

  /** @param {number} frames */
  #move(frames) {
    const [mode, { span }] = [control("mode").value, this];
    const goesBack = mode === "Reverse" || (mode === "Ping-pong" && this.bounces);
    this.frame += goesBack ? -frames : frames;
    if (this.frame >= 0 && this.frame <= span) return;
    if (mode === "Loop") {
      this.frame = this.frame % span || 0;
    } else if (mode === "Ping-pong") {
      [this.frame, this.bounces] = [goesBack ? 0 : span, !goesBack];
    } else {
      this.seek(this.frame);
    }
  }

  #describeClip() {
    const { name, clip: [first, frames] } = this.current;
    control("scrub").max = String(this.last);
    Object.assign(control("clipName"), { textContent: name, hidden: name.length < 22 });
    this.markPlots = showPlots(control("plots"), control("track"), this.scene?.plots[name] ?? {});
    const rows = (this.scene?.overlays ?? []).filter(({ marks }) => marks.length).map(({ label, color, marks }) => {
      const ticks = marks.filter((frame) => frame >= first && frame < first + frames).map((frame) => {
        const tick = element("i");
        Object.assign(tick.style, { left: `${(100 * (frame - first)) / this.last}%`, background: cssColor(color) });
        return tick;
      });
      return element("div", { title: label }, ...ticks);
    });
    control("marks").replaceChildren(...rows);
  }
}
