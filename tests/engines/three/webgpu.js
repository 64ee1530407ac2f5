// Draws each job with `WebGPURenderer`, as a user of NAME.webgpu.js would. Any warning or error fails the run.
import * as THREE from "three/webgpu";
import * as TSL from "three/tsl";
import { OBJECTS, addCaster, addRoom, cameraOf, geometryOf, runJobs, setStage } from "./common.js";
import { drawShadows } from "./shadows.js";

const renderer = new THREE.WebGPURenderer({ alpha: true });
renderer.shadowMap.enabled = true;
await renderer.init();
if (!renderer.backend.isWebGPUBackend) console.error("this Chromium has no WebGPU");

/** What three.js's lighting has been given for each input of `lit`. */
const PROBES = {
  color: () => TSL.diffuseColor.rgb,
  metallic: () => TSL.metalness,
  roughness: (material) => material.roughnessNode,
  occlusion: (material) => material.aoNode,
  normal: () => TSL.normalWorld.mul(0.5).add(0.5),
  emission: () => TSL.emissive,
};

/** A light of colour 1 has an intensity of π. A `lit` job has a shadow, fog and an environment too. */
function addLights(scene, { lit, engine_lights: lights = [], ambient, caster }) {
  if (ambient) scene.add(new THREE.AmbientLight(0xffffff, Math.PI * ambient));
  for (const { direction, color, position } of lights) {
    const light = new (position ? THREE.PointLight : THREE.DirectionalLight)(new THREE.Color(...color), Math.PI);
    light.position.fromArray(position ?? direction.map((part) => 5 * part));
    light.castShadow = Boolean(lit || caster);
    scene.add(light);
  }
  if (caster) addCaster(scene, caster);
  if (!lit) return;
  addRoom(scene, renderer);
}

/** As sRGB bytes, from the bottom row up. */
async function pictureOf(target) {
  const halves = await renderer.readRenderTargetPixelsAsync(target, 0, 0, target.width, target.height);
  const encode = (half) => 255 * new THREE.Color(THREE.DataUtils.fromHalfFloat(half), 0, 0).convertLinearToSRGB().r;
  // Rows may be padded.
  const stride = (halves.length - 4 * target.width) / (target.height - 1);
  const row = (_, y) => Uint8ClampedArray.from(halves.subarray(y * stride, y * stride + 4 * target.width), encode);
  return Array.from({ length: target.height }, row).reverse();
}

function drawShadowJob(job, graph) {
  const target = new THREE.RenderTarget(job.side, job.side, { type: THREE.HalfFloatType });
  return drawShadows(job, graph, async (scene, camera) => {
    // three.js draws a shadow map once in each of the page's frames.
    await new Promise(requestAnimationFrame);
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    return new Blob(await pictureOf(target));
  });
}

async function draw(job) {
  const graph = await import(`./${job.export}.webgpu.js`);
  if (job.kind === "shadow") return drawShadowJob(job, graph);
  const material = graph.passes.length > 0 ? await graph.createMaterial(job.values) : undefined;
  setStage(graph, job);
  if (job.probe) material.outputNode = TSL.vec4(TSL.vec3(PROBES[job.probe](material)), 1);
  const [scene, camera, geometry] = [new THREE.Scene(), cameraOf(job.camera), await geometryOf(job)];
  const object = OBJECTS[job.class ?? "Mesh"](geometry, new THREE.Matrix4().fromArray(job.placement));
  Object.assign(object, { castShadow: Boolean(job.lit), receiveShadow: Boolean(job.lit || job.caster) });
  if (material) scene.add(graph.applyTo(object, material));
  addLights(scene, job);

  const effect = await graph.createEffect?.(material ?? job.values, { scenePass: TSL.pass(scene, camera) });
  const pipeline = effect && new THREE.RenderPipeline(renderer, effect);
  if (pipeline) pipeline.outputColorTransform = false;
  const target = new THREE.RenderTarget(job.side, job.side, { type: THREE.HalfFloatType });
  renderer.setSize(job.side, job.side);
  const rows = [];
  for (const values of job.variants) {
    for (const [name, value] of Object.entries(values)) graph.setParameter(material ?? effect, name, value);
    // three.js draws an effect once in each of the page's frames.
    await new Promise(requestAnimationFrame);
    renderer.setRenderTarget(target);
    if (pipeline) pipeline.render();
    else renderer.render(scene, camera);
    rows.push(...(await pictureOf(target)));
  }
  [material, geometry, target, effect, pipeline].flat().forEach((resource) => resource?.dispose());
  return new Blob(rows);
}

await runJobs(draw);
