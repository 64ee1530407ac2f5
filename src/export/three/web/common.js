/**
 * @typedef {number | boolean | Iterable<number> | THREE.Texture} Value A vector or a linear colour is iterable.
 * @typedef {Record<string, Value>} Values Parameters by name.
 * @typedef {Record<string, { value: any }>} Uniforms
 * @typedef {{ parameters: typeof parameters, textures: typeof textures }} Defaults
 * @typedef {{ direction: THREE.Vector3, color: THREE.Color }} Light
 * @typedef {THREE.Material & { uniforms: Uniforms }} GraphMaterial
 */

/**
 * What the graph's own nodes know of the world. The lights of a three.js scene only reach a lit pass's shading.
 * @type {{ time: number | null, lights: Light[], groundHeight: number | null }}
 */
export const stage = {
  /** In seconds. `null` runs with the page's clock. */
  time: null,
  /** Up to eight directional lights, the main one first. A direction is in world space, towards the light. */
  lights: [{ direction: new THREE.Vector3(-0.5, 0.6, 0.62), color: new THREE.Color(1, 1, 1) }],
  /** `null` is each object's lowest point. */
  groundHeight: null,
};

const DARK = { direction: new THREE.Vector3(0, 1, 0), color: new THREE.Color(0, 0, 0) };
const TURNED_DEPTH = new THREE.Matrix4().set(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 1, 0, 0, 0, 1);

let clockReading = null;

/** The page's clock is read once in each task, so that a mesh, its other passes and its shadow move as one. */
function currentTime() {
  if (stage.time === null && clockReading === null) {
    clockReading = performance.now() / 1000;
    queueMicrotask(() => (clockReading = null));
  }
  return stage.time ?? clockReading;
}

/** @param {number} index */
function light(index) {
  const { direction, color } = stage.lights[index] ?? DARK;
  const nowhere = { position: [0, 0, 0], inverse_range: 0, cone_scale: 0, cone_offset: 1 };
  return { direction: direction.clone().normalize(), color, ...nowhere };
}

function bounds({ geometry }) {
  if (!geometry.boundingBox) geometry.computeBoundingBox();
  return geometry.boundingBox;
}

const worldBounds = (object) => bounds(object).clone().applyMatrix4(object.matrixWorld);

/**
 * @param {THREE.Texture} texture
 * @param {(typeof textures)[number]} slot
 */
function sampled(texture, { colorSpace, filter, wrap, layout }) {
  const mipmapped = filter === THREE.LinearFilter ? THREE.LinearMipmapLinearFilter : THREE.NearestMipmapNearestFilter;
  // The other layouts hold their own levels.
  const generateMipmaps = layout === "plain";
  const minFilter = generateMipmaps ? mipmapped : filter;
  const sampling = { colorSpace, generateMipmaps, minFilter, magFilter: filter, wrapS: wrap, wrapT: wrap };
  return Object.assign(texture, sampling, { needsUpdate: true });
}

/** @param {(typeof textures)[number]} slot */
async function load(slot) {
  const texture = await new slot.loader().loadAsync(slot.url.href).catch((cause) => {
    throw new Error(`cannot load ${slot.url}`, { cause });
  });
  texture.flipY = slot.flipY;
  return sampled(texture, slot);
}

function assign(uniforms, name, value) {
  const parameter = parameters.find((known) => known.name === name);
  const slots = textures.filter((known) => known.name === name);
  if (parameter && Array.isArray(parameter.value)) {
    const given = typeof value === "number" ? parameter.value.map(() => value) : [...value];
    const uniform = uniforms[parameter.uniform];
    uniform.value = uniform.value.map((old, channel) => given[channel] ?? old);
  } else if (parameter) {
    uniforms[parameter.uniform].value = value;
  } else if (slots.length === 0) {
    throw new Error(`there is no parameter ${JSON.stringify(name)}`);
  } else if (!value?.isTexture) {
    throw new Error(`${JSON.stringify(name)} takes a THREE.Texture`);
  } else if (slots.some((slot) => slot.layout !== "plain")) {
    throw new Error(`${JSON.stringify(name)} holds its own mip levels: export a material with the other image`);
  } else {
    for (const slot of slots) uniforms[slot.uniform].value = value;
  }
}

/**
 * @param {Values} values
 * @param {Defaults} defaults
 */
async function loadUniforms(values, defaults) {
  /** @type {Uniforms} */
  const uniforms = {};
  for (const { uniform, value } of defaults.parameters) uniforms[uniform] = { value: structuredClone(value) };
  for (const { uniform } of defaults.textures) uniforms[uniform] = { value: null };
  for (const [name, value] of Object.entries(values)) assign(uniforms, name, value);
  const missing = defaults.textures.filter((slot) => !uniforms[slot.uniform].value);
  const loaded = await Promise.all(missing.map(async (slot) => (uniforms[slot.uniform].value = await load(slot))));
  return { uniforms, dispose: () => loaded.forEach((texture) => texture.dispose()) };
}

/**
 * @param {THREE.Material} material
 * @param {(typeof passes)[number]} pass
 */
function setBlendFactors(material, { blendFactors }) {
  if (!blendFactors) return;
  [material.blendSrc, material.blendDst] = blendFactors;
  Object.assign(material, { blendSrcAlpha: THREE.OneFactor, blendDstAlpha: THREE.OneMinusSrcAlphaFactor });
}

/**
 * Takes a number, a boolean, an array, a vector, a linear colour or a texture. It reaches every pass.
 * @param {{ uniforms: Uniforms } | GraphMaterial[]} material
 * @param {string} name
 * @param {Value} value
 */
export function setParameter(material, name, value) {
  assign([material].flat()[0].uniforms, name, value);
}

/**
 * Dresses a mesh. For mesh passes it gets a copy of its geometry, with a group that covers it all for each.
 * A sort priority becomes its `renderOrder`.
 * @template {THREE.Mesh | THREE.Sprite} T
 * @param {T} mesh
 * @param {THREE.Material | THREE.Material[]} material
 * @returns {T}
 */
export function applyTo(mesh, material) {
  mesh.material = material;
  mesh.renderOrder = passes[0]?.renderOrder ?? mesh.renderOrder;
  if (Array.isArray(material)) {
    mesh.geometry = mesh.geometry.clone();
    mesh.geometry.clearGroups();
    material.forEach((_, index) => mesh.geometry.addGroup(0, Infinity, index));
  }
  return mesh;
}
