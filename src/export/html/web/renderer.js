// Draws a frame as `render/frame` does. A texture that is drawn is made when a shader first needs it.
import { decodeImage, uploadImage, uploadMesh } from "./assets.js";
import { viewOf } from "./camera.js";
import { Program } from "./program.js";
import { Targets, createFilters } from "./targets.js";
/** @import { Camera, Draw, Page, RenderState, Uniforms } from "./data.js" */

/** @type {RenderState} */
const COVERING = { blend: null, culls: [null], depthTest: "ALWAYS", writesDepth: false };

export class Renderer {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Page} page
   */
  static async create(canvas, page) {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    if (!gl?.getExtension("EXT_color_buffer_float")) {
      throw new Error("This page needs WebGL 2 with float render targets, which this browser does not offer.");
    }
    // The picture is drawn upside down, which reverses winding.
    gl.frontFace(gl.CW);
    const images = await Promise.all(page.images.map(decodeImage));
    const quad = await uploadMesh(gl, page.quad);
    return new Renderer(gl, page, images, quad, page.mesh && (await uploadMesh(gl, page.mesh)));
  }

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Page} page
   * @param {Awaited<ReturnType<typeof decodeImage>>[]} images
   * @param {Awaited<ReturnType<typeof uploadMesh>>} quad
   * @param {Awaited<ReturnType<typeof uploadMesh>> | null} mesh
   */
  constructor(gl, page, images, quad, mesh) {
    this.gl = gl;
    this.page = page;
    this.imageSizes = images.map(({ width, height }) => ({ width, height }));
    this.textures = page.textures.map((texture) => uploadImage(gl, images[texture.image], texture));
    this.programs = page.programs.map((sources) => new Program(gl, sources));
    this.filters = createFilters(gl);
    this.quad = quad;
    this.mesh = mesh;
  }

  /**
   * `values` has the time and the parameters, by their names in the shaders.
   * @param {Camera} camera
   * @param {Uniforms} values
   */
  draw(camera, values) {
    const { gl, page } = this;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    if (this.targets?.width !== width || this.targets.height !== height) {
      this.targets?.delete();
      this.targets = new Targets(gl, width, height);
    }
    const { uniforms, covering } = viewOf(camera, width, height);
    this.values = { ...page.uniforms, ...uniforms, ...values };
    this.covering = covering;
    this.sceneTextures = new Map();
    this.passTextures = new Map();

    const { samples } = this.targets;
    this.#drawInto(samples, { ...COVERING, writesDepth: true });
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    page.draws.forEach((draw, index) => {
      // The slots of one pass do not see each other.
      if (draw.pass !== page.draws[index - 1]?.pass) this.sceneTextures.clear();
      this.#drawShader(draw, samples);
    });
    this.#filter("present", this.targets.resolve(false), { framebuffer: null, width, height });
  }

  #drawInto({ framebuffer, width, height }, { blend, depthTest, writesDepth }) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.viewport(0, 0, width, height);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl[depthTest]);
    gl.depthMask(writesDepth);
    gl[blend ? "enable" : "disable"](gl.BLEND);
    const behind = { additive: gl.ONE, multiply: gl.SRC_COLOR }[blend] ?? gl.ONE_MINUS_SRC_ALPHA;
    gl.blendFuncSeparate(blend === "multiply" ? gl.ZERO : gl.ONE, behind, gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.disable(gl.CULL_FACE);
  }

  /**
   * Draws a range of the mesh's indices, or without one the whole target.
   * @param {Draw} draw
   * @param {{ framebuffer: WebGLFramebuffer, width: number, height: number }} target
   * @param {number} [level]
   * @param {WebGLTexture | null} [above]
   */
  #drawShader({ program: index, samplers, range, state = COVERING }, target, level = 0, above = null) {
    const { gl } = this;
    const program = this.programs[index];
    // These may draw other targets, so they come first.
    const textures = program.samplers.map(({ name }) => this.#texture(samplers[name], above));
    const mesh = range ? this.mesh : this.quad;
    const placement = range ? {} : this.covering;
    const ofTarget = { screen_size: [target.width, target.height], mip_level: level };
    this.#drawInto(target, state);
    program.use(textures, { ...this.values, ...mesh.uniforms, ...placement, ...ofTarget });
    gl.bindVertexArray(mesh.vertexArray);
    const { first, count } = range ?? { first: 0, count: mesh.indexCount };
    for (const face of state.culls) {
      if (face) {
        gl.enable(gl.CULL_FACE);
        gl.cullFace(gl[face]);
      }
      gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, 4 * first);
    }
  }

  #filter(name, source, target) {
    const { gl } = this;
    this.#drawInto(target, COVERING);
    this.filters[name].use([source], this.values);
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    return target.texture;
  }

  /**
   * @param {Draw["samplers"][string]} source
   * @param {WebGLTexture | null} above
   */
  #texture({ texture, pass, builtin }, above) {
    if (texture !== undefined) return this.textures[texture];
    if (builtin === "previous_level") return above;
    const [drawn, key] = builtin ? [this.sceneTextures, builtin] : [this.passTextures, pass];
    if (!drawn.has(key)) drawn.set(key, builtin ? this.#captureScene(builtin) : this.#drawPass(pass));
    return drawn.get(key);
  }

  #captureScene(builtin) {
    const { targets } = this;
    if (builtin === "scene_depth") return this.#filter("distance", targets.resolve(true), targets.distances);
    const resolved = targets.resolve(false);
    return targets.fill(builtin, { isMipmapped: builtin === "blurred_scene" }, (target, _, above) =>
      this.#filter(above ? "halve" : "straightAlpha", above ?? resolved, target),
    );
  }

  #drawPass(id) {
    const pass = this.page.offscreen.find((known) => known.id === id);
    return this.targets.fill(`pass ${id}`, pass, (target, level, above) => {
      const shader = pass.shaders[Math.min(level, 1)];
      if (shader) this.#drawShader(shader, target, level, above);
      else this.#filter("halve", above, target);
    });
  }
}
