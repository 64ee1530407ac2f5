const MATERIALS = { unlit: () => new THREE.NodeMaterial(), standard: standardMaterial, custom: customMaterial };

/** A texture node of what has been drawn so far. three.js's own copy of the colour would not be filtered. */
function viewportCopy(source, { reversedDepthBuffer }) {
  const depthType = reversedDepthBuffer ? THREE.FloatType : THREE.UnsignedIntType;
  // @ts-expect-error @types/three lacks the third parameter.
  if (source === "depth") return TSL.viewportDepthTexture(TSL.screenUV, null, new THREE.DepthTexture(1, 1, depthType));
  const filters = { magFilter: THREE.LinearFilter, minFilter: THREE.LinearMipmapLinearFilter };
  const copy = source === "blurred" ? TSL.viewportMipTexture : TSL.viewportTexture;
  return copy(TSL.screenUV, null, Object.assign(new THREE.FramebufferTexture(), filters));
}

/** The graph's colour and alpha. */
function shaded({ blend }) {
  return TSL.vec4(result("color", "vec3"), blend === "opaque" || blend === "clip" ? 1 : share("alpha"));
}
const isKept = () => result("alpha").greaterThanEqual(result("cutoff"));

/** Added light covers nothing, so its alpha is only what lets a transparent canvas show it. */
const glow = ({ rgb, a }) => TSL.vec4(rgb.mul(a), largest(rgb.mul(a)).saturate());

/** What lies behind is multiplied by the colour, and the page behind a transparent canvas is darkened by the alpha. */
function multiplier({ rgb, a }) {
  const factor = TSL.mix(TSL.vec3(1), rgb, a);
  return TSL.vec4(factor, TSL.luminance(factor).oneMinus().saturate());
}

/** What shows through has its fog already, so only the part that alpha covers takes the fog's colour. */
function fogOnlyWhatCovers(material) {
  const withFog = material.setupFog.bind(material);
  material.setupFog = (builder, color) => {
    const alpha = color.a.max(1e-6).toVar();
    const fogged = withFog(builder, TSL.vec4(color.rgb.div(alpha), color.a));
    return TSL.vec4(fogged.rgb.mul(alpha), fogged.a);
  };
}

/** Runs the vertex stage, hands its varyings on, and gives its position offset. */
function runVertexStage(builder, pass, settings) {
  runStage(builder, pass.vertex, settings);
  for (const { name, type } of pass.varyings) TSL.varyingProperty(type, `msVarying_${name}`).assign(result(name, type));
  return pass.offsets.includes("position_offset") ? result("position_offset", "vec3") : TSL.vec3(0);
}

function meshMaterial(pass, settings) {
  const material = MATERIALS[pass.lighting](pass);
  if (!pass.vertex) return material;
  material.positionNode = TSL.Fn((builder) => {
    const shape = meshShape(builder);
    const offset = runVertexStage(builder, pass, { ...settings, shape });
    if (pass.offsets.includes("normal_offset") && builder.geometry.hasAttribute("normal")) {
      const normal = shape.normal().add(result("normal_offset", "vec3"));
      TSL.normalLocal.assign(unit(direction(TSL.modelWorldMatrix.transpose(), normal)));
    }
    return TSL.positionLocal.add(direction(TSL.modelWorldMatrixInverse, offset));
  })();
  return material;
}

/**
 * @param {(typeof passes)[number]} pass
 * @param {Uniforms} uniforms
 * @returns {GraphMaterial}
 */
function materialOf(pass, uniforms) {
  const { name, blend, blending, transparent, depthFunc, depthWrite, lighting, sprite } = pass;
  const copies = {};
  const settings = {
    uniforms,
    drawn: (source, renderer) => (copies[source] ??= viewportCopy(source, renderer)),
    // In a shadow map the frame's material is three.js's own.
    subject: (frame) => ({ ...frame, material }),
  };
  const material = (sprite ? spriteMaterial : meshMaterial)(pass, settings);
  const fog = lighting !== "unlit" && blend !== "additive" && blend !== "multiply";
  Object.assign(material, { name, blending, transparent, depthFunc, depthWrite, uniforms, fog });
  material.forceSinglePass = blending === THREE.NoBlending || sprite !== null;
  // Glass would refract its own back faces.
  material.side = pass.side ?? (pass.lobes.includes("transmission") ? THREE.FrontSide : THREE.DoubleSide);
  setBlendFactors(material, pass);
  if (blend === "premultiplied") fogOnlyWhatCovers(material);
  if (!pass.receivesShadows) material.receivedShadowNode = () => TSL.float(1);
  // three.js's own output has no negative colours, which an unlit pass may blend with.
  const output = lighting === "unlit" ? TSL.diffuseColor : TSL.output;
  if (blend === "additive") material.outputNode = glow(output);
  else if (blend === "multiply") material.outputNode = multiplier(output);
  else if (lighting === "unlit") material.outputNode = output;

  const runFragmentStage = (builder, drawn = settings.drawn) => {
    const shape = sprite ? spriteShape(builder, material, TSL.positionView) : meshShape(builder);
    runStage(builder, pass.fragment, { ...settings, drawn, shape, varyings: pass.varyings });
    return shape;
  };
  // This is no `colorNode`, which three.js would also run in its shadow maps.
  material.graphNode = TSL.Fn((builder) => {
    const shape = runFragmentStage(builder);
    if (blend === "clip") isKept().not().discard();
    const color = lighting === "standard" ? shaded(pass).saturate() : shaded(pass);
    TSL.diffuseColor.assign(sprite === "tinted" ? color.mul(shape.color()) : color);
  }, "void")();
  material.setupDiffuseColor = () => material.graphNode.toStack();
  if (pass.shadow === "none") material.maskShadowNode = TSL.bool(false);
  if (pass.shadow === "clipped") {
    // three.js would draw the other side in a shadow map, where the graph may clip something else.
    material.shadowSide = material.side;
    material.maskShadowNode = TSL.Fn((builder) => {
      // A shadow map has no colour or depth of the scene to copy.
      runFragmentStage(builder, () => null);
      return blend === "clip" ? isKept() : TSL.bool(true);
    })();
  }
  return /** @type {typeof material & GraphMaterial} */ (material);
}

/**
 * Loads the textures and makes a material, or an array of them if the graph has mesh passes.
 * `values` has parameters by name, as `setParameter` takes them. A material file's module gives its own `defaults`.
 * @param {Values} [values]
 * @param {Defaults} [defaults]
 * @returns {Promise<GraphMaterial | GraphMaterial[]>}
 */
export async function createMaterial(values = {}, defaults = { parameters, textures }) {
  if (passes.length === 0) throw new Error("this graph is a full-screen effect: use createEffect");
  const { uniforms, dispose } = await loadUniforms(values, defaults);
  const materials = passes.map((pass) => materialOf(pass, uniforms));
  materials[0].addEventListener("dispose", dispose);
  return materials.length === 1 ? materials[0] : materials;
}
