// The meshes on the GPU, and the objects that place them.
import { unpack } from "./assets.js";
import { inverse, matricesIn, placed } from "./matrices.js";
import { Rig } from "./rig.js";
/** @import { Mesh, SceneObject } from "./data.js" */

/**
 * Gives a vertex array, the scene's values that depend on the mesh, and `pose(time)`, which updates both.
 * @param {WebGL2RenderingContext} gl
 * @param {Mesh} mesh
 */
export async function uploadMesh(gl, { attributes, indices, uniforms, centre, animation }) {
  const [indexData, ...vertexData] = await Promise.all([indices, ...attributes.map((own) => own.values)].map(unpack));
  // The position, the normal and the tangent come first.
  const posable = vertexData.filter((_, index) => attributes[index].location < 3).map((data) => new Float32Array(data));
  const rig = animation && (await Rig.load(animation, posable, new Uint32Array(indexData)));
  const vertexArray = gl.createVertexArray();
  gl.bindVertexArray(vertexArray);
  const upload = (target, data) => {
    const buffer = gl.createBuffer();
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, data, rig ? gl.DYNAMIC_DRAW : gl.STATIC_DRAW);
    return buffer;
  };
  upload(gl.ELEMENT_ARRAY_BUFFER, indexData);
  const buffers = attributes.map(({ location, values }, index) => {
    const buffer = upload(gl.ARRAY_BUFFER, vertexData[index]);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, values.stride / 4, gl.FLOAT, false, 0, 0);
    return buffer;
  });

  let shown = { time: NaN, indices: rig?.indices };
  const pose = (time) => {
    if (!rig || time === shown.time) return;
    const posed = rig.pose(time);
    posed.attributes.forEach((values, index) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffers[index]);
      gl.bufferSubData(gl.ARRAY_BUFFER, 0, values);
    });
    gl.bindVertexArray(vertexArray);
    if (posed.indices !== shown.indices) gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, 0, posed.indices);
    Object.assign(uniforms["morph_weights[0]"], posed.weights);
    shown = { time, indices: posed.indices };
  };
  return { vertexArray, indexCount: indexData.byteLength / 4, uniforms, centre, pose };
}

/**
 * Gives its mesh, the uniforms of each instance, and the centre of the first.
 * @param {SceneObject} object
 * @param {Awaited<ReturnType<typeof uploadMesh>>[]} meshes
 */
export async function loadObject({ mesh, transforms, isGround }, meshes) {
  const instances = matricesIn(await unpack(transforms)).map((matrix, index) => ({
    object_to_world: matrix,
    world_to_object: inverse(matrix),
    pageInstance: index,
  }));
  return { mesh: meshes[mesh], instances, isGround, centre: placed(instances[0].object_to_world, meshes[mesh].centre) };
}
