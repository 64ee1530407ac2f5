/// Discards a pixel whose alpha is under the cutoff.
fn node(color: vec3f, alpha: f32, cutoff: f32) -> vec3f {
    if alpha < cutoff {
        discard;
    }
    return color;
}
