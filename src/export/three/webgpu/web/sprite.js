/** A `THREE.Sprite`, or a mesh that stands for one, at a position in view space. Its vertex colour is the tint. */
function spriteShape(builder, material, viewPosition) {
  const position = point(TSL.cameraWorldMatrix, viewPosition);
  const shape = builder.object.isSprite ? facingShape(TSL.cameraWorldMatrix) : meshShape(builder);
  const uvTransform = live("mat3", () => {
    const { map } = material;
    if (map?.matrixAutoUpdate) map.updateMatrix();
    return map?.matrix ?? new THREE.Matrix3();
  });
  const tint = live("vec4", () => [...material.color, material.opacity]);
  // The graph counts V from the top of the whole image, and three.js from the bottom.
  const uv = () => uvTransform.mul(TSL.vec3(TSL.uv(), 1)).xy.flipY();
  return { ...shape, position: () => position, uv, color: () => shape.color().mul(tint) };
}

/**
 * @param {(typeof passes)[number]} pass
 * @param {{ uniforms: Uniforms, drawn: Function, subject: Function }} settings
 */
function spriteMaterial(pass, settings) {
  const material = new THREE.SpriteNodeMaterial();
  defineSpriteMap(material, settings.uniforms);
  const offsetAt = (builder, viewPosition) => {
    const shape = spriteShape(builder, material, viewPosition);
    return runVertexStage(builder, pass, { ...settings, shape });
  };
  material.setupPositionView = (builder) => {
    const { isSprite } = /** @type {THREE.Sprite} */ (builder.object);
    const { prototype } = isSprite ? THREE.SpriteNodeMaterial : THREE.NodeMaterial;
    const position = /** @type {THREE.Node<"vec3">} */ (prototype.setupPositionView.call(material, builder)).xyz;
    if (!pass.vertex) return position;
    return TSL.Fn((builder) => position.add(direction(TSL.cameraViewMatrix, offsetAt(builder, position))), "vec3")();
  };
  if (!pass.vertex) return material;
  material.castShadowPositionNode = TSL.Fn((builder) => {
    const offset = offsetAt(builder, point(TSL.modelViewMatrix, TSL.positionLocal));
    return TSL.positionLocal.add(direction(TSL.modelWorldMatrixInverse, offset));
  })();
  return material;
}
