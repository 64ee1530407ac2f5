// Draws each job as a user of the exported module would. Any warning or error of three.js's fails the run.
import * as THREE from "three";
import { OBJECTS, addCaster, addRoom, cameraOf, geometryOf, runJobs, setStage } from "./common.js";
import { drawGlb } from "./draw.gltf.js";
import { drawScene } from "./scene.js";
import { drawShadows } from "./shadows.js";

// A probe is one of the values that three.js's lighting has just been given.
THREE.ShaderChunk.opaque_fragment += "\n#ifdef PROBE\ngl_FragColor = vec4(vec3(PROBE), 1.0);\n#endif\n";

const renderer = new THREE.WebGLRenderer({ alpha: true });
renderer.shadowMap.enabled = true;

function light(scene) {
  const sun = new THREE.DirectionalLight(0xffffff, Math.PI);
  sun.position.set(-2.5, 3, 3.1);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(64);
  scene.add(sun, new THREE.PointLight());
  addRoom(scene, renderer);
}

/** Adds the job's own lights, and a ball that only casts a shadow. A light of colour 1 has an intensity of π. */
function addLights(scene, { engine_lights: lights, ambient = 0, caster }) {
  scene.add(new THREE.AmbientLight(0xffffff, Math.PI * ambient));
  for (const { direction, color, position, angle } of lights) {
    const light = new (angle ? THREE.SpotLight : position ? THREE.PointLight : THREE.DirectionalLight)();
    Object.assign(light, { color: new THREE.Color(...color), intensity: Math.PI, castShadow: Boolean(caster) });
    light.position.fromArray(position ?? direction.map((part) => 5 * part));
    if (angle) light.angle = angle / 2;
    scene.add(light);
  }
  if (caster) addCaster(scene, caster);
}

/** three.js's own material. Its colours are given as arrays. */
function physical(settings) {
  const value = (key, given) => (key.toLowerCase().endsWith("color") ? new THREE.Color(...given) : given);
  const entries = Object.entries(settings).map(([key, given]) => [key, value(key, given)]);
  return new THREE.MeshPhysicalMaterial(Object.fromEntries(entries));
}

/** A job may have a renderer of its own, with these settings. */
function drawShadowJob({ renderer: settings, ...job }, graph) {
  const own = settings ? new THREE.WebGLRenderer(settings) : renderer;
  own.shadowMap.enabled = true;
  own.setRenderTarget(null);
  own.setSize(job.side, job.side);
  return drawShadows(job, graph, (scene, camera) => {
    const [gl, pixels] = [own.getContext(), new Uint8Array(4 * job.side ** 2)];
    own.render(scene, camera);
    gl.readPixels(0, 0, job.side, job.side, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    if (gl.getError()) console.error("WebGL reports an error");
    return pixels;
  });
}

/** Gives a picture for each variant, as sRGB bytes from the bottom row up. Blends and probes use a linear target. */
async function draw(job) {
  if (job.glb) return drawGlb(job, renderer, cameraOf(job.camera), addLights);
  if (job.kind === "scene") return drawScene(job, renderer);
  const graph = await import(`./${job.export}.js`);
  if (job.kind === "shadow") return drawShadowJob(job, graph);
  const material = job.physical ? physical(job.physical) : await graph.createMaterial(job.values);
  setStage(graph, job);
  if (job.probe) material.defines.PROBE = job.probe;
  const [scene, geometry, { side }] = [new THREE.Scene(), await geometryOf(job), job];
  const placement = new THREE.Matrix4().fromArray(job.placement);
  const mesh = graph.applyTo(OBJECTS[job.class ?? "Mesh"](geometry, placement), material);
  // It draws nothing, but comes first with other bounds.
  const decoy = graph.applyTo(new THREE.Mesh(geometry.clone().scale(2, 2, 2)), material);
  decoy.geometry.setDrawRange(0, 0);
  decoy.renderOrder = -1;
  scene.add(mesh, decoy);
  if (job.lit) {
    mesh.castShadow = mesh.receiveShadow = true;
    light(scene);
  }

  if (job.engine_lights) {
    mesh.receiveShadow = true;
    addLights(scene, job);
  }
  if (job.wall) {
    const wall = new THREE.MeshBasicMaterial({ color: new THREE.Color(...job.wall) });
    scene.add(new THREE.Mesh(new THREE.PlaneGeometry(20, 20), wall).translateZ(-1.05));
  }

  const isLinear = job.probe || graph.passes.some((pass) => pass.blending !== THREE.NoBlending);
  const target = isLinear ? new THREE.WebGLRenderTarget(side, side, { type: THREE.FloatType }) : null;
  renderer.setSize(side, side);
  renderer.setRenderTarget(target);
  const gl = renderer.getContext();
  const encode = (value) => 255 * new THREE.Color(value, 0, 0).convertLinearToSRGB().r;
  const pictures = job.variants.map((values) => {
    for (const [name, value] of Object.entries(values)) graph.setParameter(material, name, value);
    renderer.render(scene, cameraOf(job.camera));
    const pixels = new (isLinear ? Float32Array : Uint8Array)(4 * side * side);
    gl.readPixels(0, 0, side, side, gl.RGBA, isLinear ? gl.FLOAT : gl.UNSIGNED_BYTE, pixels);
    return isLinear ? Uint8ClampedArray.from(pixels, encode) : pixels;
  });
  if (gl.getError()) console.error("WebGL reports an error");
  [material, geometry, target].flat().forEach((resource) => resource?.dispose());
  return new Blob(pictures);
}

/** Opens an exported page, moves its controls, and gives their labels. */
async function visit({ page }) {
  const frame = Object.assign(document.createElement("iframe"), { src: page, width: 64, height: 64 });
  await new Promise((resolve) => (document.body.appendChild(frame).onload = resolve));
  const { contentWindow: inner, contentDocument: content } = frame;
  inner.console.error = console.error;
  inner.onerror = (message) => console.error(message);
  for (let tries = 0; content.querySelector("#waiting"); tries++) {
    if (tries === 1200) throw new Error("the page never started");
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  content.querySelectorAll("input").forEach((input) => input.dispatchEvent(new Event("input")));
  for (let frames = 0; frames < 2; frames++) await new Promise((resolve) => inner.requestAnimationFrame(resolve));
  const labels = [...content.querySelectorAll("label span")].map((label) => label.textContent);
  frame.remove();
  return JSON.stringify(labels);
}

await runJobs((job) => (job.page ? visit(job) : draw(job)));
