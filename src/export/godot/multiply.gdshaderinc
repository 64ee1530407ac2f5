// The Mobile renderer halves each colour that it draws, a multiplier too, unless the viewport has HDR 2D.
group_uniforms Matsmith;
uniform bool msHasHdr2D = false;
group_uniforms;

float msMultiplierScale() {
#if CURRENT_RENDERER == RENDERER_MOBILE
    return msHasHdr2D ? 1.0 : 2.0;
#else
    return 1.0;
#endif
}

// Only fog comes after Godot's lighting. This one fades the lit colour to white by alpha, and scales the result.
vec4 msFadingFog(float msAlpha) {
    float msDensity = 1.0 - msMultiplierScale() * msAlpha;
    msDensity = abs(msDensity) < 0.001 ? 0.001 : msDensity;
    return vec4(vec3(msMultiplierScale() * (1.0 - msAlpha) / msDensity), msDensity);
}
