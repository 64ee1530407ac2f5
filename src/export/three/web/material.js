
const HALVED_DEPTH = new THREE.Matrix4().set(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0.5, 0.5, 0, 0, 0, 1);
const FLIP_X = new THREE.Matrix4().makeScale(-1, 1, 1);

/** The graph expects depth to run from 0 to 1. */
const projectionOf = ({ reversedDepth, projectionMatrix }) =>
  (reversedDepth ? TURNED_DEPTH : HALVED_DEPTH).clone().multiply(projectionMatrix);

/** The fields of the shaders' scene that are the same for every object in a view, and those that are not. */
const OF_VIEW = {
  time: currentTime,
  light_direction: () => light(0).direction,
  light_color: () => light(0).color,
  extra_lights: () => [1, 2, 3, 4, 5, 6, 7].map(light),
  extra_light_count: () => stage.lights.slice(1, 8).length,
  screen_size: (renderer) => renderer.getCurrentViewport(new THREE.Vector4()).toArray().slice(2),
  clip_range: (renderer, camera) => [camera.near, camera.far],
  // A mirror's camera has left and right swapped, and the graph is given the true reflection.
  world_to_view: (renderer, { isMirrorCamera, matrixWorldInverse }) =>
    isMirrorCamera ? FLIP_X.clone().multiply(matrixWorldInverse) : matrixWorldInverse,
  view_to_clip: (renderer, camera) =>
    camera.isMirrorCamera ? projectionOf(camera).multiply(FLIP_X).premultiply(FLIP_X) : projectionOf(camera),
};
const OF_OBJECT = {
  bounds_low: (object) => bounds(object).min,
  bounds_high: (object) => bounds(object).max,
  ground_height: (object) => stage.groundHeight ?? worldBounds(object).min.y,
  morph_weights: (object) => Array.from({ length: 8 }, (_, index) => object.morphTargetInfluences?.[index] ?? 0),
  light_focus(object) {
    const { center, radius } = worldBounds(object).getBoundingSphere(new THREE.Sphere());
    return [...center, radius];
  },
};

/**
 * three.js would only hand these attributes to a material that has its own maps.
 * @param {THREE.Material} material
 * @param {THREE.Object3D & { geometry?: THREE.BufferGeometry, isInstancedMesh?: true, isBatchedMesh?: true }} object
 */
function adapt(material, { geometry: { attributes }, isInstancedMesh, isBatchedMesh }) {
  const wanted = {
    USE_TANGENT: attributes.tangent,
    USE_UV1: attributes.uv1,
    USE_UV2: attributes.uv2,
    USE_UV3: attributes.uv3,
    USE_COLOR_ALPHA: attributes.color,
    MS_FLAT: !attributes.normal,
    MS_INSTANCED: isInstancedMesh || isBatchedMesh,
  };
  for (const name in wanted) {
    const value = wanted[name] ? "" : false;
    if (material.defines[name] !== value) {
      material.defines[name] = value;
      material.needsUpdate = true;
    }
  }
}

/**
 * @param {(typeof passes)[number]} pass
 * @param {Uniforms} shared
 * @returns {GraphMaterial}
 */
function materialOf(pass, shared) {
  const { name, blending, transparent, depthFunc, depthWrite, vertexShader, fragmentShader } = pass;
  const uniforms = { ...shared, msRightward: { value: 1 } };
  for (const field of pass.scene) uniforms[`msScene_${field}`] = { value: null };
  const material = pass.lit
    ? new (pass.lobes.length > 0 ? THREE.MeshPhysicalMaterial : THREE.MeshStandardMaterial)()
    : new THREE.ShaderMaterial({ vertexShader, fragmentShader, clipping: true });
  Object.assign(material, { name, blending, transparent, depthFunc, depthWrite, uniforms, defines: {} });
  Object.assign(material, { toneMapped: pass.lit, forceSinglePass: blending === THREE.NoBlending });
  // three.js only needs to know that a lobe is on. Its values come from the graph.
  for (const lobe of pass.lobes) material[lobe] = 1;
  // Glass would refract its own back faces.
  material.side = pass.side ?? (pass.lobes.includes("transmission") ? THREE.FrontSide : THREE.DoubleSide);
  setBlendFactors(material, pass);
  if (pass.lit) {
    material.customProgramCacheKey = () => vertexShader + fragmentShader;
    material.onBeforeCompile = (shader) => {
      Object.assign(shader, { vertexShader, fragmentShader });
      Object.assign(shader.uniforms, uniforms);
    };
  }
  material.onBeforeRender = (renderer, scene, camera, geometry, object) => {
    adapt(material, object);
    uniforms.msRightward.value = "isMirrorCamera" in camera && camera.isMirrorCamera ? -1 : 1;
    for (const field of pass.scene) {
      uniforms[`msScene_${field}`].value = OF_VIEW[field]?.(renderer, camera) ?? OF_OBJECT[field](object);
      // Otherwise objects that follow one another would share the first one's uniforms.
      if (field in OF_OBJECT) renderer.state.useProgram(null);
    }
  };
  return /** @type {typeof material & GraphMaterial} */ (material);
}

/** What else the graph needs done to its new materials. */
const extensions = [];

/**
 * Loads the textures and makes a material, or an array of them if the graph has mesh passes.
 * `values` has parameters by name, as `setParameter` takes them. A material file's module gives its own `defaults`.
 * @param {Values} [values]
 * @param {Defaults} [defaults]
 * @returns {Promise<GraphMaterial | GraphMaterial[]>}
 */
export async function createMaterial(values = {}, defaults = { parameters, textures }) {
  const { uniforms, dispose } = await loadUniforms(values, defaults);
  const materials = passes.map((pass) => materialOf(pass, uniforms));
  for (const extend of extensions) extend(materials, uniforms);
  materials[0].addEventListener("dispose", dispose);
  return materials.length === 1 ? materials[0] : materials;
}
