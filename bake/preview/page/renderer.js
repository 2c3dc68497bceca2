// Draws the bake, its shadow, the ground, the dust and the overlays, and says what is under a point.
import { orthographic, perspective, project, toWorld } from "./camera.js";
import { Store, bytesOf, floatsOf, makeProgram, makeTarget } from "./gl.js";
import { CASTER_FRAGMENT, DUST_FRAGMENT, DUST_VERTEX, GROUND_FRAGMENT, GROUND_VERTEX } from "./shaders.js";
import { LINE_FRAGMENT, LINE_VERTEX, MESH_FRAGMENT, MESH_VERTEX, PICK_FRAGMENT } from "./shaders.js";

/**
 * What scene.cpp writes. Arrays are in base64.
 * @typedef {import("./camera.js").Box} Box
 * @typedef {{attributes: Record<string, string>, indices: string, material: string, baseColor: number[], glow: number[],
 *            image: string, glowImage: string, alphaMode: string, doubleSided: boolean}} Part
 * @typedef {{name: string, clip: number[], box: Box, travel: number[]}} Clip
 * @typedef {{label: string, color: number[], shown: boolean, frames: string[], marks: number[]}} Overlay
 * @typedef {object} Scene
 * @property {string} title
 * @property {string} facts
 * @property {string} decoder
 * @property {string} mode
 * @property {string[]} names Of the columns, if they have any.
 * @property {number[]} kind
 * @property {number[]} grid
 * @property {number[]} camera Its turn and its tilt.
 * @property {number[]} origin
 * @property {boolean} collapses
 * @property {Record<string, Record<string, number[]>>} plots By clip and name, a value a frame.
 * @property {number} coloring
 * @property {number} ground
 * @property {Clip[]} clips
 * @property {Record<string, {width: number, height: number, texels: string}>} textures
 * @property {string} meshHash
 * @property {{parts: Part[], images: Record<string, string>}} mesh
 * @property {Overlay[]} overlays
 * @property {{side: number, sprite: string, puffs: number[]} | null} dust
 * @property {{columns: number, shift: number[]} | null} before The figure as it was before the bake.
 *
 * What the viewer asks for.
 * @typedef {object} Shot
 * @property {import("./camera.js").Orbit} orbit
 * @property {number[]} middle Of what casts shadows.
 * @property {number} size
 * @property {number[]} clip
 * @property {number} frame
 * @property {number} coloring
 * @property {number} marked A column, or -1.
 * @property {boolean} half
 * @property {boolean} dust
 * @property {number} ghostColumns
 * @property {number[]} ghostShift
 * @property {number} groundOpacity
 * @property {{color: number[], points: string | number[]}[]} lines
 * @property {number[]} rewindPoint
 * @property {number[]} rewindRange
 *
 * @typedef {{column: number, material: string, atRest: number[]}} Hit
 */

const SHADOW_SIZE = 2048;
const LINE_WIDTH = 2; // CSS pixels

export class Renderer {
  meshHash = "";
  /** @type {(Part & {array: WebGLVertexArrayObject, count: number, pictures: WebGLTexture[]})[]} */
  parts = [];
  /** @type {Record<string, WebGLTexture>[]} The textures at full and at half precision. */
  data = [];
  /** @type {{sprite: WebGLTexture, draw: () => void} | undefined} */
  dust;
  /** @type {Scene | undefined} */
  scene;

  /** @param {HTMLCanvasElement} canvas @param {string} decoder */
  constructor(canvas, decoder) {
    const gl = canvas.getContext("webgl2");
    if (!gl) throw new Error("This browser has no WebGL 2. Try another, or ask for a .png preview.");
    this.gl = gl;
    this.useMesh = makeProgram(gl, decoder + MESH_VERTEX, MESH_FRAGMENT);
    this.useCaster = makeProgram(gl, decoder + MESH_VERTEX, CASTER_FRAGMENT);
    this.usePicker = makeProgram(gl, decoder + MESH_VERTEX, PICK_FRAGMENT);
    this.useGround = makeProgram(gl, GROUND_VERTEX, GROUND_FRAGMENT);
    this.useLines = makeProgram(gl, LINE_VERTEX, LINE_FRAGMENT);
    this.useDust = makeProgram(gl, DUST_VERTEX, DUST_FRAGMENT);
    const lasting = new Store(gl);
    this.white = lasting.picture(new ImageData(new Uint8ClampedArray(4).fill(255), 1));
    this.shadowMap = makeTarget(lasting, SHADOW_SIZE, false);
    this.pickTarget = makeTarget(lasting, 1, true);
    this.meshStore = new Store(gl);
    this.sceneStore = new Store(gl);
    this.frameStore = new Store(gl);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** The last scene is drawn until this one is ready. Gives what could not be shown as it is. @param {Scene} scene */
  async load(scene) {
    const { gl } = this;
    const limit = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    const { width, height } = Object.values(scene.textures).find((each) => Math.max(each.width, each.height) > limit) ?? {};
    if (width) {
      throw new Error(`The bake has a texture of ${width} × ${height}, and this browser's limit is ${limit}. ` +
        "Bake with fewer frames or another --max-width, or ask for a .png preview.");
    }
    const remark = scene.meshHash === this.meshHash ? "" : await this.#loadMesh(scene, limit);
    this.sceneStore.free();
    this.data = [gl.RGBA32F, gl.RGBA16F].map((format) => Object.fromEntries(Object.entries(scene.textures).map(([name, each]) => {
      const texture = this.sceneStore.texture(gl.NEAREST);
      gl.texImage2D(gl.TEXTURE_2D, 0, format, each.width, each.height, 0, gl.RGBA, gl.FLOAT, floatsOf(each.texels));
      return [name, texture];
    })));
    this.dust = undefined;
    if (scene.dust) {
      const { side, sprite, puffs } = scene.dust;
      const draw = this.sceneStore.quads(new Float32Array(puffs), 13, { span: 0, position: 2, growth: 5, color: 9 });
      this.dust = { draw, sprite: this.sceneStore.texture(gl.LINEAR) };
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, side, side, 0, gl.RED, gl.UNSIGNED_BYTE, bytesOf(sprite));
    }
    this.scene = scene;
    return remark;
  }

  /** @param {Scene} scene @param {number} limit */
  async #loadMesh({ mesh, meshHash }, limit) {
    let remark = "";
    const images = await Promise.all(Object.entries(mesh.images).map(async ([key, bytes]) => {
      const image = await createImageBitmap(new Blob([bytesOf(bytes)]), { premultiplyAlpha: "none" }).catch(() => null);
      if (!image) remark = "This browser cannot read one of the model's images, so that is shown white.";
      if (!image || Math.max(image.width, image.height) <= limit) return { key, image };
      remark = `An image of ${image.width} × ${image.height} is over this browser's limit of ${limit}, and is shown smaller.`;
      const [resizeWidth, resizeHeight] = [Math.min(image.width, limit), Math.min(image.height, limit)];
      return { key, image: await createImageBitmap(image, { resizeWidth, resizeHeight, premultiplyAlpha: "none" }) };
    }));
    this.meshStore.free();
    const pictures = new Map(images.map(({ key, image }) => [key, image && this.meshStore.picture(image)]));
    this.parts = mesh.parts.map((part) => {
      const indices = bytesOf(part.indices);
      return { ...part, array: this.meshStore.mesh(part.attributes, indices), count: indices.length / 4,
        pictures: [part.image, part.glowImage].map((key) => pictures.get(key) ?? this.white) };
    });
    this.meshHash = meshHash;
    return remark;
  }

  /** @param {Shot} shot */
  draw(shot) {
    const { gl } = this;
    const uniforms = this.#uniformsOf(shot);
    this.#begin(this.shadowMap.framebuffer, SHADOW_SIZE, SHADOW_SIZE);
    gl.colorMask(false, false, false, false);
    this.#drawParts(this.useCaster, { ...uniforms, view: uniforms.sunView });
    gl.colorMask(true, true, true, true);
    this.#begin(null, gl.canvas.width, gl.canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    this.#drawParts(this.useMesh, { ...uniforms, drawsClear: false });
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    this.useGround(uniforms);
    this.frameStore.quads(new Float32Array([0, this.scene?.ground ?? 0, 0]), 3, { position: 0 })();
    // A ghost shows only where it parts from the figure.
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(1, shot.ghostColumns > 0 ? 200 : 1);
    this.#drawParts(this.useMesh, { ...uniforms, drawsClear: true });
    gl.disable(gl.POLYGON_OFFSET_FILL);
    if (this.dust && shot.dust) {
      this.useDust({ ...uniforms, sprite: this.dust.sprite, bakeTime: (shot.clip[0] + shot.frame) / shot.clip[2] });
      this.dust.draw();
    }
    this.#drawLines(shot, uniforms);
    this.frameStore.free();
  }

  /** `at` goes from -1 to 1 across the view. @param {Shot} shot @param {number[]} at @returns {Hit | undefined} */
  pick(shot, [x, y]) {
    const { gl } = this;
    const { width, height } = gl.canvas;
    const view = new DOMMatrix().scale(width, height).translate(-x, -y).multiply(perspective(shot.orbit, width / height));
    const found = new Uint32Array(4);
    this.#begin(this.pickTarget.framebuffer, 1, 1);
    gl.clearBufferuiv(gl.COLOR, 0, found);
    this.#drawParts(this.usePicker, { ...this.#uniformsOf(shot), view: view.toFloat32Array() });
    gl.readPixels(0, 0, 1, 1, gl.RGBA_INTEGER, gl.UNSIGNED_INT, found);
    if (found[3] === 0) return undefined;
    const code = found[3] - 1;
    return { column: code >>> 10, material: this.parts[code & 1023].material, atRest: [...new Float32Array(found.buffer, 0, 3)] };
  }

  /** @param {Shot} shot */
  #uniformsOf(shot) {
    const { width, height } = this.gl.canvas;
    const sunOrbit = { target: shot.middle, turn: (this.scene?.camera[0] ?? 0) - 57, tilt: 48, distance: 1.7 * shot.size };
    return {
      ...shot, ...this.data[Number(shot.half)], grid: this.scene?.grid, kind: this.scene?.kind,
      view: perspective(shot.orbit, width / height).toFloat32Array(),
      camera: toWorld(shot.orbit).toFloat32Array(),
      eye: project(toWorld(shot.orbit), [0, 0, 0]),
      pen: [width, height].map((side) => (2 * LINE_WIDTH * devicePixelRatio) / side),
      shadows: this.shadowMap.depth,
      sunView: orthographic(sunOrbit).toFloat32Array(),
      sun: project(toWorld({ ...sunOrbit, target: [0, 0, 0], distance: 1 }), [0, 0, 0]),
    };
  }

  /** @param {WebGLFramebuffer | null} framebuffer @param {number} width @param {number} height */
  #begin(framebuffer, width, height) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.viewport(0, 0, width, height);
    gl.disable(gl.BLEND);
    gl.depthMask(true);
    gl.depthFunc(gl.LEQUAL);
    gl.clear(gl.DEPTH_BUFFER_BIT);
  }

  /** @param {Renderer["useMesh"]} use @param {import("./gl.js").Uniforms} uniforms */
  #drawParts(use, uniforms) {
    const { gl } = this;
    for (const [index, part] of this.parts.entries()) {
      const blends = part.alphaMode === "BLEND";
      if (uniforms.drawsClear && !blends && !uniforms.ghostColumns) continue;
      const isOwn = uniforms.coloring === 0;
      use({
        ...uniforms, part: index, blends, baseColor: part.baseColor, glow: isOwn ? part.glow : [0, 0, 0],
        solidFrom: { OPAQUE: 0, BLEND: 0.98 }[part.alphaMode] ?? 0.5,
        picture: isOwn ? part.pictures[0] : this.white, glowPicture: part.pictures[1],
      });
      if (!part.doubleSided && use !== this.useCaster) gl.enable(gl.CULL_FACE); // as an engine would
      gl.bindVertexArray(part.array);
      gl.drawElements(gl.TRIANGLES, part.count, gl.UNSIGNED_INT, 0);
      gl.disable(gl.CULL_FACE);
    }
  }

  /** Once dimly through everything, and once where they are in sight. @param {Shot} shot @param {import("./gl.js").Uniforms} uniforms */
  #drawLines(shot, uniforms) {
    for (const { color, points } of shot.lines) {
      const numbers = typeof points === "string" ? floatsOf(points) : new Float32Array(points);
      const draw = this.frameStore.quads(numbers, 6, { position: 0, end: 3 });
      for (const [test, alpha] of [[this.gl.ALWAYS, 0.3], [this.gl.LEQUAL, 0.9]]) {
        this.gl.depthFunc(test);
        this.useLines({ ...uniforms, ink: [...color, alpha] });
        draw();
      }
    }
  }
}
