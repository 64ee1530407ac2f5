//! Numbers and settings that must reach the picture as they were written.

use glam::Vec3;
use matsmith::compile::{Mode, compile};
use matsmith::files::Reads;
use matsmith::graph::{Edit, Graph, OUTPUT};
use matsmith::library::Library;
use matsmith::live::Studio;

use crate::support::*;

fn graph(nodes: &str) -> Graph {
    Graph::parse(&unlit(&format!("[nodes]\n{}", nodes.replace("; ", "\n")), "'@n'")).unwrap()
}

fn value(nodes: &str) -> Vec3 {
    rgb(&draw(&graph(nodes), &ortho("quad", 1)), 0, 0)
}

#[test]
fn an_expressions_numbers_are_floats_unless_an_integer_is_needed() {
    for (code, expected) in [
        ("1/2 * x", 4.0),
        ("pow(x, 1/3)", 2.0),
        ("vec3f(1, 2, x)[2] * (3/4)", 6.0),
        ("f32(i32(x) / 3) + 1/4", 2.25),
        ("f32(1 << 3) * (1/x)", 1.0),
        ("select(0, 1, x > 7) / 2", 0.5),
        ("x * mix(0.2, 0.8, 0.5)", 4.0),
        ("x * smoothstep(0, 1, 1/4)", 1.25),
        ("x + mix(vec3(1, 2, 3), vec3(3, 2, 1), .5)", 10.0),
        ("x * 1e-1 + bitcast<f32>(1065353216)", 1.8),
    ] {
        assert_near(value(&format!("n = {{ type = 'expression', code = '{code}', x = 8 }}")), [expected; 3], 1e-4);
    }
    for (code, expected) in
        [("1/2 * n", 1.5), ("n * 0.5 + vec4f(1, 2, 3, 4)[n]", 5.5), ("pow(n, 2) / 2", 4.5), ("n / 2i", 1.0)]
    {
        let nodes =
            format!("i = {{ type = 'integer', value = 3 }}\nn = {{ type = 'expression', code = '{code}', n = '@i' }}");
        assert_near(value(&nodes), [expected; 3], 1e-4);
    }
}

#[test]
fn an_operator_of_another_language_gets_its_wgsl_form() {
    for (code, help) in [("x^2", "pow("), ("x ** 2", "pow("), ("x > 1 ? x : 0", "select(")] {
        let graph = graph(&format!("n = {{ type = 'expression', code = '{code}' }}"));
        assert_mentions(&compile(&graph, &Library::default(), Mode::Baked).unwrap_err().to_string(), &[help]);
    }
}

#[test]
fn mixed_operators_get_the_brackets_that_a_browser_needs() {
    let nodes = "n = { type = 'expression', code = 'f32(x < 0.0 && x > 9.0 || x > 7.0) + f32(1 << 1 + 1 | 1)', x = 8 }";
    assert_near(value(nodes), [6.0; 3], 1e-4);
    let shader = compile(&graph(nodes), &Library::default(), Mode::Baked).unwrap();
    assert_mentions(&shader.wgsl, &["(x < 0.0 && x > 9.0) || x > 7.0", "(1 << (1 + 1)) | 1"]);
}

#[test]
fn a_name_that_is_used_outside_its_optional_section_is_an_error_on_its_line() {
    let code = "fn node(\n    x: f32,\n// #if glow\n    glow: f32,\n// #end\n) -> f32 {\n    return x + glow;\n}\n";
    let folder = Folder::new();
    for (from, to, message) in [
        ("// #end", "// #endif", "`// #endif` is not a marker"),
        ("// #end", "", "has no `// #end`"),
        ("    return", "// #if glw\n// #end\n    return", "did you mean `glow`"),
    ] {
        folder.write("lamp.wgsl", code.replace(from, to));
        folder.run("check lamp.wgsl").exits(1, &[message]);
    }
    folder.write("lamp.wgsl", code);
    for node in ["type = 'lamp.wgsl'".to_owned(), format!("type = 'wgsl'\ncode = {code:?}")] {
        folder.write("g.graph.toml", unlit(&format!("[nodes.n]\n{node}\nglow = 1"), "'@n'"));
        folder.run("check g.graph.toml").ok();
        folder.write("g.graph.toml", unlit(&format!("[nodes.n]\n{node}"), "'@n'"));
        assert_mentions(&folder.run("check g.graph.toml").err, &["node `n`: line 7 of its code", "`glow`"]);
    }
}

#[test]
fn a_large_int_keeps_its_digits_in_the_live_preview() {
    let graph = graph(
        "i = { type = 'integer', value = -123456789 }; n = { type = 'expression', code = 'f32(i % 1000)', i = '@i' }",
    );
    for mode in [Mode::Live, Mode::Baked] {
        let shader = compile(&graph, &Library::default(), mode).unwrap();
        let picture = Studio::new(gpu()).picture(&graph, &shader, &ortho("quad", 1), &mut Reads::default()).unwrap();
        assert_eq!(picture.pixel(0, 0)[0], -789.0);
    }
}

#[test]
fn hsl_keeps_colours_that_are_brighter_than_white() {
    // The last has a lightness of 1.
    for color in
        [[4.0, 1.0, 0.25], [0.3, 0.1, 1.5], [9.0, 9.0, 9.0], [0.2, 0.5, 0.1], [2.537_155, 0.214_041, 0.214_041]]
    {
        let nodes = format!(
            "hsl = {{ type = 'convert_color', color = {color:?}, to_space = 'hsl' }}; \
             n = {{ type = 'convert_color', color = '@hsl', from_space = 'hsl', to_space = 'linear' }}"
        );
        assert_near(value(&nodes), color, 0.01);
    }
}

#[test]
fn an_assigned_image_keeps_its_parameters_green_and_grid() {
    let folder = Folder::new();
    folder.image("tilt.png", 1, 1, |_, _| [128, 204, 230]);
    folder.image("layers.png", 2, 2, |x, y| [255 * x as u8, 255 * y as u8, 0]);
    let normal = "type = 'normal_map'";
    let layer = "type = 'sample_texture_array'\nlayer = 3";
    for (settings, node, image, expected) in [
        ("green = 'down'", normal, "tilt.png", [0.0, -0.6, 0.8]),
        ("default = { builtin = 'normal', green = 'down' }", normal, "tilt.png", [0.0, -0.6, 0.8]),
        ("grid = [2, 2]", layer, "layers.png", [1.0, 1.0, 0.0]),
        ("default = { builtin = 'white', grid = [2, 2] }", layer, "layers.png", [1.0, 1.0, 0.0]),
    ] {
        folder.write(
            "g.graph.toml",
            unlit(&format!("[params.map]\ntype = 'texture'\n{settings}\n[nodes.n]\n{node}\ntexture = '$map'"), "'@n'"),
        );
        folder.write("m.material.toml", format!("version = 1\ngraph = 'g.graph.toml'\n[params]\nmap = '{image}'\n"));
        for source in [format!("g.graph.toml --set map={image}"), "m.material.toml".to_owned()] {
            let ran = folder.run(&format!("render {source} --mesh quad --ortho --size 2x2 -o out.exr")).ok();
            assert!(!ran.err.contains("warning"), "{}", ran.err);
            assert_near(rgb(&stored(folder.path("out.exr")), 0, 0), expected, 0.01);
        }
    }
}

#[test]
fn an_unknown_key_of_a_parameter_is_named_and_kept() {
    let folder = Folder::new();
    let path = folder.write("g.graph.toml", unlit("[params.gain]\ntype = 'float'\nvalue = 0.7", "'$gain'"));
    folder.run("check g.graph.toml").exits(0, &["`value` is ignored", "`default`"]);
    let mut graph = Graph::load(path).unwrap();
    let param = graph.params()["gain"].clone().with_default(0.5.into());
    graph.apply(Edit::SetParam { name: "gain".to_owned(), param }).unwrap();
    graph.apply(Edit::set(OUTPUT, "alpha", 0.5)).unwrap();
    assert_mentions(&graph.to_text(), &["value = 0.7", "default = 0.5"]);
}

#[test]
fn a_nan_in_a_render_or_a_bake_is_reported() {
    let folder = Folder::new();
    folder.write("g.graph.toml", unlit("[nodes.n]\ntype = 'expression'\ncode = 'sqrt(uv.x - 0.5)'", "'@n'"));
    for command in ["render g.graph.toml --ortho --quality draft", "bake g.graph.toml"] {
        folder
            .run(&format!("{command} --mesh quad --size 4x4 -o out.png"))
            .exits(0, &["warning", "8 pixels are NaN", "(0, 0)"]);
    }
}

#[test]
fn a_nan_is_reported_from_a_lit_input_and_from_alpha_and_so_is_an_int_that_is_too_large() {
    let folder = Folder::new();
    let nan = "version = 1\nnodes.n = { type = 'expression', code = 'sqrt(uv.x - 0.5)' }\n[output]\n";
    for output in [
        "type = 'lit'\nroughness = '@n'",
        "type = 'lit'\nemission = '@n'",
        "type = 'unlit'\nblend = 'blend'\nalpha = '@n'",
    ] {
        folder.write("g.graph.toml", format!("{nan}{output}"));
        folder.run("render g.graph.toml --ortho --mesh quad --size 4x4 -o out.png").exits(0, &["warning", "are NaN"]);
    }
    folder.write("g.graph.toml", unlit("nodes.n = { type = 'integer', value = 3000000000 }", "'@n'"));
    folder.run("check g.graph.toml").exits(1, &["too large for an int"]);
}
