// Runs vertex shaders, and writes nothing but their outputs. Inputs are matched by a part of their name.
const named = (table, name) => table[Object.keys(table).find((key) => name.includes(key))];

function link(gl, source, outputs) {
  const program = gl.createProgram();
  for (const [type, text] of [[gl.VERTEX_SHADER, source], [gl.FRAGMENT_SHADER, "#version 300 es\nvoid main() {}"]]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    if (gl.getShaderInfoLog(shader)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.transformFeedbackVaryings(program, outputs, gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  gl.useProgram(program);
  return program;
}

export function run({ source, textures, precision, attributes }) {
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
  const outputs = [...source.matchAll(/^out vec3 (\w+);/gm)].map((match) => match[1]);
  const program = link(gl, source, outputs);
  for (let unit = 0; unit < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); ++unit) {
    const { name } = gl.getActiveUniform(program, unit);
    const rows = named(textures, name);
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    const [format, type, texels] = precision === "byte"
      ? [gl.RGBA8, gl.UNSIGNED_BYTE, Uint8Array.from(rows.flat(2), (value) => Math.round(255 * value))]
      : [precision === "half" ? gl.RGBA16F : gl.RGBA32F, gl.FLOAT, new Float32Array(rows.flat(2))];
    gl.texImage2D(gl.TEXTURE_2D, 0, format, rows[0].length, rows.length, 0, gl.RGBA, type, texels);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
  }
  for (let i = 0; i < gl.getProgramParameter(program, gl.ACTIVE_ATTRIBUTES); ++i) {
    const { name } = gl.getActiveAttrib(program, i);
    const [values, location] = [named(attributes, name), gl.getAttribLocation(program, name)];
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(values.flat()), gl.STATIC_DRAW);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, values[0].length, gl.FLOAT, false, 0, 0);
  }
  const count = Object.values(attributes)[0].length;
  const result = new Float32Array(count * 3 * outputs.length);
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
  gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, result, gl.STREAM_READ);
  gl.enable(gl.RASTERIZER_DISCARD);
  gl.beginTransformFeedback(gl.POINTS);
  gl.drawArrays(gl.POINTS, 0, count);
  gl.endTransformFeedback();
  gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, result);
  return Array.from(result);
}
