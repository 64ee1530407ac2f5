#define UNITY_MATRIX_I_M unity_WorldToObject
#define UNITY_NEAR_CLIP_VALUE 1.0
#define _ScaledScreenParams _ScreenParams
#define SAMPLE_SHADOWMASK(uv) half4(uv, 1.0, 1.0)
#define SET_LIGHT(direction, color) _MainLightPosition = direction; _MainLightColor = color

static float4 _MainLightPosition, _MainLightColor;

struct InputData {
    float3 positionWS;
    float3 normalWS;
    half3 viewDirectionWS;
    float4 shadowCoord;
    half3 bakedGI;
    float2 normalizedScreenSpaceUV;
    half4 shadowMask;
};

struct SurfaceData {
    half3 albedo;
    half metallic;
    half smoothness;
    half3 normalTS;
    half3 emission;
    half occlusion;
    half alpha;
    half3 specular;
    half clearCoatMask;
    half clearCoatSmoothness;
};

half4 UniversalFragmentPBR(InputData place, SurfaceData surface) {
    Given(surface.albedo, place.normalWS, surface.metallic, surface.smoothness, surface.occlusion);
    return half4(surface.emission, surface.alpha);
}

half3 SampleLightmap(float2 baked_uv, float2 dynamic_uv, half3 normal) {
    given_lightmap_uvs = float4(baked_uv, dynamic_uv);
    return normal;
}

half3 SampleProbeVolumePixel(half3 at_vertex, float3 position, float3 normal, float3 view, float2 pixel) {
    return at_vertex;
}

half3 SampleProbeVolumePixel(half3 at_vertex, float3 position, float3 normal, float3 view, float2 pixel,
                             float4 mask_at_vertex, out float4 mask) {
    mask = mask_at_vertex;
    return at_vertex;
}

#if UNITY_VERSION >= 60020000
uint EncodeMeshRenderingLayer() { return 1u; }
#else
float EncodeMeshRenderingLayer(uint layers) { return float(layers); }
#endif

uint GetMeshRenderingLayer() { return 1u; }
void ApplyDecalToSurfaceData(float4 pixel, inout SurfaceData surface, inout InputData place) {}
float4 UnityMetaVertexPosition(float3 vertex, float2 uv1, float2 uv2, float4 st1, float4 st2) { return vertex.xyzz; }
float3 GetAbsolutePositionWS(float3 position) { return position; }
float2 GetNormalizedScreenSpaceUV(float4 position) { return position.xy / _ScreenParams.xy; }
float4 TransformWorldToShadowCoord(float3 position) { return float4(position, 1.0); }
float4 TransformWorldToHClip(float3 position) { return mul(UNITY_MATRIX_VP, float4(position, 1.0)); }
float3 ApplyShadowBias(float3 position, float3 normal, float3 to_light) { return position; }
half3 SampleSHVertex(half3 normal) { return half3(1.0, 1.0, 1.0); }
half3 SampleSHPixel(half3 at_vertex, half3 normal) { return at_vertex; }
float ComputeFogFactor(float depth) { return 0.0; }
float InitializeInputDataFog(float4 position, float factor) { return factor; }
half3 MixFog(half3 color, half factor) { return color; }
half3 MixFogColor(half3 color, half3 fog, half factor) { return color; }
float2 PackNormalOctQuadEncode(float3 normal) { return normal.xy; }
float3 PackFloat2To888(float2 pair) { return pair.xyy; }

// Two more lights: green from Unity's +X, and blue from above in half shadow. Forward+ has only the second in a cluster.
struct Light { half3 direction; half3 color; float distanceAttenuation; half shadowAttenuation; uint layerMask; };
#define URP_FP_DIRECTIONAL_LIGHTS_COUNT 1u
#define MAX_VISIBLE_LIGHTS 256u
#if defined(_FORWARD_PLUS) || defined(_CLUSTER_LIGHT_LOOP)
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 1u; lightIndex < 2u + 0u * uint(inputData.positionWS.x); ++lightIndex) {
#else
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0u; lightIndex < count; ++lightIndex) {
#endif
#define LIGHT_LOOP_END }

Light GetMainLight(float4 shadow_coordinate, float3 position, half4 mask) {
    Light light = { _MainLightPosition.xyz, _MainLightColor.rgb, 1.0, 1.0, 1u };
    return light;
}

Light GetAdditionalLight(uint index, float3 position, half4 mask) {
    float second = float(index);
    Light light = { half3(1.0 - second, second, 0.0), half3(0.0, 1.0 - second, second), 0.5, 1.0 - 0.5 * second, 1u };
    return light;
}

int GetAdditionalLightsCount() { return 2; }
half4 CalculateShadowMask(InputData place) { return place.shadowMask; }
bool IsMatchingLightLayer(uint light, uint mesh) { return (light & mesh) != 0u; }
uint GetMeshRenderingLightLayer() { return 1u; }
half ReflectivitySpecular(half3 specular) { return specular.r; }
void MixRealtimeAndBakedGI(inout Light light, half3 normal, inout half3 baked) {}

// A screen texture is a number that picks its mock.
#define TEXTURE2D_X(name) static const int name = 0
#define SAMPLER(name) static const int name = 0
#define SAMPLE_TEXTURE2D_X_LOD(name, state, uv, level) (name == 1 ? MockDepth(uv) : MockColor(uv))
static const int _CameraOpaqueTexture = 0;
static const int _CameraDepthTexture = 1;

float4 GetFullScreenTriangleVertexPosition(uint vertex) {
    return float4(vertex == 1u ? 3.0 : -1.0, vertex == 2u ? 3.0 : -1.0, 1.0, 1.0);
}

// A sprite that is tinted and flipped in X.
static float4 unity_SpriteColor = float4(0.5, 0.25, 1.0, 0.5);
static float4 unity_SpriteProps = float4(-1.0, 1.0, -1.0, 0.0);
float3 UnityFlipSprite(float3 position, float2 flip) { return position * float3(flip, 1.0); }
static const half4 unity_FogColor = half4(0.5, 0.5, 0.5, 1.0);
