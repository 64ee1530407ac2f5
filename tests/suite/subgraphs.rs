//! Graphs as nodes.

use matsmith::graph::Graph;

use crate::support::*;

/// `x * by + 1`, at any width.
pub const SCALE: &str = r#"version = 1
[params]
x = { type = "any" }
by = { type = "float", default = 2, former_names = ["factor"] }
[nodes]
scaled = { type = "multiply_add", a = "$x", b = "$by", c = 1 }
[output]
type = "subgraph"
out = "@scaled"
"#;

pub fn subgraph(body: &str, outputs: &str) -> String {
    format!("version = 1\n{body}\n[output]\ntype = \"subgraph\"\n{outputs}\n")
}

fn middle(graph: &Graph) -> glam::Vec3 {
    rgb(&draw(graph, &ortho("quad", 3)), 1, 1)
}

#[test]
fn nested_subgraphs_are_functions_with_one_for_each_width() {
    let folder = Folder::new();
    folder.write("nodes/scale.graph.toml", SCALE);
    let both = r#"[params]
x = { type = "any" }
[nodes]
first = { type = "scale", x = "$x" }
second = { type = "scale", x = "@first", factor = 3 }"#;
    folder.write("parts/both.graph.toml", subgraph(both, "last = \"@second\"\nfirst = \"@first\""));
    let graph = folder.graph(&unlit(
        r#"[nodes]
wide = { type = "parts/both.graph.toml", x = [1, 2, 3] }
narrow = { type = "parts/both.graph.toml", x = 0.5 }
again = { type = "scale", x = "@narrow.first" }
sum = { type = "add", a = "@wide", b = "@again" }"#,
        "\"@sum\"",
    ));
    // 3 (2x + 1) + 1, plus 2 × 2 + 1.
    assert_near(middle(&graph), [15.0, 21.0, 27.0], 1e-2);
    assert_eq!(folder.run("compile test.graph.toml").ok().out.matches("fn scale").count(), 2);
}

#[test]
fn a_subgraph_reads_its_own_image_or_its_users_and_the_geometry_by_default() {
    let folder = Folder::new();
    folder.image("nodes/own.png", 2, 1, |x, _| [[255, 0, 0], [0, 255, 0]][x as usize]);
    folder.image("given.png", 1, 1, |_, _| [0, 0, 128]);
    let body = r#"[params]
image = { type = "texture", default = "own.png" }
uv = { type = "vec2" }
[nodes]
read = { type = "sample_texture", texture = "$image", uv = "$uv", filter = "nearest" }"#;
    folder.write("nodes/look.graph.toml", subgraph(body, "color = \"@read.rgb\""));
    let nodes = "[nodes]\na = { type = \"look\" }\nb = { type = \"look\", image = \"given.png\" }\n\
        sum = { type = \"add\", a = \"@a\", b = \"@b\" }";
    let picture = draw(&folder.graph(&unlit(nodes, "\"@sum\"")), &ortho("quad", 2));
    assert_near(rgb(&picture, 0, 0), [1.0, 0.0, decode_srgb(128)], 2e-3);
    assert_near(rgb(&picture, 1, 0), [0.0, 1.0, decode_srgb(128)], 2e-3);
}

#[test]
fn a_subgraph_is_the_body_of_a_loop_and_knows_what_is_connected() {
    let folder = Folder::new();
    folder.write("nodes/scale.graph.toml", SCALE);
    let body = "[params]\nx = { type = \"float\" }\n[nodes]\n\
        n = { type = \"if_connected\", input = \"$x\", connected = \"$x\", otherwise = 7 }";
    folder.write("nodes/or_seven.graph.toml", subgraph(body, "out = \"@n\""));
    let nodes = r#"[nodes]
state = { type = "repeat_state" }
step = { type = "scale", x = "@state.value" }
looped = { type = "repeat", body = "@step", count = 4 }
without = { type = "or_seven" }
with = { type = "or_seven", x = 3 }
all = { type = "combine", x = "@looped.x", y = "@without", z = "@with" }"#;
    assert_near(middle(&folder.graph(&unlit(nodes, "\"@all\""))), [15.0, 7.0, 3.0], 1e-2);
}

#[test]
fn a_graph_that_includes_itself_is_told_the_chain() {
    let folder = Folder::new();
    for (name, uses) in [("ping", "pong"), ("pong", "ping")] {
        let body = format!("[nodes]\nnext = {{ type = \"{uses}\" }}");
        folder.write(&format!("nodes/{name}.graph.toml"), subgraph(&body, "out = \"@next\""));
    }
    folder.graph(&unlit("[nodes]\nn = { type = \"ping\" }", "\"@n\""));
    let chain = "ping.graph.toml → pong.graph.toml → ping.graph.toml";
    folder.run("compile test.graph.toml").exits(1, &["cannot include itself", chain]);
    folder.run("check nodes/ping.graph.toml").exits(1, &[chain]);
}

#[test]
fn an_error_deep_down_has_its_own_line_and_the_path_to_it_and_spares_other_graphs() {
    let folder = Folder::new();
    folder.write("nodes/scale.graph.toml", SCALE.replace("$by", "$bye"));
    folder.write("nodes/outer.graph.toml", subgraph("[nodes]\ninner = { type = \"scale\" }", "out = \"@inner\""));
    folder.graph(&unlit("[nodes]\ntop = { type = \"outer\" }", "\"@top\""));
    let path = "node `top`: in `outer.graph.toml`, node `inner`: in `scale.graph.toml`, node `scaled`, port `b`";
    folder.run("check test.graph.toml").exits(1, &["scale.graph.toml:6", "did you mean `by`", path]);
    folder.graph(&unlit("[nodes]\ntop = { type = \"sin\" }", "\"@top\""));
    folder.run("check test.graph.toml").ok();
}
