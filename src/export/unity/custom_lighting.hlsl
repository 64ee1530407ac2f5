#if !defined(MATSMITH_CUSTOM) || !defined(MATSMITH_LIT) || defined(MATSMITH_2D) || defined(MATSMITH_ADDED_LIGHT)

float3 MatsmithAmbient(float3 normal) {
    return float3(0.0, 0.0, 0.0);
}

#else

// The graph asks for ambient light by a normal alone, so the fragment stage leaves the rest here.
#define MATSMITH_AMBIENT
static MatsmithVaryings matsmith_varyings;
static MatsmithPoint matsmith_point;

float3 MatsmithAmbient(float3 normal) {
#if defined(MATSMITH_URP)
    InputData place = MatsmithPlace(matsmith_varyings, matsmith_point, normal);
    MatsmithBakedLight(place, MatsmithLightmapUVs(matsmith_point), matsmith_varyings.pos.xy);
    Light sun = GetMainLight(place.shadowCoord, place.positionWS, CalculateShadowMask(place));
    MixRealtimeAndBakedGI(sun, place.normalWS, place.bakedGI);
    float3 light = place.bakedGI;
    #if defined(_SCREEN_SPACE_OCCLUSION)
    light *= GetScreenSpaceAmbientOcclusion(place.normalizedScreenSpaceUV).indirectAmbientOcclusion;
    #endif
#else
    float3 turned = MatsmithMirror(normal);
    UnityGIInput place = MatsmithGIInput(matsmith_point, turned);
    UNITY_LIGHT_ATTENUATION(attenuation, matsmith_varyings, place.worldPos)
    place.atten = attenuation;
    float3 light = UnityGI_Base(place, 1.0, turned).indirect.diffuse;
#endif
    return MatsmithLinear(float4(light, 1.0)).rgb;
}

#endif

#if defined(MATSMITH_CUSTOM) && defined(MATSMITH_LIT) && defined(MATSMITH_URP)

float3 MatsmithUnder(MatsmithVaryings varyings, MatsmithPoint at, Light light) {
#if defined(_LIGHT_LAYERS) && UNITY_VERSION >= 202220
    if (!IsMatchingLightLayer(light.layerMask, GetMeshRenderingLayer())) return float3(0.0, 0.0, 0.0);
#elif defined(_LIGHT_LAYERS)
    if (!IsMatchingLightLayer(light.layerMask, GetMeshRenderingLightLayer())) return float3(0.0, 0.0, 0.0);
#endif
    return MatsmithPerLight(varyings, at, light.direction, light.color, light.distanceAttenuation * light.shadowAttenuation);
}

// URP's light loop looks for `inputData` and declares `lightIndex`.
float3 MatsmithLight(MatsmithVaryings varyings, MatsmithPoint at, MsShading shading) {
    InputData inputData = MatsmithPlace(varyings, at, at.normal);
    MatsmithBakedLight(inputData, MatsmithLightmapUVs(at), varyings.pos.xy);
    half4 mask = CalculateShadowMask(inputData);
    float3 sum = shading.color + MatsmithUnder(varyings, at, GetMainLight(inputData.shadowCoord, inputData.positionWS, mask));
#if defined(_ADDITIONAL_LIGHTS) || defined(_FORWARD_PLUS) || defined(_CLUSTER_LIGHT_LOOP)
    #if defined(_FORWARD_PLUS) || defined(_CLUSTER_LIGHT_LOOP)
    // Forward+ keeps directional lights out of its clusters.
    [loop] for (uint sun = 0u; sun < min(URP_FP_DIRECTIONAL_LIGHTS_COUNT, MAX_VISIBLE_LIGHTS); sun++) {
        #if defined(LIGHTMAP_ON) && defined(LIGHTMAP_SHADOW_MIXING)
        // A subtractive light is in the lightmap already.
        if (_AdditionalLightsColor[sun].a > 0.0) continue;
        #endif
        sum += MatsmithUnder(varyings, at, GetAdditionalLight(sun, inputData.positionWS, mask));
    }
    #endif
    uint count = GetAdditionalLightsCount();
    LIGHT_LOOP_BEGIN(count)
        sum += MatsmithUnder(varyings, at, GetAdditionalLight(lightIndex, inputData.positionWS, mask));
    LIGHT_LOOP_END
#endif
    return MatsmithFog(varyings, inputData, MatsmithWorking(sum), shading.alpha);
}

#elif defined(MATSMITH_CUSTOM) && defined(MATSMITH_LIT)

float3 MatsmithLight(MatsmithVaryings varyings, MatsmithPoint at, MsShading shading) {
    float3 position = MatsmithMirror(at.position);
    UNITY_LIGHT_ATTENUATION(attenuation, varyings, position)
#if !defined(MATSMITH_ADDED_LIGHT)
    // The base pass leaves the shadow's fade, the shadowmask and subtractive lighting to the GI function.
    float3 normal = MatsmithMirror(at.normal);
    UnityGIInput place = MatsmithGIInput(at, normal);
    place.light.color = half3(1.0, 1.0, 1.0);
    place.atten = attenuation;
    attenuation = UnityGI_Base(place, 1.0, normal).light.color.r;
#endif
    float3 sum = MatsmithPerLight(varyings, at, UnityWorldSpaceLightDir(position), _LightColor0.rgb, attenuation);
#if !defined(MATSMITH_ADDED_LIGHT)
    sum += shading.color;
#endif
    return MatsmithFog(varyings, half4(MatsmithWorking(sum), 1.0), shading.alpha);
}

#endif
