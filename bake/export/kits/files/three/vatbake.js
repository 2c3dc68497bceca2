// Plays vatbake bakes in three.js, r160 or later, with WebGLRenderer. Written by vatbake. MIT licence.
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const DECODER = "{{glsl_in_quotes}}";

export const Mode = Object.freeze({ once: 0, loop: 1, pingPong: 2, reverse: 3 });

/**
 * @typedef {object} Manifest
 * @property {number} format
 * @property {string} mode
 * @property {string[]} [requires]
 * @property {number} frames
 * @property {number} fps
 * @property {number} lookup_uv
 * @property {Clip[]} [clips]
 * @property {{width: number, rows_per_frame: number, layout: string, precision?: string}} texture
 * @property {{min: number[], max: number[]}} bounds
 * @property {number[]} [origin]
 * @property {Record<string, string>} files
 * @property {{role: string, distance: number, primitives: number[]}[]} [lods]
 *
 * @typedef {{name: string, first: number, frames: number, loop: boolean, speed?: number, path?: number[][]}} Clip
 *
 * @typedef {{kind: string, time: number, strength: number, piece: number, size?: number, material?: string,
 *            color?: number[]}} VatEvent
 * @typedef {{side: number, sprite: string, puffs: number[]}} Dust
 *
 * @typedef {THREE.Mesh<THREE.BufferGeometry, THREE.Material>[]} Parts One mesh for each material.
 *
 * @typedef {object} Bake
 * @property {Manifest} manifest
 * @property {Parts[]} models The mesh, and then any that share its textures.
 * @property {{distance: number, parts: Parts}[]} lods Of the first model, with its materials.
 * @property {Record<string, THREE.Texture>} textures
 * @property {(VatEvent & {position: number[], velocity?: number[]})[]} events
 * @property {Dust} [dust]
 * @property {Parts} rubble Its meshes, and its hulls, named UCX_*.
 * @property {{name: string, piece: number, frames: number[]}[]} sockets
 */

/** @param {Manifest} manifest @param {URL} url */
function checkReadable(manifest, url) {
  const unknown = (manifest.format > 1 && `format ${manifest.format}`) ||
    (!["rigid", "vertex", "bone"].includes(manifest.mode) && `the mode ${manifest.mode}`) ||
    manifest.requires?.find((need) => !["clips", "scale", "byte", "meshopt"].includes(need));
  if (unknown) throw new Error(`${url} needs ${unknown}. Use the kit that came with it.`);
}

/** @param {string | URL} url */
async function fetchJson(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave ${response.status}. Check the path.`);
  return response.json();
}

/** With its rows from the bottom if it is an EXR. @param {string} url @param {string} [precision] */
async function loadData(url, precision) {
  const texture = precision === "byte"
    // Through an image element, a browser may multiply the numbers by their alpha.
    ? new THREE.Texture(await new THREE.ImageBitmapLoader().setOptions({ premultiplyAlpha: "none" }).loadAsync(url))
    : await new EXRLoader().setDataType(precision === "half" ? THREE.HalfFloatType : THREE.FloatType).loadAsync(url);
  return Object.assign(texture, {
    minFilter: THREE.NearestFilter, magFilter: THREE.NearestFilter, generateMipmaps: false, flipY: false, needsUpdate: true });
}

/** @param {string} url */
async function loadParts(url) {
  const { scene } = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).loadAsync(url);
  return /** @type {Parts} */ (scene.getObjectsByProperty("isMesh", true));
}

/** @param {string | URL} manifestUrl Of NAME.vat.json. @returns {Promise<Bake>} */
export async function loadBake(manifestUrl) {
  const url = new URL(manifestUrl, globalThis.location?.href);
  const manifest = /** @type {Manifest} */ (await fetchJson(url));
  checkReadable(manifest, url);
  const urlOf = (/** @type {string} */ role) => new URL(encodeURIComponent(manifest.files[role]), url).href;
  /** @template T @param {RegExp} ending @param {(url: string) => Promise<T>} load @returns {Promise<Record<string, T>>} */
  const byRole = async (ending, load) => Object.fromEntries(await Promise.all(Object.entries(manifest.files)
    .filter(([, name]) => ending.test(name)).map(async ([role]) => [role, await load(urlOf(role))])));
  const [parts, textures, { events, sockets, dust }] = await Promise.all([
    byRole(/\.glb$/, loadParts),
    byRole(/\.(exr|png)$/, (file) => loadData(file, manifest.texture.precision)),
    manifest.files.events ? fetchJson(urlOf("events")) : { events: [], sockets: [] }]);
  const models = Object.keys(parts).filter((role) => role.startsWith("mesh")).map((role) => parts[role]);
  const lods = (manifest.lods ?? []).map(({ role, distance, primitives }) => ({
    distance, parts: parts[role].map(({ geometry }, i) => new THREE.Mesh(geometry, parts.mesh[primitives[i]].material)) }));
  return { manifest, models, lods, textures, events, sockets, dust, rubble: parts.rubble ?? [] };
}

/** @template {{name: string}} T @param {T[]} list @param {string} name @param {string} noun */
function named(list, name, noun) {
  const found = list.find((each) => each.name === name);
  if (found) return found;
  const names = list.map((each) => each.name).join(", ");
  throw new Error(`There is no ${noun} "${name}". ${names ? `Use one of: ${names}` : "The bake has none"}.`);
}

/** As the shader's vat_frame, before it clamps. @param {number} span @param {number} played @param {number} mode */
const placeIn = (span, played, mode) =>
  [played, played % span, span - Math.abs(played % (2 * span) - span), span - played][mode];

/** @param {string} pieceTime */
const vertexCode = (pieceTime) => `
uniform highp sampler2D vatPositions, vatRotations, vatPieces, vatScales;
uniform vec4 vatGrid, vatClip, vatNextClip;
uniform float vatTime, vatDelay, vatNextTime, vatFade;
uniform int vatMode;
uniform vec3 vatRewindPoint;
uniform vec2 vatKind, vatRewindRange;
attribute vec2 vatLookup, vatNextLookup;
// An instance's first frame, frames (0 for the player's clip), 1 if it loops, and delay.
attribute vec4 vatOwn, vatOwnNext;
attribute float vatOwnFade;
${DECODER.replaceAll("sampler2D", "highp sampler2D")}
float vatPieceTime(float seconds, int piece, vec3 pivot, float releaseFrame) { return ${pieceTime}; }

vec4 vatClipOf(vec4 own, vec4 usual) { return own.y > 0.0 ? vec4(own.xy, usual.z, own.z) : usual; }

void main() {
  mat4 vatToWorld = modelMatrix;
  vec4 vatA = vec4(0.0), vatB = vec4(0.0);
  float vatShare = vatFade;
  #ifdef USE_INSTANCING
    vatToWorld *= instanceMatrix;
    vatA = vatOwn;
    vatB = vatOwnNext;
    if (vatB.y > 0.0) vatShare = vatOwnFade;
  #endif
  vec4 vatLookups = vec4(vatLookup, vatNextLookup);
  vec4 vatClipA = vatClipOf(vatA, vatClip), vatClipB = vatClipOf(vatB, vatNextClip);
  int vatPiece = vat_column(vatKind, vatLookups);
  vec4 vatRest = vat_rest(vatPieces, vatGrid, vatPiece);
  float vatSeconds = vatPieceTime(vatTime, vatPiece, vatRest.xyz, vatRest.w);
  float vatFrame = vat_frame(vatClipA, vatSeconds, vatDelay + vatA.w, vatMode < 0 ? int(vatClipA.w) : vatMode);
  vec4 vatWorldRest = vec4((vatToWorld * vec4(vatRest.xyz, 1.0)).xyz, vatRest.w);
  vatFrame = vat_rewind(vatFrame, vatWorldRest, vatRewindPoint, vatRewindRange);
  float vatNextFrame = vat_frame(vatClipB, vatB.y > 0.0 ? vatTime : vatNextTime, vatB.w, int(vatClipB.w));
  vec3 vatPosition = position, vatNormal = normal, vatTangent = normal;
  #ifdef USE_TANGENT
    vatTangent = tangent.xyz;
  #endif
  vat_play(vatPositions, vatRotations, vatPieces, vatScales, vatGrid, vatKind, vatLookups, vatClipA, vatFrame,
           vatClipB, vatNextFrame, vatShare, vatPosition, vatNormal, vatTangent);
`;

const TURN_NORMAL = `#include <beginnormal_vertex>
  objectNormal = vatNormal;
  #ifdef USE_TANGENT
    objectTangent = vatTangent;
  #endif
`;

const MOVE_VERTEX = `#include <begin_vertex>
  transformed = vatPosition;
`;

const DUST_VERTEX = `
uniform float time;
attribute vec2 span; // when it appears, and for how long
attribute vec3 start;
attribute vec4 growth, look; // its drift and its size; its colour and its opacity
varying vec2 spot;
varying vec4 tint;
void main() {
  float age = clamp((time - span.x) / span.y, 0.0, 1.0), left = 1.0 - age, spread = 1.0 - left * left * left;
  tint = vec4(look.rgb, look.a * min(8.0 * age, 1.0) * left * left);
  float size = tint.a > 0.0 ? growth.w * (0.35 + 0.65 * spread) * length(modelViewMatrix[0].xyz) : 0.0;
  vec2 turn = vec2(cos(1e3 * growth.w), sin(1e3 * growth.w));
  spot = mat2(turn.x, turn.y, -turn.y, turn.x) * position.xy + 0.5;
  // It stands a little toward the camera, so that the ground cuts less of it.
  vec4 center = modelViewMatrix * vec4(start + growth.xyz * spread, 1.0);
  gl_Position = projectionMatrix * (center + vec4(position.xy, 0.3, 0.0) * size);
}`;

const DUST_FRAGMENT = `
uniform sampler2D sprite;
uniform vec3 light;
varying vec2 spot;
varying vec4 tint;
void main() {
  gl_FragColor = vec4(tint.rgb * light, tint.a * texture2D(sprite, spot).r);
  #include <tonemapping_fragment>
  #include <colorspace_fragment>
}`;

/** @param {Dust} dust @param {{value: unknown}} time In seconds, through all of the bake's clips. */
function dustMesh({ side, sprite, puffs }, time) {
  const quad = new THREE.PlaneGeometry();
  const geometry = new THREE.InstancedBufferGeometry().setIndex(quad.index).setAttribute("position", quad.attributes.position);
  const numbers = new THREE.InstancedInterleavedBuffer(new Float32Array(puffs), 13);
  for (const [name, [width, offset]] of Object.entries({ span: [2, 0], start: [3, 2], growth: [4, 5], look: [4, 9] })) {
    geometry.setAttribute(name, new THREE.InterleavedBufferAttribute(numbers, width, offset));
  }
  geometry.instanceCount = numbers.count;
  const texture = new THREE.DataTexture(Uint8Array.from(atob(sprite), (c) => c.charCodeAt(0)), side, side, THREE.RedFormat);
  Object.assign(texture, { minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter, needsUpdate: true });
  const material = new THREE.ShaderMaterial({
    vertexShader: DUST_VERTEX, fragmentShader: DUST_FRAGMENT, transparent: true, depthWrite: false,
    uniforms: { time, sprite: { value: texture }, light: { value: new THREE.Color("white") } },
  });
  return Object.assign(new THREE.Mesh(geometry, material), { frustumCulled: false });
}

/** @param {() => unknown} read */
const live = (read) => ({ get value() { return read(); } });

/** One bake in the scene. Set `time` in each frame, or call `advance`. */
export class VatPlayer extends THREE.Group {
  #time = 0;
  #playing = false;
  /** Once the last clip has ended, the static rubble takes the bake's place. */
  usesRubble = true;
  delay = 0;
  /** With a speed it plays by itself, from `startTime`, which is in seconds of `performance.now()`. */
  speed = 0;
  startTime = 0;
  /** @type {number | undefined} By default a clip loops if it can, and otherwise plays once. */
  mode;
  /** As `time` goes forward, the player moves along its clip's extracted root motion. Instances do not. */
  followsRoot = true;
  /** `fade`, from 0 to 1, mixes toward another clip at a time of its own. */
  next = { clip: "", time: 0, fade: 0 };
  /** Pieces within `near` of the point, in world space, are back at rest. A `far` of 0 turns this off. */
  rewind = { point: new THREE.Vector3(), near: 0, far: 0 };
  /** @type {((event: VatEvent & {position: THREE.Vector3, velocity: THREE.Vector3, instance: number}) => void) | undefined} */
  onEvent;

  /**
   * @param {Bake} bake
   * @param {object} [options]
   * @param {number} [options.count] Instances, in one draw call a material. See `setInstance`.
   * @param {number} [options.model] Which of the meshes that share the textures, from 0.
   * @param {number} [options.lod] One LOD to show at any distance, from 0. Instances do not switch by themselves.
   * @param {string} [options.pieceTime] GLSL for a piece's own time, from `seconds`, `piece`, `pivot` and
   *   `releaseFrame`.
   */
  constructor(bake, { count = 0, model = 0, lod = count ? 0 : undefined, pieceTime = "seconds" } = {}) {
    super();
    const { manifest } = bake;
    this.pieceTime = pieceTime;
    this.fps = manifest.fps;
    this.events = bake.events;
    this.sockets = bake.sockets;
    const whole = { name: "collapse", first: 0, frames: manifest.frames, loop: false };
    /** @type {Clip[]} */
    this.clips = manifest.clips?.length ? manifest.clips : [whole];
    this.clip = this.next.clip = this.clips[0].name;
    this.bounds = new THREE.Box3().setFromArray([...manifest.bounds.min, ...manifest.bounds.max]);
    const perInstance = (/** @type {number} */ width) =>
      new THREE.InstancedBufferAttribute(new Float32Array(count * width), width);
    this.instances = { vatOwn: perInstance(4), vatOwnNext: perInstance(4), vatOwnFade: perInstance(1) };
    this.uniforms = this.#uniformsFor(bake);
    this.position.fromArray(manifest.origin ?? [0, 0, 0]);
    const levels = [{ distance: 0, parts: bake.models[model] }, ...model === 0 ? bake.lods ?? [] : []];
    if (lod !== undefined && !levels[lod]) throw new Error(`There is no LOD ${lod}. Bake with --lods ${lod + 1}.`);
    const shown = (lod === undefined ? levels : [levels[lod]]).map(({ distance, parts }) =>
      ({ distance, meshes: parts.map((source) => this.#meshFor(source, manifest, count)) }));
    this.meshes = shown.flatMap(({ meshes }) => meshes);
    /** Switches between the LODs by the camera's distance, if there are several. */
    this.lod = shown.length > 1 ? new THREE.LOD() : undefined;
    for (const { distance, meshes } of shown) this.lod?.addLevel(new THREE.Group().add(...meshes), distance);
    this.add(...this.lod ? [this.lod] : this.meshes);
    const isHull = (/** @type {THREE.Mesh} */ mesh) => mesh.name.startsWith("UCX_");
    /** The rubble's convex hulls, for a physics engine, in the player's space. */
    this.hulls = bake.rubble.filter(isHull).map((mesh) => mesh.geometry);
    const isPlain = count === 0 && pieceTime === "seconds";
    this.rubble = bake.rubble.filter((mesh) => isPlain && !isHull(mesh)).map(({ geometry, material }) => {
      const own = bake.models[0].find((source) => source.material.name === material.name)?.material ?? material;
      return Object.assign(new THREE.Mesh(geometry, own.clone()), { castShadow: true, receiveShadow: true });
    });
    this.dust = bake.dust && count === 0 ? dustMesh(bake.dust, live(() => this.#frameOf(0) / this.fps)) : undefined;
    for (const extra of [...this.rubble, this.dust]) if (extra) this.add(extra);
  }

  get time() { return this.#time; }

  /** In seconds. Moving it forward calls `onEvent` for each event that it passes. */
  set time(now) {
    const before = this.#time;
    this.#time = now;
    if (now > before && this.followsRoot && this.instances.vatOwn.count === 0) this.#travel(before, now);
    if (!this.onEvent || now <= before) return;
    for (let i = 0; i < Math.max(this.instances.vatOwn.count, 1); i++) this.#fire(before, now, i);
  }

  /** Of the current clip, in seconds. */
  get duration() {
    const [, frames, fps, loops] = this.#numbersOf(this.clip);
    return (frames - 1 + loops) / fps;
  }

  /** Whether the last clip has played to its end. */
  get isOver() {
    const { delay, mode, span } = this.#timingOf(0);
    return mode === Mode.once && this.clip === this.clips.at(-1)?.name && this.time - delay >= span - 1e-6;
  }

  /** Starts a clip, which `advance` then plays. @param {string} name */
  play(name = this.clip) {
    this.clip = named(this.clips, name, "clip").name;
    [this.#time, this.#playing] = [0, true];
  }

  /** Plays the first stage of damage, and at each later call the next. False if none is left. */
  playNext() {
    const hasBegun = this.#playing || this.time > 0;
    const next = this.clips[this.clips.findIndex(({ name }) => name === this.clip) + Number(hasBegun)];
    if (next) this.play(next.name);
    return Boolean(next);
  }

  /** Shows the end of a stage at once, and fires none of its events. @param {string} name */
  jumpTo(name) {
    this.play(name);
    this.#time = this.delay + this.duration;
  }

  /** Moves time on, once a clip has been started. @param {number} seconds */
  advance(seconds) {
    if (this.#playing) this.time += seconds;
  }

  /** The renderer calls this before each frame. @param {boolean} [force] */
  updateMatrixWorld(force) {
    if (this.speed) this.time = (performance.now() / 1000 - this.startTime) * this.speed;
    const isStill = this.usesRubble && this.isOver && this.rewind.far === 0 && this.next.fade === 0;
    for (const mesh of this.rubble) mesh.visible = isStill;
    for (const mesh of this.rubble.length ? this.meshes : []) mesh.visible = !isStill;
    super.updateMatrixWorld(force);
  }

  /** Of the current clip over the ground, in m/s. */
  get clipSpeed() { return named(this.clips, this.clip, "clip").speed ?? 0; }

  /**
   * How far a clip's extracted root motion has gone after some seconds, in the bake's axes. Laps add up.
   * @param {string} name @param {number} seconds @param {number} [mode]
   */
  rootAt(name, seconds, mode) {
    const { path, loop } = named(this.clips, name, "clip");
    if (!path) return new THREE.Vector3();
    const [span, played, how] = [path.length - 1, Math.max(seconds, 0) * this.fps, mode ?? Number(loop)];
    const frame = THREE.MathUtils.clamp(placeIn(span, played, how), 0, span);
    const point = (/** @type {number} */ at) => new THREE.Vector3().fromArray(path[at]);
    return point(Math.floor(frame)).lerp(point(Math.ceil(frame)), frame % 1)
      .addScaledVector(point(span), how === Mode.loop ? Math.round((played - frame) / span) : 0);
  }

  /**
   * An instance plays at the player's time less its own delay, and so does the clip that it fades to.
   * @param {number} index
   * @param {{matrix?: THREE.Matrix4, clip?: string, delay?: number, nextClip?: string, nextDelay?: number,
   *          fade?: number}} values Those left out stay as they are.
   */
  setInstance(index, { matrix, clip, delay, nextClip, nextDelay, fade }) {
    const { vatOwn, vatOwnNext, vatOwnFade } = this.instances;
    this.#setClip(vatOwn, index, clip, delay);
    this.#setClip(vatOwnNext, index, nextClip, nextDelay);
    if (fade !== undefined) vatOwnFade.setX(index, fade).needsUpdate = true;
    for (const mesh of this.meshes) {
      if (!matrix || !(mesh instanceof THREE.InstancedMesh)) return;
      mesh.setMatrixAt(index, matrix);
      mesh.instanceMatrix.needsUpdate = true;
      mesh.boundingSphere = null;
    }
  }

  /** The world matrix of a socket at the current time. @param {string} name */
  socket(name, instance = 0) {
    const numbers = named(this.sockets, name, "socket").frames;
    const frame = Math.min(this.#frameOf(instance), numbers.length / 7 - 1);
    const [a, b] = [7 * Math.floor(frame), 7 * Math.ceil(frame)];
    const place = (/** @type {number} */ at) => new THREE.Vector3().fromArray(numbers, at);
    const turn = (/** @type {number} */ at) => new THREE.Quaternion().fromArray(numbers, at + 3).normalize();
    return new THREE.Matrix4().makeRotationFromQuaternion(turn(a).slerp(turn(b), frame % 1))
      .setPosition(place(a).lerp(place(b), frame % 1)).premultiply(this.#toWorld(instance));
  }

  /**
   * Makes any built-in material play this bake.
   * @template {THREE.Material} M @param {M} material @returns {M}
   */
  patch(material) {
    const earlier = material.onBeforeCompile;
    material.onBeforeCompile = (shader, renderer) => {
      earlier.call(material, shader, renderer);
      Object.assign(shader.uniforms, this.uniforms);
      shader.vertexShader = shader.vertexShader.replace("void main() {", vertexCode(this.pieceTime))
        .replace("#include <beginnormal_vertex>", TURN_NORMAL).replace("#include <begin_vertex>", MOVE_VERTEX);
    };
    material.customProgramCacheKey = () => `vatbake ${this.pieceTime} ${earlier}`;
    return material;
  }

  /** @param {number} before @param {number} now */
  #travel(before, now) {
    const step = (/** @type {string} */ name, /** @type {number} */ end, /** @type {number | undefined} */ mode) =>
      this.rootAt(name, end, mode).sub(this.rootAt(name, end - (now - before), mode));
    const move = step(this.clip, now - this.delay, this.mode)
      .lerp(step(this.next.clip, this.next.time, undefined), this.next.fade);
    this.position.add(move.multiply(this.scale).applyQuaternion(this.quaternion));
  }

  /** @param {number} before @param {number} now @param {number} instance */
  #fire(before, now, instance) {
    const { delay, mode, span } = this.#timingOf(instance);
    if (mode === Mode.reverse) return;
    const lap = [Infinity, span, 2 * span][mode];
    const [first, frames] = this.#numbersOf(this.clip);
    for (const event of this.events) {
      const frame = event.time * this.fps - first;
      if (frame < 0 || frame >= frames) continue;
      const due = delay + THREE.MathUtils.clamp(frame / this.fps, 1e-6, span); // one at 0 fires as playback starts
      if (now < due || (before >= due && Math.floor((before - due) / lap) === Math.floor((now - due) / lap))) continue;
      const toWorld = this.#toWorld(instance);
      const position = new THREE.Vector3().fromArray(event.position).applyMatrix4(toWorld);
      const velocity = new THREE.Vector3(...event.velocity ?? []).applyMatrix3(new THREE.Matrix3().setFromMatrix4(toWorld));
      this.onEvent?.({ ...event, position, velocity, instance });
    }
  }

  /** Counted through all of the bake's clips. @param {number} instance */
  #frameOf(instance) {
    const { delay, mode, span } = this.#timingOf(instance);
    const seconds = THREE.MathUtils.clamp(placeIn(span, Math.max(this.time - delay, 0), mode) || 0, 0, span);
    return this.#numbersOf(this.clip)[0] + seconds * this.fps;
  }

  /** @param {number} instance */
  #timingOf(instance) {
    const delay = this.delay + (this.instances.vatOwn.getW(instance) || 0);
    return { delay, mode: this.mode ?? this.#numbersOf(this.clip)[3], span: this.duration };
  }

  /** @param {number} instance */
  #toWorld(instance) {
    const [mesh, matrix] = [this.meshes[0], new THREE.Matrix4()];
    mesh.updateWorldMatrix(true, false);
    if (mesh instanceof THREE.InstancedMesh) mesh.getMatrixAt(instance, matrix);
    return matrix.premultiply(mesh.matrixWorld);
  }

  /** @param {string} name */
  #numbersOf(name) {
    const clip = named(this.clips, name, "clip");
    return [clip.first, clip.frames, this.fps, Number(clip.loop)];
  }

  /** @param {THREE.BufferAttribute} attribute @param {number} index @param {string} [name] @param {number} [delay] */
  #setClip(attribute, index, name, delay) {
    if (delay !== undefined) attribute.setW(index, delay).needsUpdate = true;
    if (name === undefined) return;
    const [first, frames, , loops] = this.#numbersOf(name);
    attribute.setXYZ(index, first, frames, loops).needsUpdate = true;
  }

  /** @param {Bake} bake @returns {Record<string, {value: unknown}>} */
  #uniformsFor({ manifest, textures }) {
    const { width, rows_per_frame: rows, layout, precision } = manifest.texture;
    const isByte = Number(precision === "byte");
    return {
      vatPositions: { value: textures.position },
      vatRotations: { value: textures.rotation },
      vatPieces: { value: textures.pieces },
      vatGrid: { value: [width, rows, Number(layout === "piece-rows") + 2 * isByte, 1 - isByte] },
      vatScales: { value: textures.scale ?? textures.pieces },
      vatKind: { value: [Number(manifest.mode === "bone"), Number("scale" in textures)] },
      vatClip: live(() => this.#numbersOf(this.clip)),
      vatNextClip: live(() => this.#numbersOf(this.next.clip)),
      vatNextTime: live(() => this.next.time),
      vatFade: live(() => this.next.fade),
      vatTime: live(() => this.time),
      vatDelay: live(() => this.delay),
      vatMode: live(() => this.mode ?? -1),
      vatRewindPoint: live(() => this.rewind.point),
      vatRewindRange: live(() => [this.rewind.near, this.rewind.far]),
    };
  }

  /** @param {Parts[0]} source @param {Manifest} manifest @param {number} count */
  #meshFor(source, { lookup_uv: lookupSet, mode }, count) {
    const geometry = new THREE.BufferGeometry().setIndex(source.geometry.index);
    geometry.attributes = { ...source.geometry.attributes };
    const uvSet = (/** @type {number} */ set) => geometry.getAttribute(set ? `uv${set}` : "uv");
    geometry.setAttribute("vatLookup", uvSet(lookupSet));
    geometry.setAttribute("vatNextLookup", uvSet(lookupSet + Number(mode === "bone")));
    if (count) Object.assign(geometry.attributes, this.instances);
    geometry.boundingBox = this.bounds; // or it would be culled in mid-fall
    geometry.boundingSphere = this.bounds.getBoundingSphere(new THREE.Sphere());
    const material = this.patch(source.material.clone());
    const mesh = count ? new THREE.InstancedMesh(geometry, material, count) : new THREE.Mesh(geometry, material);
    mesh.customDepthMaterial = this.patch(new THREE.MeshDepthMaterial({ depthPacking: THREE.RGBADepthPacking }));
    mesh.customDistanceMaterial = this.patch(new THREE.MeshDistanceMaterial());
    mesh.castShadow = mesh.receiveShadow = true;
    return mesh;
  }
}
