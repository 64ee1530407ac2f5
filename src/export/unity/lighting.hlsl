#if defined(MATSMITH_LIT)

// The baked lightmap's UV in xy, and the real-time one's in zw. Finding them for each pixel takes no interpolator.
float4 MatsmithLightmapUVs(MatsmithPoint at) {
    float4 uvs = float4(0.0, 0.0, 0.0, 0.0);
#if defined(LIGHTMAP_ON)
    uvs.xy = MatsmithFlip(at.uv1) * unity_LightmapST.xy + unity_LightmapST.zw;
#endif
#if defined(DYNAMICLIGHTMAP_ON)
    uvs.zw = MatsmithFlip(at.uv2) * unity_DynamicLightmapST.xy + unity_DynamicLightmapST.zw;
#endif
    return uvs;
}

#endif

#if defined(MATSMITH_LIT) && defined(MATSMITH_URP)

// Sets `bakedGI` and `shadowMask`, from lightmaps, a probe volume or light probes.
void MatsmithBakedLight(inout InputData place, float4 uvs, float2 pixel) {
    place.shadowMask = SAMPLE_SHADOWMASK(uvs.xy);
#if defined(LIGHTMAP_ON) || defined(DYNAMICLIGHTMAP_ON)
    place.bakedGI = SampleLightmap(uvs.xy, uvs.zw, place.normalWS);
#elif defined(PROBE_VOLUMES_L1) || defined(PROBE_VOLUMES_L2)
    // Nothing is sampled at the vertices.
    half4 unused = half4(0.0, 0.0, 0.0, 0.0);
    float3 position = GetAbsolutePositionWS(place.positionWS);
    float3 view = place.viewDirectionWS;
    #if defined(USE_APV_PROBE_OCCLUSION)
    float4 mask;
    place.bakedGI = SampleProbeVolumePixel(unused.rgb, position, place.normalWS, view, pixel, unused, mask);
    place.shadowMask = mask;
    #else
    place.bakedGI = SampleProbeVolumePixel(unused.rgb, position, place.normalWS, view, pixel);
    #endif
#else
    // On some platforms URP splits the spherical harmonics between these two.
    place.bakedGI = SampleSHPixel(SampleSHVertex(place.normalWS), place.normalWS);
#endif
}

InputData MatsmithPlace(MatsmithVaryings varyings, MatsmithPoint at, float3 normal) {
    InputData place = (InputData)0;
    place.positionWS = MatsmithMirror(at.position);
    place.normalWS = MatsmithUnit(MatsmithMirror(normal));
    place.viewDirectionWS = MatsmithMirror(at.view_direction);
    place.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(varyings.pos);
#if defined(_MAIN_LIGHT_SHADOWS_SCREEN) && !defined(_SURFACE_TYPE_TRANSPARENT)
    place.shadowCoord = float4(place.normalizedScreenSpaceUV, 0.0, 1.0);
#else
    place.shadowCoord = TransformWorldToShadowCoord(place.positionWS);
#endif
    return place;
}

float3 MatsmithFog(MatsmithVaryings varyings, InputData place, float3 color, float alpha) {
    float fog = InitializeInputDataFog(float4(place.positionWS, 1.0), varyings.fog);
#if defined(MATSMITH_ADDITIVE)
    return MixFogColor(color, half3(0.0, 0.0, 0.0), fog);
#elif defined(MATSMITH_PREMULTIPLIED)
    return MixFogColor(color, unity_FogColor.rgb * saturate(alpha), fog);
#elif defined(MATSMITH_MULTIPLY)
    return MixFogColor(color, half3(1.0, 1.0, 1.0), fog);
#else
    return MixFog(color, fog);
#endif
}

#if !defined(MATSMITH_CUSTOM)

float3 MatsmithLight(MatsmithVaryings varyings, MatsmithPoint at, MsShading shading) {
    InputData place = MatsmithPlace(varyings, at, shading.normal);
    SurfaceData surface = (SurfaceData)0;
    surface.albedo = MatsmithWorking(saturate(shading.color));
    surface.metallic = saturate(shading.metallic);
    surface.smoothness = 1.0 - saturate(shading.roughness);
    surface.normalTS = half3(0.0, 0.0, 1.0);
    surface.emission = MatsmithWorking(shading.emission);
    surface.occlusion = saturate(shading.occlusion);
    surface.alpha = 1.0;
#if defined(_SPECULAR_SETUP)
    float3 reflectance = MatsmithReflectance(shading);
    surface.specular = lerp(reflectance, surface.albedo, surface.metallic);
    // URP dims the albedo by all of `specular`, the metal's share included.
    float kept = (1.0 - surface.metallic) * (1.0 - ReflectivitySpecular(reflectance));
    surface.albedo *= kept / max(1.0 - ReflectivitySpecular(surface.specular), 1e-4);
#endif
#if defined(_CLEARCOAT)
    surface.clearCoatMask = saturate(shading.clearcoat);
    surface.clearCoatSmoothness = 1.0 - saturate(shading.clearcoat_roughness);
#endif
#if defined(_DBUFFER)
    ApplyDecalToSurfaceData(varyings.pos, surface, place);
#endif
    // This follows the decals, which may turn the normal.
    MatsmithBakedLight(place, MatsmithLightmapUVs(at), varyings.pos.xy);
    return MatsmithFog(varyings, place, UniversalFragmentPBR(place, surface).rgb, shading.alpha);
}

#endif

#elif defined(MATSMITH_LIT)

// Where the built-in pipeline looks up lightmaps, light probes and reflection probes.
UnityGIInput MatsmithGIInput(MatsmithPoint at, float3 normal) {
    UnityGIInput place = (UnityGIInput)0;
    place.worldPos = MatsmithMirror(at.position);
    place.worldViewDir = MatsmithMirror(at.view_direction);
    place.lightmapUV = MatsmithLightmapUVs(at);
#if !defined(LIGHTMAP_ON) && !defined(DYNAMICLIGHTMAP_ON)
    place.ambient = ShadeSHPerVertex(normal, half3(0.0, 0.0, 0.0));
#endif
    place.probeHDR[0] = unity_SpecCube0_HDR;
    place.probeHDR[1] = unity_SpecCube1_HDR;
#if defined(UNITY_SPECCUBE_BLENDING) || defined(UNITY_SPECCUBE_BOX_PROJECTION)
    place.boxMin[0] = unity_SpecCube0_BoxMin;
    place.boxMin[1] = unity_SpecCube1_BoxMin;
#endif
#if defined(UNITY_SPECCUBE_BOX_PROJECTION)
    place.boxMax[0] = unity_SpecCube0_BoxMax;
    place.boxMax[1] = unity_SpecCube1_BoxMax;
    place.probePosition[0] = unity_SpecCube0_ProbePosition;
    place.probePosition[1] = unity_SpecCube1_ProbePosition;
#endif
    return place;
}

float3 MatsmithFog(MatsmithVaryings varyings, half4 color, float alpha) {
#if defined(MATSMITH_ADDED_LIGHT) || defined(MATSMITH_ADDITIVE)
    UNITY_APPLY_FOG_COLOR(varyings.fogCoord, color, half4(0.0, 0.0, 0.0, 0.0));
#elif defined(MATSMITH_PREMULTIPLIED)
    UNITY_APPLY_FOG_COLOR(varyings.fogCoord, color, unity_FogColor * saturate(alpha));
#elif defined(MATSMITH_MULTIPLY)
    UNITY_APPLY_FOG_COLOR(varyings.fogCoord, color, half4(1.0, 1.0, 1.0, 1.0));
#else
    UNITY_APPLY_FOG(varyings.fogCoord, color);
#endif
    return color.rgb;
}

#if !defined(MATSMITH_CUSTOM)

float3 MatsmithLight(MatsmithVaryings varyings, MatsmithPoint at, MsShading shading) {
    float3 position = MatsmithMirror(at.position);
    float3 normal = MatsmithUnit(MatsmithMirror(shading.normal));
    float3 view = MatsmithMirror(at.view_direction);
    half smoothness = 1.0 - saturate(shading.roughness);
    half3 specular;
    half unreflected;
    half3 albedo = MatsmithWorking(saturate(shading.color));
    half3 diffuse = DiffuseAndSpecularFromMetallic(albedo, saturate(shading.metallic), specular, unreflected);
#if defined(MATSMITH_SPECULAR)
    float3 reflectance = MatsmithWorking(MatsmithReflectance(shading));
    specular = lerp(reflectance, albedo, saturate(shading.metallic));
    unreflected = (1.0 - saturate(shading.metallic)) * (1.0 - SpecularStrength(reflectance));
    diffuse = albedo * unreflected;
#endif

    UNITY_LIGHT_ATTENUATION(attenuation, varyings, position)
    UnityGI gi = (UnityGI)0;
    gi.light.color = _LightColor0.rgb;
    gi.light.dir = MatsmithUnit(UnityWorldSpaceLightDir(position));
    half4 color = half4(0.0, 0.0, 0.0, 1.0);
#if defined(MATSMITH_ADDED_LIGHT)
    gi.light.color *= attenuation;
#else
    UnityGIInput place = MatsmithGIInput(at, normal);
    place.light = gi.light;
    place.atten = attenuation;
    Unity_GlossyEnvironmentData gloss = UnityGlossyEnvironmentSetup(smoothness, view, normal, specular);
    gi = UnityGlobalIllumination(place, saturate(shading.occlusion), normal, gloss);
    color.rgb = MatsmithWorking(shading.emission);
#endif
    color.rgb += UNITY_BRDF_PBS(diffuse, specular, unreflected, smoothness, normal, view, gi.light, gi.indirect).rgb;
    return MatsmithFog(varyings, color, shading.alpha);
}

#endif
#endif

#if defined(MATSMITH_META)

// The lightmapper draws each triangle at its place in the lightmap.
float4 MatsmithMetaClip(float4 vertex, float2 uv1, float2 uv2) {
#if defined(MATSMITH_URP)
    return UnityMetaVertexPosition(vertex.xyz, uv1, uv2, unity_LightmapST, unity_DynamicLightmapST);
#else
    return UnityMetaVertexPosition(vertex, uv1, uv2, unity_LightmapST, unity_DynamicLightmapST);
#endif
}

float4 MatsmithMeta(MsShading shading) {
    // The lightmapper bounces only diffuse light, and a metal scatters some only if it is rough.
    float roughness = saturate(shading.roughness);
    float scattered = lerp(1.0, 0.5 * roughness * roughness, saturate(shading.metallic));
    UnityMetaInput surface = (UnityMetaInput)0;
    surface.Albedo = MatsmithWorking(saturate(shading.color)) * scattered;
    surface.Emission = MatsmithWorking(shading.emission);
    return UnityMetaFragment(surface);
}

#endif

#if defined(MATSMITH_SHADOW) && defined(MATSMITH_URP)

float3 _LightDirection;
float3 _LightPosition;

float4 MatsmithShadowClip(float3 position, float3 normal) {
#if defined(_CASTING_PUNCTUAL_LIGHT_SHADOW)
    float3 to_light = MatsmithUnit(_LightPosition - position);
#else
    float3 to_light = _LightDirection;
#endif
    float4 placed = TransformWorldToHClip(ApplyShadowBias(position, normal, to_light));
    // What lies before the near plane still casts a shadow.
#if UNITY_REVERSED_Z
    placed.z = min(placed.z, UNITY_NEAR_CLIP_VALUE * placed.w);
#else
    placed.z = max(placed.z, UNITY_NEAR_CLIP_VALUE * placed.w);
#endif
    return placed;
}

#elif defined(MATSMITH_SHADOW)

float4 MatsmithShadowClip(float3 position, float3 normal) {
    float4 local = mul(unity_WorldToObject, float4(position, 1.0));
    return UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(local, mul(normal, (float3x3)UNITY_MATRIX_M)));
}

#endif
