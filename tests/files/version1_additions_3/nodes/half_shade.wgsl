/// @in_bake
fn for_any_view() -> f32 {
    return 0.25;
}

/// @self_shadow
fn node() -> f32 {
    return 0.5;
}
