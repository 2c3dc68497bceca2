// The little of WebGL 2 that the page needs.

/** @typedef {Record<string, unknown>} Uniforms */

/** Each attribute's location is its place here, and the number is its width. */
const ATTRIBUTES = {
  position: 3, normal: 3, uv: 2, glowUv: 2, lookup: 2, nextLookup: 2, color: 4, end: 3, span: 2, growth: 4,
};

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {string} base64 */
export const floatsOf = (base64) => new Float32Array(bytesOf(base64).buffer);

/**
 * Gives a function that selects the program and sets its uniforms.
 * @param {WebGL2RenderingContext} gl @param {string} vertex @param {string} fragment
 */
export function makeProgram(gl, vertex, fragment) {
  const program = gl.createProgram();
  [vertex, fragment].forEach((source, i) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(i ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
    gl.shaderSource(shader, `#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n${source}`);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}`);
    gl.attachShader(program, shader);
  });
  Object.keys(ATTRIBUTES).forEach((name, location) => gl.bindAttribLocation(program, location, name));
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(program)}`);
  const active = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, i) => {
    const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, i));
    return { name, type, location: gl.getUniformLocation(program, name) };
  });
  return (/** @type {Uniforms} */ uniforms) => {
    gl.useProgram(program);
    let unit = 0;
    for (const { name, type, location } of active) {
      const numbers = /** @type {number[]} */ (uniforms[name]);
      if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, numbers);
      else if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, numbers);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(location, numbers);
      else if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, numbers);
      else if (type === gl.FLOAT) gl.uniform1f(location, Number(uniforms[name]));
      else if (type === gl.INT || type === gl.BOOL) gl.uniform1i(location, Number(uniforms[name]));
      else {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, /** @type {WebGLTexture} */ (uniforms[name]));
        gl.uniform1i(location, unit++);
      }
    }
  };
}

/** Makes buffers and textures, and frees them all together. */
export class Store {
  /** @type {(() => void)[]} */
  #owned = [];

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
  }

  free() {
    for (const release of this.#owned.splice(0)) release();
  }

  /** Leaves it bound. @param {number} target @param {ArrayBufferView} data */
  #buffer(target, data) {
    const buffer = this.gl.createBuffer();
    this.#owned.push(() => this.gl.deleteBuffer(buffer));
    this.gl.bindBuffer(target, buffer);
    this.gl.bufferData(target, data, this.gl.STATIC_DRAW);
  }

  #array() {
    const array = this.gl.createVertexArray();
    this.#owned.push(() => this.gl.deleteVertexArray(array));
    this.gl.bindVertexArray(array);
    return array;
  }

  /** Strides and offsets count floats. @param {string} name @param {number} stride @param {number} offset */
  #point(name, stride, offset) {
    const location = Object.keys(ATTRIBUTES).indexOf(name);
    this.gl.enableVertexAttribArray(location);
    this.gl.vertexAttribPointer(location, Object.values(ATTRIBUTES)[location], this.gl.FLOAT, false, 4 * stride, 4 * offset);
    this.gl.vertexAttribDivisor(location, Number(stride > 0));
  }

  /** An attribute with no values is all ones. @param {Record<string, string>} attributes @param {Uint8Array} indices */
  mesh(attributes, indices) {
    const array = this.#array();
    for (const [name, base64] of Object.entries(attributes)) {
      this.gl.vertexAttrib4f(Object.keys(ATTRIBUTES).indexOf(name), 1, 1, 1, 1);
      if (!base64) continue;
      this.#buffer(this.gl.ARRAY_BUFFER, bytesOf(base64));
      this.#point(name, 0, 0);
    }
    this.#buffer(this.gl.ELEMENT_ARRAY_BUFFER, indices);
    return array;
  }

  /**
   * Gives a function that draws a quad for each `stride` numbers.
   * @param {Float32Array} numbers @param {number} stride @param {Record<string, number>} offsets By attribute.
   */
  quads(numbers, stride, offsets) {
    const array = this.#array();
    this.#buffer(this.gl.ARRAY_BUFFER, numbers);
    for (const [name, offset] of Object.entries(offsets)) this.#point(name, stride, offset);
    return () => {
      this.gl.bindVertexArray(array);
      this.gl.drawArraysInstanced(this.gl.TRIANGLE_STRIP, 0, 4, numbers.length / stride);
    };
  }

  /** Leaves it bound. @param {number} filter */
  texture(filter) {
    const { gl } = this;
    const texture = gl.createTexture();
    this.#owned.push(() => gl.deleteTexture(texture));
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter === gl.NEAREST ? filter : gl.LINEAR);
    return texture;
  }

  /** @param {ImageBitmap | ImageData} image */
  picture(image) {
    const { gl } = this;
    const texture = this.texture(gl.LINEAR_MIPMAP_LINEAR);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.generateMipmap(gl.TEXTURE_2D);
    return texture;
  }
}

/**
 * A square to draw into: depth alone for shadows, or with four whole numbers a pixel for picking.
 * @param {Store} store @param {number} size @param {boolean} holdsNumbers
 */
export function makeTarget(store, size, holdsNumbers) {
  const { gl } = store;
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  const depth = store.texture(gl.LINEAR);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, size, size);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth, 0);
  if (holdsNumbers) {
    const numbers = store.texture(gl.NEAREST);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32UI, size, size);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, numbers, 0);
  }
  return { depth, framebuffer };
}
