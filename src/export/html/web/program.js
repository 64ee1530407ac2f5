// Links shaders, and sets their uniforms by name.
/** @import { Page, Uniforms } from "./data.js" */

const SETTERS = {
  FLOAT: "uniform1fv",
  FLOAT_VEC2: "uniform2fv",
  FLOAT_VEC3: "uniform3fv",
  FLOAT_VEC4: "uniform4fv",
  INT: "uniform1iv",
  BOOL: "uniform1iv",
};

export class Program {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Page["programs"][number]} sources
   */
  constructor(gl, { vertex, fragment }) {
    this.gl = gl;
    this.program = gl.createProgram();
    const compile = (type, source) => {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      return shader;
    };
    const shaders = [compile(gl.VERTEX_SHADER, vertex), compile(gl.FRAGMENT_SHADER, fragment)];
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      const logs = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(this.program)];
      throw new Error(`This device cannot run the material's shader.\n${logs.join("")}`);
    }
    this.samplers = [];
    /** @type {Map<string, ((value: number[]) => void)[]>} */
    this.setters = new Map();
    for (let index = 0; index < gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS); index++) {
      const { name, type } = gl.getActiveUniform(this.program, index);
      const location = gl.getUniformLocation(this.program, name);
      if (type === gl.SAMPLER_2D || type === gl.SAMPLER_2D_ARRAY_SHADOW) {
        this.samplers.push({ name, location, isShadowMaps: type !== gl.SAMPLER_2D });
      } else {
        // The graph's `scene` and the page's `pageScene` share the values of their fields.
        const key = name.replace(/^(scene|pageScene)\./, "");
        this.setters.set(key, [...(this.setters.get(key) ?? []), setterOf(gl, location, type)]);
      }
    }
  }

  /**
   * `textures` has one for each of `this.samplers`.
   * @param {WebGLTexture[]} textures
   * @param {Uniforms} values
   */
  use(textures, values) {
    const { gl } = this;
    gl.useProgram(this.program);
    this.samplers.forEach(({ location, isShadowMaps }, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(isShadowMaps ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D, textures[unit]);
      gl.uniform1i(location, unit);
    });
    this.set(values);
  }

  /**
   * The program must be in use.
   * @param {Uniforms} values
   */
  set(values) {
    for (const name in values) {
      const value = values[name];
      for (const set of this.setters.get(name) ?? []) set(Array.isArray(value) ? value : [value]);
    }
  }
}

function setterOf(gl, location, type) {
  if (type === gl.FLOAT_MAT4) return (value) => gl.uniformMatrix4fv(location, false, value);
  const [, setter] = Object.entries(SETTERS).find(([name]) => gl[name] === type);
  return (value) => gl[setter](location, value);
}
