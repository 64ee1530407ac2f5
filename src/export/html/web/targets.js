// Render targets, and the fixed full-screen filters between them. Every target holds its top row first.
import { createTexture, floatFormat, levelCount } from "./assets.js";
import { Program } from "./program.js";

/** @typedef {{ texture: WebGLTexture, framebuffer: WebGLFramebuffer, width: number, height: number }} Target */

const FILTER_VERTEX = `#version 300 es
void main() {
    gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0.0, 1.0);
}`;

const FILTER_HEAD = `#version 300 es
precision highp float;
uniform highp sampler2D source;
out vec4 result;
`;

const FILTERS = {
  straightAlpha: `
void main() {
    vec4 color = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    result = color.a > 0.0 ? vec4(color.rgb / min(color.a, 1.0), color.a) : color;
}`,
  halve: `
void main() {
    result = vec4(0.0);
    for (int corner = 0; corner < 4; corner++) {
        ivec2 texel = 2 * ivec2(gl_FragCoord.xy) + ivec2(corner % 2, corner / 2);
        result += texelFetch(source, min(texel, textureSize(source, 0) - 1), 0) / 4.0;
    }
}`,
  // The distance in front of the camera goes in alpha, and a grey picture of it in RGB.
  distance: `
uniform mat4 view_to_clip;
uniform vec2 grey_range;
void main() {
    float depth = texelFetch(source, ivec2(gl_FragCoord.xy), 0).r;
    float z = (view_to_clip[3].z - depth * view_to_clip[3].w) / (depth * view_to_clip[2].w - view_to_clip[2].z);
    float ahead = depth < 1.0 ? -z : 65504.0;
    float nearness = clamp((grey_range.y - ahead) / (grey_range.y - grey_range.x), 0.0, 1.0);
    result = vec4(vec3(nearness * nearness), ahead);
}`,
  // Blends with the page's background, #202124, in linear light.
  present: `
void main() {
    vec4 color = texelFetch(source, ivec2(gl_FragCoord.x, float(textureSize(source, 0).y) - gl_FragCoord.y), 0);
    vec3 light = clamp(color.rgb + (1.0 - clamp(color.a, 0.0, 1.0)) * vec3(0.01444, 0.01521, 0.01764), 0.0, 1.0);
    result = vec4(mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light)), 1.0);
}`,
};

/**
 * @param {WebGL2RenderingContext} gl
 * @returns {Record<string, Program>}
 */
export function createFilters(gl) {
  const link = ([name, body]) => [name, new Program(gl, { vertex: FILTER_VERTEX, fragment: FILTER_HEAD + body })];
  return Object.fromEntries(Object.entries(FILTERS).map(link));
}

/** The render targets for one size of picture. Each is made when it is first asked for. */
export class Targets {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number} width
   * @param {number} height
   */
  constructor(gl, width, height) {
    this.gl = gl;
    this.width = width;
    this.height = height;
    this.known = new Map();
    /** @type {(() => void)[]} */
    this.deletions = [];
  }

  delete() {
    for (const deletion of this.deletions) deletion();
  }

  /** Where the picture is drawn: multisampled, in linear light, with premultiplied alpha. */
  get samples() {
    const { gl, width, height } = this;
    return this.#cached("samples", () => {
      const count = Math.min(4, gl.getInternalformatParameter(gl.RENDERBUFFER, gl.RGBA16F, gl.SAMPLES)[0] ?? 0);
      const framebuffer = this.#framebuffer();
      const attach = (attachment, format) => {
        const buffer = gl.createRenderbuffer();
        this.deletions.push(() => gl.deleteRenderbuffer(buffer));
        gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
        gl.renderbufferStorageMultisample(gl.RENDERBUFFER, count, format, width, height);
        gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
      };
      attach(gl.COLOR_ATTACHMENT0, gl.RGBA16F);
      attach(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT32F);
      return { framebuffer, width, height };
    });
  }

  /**
   * A texture with the colour or the depth that has been drawn so far.
   * @param {boolean} isDepth
   * @returns {WebGLTexture}
   */
  resolve(isDepth) {
    const { gl, width, height, samples } = this;
    const target = isDepth
      ? this.#target("resolved depth", { format: gl.DEPTH_COMPONENT32F, width, height }, gl.DEPTH_ATTACHMENT)
      : this.#target("resolved color", { format: gl.RGBA16F, width, height });
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, samples.framebuffer);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, target.framebuffer);
    const mask = isDepth ? gl.DEPTH_BUFFER_BIT : gl.COLOR_BUFFER_BIT;
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, mask, gl.NEAREST);
    return target.texture;
  }

  /**
   * Distances need every bit of a float, and are not filtered.
   * @param {string} key
   * @param {{ width: number, height: number }} size
   */
  distances(key, { width, height }) {
    return this.#target(`distances of ${key}`, { format: this.gl.RGBA32F, width, height });
  }

  /**
   * Where a depth pass is drawn.
   * @param {string} key
   * @param {[number, number] | null} size
   */
  depth(key, size) {
    const { gl } = this;
    const [width, height] = size ?? [this.width, this.height];
    return this.#target(`depth of ${key}`, { format: gl.DEPTH_COMPONENT32F, width, height }, gl.DEPTH_ATTACHMENT);
  }

  /**
   * Fills the texture called `key`, and returns it. `drawLevel(target, level, above)` draws each mip level into a
   * target of its own, since WebGL cannot draw into a texture that it reads.
   * @param {string} key
   * @param {{ size?: [number, number] | null, isMipmapped: boolean }} options
   * @param {(target: Target, level: number, above: WebGLTexture | null) => void} drawLevel
   * @returns {WebGLTexture}
   */
  fill(key, { size, isMipmapped }, drawLevel) {
    const { gl } = this;
    const [width, height] = size ?? [this.width, this.height];
    const levels = isMipmapped ? levelCount(width, height) : 1;
    const shape = { format: floatFormat(gl), width, height, filter: "LINEAR" };
    const chain = isMipmapped ? this.#target(`levels of ${key}`, { ...shape, levels }).texture : null;
    let above = null;
    for (let level = 0; level < levels; level++) {
      const halved = { width: Math.max(width >> level, 1), height: Math.max(height >> level, 1) };
      const target = this.#target(`${level} of ${key}`, { ...shape, ...halved });
      drawLevel(target, level, above);
      above = target.texture;
      if (chain) {
        gl.bindTexture(gl.TEXTURE_2D, chain);
        gl.copyTexSubImage2D(gl.TEXTURE_2D, level, 0, 0, 0, 0, target.width, target.height);
      }
    }
    return chain ?? above;
  }

  #cached(key, create) {
    if (!this.known.has(key)) this.known.set(key, create());
    return this.known.get(key);
  }

  #framebuffer() {
    const { gl } = this;
    const framebuffer = gl.createFramebuffer();
    this.deletions.push(() => gl.deleteFramebuffer(framebuffer));
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    return framebuffer;
  }

  /**
   * @param {string} key
   * @param {Parameters<typeof createTexture>[1]} shape
   * @param {GLenum} [attachment]
   * @returns {Target}
   */
  #target(key, shape, attachment = this.gl.COLOR_ATTACHMENT0) {
    const { gl } = this;
    return this.#cached(key, () => {
      const texture = createTexture(gl, shape);
      this.deletions.push(() => gl.deleteTexture(texture));
      const framebuffer = this.#framebuffer();
      gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
      return { texture, framebuffer, width: shape.width, height: shape.height };
    });
  }
}
