// Starts the page, and draws whenever the picture would change.
import { Controls, control } from "./controls.js";
import { makeRenderer } from "./renderer.js";

/** @param {import("./renderer.js").Scene} scene */
async function start(scene) {
  document.title = control("title").textContent = scene.title;
  control("facts").textContent = scene.facts;
  const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("view"));
  const draw = await makeRenderer(canvas, scene);
  const controls = new Controls(scene);
  let [before, drawn] = [performance.now(), ""];
  requestAnimationFrame(function tick(now) {
    controls.advance(Math.min(Math.max(now - before, 0) / 1000, 0.25));
    const [width, height] = [innerWidth, innerHeight].map((side) => Math.round(side * devicePixelRatio));
    const wanted = JSON.stringify([controls.shot(), width, height]);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (wanted !== drawn) draw(controls.shot());
    [before, drawn] = [now, wanted];
    requestAnimationFrame(tick);
  });
}

start(JSON.parse(control("scene").textContent ?? "")).catch((error) => {
  control("facts").textContent = error.message;
  throw error;
});
