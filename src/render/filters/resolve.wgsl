@group(0) @binding(0) var samples: Colors;
// X is 1 where blending has multiplied the samples by their alpha already.
// Y is the most that a sample's alpha is raised to where its colour is brighter.
@group(0) @binding(1) var<uniform> premultiplied: vec4f;

// Resolves multisampling. Samples are weighted by alpha, so an edge takes no colour from the empty background.
@fragment
fn fs_main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let first = textureLoad(samples, vec2i(pixel.xy), 0);
    let is_premultiplied = premultiplied.x > 0.5;
    var all_equal = !is_premultiplied;
    var weighted = vec4f(0.0);
    var alpha = 0.0;
    for (var index = 0; index < SAMPLES; index++) {
        var color = textureLoad(samples, vec2i(pixel.xy), index);
        if premultiplied.y > 0.0 {
            // Straight alpha can show added light only where it covers the background.
            color.a = max(color.a, clamp(max(color.r, max(color.g, color.b)), 0.0, premultiplied.y));
        }
        all_equal = all_equal && all(color == first);
        weighted += select(saturate(color.a) * vec4f(color.rgb, 1.0), color, is_premultiplied);
        alpha += color.a / SAMPLES;
    }
    return select(vec4f(weighted.rgb / weighted.a, alpha), first, all_equal || weighted.a == 0.0);
}
