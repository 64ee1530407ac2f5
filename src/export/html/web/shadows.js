// The shadow maps of a scene's lights, as the layers of one depth texture.

/**
 * Gives the texture, and a target for each layer.
 * @param {WebGL2RenderingContext} gl
 * @param {number} side
 * @param {number} layerCount
 */
export function createShadowMaps(gl, side, layerCount) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D_ARRAY, texture);
  gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.DEPTH_COMPONENT32F, side, side, layerCount);
  const settings = {
    TEXTURE_MIN_FILTER: gl.LINEAR,
    TEXTURE_MAG_FILTER: gl.LINEAR,
    TEXTURE_WRAP_S: gl.CLAMP_TO_EDGE,
    TEXTURE_WRAP_T: gl.CLAMP_TO_EDGE,
    TEXTURE_COMPARE_MODE: gl.COMPARE_REF_TO_TEXTURE,
  };
  for (const [name, value] of Object.entries(settings)) gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl[name], value);
  const layers = Array.from({ length: layerCount }, (_, layer) => {
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, texture, 0, layer);
    return { framebuffer, width: side, height: side };
  });
  return { texture, layers };
}
