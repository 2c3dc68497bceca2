// The little of WebGL 2 that the page needs.

/** @typedef {Record<string, number | ArrayLike<number> | WebGLTexture>} Uniforms */

/** Each attribute's location is its place here, and the number is its width. */
const ATTRIBUTES = { position: 3, normal: 3, uv: 2, lookup: 2, nextLookup: 2, color: 4 };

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
    gl.shaderSource(shader, `#version 300 es\nprecision highp float;\nprecision highp sampler2D;\n${source}`);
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
        gl.bindTexture(gl.TEXTURE_2D, uniforms[name]);
        gl.uniform1i(location, unit++);
      }
    }
  };
}

/**
 * @param {WebGL2RenderingContext} gl @param {Record<string, Float32Array>} attributes
 * @param {Uint8Array} [indices]
 */
export function makeVertexArray(gl, attributes, indices) {
  const array = gl.createVertexArray();
  gl.bindVertexArray(array);
  Object.entries(ATTRIBUTES).forEach(([name, width], location) => {
    if (!attributes[name]) return;
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, attributes[name], gl.STATIC_DRAW);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, width, gl.FLOAT, false, 0, 0);
  });
  if (indices) {
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
  }
  return array;
}

/** Leaves it bound. @param {WebGL2RenderingContext} gl @param {number} filter */
export function makeTexture(gl, filter) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter === gl.NEAREST ? filter : gl.LINEAR);
  return texture;
}

/** @param {WebGL2RenderingContext} gl @param {ImageBitmap | ImageData} image */
export function makePicture(gl, image) {
  const texture = makeTexture(gl, gl.LINEAR_MIPMAP_LINEAR);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.generateMipmap(gl.TEXTURE_2D);
  return texture;
}

/** @param {WebGL2RenderingContext} gl @param {number} size */
export function makeShadowMap(gl, size) {
  const texture = makeTexture(gl, gl.LINEAR);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, size, size);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  return { texture, framebuffer };
}
