// Starts the page, and draws a frame whenever something has changed.
import { addOrbiting } from "./camera.js";
import { addElement, showControls } from "./controls.js";
import { Renderer } from "./renderer.js";
/** @import { Page } from "./data.js" */

const MAX_PIXEL_RATIO = 2;

/** Gives the canvas a pixel for each of the screen's. With a `shape`, the picture keeps those proportions. */
function resize(canvas, shape = canvas.getBoundingClientRect()) {
  const fit = Math.min(canvas.clientWidth / shape.width, canvas.clientHeight / shape.height);
  const scale = fit * Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
  for (const side of ["width", "height"]) {
    const pixels = Math.round(shape[side] * scale) || 1;
    if (canvas[side] !== pixels) canvas[side] = pixels;
  }
}

/**
 * @param {Page} page
 * @param {(error: unknown) => void} report
 */
async function run(page, report) {
  const canvas = document.querySelector("canvas");
  const form = document.querySelector("form");
  const buttons = document.querySelector("nav");
  const renderer = await Renderer.create(canvas, page);
  const { camera } = page;
  let values = showControls(form, page.parameters);
  let { time } = page;
  let isPlaying = page.isAnimated && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  let lastFrame = null;
  let isPending = false;

  const draw = () => {
    resize(canvas, renderer.imageSizes[page.spriteImage]);
    renderer.draw(camera, { ...values, time });
  };
  const onFrame = (now) => {
    isPending = false;
    if (isPlaying && lastFrame !== null) time = (time + (now - lastFrame) / 1000) % (page.duration ?? Infinity);
    lastFrame = isPlaying ? now : null;
    try {
      draw();
      if (isPlaying) redraw();
    } catch (error) {
      report(error);
    }
  };
  const redraw = () => {
    if (!isPending) requestAnimationFrame(onFrame);
    isPending = true;
  };

  form.onsubmit = () => false;
  form.oninput = redraw;
  if (page.parameters.length > 0) {
    addElement(buttons, "button", { textContent: "Reset" }).onclick = () => {
      values = showControls(form, page.parameters);
      redraw();
    };
  }
  if (page.isAnimated) {
    const caption = () => (isPlaying ? "Pause" : "Play");
    const button = addElement(buttons, "button", { textContent: caption() });
    button.onclick = () => {
      isPlaying = !isPlaying;
      button.textContent = caption();
      redraw();
    };
  }
  if (page.objects.length > 0) addOrbiting(canvas, camera, redraw);
  new ResizeObserver(redraw).observe(canvas);
  // A browser may take the GPU away from a hidden tab, and only gives it back if the default is prevented.
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", () => location.reload());
  draw();
}

/**
 * `page` is what `data.rs` writes. The body's `data-state` becomes `ready` or `failed`.
 * @param {Page} page
 */
export async function start(page) {
  /** @type {HTMLElement} */
  const status = document.querySelector("#status");
  const report = (error) => {
    Object.assign(status, { hidden: false, textContent: error.message });
    document.body.dataset.state = "failed";
  };
  try {
    await run(page, report);
    status.hidden = true;
    document.body.dataset.state = "ready";
  } catch (error) {
    report(error);
  }
}
