const COVERED = new THREE.Box3(new THREE.Vector3(-1, -1, 0), new THREE.Vector3(1, 1, 0));

/**
 * The surface of an effect: a quad that fills the camera's view, between its near and far planes.
 * @param {THREE.Camera & { near?: number, far?: number, isOrthographicCamera?: true }} camera
 */
function coveringQuad({ near, far, isOrthographicCamera, matrixWorld, projectionMatrix }) {
  const distance = isOrthographicCamera ? (near + far) / 2 : Math.sqrt(near * far);
  const { x, y, w } = new THREE.Vector4(0, 0, -distance, 1).applyMatrix4(projectionMatrix);
  const [width, height] = [projectionMatrix.elements[0], projectionMatrix.elements[5]];
  const placed = new THREE.Matrix4().makeScale(w / width, w / height, w);
  placed.setPosition(-x / width, -y / height, -distance);
  return { matrixWorld: placed.premultiply(matrixWorld), geometry: { boundingBox: COVERED } };
}

/**
 * An effect's colour over the premultiplied one that is `behind` it.
 * @param {(typeof effects)[number]} pass
 * @param {THREE.Node<"vec4">} behind
 */
function composited(pass, behind) {
  const color = shaded(pass).toVar();
  if (pass.blend === "clip") return isKept().select(color, behind);
  if (pass.blend === "over") return TSL.mix(behind, TSL.vec4(color.rgb, 1), color.a);
  if (pass.blend === "premultiplied") return behind.mul(color.a.oneMinus()).add(color);
  if (pass.blend === "multiply") {
    const factor = multiplier(color).toVar();
    return TSL.vec4(behind.rgb.mul(factor.rgb), TSL.mix(behind.a, 1, factor.a));
  }
  if (pass.blend !== "additive") return color;
  const added = glow(color).toVar();
  return TSL.vec4(behind.rgb.add(added.rgb), TSL.mix(behind.a, 1, added.a));
}

/**
 * Makes a texture node of the picture after the graph's full-screen effects, for a `RenderPipeline`.
 * It takes values as `createMaterial` does, or this module's material, whose parameters it then shares.
 * `scenePass` is TSL's `pass(scene, camera)`. `input` takes the place of its colour, to follow another effect.
 * @param {Values | GraphMaterial | GraphMaterial[]} [given]
 * @param {{ scenePass?: THREE.PassNode, input?: THREE.Node }} [view]
 * @param {Defaults} [defaults]
 * @returns {Promise<THREE.TextureNode & { uniforms: Uniforms }>}
 */
export async function createEffect(given = {}, { scenePass, input } = {}, defaults = { parameters, textures }) {
  if (!scenePass?.isPassNode) throw new Error("call createEffect(values, { scenePass: pass(scene, camera) })");
  const shared = /** @type {GraphMaterial} */ ([given].flat().find((material) => material.isMaterial));
  const values = /** @type {Values} */ (given);
  const { uniforms, dispose } = shared ? { uniforms: shared.uniforms } : await loadUniforms(values, defaults);
  const subject = (frame) => {
    const { scene, camera } = scenePass;
    return { ...frame, scene, camera, object: coveringQuad(camera) };
  };
  const matrix = (name) => live("mat4", (frame) => subject(frame)[name].matrixWorld);
  const position = () => point(matrix("object"), TSL.vec3(TSL.screenUV.flipY().mul(2).sub(1), 0));
  const shape = { ...facingShape(matrix("camera")), position, uv: () => TSL.screenUV };
  const targets = [];
  const drawnTo = (node, options) => targets[targets.push(TSL.rtt(node, null, null, options)) - 1];
  const withEffect = (behind, pass) => {
    const mipmapped = { generateMipmaps: true, minFilter: THREE.LinearMipmapLinearFilter };
    const sources = {
      color: () => behind,
      blurred: () => drawnTo(behind, mipmapped),
      depth: () => scenePass.getTextureNode("depth"),
    };
    const read = Object.fromEntries(pass.fragment.drawn.map(({ source }) => [source, sources[source]()]));
    const effect = TSL.Fn((builder) => {
      runStage(builder, pass.fragment, { uniforms, shape, subject, drawn: (source) => read[source] });
      const under = behind.sample(TSL.screenUV).toVar();
      return TSL.expression("msIsDiscarded", "bool").select(under, composited(pass, under));
    });
    // Each effect has a shader of its own, since all name their variables alike.
    return drawnTo(effect());
  };
  const last = effects.reduce(withEffect, TSL.convertToTexture(input ?? scenePass));
  last.addEventListener("dispose", () => {
    targets.filter((target) => target !== last).forEach((target) => target.dispose());
    dispose?.();
  });
  return Object.assign(last, { uniforms });
}
