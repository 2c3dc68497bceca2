// Plays vatbake bakes in three.js, r160 or later, with WebGLRenderer. Written by vatbake. MIT licence.
import * as THREE from "three";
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
 * @property {{width: number, rows_per_frame: number, layout: string, precision?: string}} texture
 * @property {{min: number[], max: number[]}} bounds
 * @property {number[]} [origin]
 * @property {Record<string, string>} files
 *
 * @typedef {object} Bake
 * @property {Manifest} manifest
 * @property {THREE.Mesh<THREE.BufferGeometry, THREE.Material>[]} meshes One for each material.
 * @property {Record<string, THREE.Texture>} textures
 */

/** @param {Manifest} manifest @param {URL} url */
function checkReadable(manifest, url) {
  const unknown = (manifest.format > 1 && `format ${manifest.format}`) ||
    (manifest.mode !== "rigid" && `the mode ${manifest.mode}`) || manifest.requires?.[0];
  if (unknown) throw new Error(`${url} needs ${unknown}. Use the kit that came with it.`);
}

/** @param {string | URL} manifestUrl Of NAME.vat.json. @returns {Promise<Bake>} */
export async function loadBake(manifestUrl) {
  const url = new URL(manifestUrl, globalThis.location?.href);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave ${response.status}. Check the path.`);
  /** @type {Manifest} */
  const manifest = await response.json();
  checkReadable(manifest, url);
  const urlOf = (/** @type {string} */ role) => new URL(encodeURIComponent(manifest.files[role]), url).href;
  const exr = new EXRLoader().setDataType(manifest.texture.precision === "half" ? THREE.HalfFloatType : THREE.FloatType);
  const roles = Object.keys(manifest.files).filter((role) => manifest.files[role].endsWith(".exr"));
  const [gltf, ...images] = await Promise.all([
    new GLTFLoader().loadAsync(urlOf("mesh")), ...roles.map((role) => exr.loadAsync(urlOf(role)))]);
  for (const image of images) image.minFilter = image.magFilter = THREE.NearestFilter;
  const meshes = /** @type {Bake["meshes"]} */ (gltf.scene.getObjectsByProperty("isMesh", true));
  return { manifest, meshes, textures: Object.fromEntries(roles.map((role, i) => [role, images[i]])) };
}

/** @param {string} pieceTime */
const vertexCode = (pieceTime) => `
uniform highp sampler2D vatPositions, vatRotations, vatPieces;
uniform vec4 vatGrid, vatClip;
uniform float vatTime, vatDelay;
uniform int vatMode;
uniform vec3 vatRewindPoint;
uniform vec2 vatRewindRange;
attribute vec2 vatLookup;
attribute float vatInstanceDelay;
${DECODER.replaceAll("sampler2D", "highp sampler2D")}
float vatPieceTime(float seconds, int piece, vec3 pivot, float releaseFrame) { return ${pieceTime}; }

void main() {
  mat4 vatToWorld = modelMatrix;
  float vatWait = vatDelay;
  #ifdef USE_INSTANCING
    vatToWorld *= instanceMatrix;
    vatWait += vatInstanceDelay;
  #endif
  int vatPiece = vat_piece(vatLookup);
  vec4 vatRest = vat_rest(vatPieces, vatGrid, vatPiece);
  float vatFrame = vat_frame(vatClip, vatPieceTime(vatTime, vatPiece, vatRest.xyz, vatRest.w), vatWait, vatMode);
  vec4 vatWorldRest = vec4((vatToWorld * vec4(vatRest.xyz, 1.0)).xyz, vatRest.w);
  vatFrame = vat_rewind(vatFrame, vatWorldRest, vatRewindPoint, vatRewindRange);
  vec4 vatMove = vat_move(vatPositions, vatGrid, vatClip, vatPiece, vatFrame);
  vec4 vatTurn = vat_turn(vatRotations, vatGrid, vatClip, vatPiece, vatFrame);
`;

const TURN_NORMAL = `#include <beginnormal_vertex>
  objectNormal = vat_rotate(vatTurn, objectNormal);
  #ifdef USE_TANGENT
    objectTangent = vat_rotate(vatTurn, objectTangent);
  #endif
`;

const MOVE_VERTEX = `#include <begin_vertex>
  transformed += vat_displacement(transformed, vatRest.xyz, vatMove, vatTurn);
`;

/** One bake in the scene. Set `time` in each frame. */
export class VatPlayer extends THREE.Group {
  /** In seconds. */
  time = 0;
  delay = 0;
  /** @type {number} */
  mode = Mode.once;
  /** Pieces within `near` of the point, in world space, are back at rest. A `far` of 0 turns this off. */
  rewind = { point: new THREE.Vector3(), near: 0, far: 0 };

  /**
   * @param {Bake} bake
   * @param {object} [options]
   * @param {number} [options.count] Instances, in one draw call a material. See `setInstance`.
   * @param {string} [options.pieceTime] GLSL for a piece's own time, from `seconds`, `piece`, `pivot` and
   *   `releaseFrame`.
   */
  constructor(bake, { count = 0, pieceTime = "seconds" } = {}) {
    super();
    const { manifest } = bake;
    this.pieceTime = pieceTime;
    this.duration = (manifest.frames - 1) / manifest.fps;
    this.bounds = new THREE.Box3().setFromArray([...manifest.bounds.min, ...manifest.bounds.max]);
    this.delays = new THREE.InstancedBufferAttribute(new Float32Array(count), 1);
    this.uniforms = this.#uniformsFor(bake);
    this.position.fromArray(manifest.origin ?? [0, 0, 0]);
    this.meshes = bake.meshes.map((source) => this.#meshFor(source, manifest.lookup_uv, count));
    this.add(...this.meshes);
  }

  /** @param {number} index @param {{matrix?: THREE.Matrix4, delay?: number}} values */
  setInstance(index, { matrix, delay }) {
    if (delay !== undefined) this.delays.setX(index, delay).needsUpdate = true;
    for (const mesh of this.meshes) {
      if (!matrix || !(mesh instanceof THREE.InstancedMesh)) return;
      mesh.setMatrixAt(index, matrix);
      mesh.instanceMatrix.needsUpdate = true;
      mesh.boundingSphere = null;
    }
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

  /** @param {Bake} bake @returns {Record<string, {value: unknown}>} */
  #uniformsFor({ manifest, textures }) {
    const { width, rows_per_frame: rows, layout } = manifest.texture;
    const live = (/** @type {() => unknown} */ read) => ({ get value() { return read(); } });
    return {
      vatPositions: { value: textures.position },
      vatRotations: { value: textures.rotation },
      vatPieces: { value: textures.pieces },
      vatGrid: { value: [width, rows, Number(layout === "piece-rows"), 1] }, // EXRLoader reverses rows
      vatClip: { value: [0, manifest.frames, manifest.fps, 0] },
      vatTime: live(() => this.time),
      vatDelay: live(() => this.delay),
      vatMode: live(() => this.mode),
      vatRewindPoint: live(() => this.rewind.point),
      vatRewindRange: live(() => [this.rewind.near, this.rewind.far]),
    };
  }

  /** @param {Bake["meshes"][0]} source @param {number} lookupSet @param {number} count */
  #meshFor(source, lookupSet, count) {
    const geometry = new THREE.BufferGeometry().setIndex(source.geometry.index);
    geometry.attributes = { ...source.geometry.attributes };
    geometry.setAttribute("vatLookup", geometry.getAttribute(lookupSet ? `uv${lookupSet}` : "uv"));
    if (count) geometry.setAttribute("vatInstanceDelay", this.delays);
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
