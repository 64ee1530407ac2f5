// Godot's nearest filter blends between mip levels, so the shader chooses one.
float msNearestLevel(vec2 msAcross, vec2 msDown, ivec2 msTexels) {
    float msLonger = max(length(msAcross * vec2(msTexels)), length(msDown * vec2(msTexels)));
    return ceil(log2(max(msLonger, 1.0)) - 0.5);
}
