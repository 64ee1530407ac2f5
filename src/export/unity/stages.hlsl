struct MatsmithAttributes {
    float4 vertex : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 uv : TEXCOORD0;
    float2 uv1 : TEXCOORD1;
    float2 uv2 : TEXCOORD2;
    float2 uv3 : TEXCOORD3;
    float4 color : COLOR;
    uint number : SV_VertexID;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

// The built-in pipeline's macros look for `v.vertex` and `pos` by name.
MatsmithVaryings MatsmithVertex(MatsmithAttributes v) {
    MatsmithVaryings varyings = (MatsmithVaryings)0;
    UNITY_SETUP_INSTANCE_ID(v);
    UNITY_TRANSFER_INSTANCE_ID(v, varyings);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(varyings);
#if defined(MATSMITH_SPRITE)
    v.vertex.xyz = MatsmithFlipSprite(v.vertex.xyz);
    v.color = MatsmithSpriteTint(v.color);
    // Its mesh may have neither.
    v.normal = float3(0.0, 0.0, -1.0);
    v.tangent = float4(1.0, 0.0, 0.0, -1.0);
    varyings.on_canvas = v.vertex.xy;
#endif
    varyings.corner.position = MatsmithMirror(mul(MATSMITH_OBJECT_TO_WORLD, float4(v.vertex.xyz, 1.0)).xyz);
    varyings.corner.normal = MatsmithUnit(MatsmithMirror(mul(v.normal, (float3x3)MATSMITH_WORLD_TO_OBJECT)));
    varyings.corner.tangent.xyz = MatsmithUnit(MatsmithMirror(mul((float3x3)MATSMITH_OBJECT_TO_WORLD, v.tangent.xyz)));
    // A mirror turns a cross product round.
    varyings.corner.tangent.w = -v.tangent.w * MATSMITH_HANDEDNESS;
    varyings.corner.uv01 = float4(MatsmithFlip(v.uv), MatsmithFlip(v.uv1));
    varyings.corner.uv23 = float4(MatsmithFlip(v.uv2), MatsmithFlip(v.uv3));
    varyings.corner.color = v.color;
    varyings.corner.numbers.x = float(v.number);
#if defined(UNITY_INSTANCING_ENABLED)
    varyings.corner.numbers.y = float(unity_InstanceID);
#endif
    MatsmithMove(varyings, MatsmithPointAt(varyings.corner, true));

    float4 position = float4(MatsmithMirror(varyings.corner.position), 1.0);
#if defined(MATSMITH_SHADOW)
    varyings.pos = MatsmithShadowClip(position.xyz, MatsmithMirror(varyings.corner.normal));
#elif defined(MATSMITH_META)
    varyings.pos = MatsmithMetaClip(v.vertex, v.uv1, v.uv2);
#else
    varyings.pos = mul(UNITY_MATRIX_VP, position);
#endif
#if defined(MATSMITH_LIT) && defined(MATSMITH_URP)
    varyings.fog = ComputeFogFactor(varyings.pos.z);
#elif defined(MATSMITH_LIT)
    v.vertex = mul(unity_WorldToObject, position);
    UNITY_TRANSFER_SHADOW(varyings, v.uv1);
    UNITY_TRANSFER_FOG(varyings, varyings.pos);
#endif
    return varyings;
}

#if defined(MATSMITH_SCREEN)

struct MatsmithScreenAttributes {
    uint number : SV_VertexID;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

// URP draws one triangle with no mesh. Its corners are put in the plane of the graph's quad.
MatsmithVaryings MatsmithScreenVertex(MatsmithScreenAttributes corner) {
    float2 clipped = float2(corner.number == 1u ? 3.0 : -1.0, corner.number == 2u ? 3.0 : -1.0);
    float2 upright = float2(clipped.x, clipped.y * _ProjectionParams.x);
    MatsmithAttributes v = (MatsmithAttributes)0;
    UNITY_TRANSFER_INSTANCE_ID(corner, v);
    v.vertex = float4(-upright.x, upright.y, 0.0, 1.0);
    v.normal = float3(0.0, 0.0, 1.0);
    v.tangent = float4(-1.0, 0.0, 0.0, -1.0);
    v.uv = v.uv1 = v.uv2 = v.uv3 = 0.5 + 0.5 * upright;
    v.color = float4(1.0, 1.0, 1.0, 1.0);
    v.number = corner.number;
    MatsmithVaryings varyings = MatsmithVertex(v);
    varyings.pos = GetFullScreenTriangleVertexPosition(corner.number);
    return varyings;
}

#endif

// The rendering layers' target holds integers from Unity 6.2.
#if !defined(_WRITE_RENDERING_LAYERS)
    #define MATSMITH_LAYERS_TARGET
#elif UNITY_VERSION >= 60020000
    #define MATSMITH_LAYERS_TARGET , out uint layers : SV_Target1
    #define MATSMITH_LAYERS EncodeMeshRenderingLayer()
#else
    #define MATSMITH_LAYERS_TARGET , out float4 layers : SV_Target1
    #define MATSMITH_LAYERS float4(EncodeMeshRenderingLayer(GetMeshRenderingLayer()), 0.0, 0.0, 0.0)
#endif

float4 MatsmithFragment(MatsmithVaryings varyings, bool is_front : SV_IsFrontFace MATSMITH_LAYERS_TARGET) : SV_Target {
    UNITY_SETUP_INSTANCE_ID(varyings);
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(varyings);
#if defined(_WRITE_RENDERING_LAYERS)
    layers = MATSMITH_LAYERS;
#endif
#if defined(MATSMITH_META) || defined(MATSMITH_SPRITE) || defined(MATSMITH_SCREEN)
    // The winding says nothing about the side in a lightmap, on a flipped sprite or in an upside-down picture.
    is_front = true;
#endif
    MatsmithPoint at = MatsmithPointAt(varyings.corner, is_front);
#if defined(MATSMITH_AMBIENT)
    matsmith_varyings = varyings;
    matsmith_point = at;
#endif
    MsShading shading = MatsmithShade(varyings, at);
    float alpha = saturate(shading.alpha);
#if defined(MATSMITH_CLIP)
    clip(shading.alpha - shading.cutoff);
    alpha = 1.0;
#elif defined(MATSMITH_SOLID)
    alpha = 1.0;
#endif
#if defined(MATSMITH_TINTED)
    shading.color *= at.color.rgb;
    alpha *= at.color.a;
#endif
#if defined(MATSMITH_SPRITE) && defined(MATSMITH_PREMULTIPLIED)
    float kept = MatsmithMasked(1.0, varyings.on_canvas);
    shading.color *= kept;
    alpha *= kept;
#elif defined(MATSMITH_SPRITE)
    alpha = MatsmithMasked(alpha, varyings.on_canvas);
#endif

#if defined(MATSMITH_SHADOW) || defined(MATSMITH_DEPTH)
    return float4(varyings.pos.z, 0.0, 0.0, 0.0);
#elif defined(MATSMITH_META)
    return MatsmithMeta(shading);
#elif defined(MATSMITH_NORMALS)
    #if defined(MATSMITH_LIT) && !defined(MATSMITH_CUSTOM)
    float3 normal = MatsmithUnit(MatsmithMirror(shading.normal));
    #else
    float3 normal = MatsmithMirror(at.normal);
    #endif
    #if defined(_GBUFFER_NORMALS_OCT)
    normal = PackFloat2To888(saturate(0.5 + 0.5 * PackNormalOctQuadEncode(normal)));
    #endif
    return float4(normal, 0.0);
#else
    #if defined(MATSMITH_CUSTOM) && defined(MATSMITH_2D)
    float3 head_on = MatsmithPerLight(varyings, at, MatsmithMirror(at.view_direction), float3(1.0, 1.0, 1.0), 1.0);
    float3 color = MatsmithWorking(shading.color + head_on);
    #elif defined(MATSMITH_LIT) && defined(MATSMITH_2D)
    float3 color = MatsmithWorking(saturate(shading.color) + shading.emission);
    #elif defined(MATSMITH_LIT)
    float3 color = MatsmithLight(varyings, at, shading);
    #else
    float3 color = MatsmithWorking(shading.color);
    #endif
    #if defined(MATSMITH_ADDITIVE)
    color *= alpha;
    alpha = saturate(max(color.r, max(color.g, color.b)));
    #elif defined(MATSMITH_MULTIPLY)
    color = lerp(float3(1.0, 1.0, 1.0), color, alpha);
    #endif
    return float4(color, alpha);
#endif
}
