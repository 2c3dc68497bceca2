// Plays a bake's stages through with the three.js kit, as a game would, and says what was drawn.
import * as THREE from "three";
import { loadBake, VatPlayer } from "/out/three/vatbake/vatbake.js";

const SIDE = 256;

export async function run({ manifest }) {
  const player = new VatPlayer(await loadBake(manifest));
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(SIDE, SIDE);
  const camera = new THREE.OrthographicCamera(-11, 11, 11, -11, 1, 200);
  camera.position.set(20, 25, 40);
  camera.lookAt(0, 5, 0);
  const ground = new THREE.Mesh(new THREE.PlaneGeometry(99, 99).rotateX(-Math.PI / 2), new THREE.MeshBasicMaterial({ color: "black" }));
  const scene = new THREE.Scene().add(player, ground, new THREE.HemisphereLight("white", "gray", 3));

  function shot() {
    renderer.render(scene, camera);
    const [gl, pixels] = [renderer.getContext(), new Uint8Array(4 * SIDE * SIDE)];
    gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
  }

  /** The number of pixels that the action changes. */
  function changedBy(action) {
    const before = shot();
    action();
    return shot().filter((value, i) => i % 4 === 1 && Math.abs(value - before[i]) > 8).length;
  }

  let fired = [];
  player.onEvent = ({ time }) => fired.push(time);
  const stages = [];
  for (let more = true; more;) {
    const popAtStart = changedBy(() => (more = player.playNext()));
    if (!more) break;
    fired = [];
    const moved = changedBy(() => player.advance(0.45 * player.duration));
    const dusty = changedBy(() => (player.dust.visible = false));
    player.dust.visible = true;
    while (player.time < player.duration) player.advance(1 / 60);
    stages.push({ name: player.clip, popAtStart, moved, dusty, fired });
  }
  const triangles = () => shot() && renderer.info.render.triangles - 2 - 2 * player.dust.geometry.instanceCount;
  const rubbleTriangles = triangles();
  const popAtSwap = changedBy(() => (player.usesRubble = false));
  const bakeTriangles = triangles();
  const covered = changedBy(() => (player.visible = false));
  player.visible = true;
  fired = [];
  player.play(stages[1].name);
  const popAtJump = changedBy(() => player.jumpTo(stages[0].name));
  return { stages, rubbleTriangles, bakeTriangles, popAtSwap, covered, popAtJump, firedByJump: fired, hulls: player.hulls.length };
}
