// Poses a mesh on the CPU, as `assets/rig.rs` does, so that every shader sees a plain mesh.
import { unpack } from "./assets.js";
import { valueAt } from "./keys.js";
import { IDENTITY, composed, cross, determinant, matricesIn, moved, product, scaled } from "./matrices.js";
/** @import { Animation } from "./data.js" */

/** The floats of a position, a normal and a tangent. */
const WIDTHS = [3, 3, 4];

const floatsOf = async (packed) => new Float32Array(await unpack(packed));

export class Rig {
  /**
   * `attributes` are the first of the positions, the normals and the tangents, in the bind pose.
   * @param {Animation} animation
   * @param {Float32Array[]} attributes
   * @param {Uint32Array} indices
   */
  static async load(animation, attributes, indices) {
    const { skin } = animation;
    const rig = new Rig(animation, attributes, indices);
    rig.keys = { times: await floatsOf(animation.times), values: await floatsOf(animation.values) };
    rig.inverseBinds = matricesIn(await unpack(skin.matrices));
    rig.bones = new Uint32Array(await unpack(skin.bones));
    rig.weights = await floatsOf(skin.weights);
    for (const { shapes } of animation.morphs) {
      const loaded = shapes.map(async ({ weight, deltas }) => ({ weight, deltas: await floatsOf(deltas) }));
      const withRest = [{ weight: 0, deltas: [] }, ...(await Promise.all(loaded))];
      rig.shapes.push(withRest.sort((a, b) => a.weight - b.weight));
    }
    return rig;
  }

  keys;
  inverseBinds;
  bones;
  weights;
  /** For each morph target, by ascending weight. */
  shapes = [];

  /**
   * @param {Animation} animation
   * @param {Float32Array[]} attributes
   * @param {Uint32Array} indices
   */
  constructor(animation, attributes, indices) {
    this.animation = animation;
    this.bound = attributes;
    this.posed = attributes.map((values) => values.slice());
    this.indices = indices;
    this.bonesPerVertex = animation.skin.bones.stride / 4;
  }

  /** Gives the attributes, the indices and the first morph weights at a time in seconds. */
  pose(sceneTime) {
    const { duration, weights, skin } = this.animation;
    const time = sceneTime - duration * Math.floor(sceneTime / duration);
    const world = this.#worldTransforms(time);
    const palette = this.inverseBinds.map((matrix, bone) => product(world[skin.joints[bone]] ?? IDENTITY, matrix));
    const mirrored = new Set(skin.rigid.filter((bone) => determinant(palette[bone]) < 0));
    const isMirrored = (vertex) => mirrored.has(this.bones[this.bonesPerVertex * vertex]);
    this.posed.forEach((values, index) => values.set(this.bound[index]));
    this.#morph(time);
    this.#skin(palette);
    if (this.posed.length > 1) this.#flattenNormals(isMirrored);
    return {
      attributes: this.posed,
      indices: mirrored.size > 0 ? this.#rewound(isMirrored) : this.indices,
      weights: weights.map((track) => valueAt(this.keys, track, time)[0]),
    };
  }

  #worldTransforms(time) {
    const at = (track, isRotation = false) => valueAt(this.keys, track, time, isRotation);
    const world = [];
    for (const index of this.animation.order) {
      const { parent, matrix, translation, rotation, scale } = this.animation.joints[index];
      const local = matrix ?? composed(at(translation), at(rotation, true), at(scale));
      world[index] = product(world[parent] ?? IDENTITY, local);
    }
    return world;
  }

  /** Blends the two shapes on either side of each weight, or beyond the ends the last two. */
  #morph(time) {
    this.animation.morphs.forEach((morph, index) => {
      const shapes = this.shapes[index];
      if (shapes.length < 2) return;
      const [weight] = valueAt(this.keys, morph.weight, time);
      let high = 1;
      while (high < shapes.length - 1 && weight > shapes[high].weight) high++;
      const share = (weight - shapes[high - 1].weight) / (shapes[high].weight - shapes[high - 1].weight);
      this.#addShape(morph.first, shapes[high - 1].deltas, 1 - share);
      this.#addShape(morph.first, shapes[high].deltas, share);
    });
  }

  #addShape(first, deltas, share) {
    if (share === 0) return;
    for (let next = 0, vertex = first; next < deltas.length; vertex++) {
      for (let part = 0; part < this.posed.length; part++) {
        for (let axis = 0; axis < 3; axis++) this.posed[part][WIDTHS[part] * vertex + axis] += share * deltas[next++];
      }
    }
  }

  /** It runs for each vertex in each frame, so it allocates nothing. Directions are left for the shader to normalize. */
  #skin(palette) {
    const { bones, weights, bonesPerVertex } = this;
    const [positions, normals, tangents] = this.posed;
    const matrix = new Float64Array(16);
    const cofactors = new Float64Array(16);
    for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
      matrix.fill(0);
      for (let at = bonesPerVertex * vertex; at < bonesPerVertex * (vertex + 1); at++) {
        if (weights[at] === 0) continue;
        const bone = palette[bones[at]];
        for (let entry = 0; entry < 15; entry++) matrix[entry] += weights[at] * bone[entry];
      }
      transformInPlace(positions, 3 * vertex, matrix, 1, 1);
      if (!normals) continue;
      const handedness = findCofactors(matrix, cofactors) < 0 ? -1 : 1;
      transformInPlace(normals, 3 * vertex, cofactors, 0, handedness);
      if (!tangents) continue;
      transformInPlace(tangents, 4 * vertex, matrix, 0, 1);
      tangents[4 * vertex + 3] *= handedness;
    }
  }

  #flattenNormals(isMirrored) {
    const [positions, normals] = this.posed;
    for (const { first, count } of this.animation.faceted) {
      for (let vertex = first; vertex + 3 <= first + count; vertex += 3) {
        const [a, b, c] = [0, 3, 6].map((at) => [...positions.subarray(3 * vertex + at, 3 * vertex + at + 3)]);
        const normal = scaled(cross(moved(b, a, -1), moved(c, a, -1)), isMirrored(vertex) ? -1 : 1);
        normals.set([...normal, ...normal, ...normal], 3 * vertex);
      }
    }
  }

  #rewound(isMirrored) {
    const indices = this.indices.slice();
    for (let first = 0; first < indices.length; first += 3) {
      if (isMirrored(indices[first])) indices.subarray(first + 1, first + 3).reverse();
    }
    return indices;
  }
}

/** Transforms the point, or with a `w` of 0 the direction, that starts at `first`. */
function transformInPlace(values, first, matrix, w, factor) {
  const x = values[first];
  const y = values[first + 1];
  const z = values[first + 2];
  for (let row = 0; row < 3; row++) {
    values[first + row] = factor * (matrix[row] * x + matrix[row + 4] * y + matrix[row + 8] * z + matrix[row + 12] * w);
  }
}

/** Fills `cofactors` with the inverse transpose times the determinant, and returns that determinant. */
function findCofactors(matrix, cofactors) {
  for (let column = 0; column < 3; column++) {
    const a = 4 * ((column + 1) % 3);
    const b = 4 * ((column + 2) % 3);
    for (let row = 0; row < 3; row++) {
      const next = (row + 1) % 3;
      const last = (row + 2) % 3;
      cofactors[4 * column + row] = matrix[a + next] * matrix[b + last] - matrix[a + last] * matrix[b + next];
    }
  }
  return matrix[0] * cofactors[0] + matrix[1] * cofactors[1] + matrix[2] * cofactors[2];
}
