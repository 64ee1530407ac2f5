// Draws a frame as `render/frame` does. A texture that is drawn is made when a shader first needs it.
import { createTexture, decodeImage, uploadImage } from "./assets.js";
import { viewOf } from "./camera.js";
import { placed } from "./matrices.js";
import { loadObject, uploadMesh } from "./meshes.js";
import { Program } from "./program.js";
import { createShadowMaps } from "./shadows.js";
import { Targets, createFilters } from "./targets.js";
/** @import { Camera, Draw, Page, RenderState, Shader, Uniforms } from "./data.js" */

/** @typedef {{ framebuffer: WebGLFramebuffer, width: number, height: number }} Destination */

const DEPTH_ONLY = "#version 300 es\nvoid main() {}";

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
    const meshes = await Promise.all(page.meshes.map((mesh) => uploadMesh(gl, mesh)));
    const objects = await Promise.all(page.objects.map((object) => loadObject(object, meshes)));
    return new Renderer(gl, page, images, quad, objects);
  }

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Page} page
   * @param {Awaited<ReturnType<typeof decodeImage>>[]} images
   * @param {Awaited<ReturnType<typeof uploadMesh>>} quad
   * @param {Awaited<ReturnType<typeof loadObject>>[]} objects
   */
  constructor(gl, page, images, quad, objects) {
    this.gl = gl;
    this.page = page;
    this.imageSizes = images.map(({ width, height }) => ({ width, height }));
    this.textures = page.textures.map((texture) => uploadImage(gl, images[texture.image], texture));
    this.programs = page.programs.map((sources) => new Program(gl, sources));
    this.filters = createFilters(gl);
    this.quad = quad;
    this.objects = objects;
    this.depthPrograms = [];
    this.shadowMaps = page.shadows && createShadowMaps(gl, page.shadows.side, page.shadows.lenses.length);
    // A view of depth reads these in place of what is drawn later.
    this.blank = createTexture(gl, { format: gl.RGBA8, width: 1, height: 1 });
    this.blankShadowMaps = createShadowMaps(gl, 1, 1).texture;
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
    this.values = { ...page.uniforms, ...page.shadows?.uniforms, ...uniforms, ...values };
    this.covering = covering;
    this.sceneTextures = new Map();
    this.passTextures = new Map();
    for (const { mesh } of this.objects) mesh.pose(values.time);
    // The camera does not change the shadows.
    if (page.shadows && JSON.stringify(values) !== this.shadowedValues) {
      this.shadowedValues = JSON.stringify(values);
      page.shadows.lenses.forEach((lens, layer) => {
        this.#drawDepth(lens ? page.shadows.draws : [], this.shadowMaps.layers[layer], lens);
      });
      this.passTextures.clear();
    }

    const { samples } = this.targets;
    this.#clear(samples);
    let last = null;
    for (const draw of this.#sortedDraws()) {
      // The slots of one object do not see each other in a pass.
      if (draw.pass !== last?.pass || draw.object !== last.object) this.sceneTextures.clear();
      this.#drawShader(draw, samples);
      last = draw;
    }
    this.#filter("present", this.targets.resolve(false), { framebuffer: null, width, height });
  }

  /** Larger is nearer to the camera. */
  #viewZ(point) {
    return placed(this.values.world_to_view, point)[2];
  }

  /** In each turn: the opaque objects, the transparent ones by priority and from back to front, and then full-screen passes. */
  #sortedDraws() {
    const queueOf = (draw) => {
      if (!this.objects[draw.object]) return Number.MAX_VALUE;
      return draw.isTransparent ? draw.priority : -Number.MAX_VALUE;
    };
    const depthOf = (draw) => {
      const object = this.objects[draw.object];
      if (!object || !draw.isTransparent) return 0;
      return object.isGround ? -Number.MAX_VALUE : this.#viewZ(object.centre);
    };
    return [...this.page.draws].sort(
      (a, b) => a.turn - b.turn || queueOf(a) - queueOf(b) || depthOf(a) - depthOf(b) || a.order - b.order,
    );
  }

  #backToFront(instances) {
    const withDepth = (instance) => ({ instance, z: this.#viewZ(instance.object_to_world.slice(12)) });
    const sorted = instances.map(withDepth).sort((a, b) => a.z - b.z);
    return sorted.map(({ instance }) => instance);
  }

  /** @param {Destination} target */
  #clear(target) {
    const { gl } = this;
    this.#drawInto(target, { ...COVERING, writesDepth: true });
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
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
   * @param {Shader} shader
   * @param {Destination} target
   * @param {number} [level]
   * @param {WebGLTexture | null} [above]
   */
  #drawShader(shader, target, level = 0, above = null) {
    const program = this.programs[shader.program];
    const textures = program.samplers.map(({ name, isShadowMaps }) =>
      isShadowMaps ? this.shadowMaps.texture : this.#texture(shader.samplers[name], above),
    );
    this.#rasterize(shader, program, textures, target, { mip_level: level });
  }

  /**
   * Draws the depth of some of the page's draws, through a `lens` or else the camera.
   * @param {number[]} draws
   * @param {Destination} target
   * @param {Uniforms | null} lens
   */
  #drawDepth(draws, target, lens) {
    const { gl, page } = this;
    const isReady = ({ texture, pass }) => texture !== undefined || page.offscreen[pass]?.isIndependent;
    const depthOnly = (index) =>
      (this.depthPrograms[index] ??= new Program(gl, { ...page.programs[index], fragment: DEPTH_ONLY }));
    this.#clear(target);
    for (const draw of draws.map((index) => page.draws[index])) {
      const program = draw.discards ? this.programs[draw.program] : depthOnly(draw.program);
      const textures = program.samplers.map(({ name, isShadowMaps }) => {
        if (isShadowMaps) return this.blankShadowMaps;
        const { texture, pass } = draw.samplers[name];
        return isReady({ texture, pass }) ? this.#texture(draw.samplers[name], null) : this.blank;
      });
      // A surface that blends may cast a shadow too.
      /** @type {RenderState} */
      const state = { ...draw.state, blend: null, depthTest: "LESS", writesDepth: true };
      this.#rasterize({ ...draw, state }, program, textures, target, lens);
    }
  }

  /**
   * Draws a range of an object's indices for each instance, or without an object the whole target.
   * @param {Partial<Draw>} draw
   * @param {Program} program
   * @param {WebGLTexture[]} textures
   * @param {Destination} target
   * @param {Uniforms | null} ofTarget
   */
  #rasterize({ object, range, values, state = COVERING }, program, textures, target, ofTarget) {
    const { gl } = this;
    const { mesh, instances } = this.objects[object] ?? { mesh: this.quad, instances: [this.covering] };
    this.#drawInto(target, state);
    const size = [target.width, target.height];
    program.use(textures, { ...this.values, ...values, ...mesh.uniforms, screen_size: size, ...ofTarget });
    gl.bindVertexArray(mesh.vertexArray);
    const { first, count } = range ?? { first: 0, count: mesh.indexCount };
    for (const instance of state.blend ? this.#backToFront(instances) : instances) {
      program.set(instance);
      for (const face of state.culls) {
        if (face) {
          gl.enable(gl.CULL_FACE);
          gl.cullFace(gl[face]);
        }
        gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, 4 * first);
      }
    }
  }

  #filter(name, source, target, lens = null) {
    const { gl } = this;
    this.#drawInto(target, COVERING);
    this.filters[name].use([source], { ...this.values, ...lens });
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    return target.texture;
  }

  /**
   * @param {Shader["samplers"][string]} source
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
    if (builtin === "scene_depth") {
      return this.#filter("distance", targets.resolve(true), targets.distances(builtin, targets));
    }
    const resolved = targets.resolve(false);
    return targets.fill(builtin, { isMipmapped: builtin === "blurred_scene" }, (target, _, above) =>
      this.#filter(above ? "halve" : "straightAlpha", above ?? resolved, target),
    );
  }

  #drawPass(id) {
    const pass = this.page.offscreen[id];
    if (pass.depth) {
      const { draws, lens } = pass.depth;
      const target = this.targets.depth(id, pass.size);
      this.#drawDepth(draws, target, lens);
      return this.#filter("distance", target.texture, this.targets.distances(id, target), lens);
    }
    return this.targets.fill(`pass ${id}`, pass, (target, level, above) => {
      const shader = pass.shaders[Math.min(level, 1)];
      if (shader) this.#drawShader(shader, target, level, above);
      else this.#filter("halve", above, target);
    });
  }
}
