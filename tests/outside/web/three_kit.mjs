// Renders shots of a bake with the three.js kit. Each is a 20 m square, white where it is covered.
import * as THREE from "three";
import { loadBake, VatPlayer } from "/out/three/vatbake/vatbake.js";

const SIDE = 256;

function place(player, instances) {
  for (const [i, each] of instances.entries()) {
    player.setInstance(i, { ...each, matrix: new THREE.Matrix4().fromArray(each.matrix) });
  }
}

function shadowOnly(scene, player, camera) {
  for (const mesh of player.meshes) mesh.material.colorWrite = mesh.material.depthWrite = false;
  const sun = new THREE.DirectionalLight();
  sun.position.copy(camera.position);
  sun.target.position.set(camera.position.x, camera.position.y, 0);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  Object.assign(sun.shadow.camera, { left: -10, right: 10, top: 10, bottom: -10, far: 200 });
  const wall = new THREE.Mesh(new THREE.PlaneGeometry(200, 200), new THREE.ShadowMaterial({ color: "white" }));
  wall.position.z = -40;
  wall.receiveShadow = true;
  scene.add(sun, sun.target, wall);
}

/** At each time, the events fired and where the socket is. */
function follow(bake, { times, socket, values, matrix, instances = [] }) {
  const player = Object.assign(new VatPlayer(bake, { count: instances.length }), values);
  player.applyMatrix4(new THREE.Matrix4().fromArray(matrix));
  place(player, instances);
  return times.map((time) => {
    const events = [];
    player.onEvent = ({ position, piece }) => events.push([...position, piece]);
    player.time = time;
    return { events, socket: player.socket(socket).elements };
  });
}

/** At each time, where the player is. */
function travel(bake, { times, values, matrix }) {
  const player = Object.assign(new VatPlayer(bake), values);
  player.applyMatrix4(new THREE.Matrix4().fromArray(matrix));
  return { speed: player.clipSpeed, places: times.map((time) => Object.assign(player, { time }).position.toArray()) };
}

export async function run({ manifest, shots, follows, travels }) {
  const bake = await loadBake(manifest);
  if (travels) return travels.map((each) => travel(bake, each));
  if (follows) return follows.map((each) => follow(bake, each));
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(SIDE, SIDE);
  renderer.shadowMap.enabled = true;
  return shots.map(({ middle, values, options, matrix, instances = [], rewind, shadow, away = 50 }) => {
    const player = Object.assign(new VatPlayer(bake, { count: instances.length, ...options }), values);
    if (matrix) player.applyMatrix4(new THREE.Matrix4().fromArray(matrix));
    if (rewind) player.rewind = { ...rewind, point: new THREE.Vector3(...rewind.point) };
    place(player, instances);
    for (const mesh of player.meshes) mesh.material.emissive.set("white");
    const camera = new THREE.OrthographicCamera(-10, 10, 10, -10, 1, away + 150);
    camera.position.set(...middle, away);
    const scene = new THREE.Scene().add(player);
    if (shadow) shadowOnly(scene, player, camera);
    renderer.render(scene, camera);
    const [gl, pixels] = [renderer.getContext(), new Uint8Array(4 * SIDE * SIDE)];
    gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    const covered = Array.from({ length: SIDE * SIDE }, (_, i) => Number(pixels[4 * i] > 127));
    return { covered, calls: renderer.info.render.calls, triangles: renderer.info.render.triangles };
  });
}
