#define SET_LIGHT(direction, color) _WorldSpaceLightPos0 = direction; _LightColor0 = color
#define UNITY_FOG_COORDS(slot) float fogCoord : TEXCOORD##slot;
#define UNITY_TRANSFER_FOG(output, position) output.fogCoord = (position).z
#define UNITY_APPLY_FOG(coordinate, color) color.a = coordinate
#define UNITY_APPLY_FOG_COLOR(coordinate, color, fog) color.a = coordinate + (fog).a
#define UNITY_SHADOW_COORDS(slot) float4 _ShadowCoord : TEXCOORD##slot;
#define UNITY_TRANSFER_SHADOW(output, uv) output._ShadowCoord = output.pos + v.vertex + (uv).x;
#define UNITY_LIGHT_ATTENUATION(name, input, position) half name = step(0.0, abs(input._ShadowCoord.x + position.x));

static float4 _WorldSpaceLightPos0, _LightColor0;
static float4 unity_SpecCube0_HDR, unity_SpecCube0_BoxMin, unity_SpecCube0_BoxMax, unity_SpecCube0_ProbePosition;
static float4 unity_SpecCube1_HDR, unity_SpecCube1_BoxMin, unity_SpecCube1_BoxMax, unity_SpecCube1_ProbePosition;

struct UnityLight { half3 color; half3 dir; };
struct UnityIndirect { half3 diffuse; half3 specular; };
struct UnityGI { UnityLight light; UnityIndirect indirect; };
struct Unity_GlossyEnvironmentData { half roughness; half3 reflUVW; };

struct UnityGIInput {
    UnityLight light;
    float3 worldPos;
    half3 worldViewDir;
    half atten;
    half3 ambient;
    float4 lightmapUV;
    float4 boxMin[2];
    float4 boxMax[2];
    float4 probePosition[2];
    float4 probeHDR[2];
};

half3 DiffuseAndSpecularFromMetallic(half3 albedo, half metallic, out half3 specular, out half unreflected) {
    specular = albedo * metallic;
    unreflected = 1.0 - metallic;
    return albedo;
}

half4 UNITY_BRDF_PBS(half3 diffuse, half3 specular, half unreflected, half smoothness, float3 normal, float3 view,
                     UnityLight light, UnityIndirect indirect) {
    return half4(Given(diffuse, normal, 1.0 - unreflected, smoothness, indirect.diffuse.r), 1.0);
}

Unity_GlossyEnvironmentData UnityGlossyEnvironmentSetup(half smoothness, half3 view, half3 normal, half3 specular) {
    return (Unity_GlossyEnvironmentData)0;
}

UnityGI UnityGlobalIllumination(UnityGIInput place, half occlusion, half3 normal, Unity_GlossyEnvironmentData gloss) {
    given_lightmap_uvs = place.lightmapUV;
    UnityGI gi = (UnityGI)0;
    gi.indirect.diffuse = place.ambient * occlusion;
    return gi;
}

half3 ShadeSHPerVertex(half3 normal, half3 ambient) { return half3(1.0, 1.0, 1.0); }
float4 UnityMetaVertexPosition(float4 vertex, float2 uv1, float2 uv2, float4 st1, float4 st2) { return vertex; }
float3 UnityWorldSpaceLightDir(float3 position) { return _WorldSpaceLightPos0.xyz; }
float4 UnityClipSpaceShadowCasterPos(float4 vertex, float3 normal) { return vertex; }
float4 UnityApplyLinearShadowBias(float4 position) { return position; }

UnityGI UnityGI_Base(UnityGIInput place, half occlusion, half3 normal) {
    UnityGI gi = (UnityGI)0;
    gi.light.color = place.light.color * place.atten;
    gi.indirect.diffuse = half3(0.25, 0.25, 0.25);
    return gi;
}

half SpecularStrength(half3 specular) { return specular.r; }

#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) static const int name = 0
#define UNITY_DECLARE_DEPTH_TEXTURE(name) static const int name = 1
#define SAMPLE_DEPTH_TEXTURE_LOD(name, uv) MockDepth((uv).xy).r
#define SAMPLE_RAW_DEPTH_TEXTURE_LOD(name, uv) MockGrab((uv).xy)

// A grabbed picture is upside down where V starts at the top, unless it was drawn upside down.
float4 MockGrab(float2 uv) {
#if UNITY_UV_STARTS_AT_TOP
    uv.y = _ProjectionParams.x > 0.0 ? 1.0 - uv.y : uv.y;
#endif
    return MockColor(uv);
}
static const half4 unity_FogColor = half4(0.5, 0.5, 0.5, 1.0);
