// Draws the bake, its shadow, the ground and the overlays.
import { orthographic, perspective, project, toWorld } from "./camera.js";
import { bytesOf, floatsOf, makePicture, makeProgram, makeShadowMap, makeTexture, makeVertexArray } from "./gl.js";
import { FLAT_FRAGMENT, GROUND_FRAGMENT, MESH_FRAGMENT, MESH_VERTEX, PLAIN_VERTEX } from "./shaders.js";

/**
 * What page.cpp writes. Arrays are in base64.
 * @typedef {{min: number[], max: number[]}} Box
 * @typedef {object} Scene
 * @property {string} title
 * @property {string} decoder
 * @property {string} facts
 * @property {number[]} kind
 * @property {boolean} rewinds
 * @property {Record<string, Record<string, number[]>>} plots By clip and name, a value a frame.
 * @property {number} coloring
 * @property {number} ground
 * @property {number[]} grid
 * @property {{name: string, clip: number[]}[]} clips
 * @property {Box} model
 * @property {Box} bounds
 * @property {Record<string, {width: number, height: number, texels: string}>} textures
 * @property {Record<string, string>} images
 * @property {{attributes: Record<string, string>, indices: string, image: number, masked: boolean,
 *             doubleSided: boolean}[]} parts
 * @property {{label: string, color: number[], shown: boolean, frames: string[]}[]} overlays
 *
 * What the controls ask for.
 * @typedef {object} Shot
 * @property {import("./camera.js").Orbit} orbit
 * @property {number[]} clip
 * @property {number} seconds
 * @property {number} frame
 * @property {number} mode
 * @property {number} coloring
 * @property {boolean} half
 * @property {number} groundOpacity
 * @property {boolean[]} overlays
 * @property {number[]} rewindPoint
 * @property {number[]} rewindRange
 */

const SHADOW_SIZE = 2048;

/** @param {Box} box */
export function measure({ min, max }) {
  return { middle: min.map((low, i) => (low + max[i]) / 2), size: Math.max(...min.map((low, i) => max[i] - low)) };
}

/** @param {WebGL2RenderingContext} gl @param {Scene} scene @param {number} format */
function dataTextures(gl, scene, format) {
  return Object.fromEntries(Object.entries(scene.textures).map(([name, { width, height, texels }]) => {
    const texture = makeTexture(gl, gl.NEAREST);
    gl.texImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, gl.RGBA, gl.FLOAT, floatsOf(texels));
    return [name, texture];
  }));
}

/** @param {WebGL2RenderingContext} gl @param {Scene} scene */
async function loadParts(gl, scene) {
  /** @type {Record<string, WebGLTexture>} */
  const pictures = {};
  for (const [index, bytes] of Object.entries(scene.images)) {
    const image = await createImageBitmap(new Blob([bytesOf(bytes)]), { premultiplyAlpha: "none" }).catch(() => null);
    if (image) pictures[index] = makePicture(gl, image);
  }
  return scene.parts.map((part) => {
    const indices = bytesOf(part.indices);
    const attributes = Object.entries(part.attributes).map(([name, data]) => [name, floatsOf(data)]);
    const array = makeVertexArray(gl, Object.fromEntries(attributes), indices);
    return { ...part, array, count: indices.length / 4, picture: pictures[part.image] };
  });
}

/** @param {HTMLCanvasElement} canvas @param {Scene} scene @returns {Promise<(shot: Shot) => void>} */
export async function makeRenderer(canvas, scene) {
  const context = canvas.getContext("webgl2");
  if (!context) throw new Error("This browser has no WebGL 2. Try another, or ask for a .png preview.");
  const gl = context;
  const useMesh = makeProgram(gl, scene.decoder + MESH_VERTEX, MESH_FRAGMENT);
  const useCaster = makeProgram(gl, scene.decoder + MESH_VERTEX, FLAT_FRAGMENT);
  const useGround = makeProgram(gl, PLAIN_VERTEX, GROUND_FRAGMENT);
  const useLines = makeProgram(gl, PLAIN_VERTEX, FLAT_FRAGMENT);
  const [full, half] = [gl.RGBA32F, gl.RGBA16F].map((format) => dataTextures(gl, scene, format));
  const white = makePicture(gl, new ImageData(new Uint8ClampedArray(4).fill(255), 1));
  const parts = await loadParts(gl, scene);
  const shadowMap = makeShadowMap(gl, SHADOW_SIZE);
  const scratch = makeVertexArray(gl, { position: new Float32Array(3) });
  const scratchBuffer = gl.getParameter(gl.ARRAY_BUFFER_BINDING);
  const { middle, size } = measure(scene.model);
  const sunOrbit = { target: middle, turn: -25, tilt: 48, distance: 1.7 * size };
  const light = {
    middle, size, shadows: shadowMap.texture, sunView: orthographic(sunOrbit).toFloat32Array(),
    sun: project(toWorld({ ...sunOrbit, target: [0, 0, 0], distance: 1 }), [0, 0, 0]),
  };
  const ground = new Float32Array([[-6, -6], [-6, 6], [6, -6], [6, 6]].flatMap(
    ([x, z]) => [middle[0] + x * size, scene.ground - 1e-3 * size, middle[2] + z * size]));

  /** @param {number} primitive @param {Float32Array} points */
  function drawPoints(primitive, points) {
    gl.bindVertexArray(scratch);
    gl.bindBuffer(gl.ARRAY_BUFFER, scratchBuffer);
    gl.bufferData(gl.ARRAY_BUFFER, points, gl.STREAM_DRAW);
    gl.drawArrays(primitive, 0, points.length / 3);
  }

  /** @param {typeof useMesh} use @param {import("./gl.js").Uniforms} uniforms */
  function drawParts(use, uniforms) {
    for (const part of parts) {
      use({ ...uniforms, masked: Number(part.masked), picture: (uniforms.coloring === 0 && part.picture) || white });
      if (!part.doubleSided && use === useMesh) gl.enable(gl.CULL_FACE); // as an engine would
      gl.bindVertexArray(part.array);
      gl.drawElements(gl.TRIANGLES, part.count, gl.UNSIGNED_INT, 0);
      gl.disable(gl.CULL_FACE);
    }
  }

  /** Once dimly through everything, and once where they are in sight. @param {Shot} shot @param {Float32Array} view */
  function drawOverlays(shot, view) {
    scene.overlays.forEach(({ color, frames }, i) => {
      if (!shot.overlays[i]) return;
      const points = floatsOf(frames[Math.min(shot.clip[0] + Math.round(shot.frame), frames.length - 1)]);
      for (const [test, alpha] of [[gl.ALWAYS, 0.35], [gl.LEQUAL, 0.9]]) {
        gl.depthFunc(test);
        useLines({ view, ink: [...color, alpha] });
        drawPoints(gl.LINES, points);
      }
    });
  }

  /** @param {WebGLFramebuffer | null} framebuffer @param {number} width @param {number} height */
  function begin(framebuffer, width, height) {
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.viewport(0, 0, width, height);
    gl.depthMask(true);
    gl.depthFunc(gl.LEQUAL);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  return (shot) => {
    const view = perspective(shot.orbit, canvas.width / canvas.height).toFloat32Array();
    const uniforms = { ...shot, ...light, ...(shot.half ? half : full), grid: scene.grid, kind: scene.kind, view };
    begin(shadowMap.framebuffer, SHADOW_SIZE, SHADOW_SIZE);
    drawParts(useCaster, { ...uniforms, view: light.sunView, ink: [0, 0, 0, 0] });
    begin(null, canvas.width, canvas.height);
    drawParts(useMesh, uniforms);
    gl.depthMask(false);
    useGround({ ...uniforms, opacity: shot.groundOpacity });
    drawPoints(gl.TRIANGLE_STRIP, ground);
    drawOverlays(shot, view);
  };
}
