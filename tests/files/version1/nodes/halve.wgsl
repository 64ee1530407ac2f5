alias T = vec3f;

/// Halves a value.
/// @category math @synonyms half
fn node(
    /// @default 1 @range 0 2
    x: T,
) -> T {
    return x * 0.5;
}
