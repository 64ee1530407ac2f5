// Decodes what the page embeds, and uploads it.
/** @import { ImageFile, Packed, Sampling } from "./data.js" */

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/**
 * Undoes `packing.rs`: deflated byte planes, in which each byte is the difference from the one before.
 * @param {Packed} packed
 */
export async function unpack({ stride, data }) {
  const inflated = new Blob([bytesOf(data)]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(inflated).arrayBuffer());
  const bytes = new Uint8Array(planes.length);
  let next = 0;
  for (let plane = 0; plane < stride; plane++) {
    let value = 0;
    for (let index = plane; index < bytes.length; index += stride) {
      value = (value + planes[next++]) & 255;
      bytes[index] = value;
    }
  }
  return bytes.buffer;
}

/**
 * Gives an `ImageBitmap` with the file's own values, or a size and `floats`.
 * @param {ImageFile} image
 */
export async function decodeImage({ type, file, width, height, texels }) {
  if (texels) return { width, height, floats: new Float32Array(await unpack(texels)) };
  /** @type {ImageBitmapOptions} */
  const options = { premultiplyAlpha: "none", colorSpaceConversion: "none" };
  return createImageBitmap(new Blob([bytesOf(file)], { type }), options);
}

/**
 * The most precise float format that can be filtered.
 * @param {WebGL2RenderingContext} gl
 */
export const floatFormat = (gl) => (gl.getExtension("OES_texture_float_linear") ? gl.RGBA32F : gl.RGBA16F);

/**
 * Creates a texture and leaves it bound. `filter` and `wrap` are names of WebGL's constants.
 * @param {WebGL2RenderingContext} gl
 * @param {{ format: number, width: number, height: number, levels?: number, filter?: string, wrap?: string }} shape
 */
export function createTexture(gl, { format, width, height, levels = 1, filter = "NEAREST", wrap = "CLAMP_TO_EDGE" }) {
  const largest = gl.getParameter(gl.MAX_TEXTURE_SIZE);
  if (Math.max(width, height) > largest) {
    throw new Error(`An image is ${width}×${height}, and this device takes ${largest} pixels a side.`);
  }
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, levels, format, width, height);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl[filter]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl[levels > 1 ? `${filter}_MIPMAP_${filter}` : filter]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl[wrap]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl[wrap]);
  return texture;
}

/**
 * @param {number} width
 * @param {number} height
 */
export const levelCount = (width, height) => 32 - Math.clz32(Math.max(width, height));

/**
 * @param {WebGL2RenderingContext} gl
 * @param {{ width: number, height: number, floats?: Float32Array }} image
 * @param {Sampling} sampling
 */
export function uploadImage(gl, image, { isSrgb, isMipmapped, filter, wrap }) {
  const { width, height, floats } = image;
  const byteFormat = isSrgb ? gl.SRGB8_ALPHA8 : gl.RGBA8;
  const format = floats ? floatFormat(gl) : byteFormat;
  const levels = isMipmapped ? levelCount(width, height) : 1;
  const texture = createTexture(gl, { format, width, height, levels, filter, wrap });
  const type = floats ? gl.FLOAT : gl.UNSIGNED_BYTE;
  // @ts-expect-error One overload takes floats and another a bitmap, but none takes either.
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, gl.RGBA, type, floats ?? image);
  if (levels > 1) gl.generateMipmap(gl.TEXTURE_2D);
  return texture;
}
