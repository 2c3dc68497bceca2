// An orbiting camera, and the sun's view.

/**
 * @typedef {{target: number[], turn: number, tilt: number, distance: number}} Orbit Angles in degrees.
 * @typedef {{min: number[], max: number[]}} Box
 */

const FOCAL = 2.6; // half the view's height is 1 at this distance

/** @param {number[]} a @param {number[]} b @param {number} share Of `b`. */
export const plus = (a, b, share = 1) => a.map((value, i) => value + share * b[i]);

/** @param {Box} box */
export function measure({ min, max }) {
  return { middle: min.map((low, i) => (low + max[i]) / 2), size: Math.max(...plus(max, min, -1)) };
}

/** @param {Orbit} orbit */
export function toWorld({ target, turn, tilt, distance }) {
  return new DOMMatrix().translate(...target).rotate(0, turn, 0).rotate(-tilt, 0, 0).translate(0, 0, distance);
}

/** @param {Orbit} orbit @param {number} aspect */
export function perspective(orbit, aspect) {
  const [near, far] = [orbit.distance / 50, orbit.distance * 200];
  const lens = [FOCAL / aspect, 0, 0, 0, 0, FOCAL, 0, 0, 0, 0, (far + near) / (near - far), -1,
    0, 0, (2 * far * near) / (near - far), 0];
  return new DOMMatrix(lens).multiply(toWorld(orbit).inverse());
}

/** Shows a ball of the orbit's distance round its target. @param {Orbit} orbit */
export function orthographic(orbit) {
  const zoom = 1 / orbit.distance;
  return new DOMMatrix().scale(zoom, zoom, -zoom / 4).multiply(toWorld({ ...orbit, distance: 0 }).inverse());
}

/** @param {DOMMatrix} matrix @param {number[]} point */
export function project(matrix, point) {
  const { x, y, z, w } = matrix.transformPoint(new DOMPoint(...point));
  return [x / w, y / w, z / w];
}

/**
 * As near as lets the box fill that share of the view.
 * @param {Box} box @param {number[]} angles Turn and tilt. @param {number} aspect @param {number} share
 * @returns {Orbit}
 */
export function fitted(box, [turn, tilt], aspect, share) {
  const orbit = { target: measure(box).middle, turn, tilt, distance: 0 };
  const [toView, focal] = [toWorld(orbit).inverse(), FOCAL / share];
  for (let corner = 0; corner < 8; ++corner) {
    const [x, y, z] = project(toView, box.min.map((low, i) => (corner >> i & 1 ? box.max[i] : low)));
    orbit.distance = Math.max(orbit.distance, z + focal * Math.max(Math.abs(x) / aspect, Math.abs(y)));
  }
  return orbit;
}

/**
 * The point moved across the view by so many halves of the view's width and height.
 * @param {DOMMatrix} view @param {number[]} point @param {number} right @param {number} up
 */
export function slid(view, point, right, up) {
  const [x, y, z] = project(view, point);
  return project(view.inverse(), [x + right, y + up, z]);
}

/** As `slid`, but keeping its height. @type {typeof slid} */
export function slidLevel(view, point, right, up) {
  const eye = project(view.inverse(), [0, 0, 1e9]);
  const moved = slid(view, point, right, up);
  const share = (point[1] - eye[1]) / (moved[1] - eye[1]);
  return share > 0.5 && share < 2 ? moved.map((value, i) => eye[i] + (value - eye[i]) * share) : point;
}
