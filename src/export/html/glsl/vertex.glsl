// The mesh has only those that a shader reads: see `mesh.rs`.
layout(location = 0) in vec3 vertexPosition;
layout(location = 1) in vec3 vertexNormal;
layout(location = 2) in vec4 vertexTangent;
layout(location = 3) in vec2 vertexUv;
layout(location = 4) in vec2 vertexUv1;
layout(location = 5) in vec2 vertexUv2;
layout(location = 6) in vec2 vertexUv3;
layout(location = 7) in vec4 vertexColor;
uniform float pageInstance;

// Passes that draw one surface twice must agree on its depth.
invariant gl_Position;

void pagePlace() {
    pagePosition = (pageScene.object_to_world * vec4(vertexPosition, 1.0)).xyz;
    pageNormal = pageUnit((vec4(vertexNormal, 0.0) * pageScene.world_to_object).xyz);
    pageTangent = vec4(pageUnit(mat3(pageScene.object_to_world) * vertexTangent.xyz), vertexTangent.w);
    pageUv01 = vec4(vertexUv, vertexUv1);
    pageUv23 = vec4(vertexUv2, vertexUv3);
    pageColor = vertexColor;
    pageNumbers = vec2(gl_VertexID, pageInstance);
}

// Y is flipped, so that render targets hold their top row first and derivatives run down, as they do in WebGPU.
void pageProject() {
    vec4 clip = pageScene.view_to_clip * (pageScene.world_to_view * vec4(pagePosition, 1.0));
    gl_Position = vec4(clip.x, -clip.y, 2.0 * clip.z - clip.w, clip.w);
}

