// A well-mixed hash of a lattice point, as two numbers in 0..1.
fn hash_cell(cell: vec2f) -> vec2f {
    var v = bitcast<vec2u>(vec2i(cell)) * 1664525u + 1013904223u;
    v.x += v.y * 1664525u;
    v.y += v.x * 1664525u;
    v ^= v >> vec2u(16u);
    v.x += v.y * 1664525u;
    v.y += v.x * 1664525u;
    v ^= v >> vec2u(16u);
    return vec2f(v >> vec2u(8u)) / 16777216.0;
}

// The same hash on a lattice that repeats every `period` cells.
fn hash_tiled_cell(cell: vec2f, period: vec2f) -> vec2f {
    return hash_cell(cell - period * floor((cell + 0.5) / period));
}

// What each axis adds to a lattice point's hash. Neighbours share these, so a noise works them out once.
fn hash_lattice_terms(cell: vec3f, period: vec3f) -> vec3u {
    let wrapped = cell - period * floor((cell + 0.5) / max(period, vec3f(1.0)));
    return bitcast<vec3u>(vec3i(wrapped)) * vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
}

fn hash_of_terms(terms: vec3u, seed: i32) -> vec3f {
    var bits = terms.x + terms.y + terms.z + (bitcast<u32>(seed) * 0x27d4eb2fu + 0x165667b1u);
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    var three = (bits ^ (bits >> 15u)) * vec3u(0x846ca68bu, 0x2c1b3c6du, 0x297a2d39u);
    three = (three ^ (three >> vec3u(16u))) * 0x9e3779b1u;
    return vec3f(three >> vec3u(8u)) / 16777216.0;
}

// Three numbers in 0..1 for a lattice point and a seed. Along an axis whose period is not 0, they repeat.
fn hash_lattice_point(cell: vec3f, period: vec3f, seed: i32) -> vec3f {
    return hash_of_terms(hash_lattice_terms(cell, period), seed);
}

fn hash_lattice_point_2d(cell: vec2f, period: vec2f, seed: i32) -> vec3f {
    return hash_lattice_point(vec3f(cell, 0.0), vec3f(period, 0.0), seed);
}

// The period of a pattern's random numbers. Only a whole number of cells can tile across the UV square.
fn period_if_whole(count: vec2f) -> vec2f {
    return select(vec2f(0.0), abs(count), fract(count) == vec2f(0.0));
}

// Two numbers in 0..1 for a lattice point, which give Unity's noises their patterns.
fn hash_cell_as_unity(cell: vec2f) -> vec2f {
    let bits = bitcast<vec2u>(vec2i(cell));
    let row = bits.y ^ 0x41c64e6du;
    let product = (bits.x + row) * row;
    let mixed = (product ^ (product >> 5u)) * 0x27d4eb2du;
    return vec2f(vec2u(mixed, row ^ (mixed << 3u)) >> vec2u(8u)) / 16777215.0;
}
