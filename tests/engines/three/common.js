// What the WebGL and WebGPU pages share. Each page's import map says which build "three" is.
import * as THREE from "three";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";

const problems = [];
let current = "starting";
console.error = console.warn = (...parts) => problems.push(`${current}: ${parts.join(" ")}`);

const bytesOf = async (file) => (await fetch(file)).arrayBuffer();

export async function geometryOf({ mesh, without = [] }) {
  const vertices = new THREE.InterleavedBuffer(new Float32Array(await bytesOf(`${mesh}.vertices`)), 22);
  const geometry = new THREE.BufferGeometry();
  geometry.setIndex(new THREE.BufferAttribute(new Uint32Array(await bytesOf(`${mesh}.indices`)), 1));
  const sizes = { position: 3, normal: 3, tangent: 4, uv: 2, uv1: 2, uv2: 2, uv3: 2, color: 4 };
  let offset = 0;
  for (const [name, size] of Object.entries(sizes)) {
    geometry.setAttribute(name, new THREE.InterleavedBufferAttribute(vertices, size, offset));
    offset += size;
  }
  without.forEach((name) => geometry.deleteAttribute(name));
  return geometry;
}

/** Each class of object, moved in its own way. */
export const OBJECTS = {
  Mesh(geometry, placement) {
    const mesh = new THREE.Mesh(geometry);
    mesh.applyMatrix4(placement);
    return mesh;
  },
  InstancedMesh(geometry, placement) {
    const mesh = new THREE.InstancedMesh(geometry, null, 1);
    mesh.setMatrixAt(0, placement);
    return mesh;
  },
  BatchedMesh(geometry, placement) {
    const mesh = new THREE.BatchedMesh(6, geometry.attributes.position.count, geometry.index.count);
    const shape = mesh.addGeometry(geometry);
    // Hidden instances put its matrix in neither the first row nor the first column of their texture.
    for (let hidden = 0; hidden < 5; hidden++) mesh.setVisibleAt(mesh.addInstance(shape), false);
    mesh.setMatrixAt(mesh.addInstance(shape), placement);
    return mesh;
  },
  SkinnedMesh(geometry, placement) {
    const length = 4 * geometry.attributes.position.count;
    geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(length, 4));
    geometry.setAttribute("skinWeight", new THREE.BufferAttribute(new Float32Array(length).fill(0.25), 4));
    const [mesh, bone] = [new THREE.SkinnedMesh(geometry), new THREE.Bone()];
    mesh.add(bone).bind(new THREE.Skeleton([bone]));
    bone.applyMatrix4(placement);
    return mesh;
  },
  Sprite() {
    const sprite = new THREE.Sprite();
    sprite.scale.setScalar(2);
    return sprite;
  },
};

export function cameraOf({ position, rotation, extent, orthographic, range: [near, far] }) {
  const camera = orthographic
    ? new THREE.OrthographicCamera(-extent, extent, extent, -extent, near, far)
    : new THREE.PerspectiveCamera(35, 1, near, far);
  camera.position.fromArray(position);
  camera.rotation.set(...rotation, "YXZ");
  return camera;
}

/** Gives an exported module the job's time, and its lights if it has any. */
export function setStage({ stage }, { time, lights = [] }) {
  stage.time = time;
  if (lights.length === 0) return;
  stage.lights = lights.map(([direction, color]) => ({
    direction: new THREE.Vector3(...direction),
    color: new THREE.Color(...color),
  }));
}

/** Adds a ball that only casts a shadow. */
export function addCaster(scene, position) {
  const unseen = new THREE.MeshBasicMaterial({ colorWrite: false, depthWrite: false });
  const ball = new THREE.Mesh(new THREE.SphereGeometry(0.5), unseen);
  ball.position.fromArray(position);
  ball.castShadow = true;
  scene.add(ball);
}

let room;

/** Adds fog and an environment. */
export function addRoom(scene, renderer) {
  scene.fog = new THREE.Fog(0, 50, 100);
  room ??= new THREE.PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, { size: 16 });
  scene.environment = room.texture;
}

/** Posts what `perform` gives for each job, and then every warning and error. */
export async function runJobs(perform) {
  for (const [number, job] of (await (await fetch("jobs.json")).json()).entries()) {
    current = job.page ?? job.title;
    try {
      await fetch(`${number}.result`, { method: "POST", body: await perform(job) });
    } catch (error) {
      console.error(error.stack);
    }
  }
  await fetch("/done", { method: "POST", body: problems.join("\n") });
}
