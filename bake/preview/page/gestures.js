// The mouse, fingers and keys, as moves of the camera and the timeline.
import { plus, project, slid } from "./camera.js";
import { control, isTextField } from "./dom.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const TAP_SLACK = 5; // pixels; a press that moves further is a drag

/** From -1 to 1 across the view. @param {{clientX: number, clientY: number}} event */
export function inView({ clientX, clientY }) {
  const { left, top, width, height } = control("view").getBoundingClientRect();
  return [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height];
}

/**
 * @param {HTMLElement} handle @param {(event: PointerEvent, right: number, up: number) => void} move
 * @param {() => void} [finish] Called after a press that moved.
 */
export function onDrag(handle, move, finish) {
  handle.onpointerdown = (down) => {
    let last = down;
    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = (event) => {
      const [right, up] = plus(inView(event), inView(last), -1);
      move(event, right, up);
      last = event;
    };
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
      if (last !== down) finish?.();
    };
  };
}

/** @param {Viewer} viewer @param {number} right @param {number} up */
function turnBy({ orbit }, right, up) {
  orbit.turn -= 150 * right;
  orbit.tilt = Math.min(Math.max(orbit.tilt - 90 * up, -89), 89);
}

/** @param {Viewer} viewer @param {number} right @param {number} up */
function panBy({ orbit, view }, right, up) {
  orbit.target = slid(view, orbit.target, -right, -up);
}

/** What is at that place in the view stays there. @param {Viewer} viewer @param {number} factor @param {number[]} at */
function zoomBy({ orbit, view }, factor, [x, y]) {
  const aim = project(view.inverse(), [x, y, project(view, orbit.target)[2]]);
  orbit.target = plus(aim, plus(orbit.target, aim, -1), factor);
  orbit.distance *= factor;
}

/** @param {PointerEvent[]} pair */
function spreadOf([a, b]) {
  return { middle: plus(inView(a), inView(b)).map((sum) => sum / 2), gap: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) };
}

/** @param {Viewer} viewer */
export function listenToPointer(viewer) {
  const view = control("view");
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  /** @type {PointerEvent | undefined} */
  let tap;
  view.onpointerdown = (event) => {
    view.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event);
    tap = pressed.size === 1 && event.button === 0 ? event : undefined;
  };
  view.onpointermove = (event) => {
    const last = pressed.get(event.pointerId);
    viewer.pointer = last ? undefined : inView(event);
    if (!last || (tap && Math.hypot(event.clientX - tap.clientX, event.clientY - tap.clientY) < TAP_SLACK)) return;
    tap = undefined;
    const before = [...pressed.values()];
    pressed.set(event.pointerId, event);
    if (pressed.size === 1) {
      const [right, up] = plus(inView(event), inView(last), -1);
      return (event.shiftKey || event.buttons > 1 ? panBy : turnBy)(viewer, right, up);
    }
    const [from, to] = [spreadOf(before), spreadOf([...pressed.values()])];
    panBy(viewer, to.middle[0] - from.middle[0], to.middle[1] - from.middle[1]);
    zoomBy(viewer, (from.gap + 1) / (to.gap + 1), to.middle);
  };
  view.onpointerup = () => tap && viewer.tap(inView(tap));
  view.onlostpointercapture = (event) => pressed.delete(event.pointerId);
  view.onpointerleave = () => (viewer.pointer = undefined);
  view.oncontextmenu = (event) => event.preventDefault();
  view.onwheel = (event) => {
    zoomBy(viewer, Math.exp(Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY) / 800, 0.15)), inView(event));
    event.preventDefault();
  };
}

/** @param {Viewer} viewer */
export function listenToKeys(viewer) {
  const { timeline } = viewer;
  // A control that was reached with Tab keeps its keys. One that was only clicked does not.
  let isTabbing = false;
  addEventListener("pointerdown", () => (isTabbing = false), true);
  addEventListener("keydown", (event) => {
    const { key, target, shiftKey } = event;
    isTabbing ||= key === "Tab";
    const isOwnKey = isTabbing && target !== document.body && target !== control("view") && /^( |Arrow.*|Home|End)$/.test(key);
    if (isOwnKey || isTextField(target) || event.ctrlKey || event.metaKey || event.altKey || !timeline.scene) return;
    const move = (/** @type {number} */ right, /** @type {number} */ up) => () => (shiftKey ? panBy : turnBy)(viewer, right, up);
    const zoom = (/** @type {number} */ factor) => () => zoomBy(viewer, factor, [0, 0]);
    const action = {
      " ": () => timeline.toggle(), "arrowleft": () => timeline.step(-1), "arrowright": () => timeline.step(1),
      "home": () => timeline.seek(0), "end": () => timeline.seek(Infinity),
      "a": move(0.07, 0), "d": move(-0.07, 0), "w": move(0, -0.07), "s": move(0, 0.07),
      "+": zoom(0.85), "=": zoom(0.85), "-": zoom(1 / 0.85), "r": () => viewer.resetView(), "escape": () => viewer.select(undefined),
    }[key.toLowerCase()];
    if (!action) return;
    if (target instanceof HTMLElement && !isTabbing) target.blur(); // or Space would also press it
    action();
    event.preventDefault();
  });
}
