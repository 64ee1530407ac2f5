// The orbit camera of `render/camera.rs`, and the gestures that move it.
import { dot, fromFrame, inverse, moved, scaled } from "./matrices.js";
/** @import { Camera } from "./data.js" */

const within = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * The camera's right, up and back, in world space.
 * @param {Camera} camera
 */
function axesOf({ yaw, pitch }) {
  const [sinYaw, cosYaw, sinPitch, cosPitch] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  return [
    [cosYaw, 0, -sinYaw],
    [-sinYaw * sinPitch, cosPitch, -cosYaw * sinPitch],
    [sinYaw * cosPitch, sinPitch, cosYaw * cosPitch],
  ];
}

/**
 * The scene's values for this view, and those that make the quad fill it. Depth runs from 0 to 1.
 * @param {Camera} camera
 * @param {number} width
 * @param {number} height
 */
export function viewOf(camera, width, height) {
  const { focus, extent, isOrthographic, distanceInExtents, bounds, subject } = camera;
  const axes = axesOf(camera);
  const position = moved(focus, axes[2], extent * distanceInExtents);
  const depthOf = ({ centre }) => dot(axes[2], moved(position, centre, -1));
  const near = Math.max(depthOf(bounds) - 8 * bounds.radius, isOrthographic ? -Infinity : 0.05 * extent);
  const far = Math.max(depthOf(bounds) + 8 * bounds.radius, isOrthographic ? -Infinity : 2 * near);
  const zoom = Math.min(width, height) * (isOrthographic ? 1 / extent : distanceInExtents);
  const [x, y] = [zoom / width, zoom / height];
  const z = (isOrthographic ? 1 : far) / (near - far);
  const depthColumns = isOrthographic ? [0, 0, z, 0, 0, 0, z * near, 1] : [0, 0, z, -1, 0, 0, z * near, 0];

  const quadDepth = isOrthographic ? (near + far) / 2 : Math.sqrt(near * far);
  const w = isOrthographic ? 1 : quadDepth;
  const quadAxes = [w / x, w / y, w].map((length, axis) => scaled(axes[axis], length));
  const quad = fromFrame(quadAxes, moved(position, axes[2], -quadDepth));
  return {
    uniforms: {
      world_to_view: inverse(fromFrame(axes, position)),
      view_to_clip: [x, 0, 0, 0, 0, y, 0, 0, ...depthColumns],
      camera_position: position,
      orthographic: Number(isOrthographic),
      clip_range: [near, far],
      grey_range: [depthOf(subject) - subject.radius, depthOf(subject) + 2 * subject.radius],
    },
    covering: { object_to_world: quad, world_to_object: inverse(quad) },
  };
}

/**
 * A drag orbits. Two fingers, another button or Shift pan. The wheel and a pinch zoom, and a double click resets.
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {() => void} onChange
 */
export function addOrbiting(canvas, camera, onChange) {
  const home = { ...camera };
  const pointers = new Map();
  const shorterSide = () => Math.min(canvas.clientWidth, canvas.clientHeight);
  const zoom = (factor) => (camera.extent = within(camera.extent * factor, home.extent / 50, home.extent * 20));
  const pan = (right, down) => {
    const [across, up] = axesOf(camera);
    const perPixel = (2 * camera.extent) / shorterSide();
    camera.focus = moved(moved(camera.focus, across, -right * perPixel), up, down * perPixel);
  };
  const turn = (right, down) => {
    const perPixel = Math.PI / shorterSide();
    camera.yaw -= right * perPixel;
    camera.pitch = within(camera.pitch + down * perPixel, -Math.PI / 2, Math.PI / 2);
  };
  const gap = (a, b) => Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1);

  canvas.classList.add("orbits");
  canvas.oncontextmenu = () => false;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      zoom(gap(last, other) / gap(event, other));
      pan(right / 2, down / 2);
    } else if (event.shiftKey || event.buttons > 1) {
      pan(right, down);
    } else {
      turn(right, down);
    }
    onChange();
  };
  const onWheel = (event) => {
    event.preventDefault();
    zoom(Math.exp(event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 0.0015 : 0.05)));
    onChange();
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
  canvas.ondblclick = () => {
    Object.assign(camera, home);
    onChange();
  };
}
