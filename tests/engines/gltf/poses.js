// usage: node poses.js SOURCE.glb EXPORTED.glb...
// Plays every clip of each pair of files in three.js. Fails unless both have the same triangles at each of several times.
import { readFile } from "node:fs/promises";
import { AnimationMixer, Box3, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** As a share of the model's size. */
const TOLERANCE = 1e-4;
const SHARES_OF_CLIP = [0, 0.21, 0.5, 0.77, 0.99];

async function load(file) {
  // Node.js cannot decode images.
  const loader = new GLTFLoader().register(() => ({ name: "no_images", loadTexture: async () => null }));
  return loader.parseAsync(new Uint8Array(await readFile(file)).buffer, "");
}

/** The centre of each triangle in world space, at rest if there is no `clip`. */
function centres({ scene }, clip, time) {
  const mixer = new AnimationMixer(scene);
  if (clip) mixer.clipAction(clip).play();
  mixer.setTime(time);
  scene.updateMatrixWorld(true);
  const points = [];
  scene.traverse((mesh) => {
    if (!mesh.isMesh) return;
    const { index, attributes } = mesh.geometry;
    const corner = (at) => mesh.localToWorld(mesh.getVertexPosition(index?.getX(at) ?? at, new Vector3()));
    for (let first = 0; first < (index ?? attributes.position).count; first += 3) {
      points.push([1, 2].reduce((sum, next) => sum.add(corner(first + next)), corner(first)).divideScalar(3));
    }
  });
  mixer.stopAllAction();
  return points;
}

/** The furthest that one of `points` is from all `others`. The same place in the list is tried first. */
function gap(points, others, enough) {
  const nearest = (point) => others.reduce((least, other) => Math.min(least, other.distanceTo(point)), Infinity);
  return points.reduce((most, point, index) => {
    const direct = point.distanceTo(others[index]);
    return Math.max(most, direct < enough ? direct : nearest(point));
  }, 0);
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

const files = process.argv.slice(2);
for (let pair = 0; pair < files.length; pair += 2) {
  const [source, exported] = await Promise.all(files.slice(pair, pair + 2).map(load));
  const name = files[pair];
  if (source.animations.length !== exported.animations.length) fail(`${name}: the number of clips differs`);
  const poses = source.animations.flatMap(({ duration }, clip) =>
    SHARES_OF_CLIP.map((share) => ({ clip, time: share * duration })),
  );
  let worst = 0;
  for (const { clip, time } of [{ clip: -1, time: 0 }, ...poses]) {
    const [expected, actual] = [source, exported].map((file) => centres(file, file.animations[clip], time));
    const size = new Box3().setFromPoints(expected).getSize(new Vector3()).length() || 1;
    const error = expected.length === actual.length ? gap(expected, actual, TOLERANCE * size) / size : Infinity;
    if (!(error <= TOLERANCE)) fail(`${name}: clip ${clip} at ${time} s differs by ${error} of its size`);
    worst = Math.max(worst, error);
  }
  console.log(`${name}: ${poses.length + 1} poses are within ${worst.toExponential(1)} of its size`);
}
