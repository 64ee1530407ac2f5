out vec4 pageResult;

// The picture holds premultiplied alpha.
vec4 pageCovering(vec3 color, float alpha) {
    return vec4(color, 1.0) * clamp(alpha, 0.0, 1.0);
}

// Added light covers nothing, so its alpha only dims the page's background.
vec4 pageGlow(vec3 color, float alpha) {
    vec3 glow = color * clamp(alpha, 0.0, 1.0);
    return vec4(glow, clamp(max(glow.r, max(glow.g, glow.b)), 0.0, 1.0));
}

// What lies behind is multiplied by the colour, and the page's background is darkened as much by the alpha.
vec4 pageTint(vec3 color, float alpha) {
    vec3 factor = mix(vec3(1.0), color, clamp(alpha, 0.0, 1.0));
    return vec4(factor, clamp(dot(1.0 - factor, vec3(0.2126, 0.7152, 0.0722)), 0.0, 1.0));
}

