//! Gestures on the canvas.

use eframe::egui::PointerButton::{Primary, Secondary};
use eframe::egui::{Event, Key, Modifiers, Pos2, Rect, pos2, vec2};

use super::driver::*;
use crate::support::{Folder, unlit};

const EMPTY_SPOT: Pos2 = pos2(420.0, 560.0);

#[test]
fn search_knows_synonyms_and_offers_a_loose_wire_only_what_fits() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, CHAIN);
    user.right_click_at(EMPTY_SPOT);
    user.write("lerp");
    assert!(user.sees("Mix") && user.sees("Blends"));
    user.key(Key::Enter);
    user.add("smthstp", pos2(150.0, 500.0));
    user.add("texture", pos2(150.0, 90.0));

    user.drag(user.socket("texture.out", true), pos2(400.0, 90.0));
    assert!(user.sees("Sample Texture") && !user.sees("Multiply"));
    user.key(Key::ArrowDown);
    user.click("Normal Map");
    let saved = user.saved();
    assert_eq!(saved.keys("nodes"), ["coords", "twice", "mix", "smoothstep", "texture", "normal_map"]);
    assert_eq!(saved.at("nodes/normal_map/texture"), "@texture");

    user.drag(user.socket("twice.b", false), pos2(820.0, 600.0));
    user.write("mip");
    user.key(Key::Escape);
    assert_eq!(user.saved().0.to_string(), saved.0.to_string());
}

#[test]
fn wires_that_cannot_work_are_refused_with_the_reason() {
    let folder = Folder::new();
    let text = CHAIN.replace(
        "[output]",
        "[nodes.image]\ntype = \"texture\"\n[nodes.wave]\ntype = \"sin\"\nx = \"@twice\"\n[output]",
    ) + "image = [0, 260]\nwave = [300, 260]\n";
    let mut user = User::editing(&folder, &text);
    for (output, input, reason) in [
        ("image.out", "twice.b", "Sample Texture"),
        ("wave.out", "twice.b", "a loop"),
        ("twice.out", "twice.b", "itself"),
    ] {
        user.carry(user.socket(output, true), user.socket(input, false), Primary);
        assert!(user.sees(reason), "{reason}");
        user.let_go(Primary);
    }
    assert_eq!(user.saved().0.to_string(), text);
}

#[test]
fn a_wire_is_picked_up_moved_cut_and_rerouted() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, CHAIN);
    user.drag(user.socket("twice.a", false), user.socket("twice.b", false));
    let saved = user.saved();
    assert_eq!([saved.at("nodes/twice/a"), saved.at("nodes/twice/b")], ["", "@coords"]);

    user.clicks(user.on_wire("coords.out", "twice.b"), Primary, 2);
    let saved = user.saved();
    assert_eq!([saved.at("nodes/reroute/x"), saved.at("nodes/twice/b")], ["@coords", "@reroute"]);

    user.drag(user.socket("twice.b", false), EMPTY_SPOT);
    user.click_at(user.on_wire("twice.out", ".output.color"));
    user.key(Key::Delete);
    let saved = user.saved();
    assert_eq!([saved.at("nodes/twice/b"), saved.at("output/color")], ["", ""]);
}

#[test]
fn a_node_dropped_on_a_wire_goes_into_it_and_can_leave_without_a_gap() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, CHAIN);
    user.add("one minus", EMPTY_SPOT);
    user.drag(user.header("one_minus"), user.on_wire("twice.out", ".output.color"));
    let saved = user.saved();
    assert_eq!([saved.at("nodes/one_minus/x"), saved.at("output/color")], ["@twice", "@one_minus"]);

    user.hold(Modifiers::SHIFT);
    user.click_at(user.header("twice"));
    user.keys(CTRL, Key::Delete);
    let saved = user.saved();
    assert_eq!((saved.keys("nodes"), saved.at("output/color")), (vec!["coords"], "@coords".to_owned()));
}

#[test]
fn inline_editors_take_commas_drags_and_options() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, CHAIN);
    user.fill("twice.b", "0,25");
    user.fill("twice.b", "a lot");
    user.click("coords.channel");
    user.click("2");
    let slider = user.rect(".output.alpha");
    user.drag(slider.center(), slider.center() - vec2(slider.width() / 4.0, 0.0));
    let saved = user.saved();
    assert_eq!([saved.at("nodes/twice/b"), saved.at("nodes/coords/channel")], ["0.25", "2"]);
    assert!((saved.at("output/alpha").parse::<f32>().unwrap() - 0.75).abs() < 0.01);

    user.right_click_at(user.rect("twice.b").center());
    user.click("Edit As");
    user.click("Vector 3");
    user.fill("twice.b y", "-1,5");
    assert_eq!(user.saved().at("nodes/twice/b"), "[0.25, -1.5, 0.25]");
}

#[test]
fn dragging_a_value_or_a_node_compiles_nothing_and_is_one_undo_step() {
    let folder = Folder::new();
    let text = unlit("[nodes.level]\ntype = \"float\"\nvalue = 0", "\"@level\"");
    let mut user = User::editing(&folder, &text);
    let (checks, shaders) = user.editor().compilations();
    user.drag(user.header("level"), user.header("level") + vec2(-30.0, 120.0));
    let field = user.rect("level.value").center();
    user.carry(field, field + vec2(50.0, 0.0), Primary);
    // Fifty points at 0.01 each make 0.5, and the picture has it before the button is let go.
    assert_eq!(user.preview_centre(), [188; 3]);
    assert_eq!(user.editor().compilations(), (checks, shaders));
    user.let_go(Primary);
    assert_eq!(user.editor().compilations().1, shaders);

    user.keys(CTRL, Key::Z);
    assert_eq!(user.preview_centre(), [0; 3]);
    user.keys(CTRL, Key::Z);
    assert_eq!(user.saved().0.to_string(), text);
    user.keys(CTRL_SHIFT, Key::Z);
    user.keys(CTRL, Key::Y);
    assert_eq!(user.saved().at("nodes/level/value"), "0.5");
}

#[test]
fn a_box_selects_nodes_to_move_align_and_duplicate() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, CHAIN);
    user.drag(user.node("twice").right_bottom() + vec2(20.0, 60.0), user.node("coords").center());
    user.drag(user.header("coords"), user.header("coords") + vec2(0.0, 230.0));
    let saved = user.saved();
    assert_eq!(
        ["coords", "twice", ".output"].map(|id| saved.point(&format!("layout/{id}"))),
        [vec2(0.0, 230.0), vec2(340.0, 230.0), vec2(760.0, 0.0)]
    );

    user.keys(Modifiers::SHIFT, Key::ArrowRight);
    assert_eq!(user.saved().point("layout/coords").x, 340.0);
    assert!(!user.node("coords").intersects(user.node("twice")));

    user.keys(CTRL, Key::D);
    let saved = user.saved();
    assert_eq!(
        [saved.at("nodes/twice_2/a"), saved.at("nodes/twice_2/b"), saved.at("output/color")],
        ["@coords_2", "2", "@twice"]
    );
}

#[test]
fn nodes_travel_between_windows_as_toml() {
    let here = Folder::new();
    let there = Folder::new();
    let image = here.image("art/red.png", 2, 2, |_, _| [255, 0, 0]);
    let body = "[params.map]\ntype = \"texture\"\ndefault = \"red.png\"\n[nodes.read]\ntype = \"sample_texture\"\ntexture = \"$map\"";
    let mut first = User::editing(&here, &unlit(body, "\"@read.rgb\""));
    first.click_at(first.header("read"));
    first.send(Event::Cut);
    assert!(first.saved().keys("nodes").is_empty());
    assert_eq!(Saved(first.clipboard.parse().unwrap()).at("nodes/read/texture"), "$map");

    let mut second = User::editing(&there, &unlit("", "0"));
    second.move_to(pos2(200.0, 200.0));
    second.send(Event::Paste("not a graph".to_owned()));
    second.settle();
    assert!(second.sees("holds no nodes"));
    second.send(Event::Paste(first.clipboard.clone()));
    second.settle();
    assert!(second.node("read").min.distance(pos2(200.0, 200.0)) < 2.0);
    second.wire("read.rgb", ".output.color");
    assert_eq!(second.preview_centre(), [255, 0, 0]);
    assert_eq!(there.path("art").join(second.saved().at("params/map/default")).canonicalize().unwrap(), image);
}

#[test]
fn frames_carry_their_nodes_and_notes_keep_their_text() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, CHAIN);
    user.click_at(user.header("twice"));
    user.keys(CTRL, Key::G);
    user.enter("Scale");
    user.move_to(pos2(100.0, 80.0));
    user.key(Key::N);
    user.write("Mind the \"seam\"");
    user.click_at(EMPTY_SPOT);
    let before = user.saved().point("layout/.notes/frame/at");

    let title = user.rect("Scale").center();
    user.drag(title, title + vec2(20.0, 200.0));
    let saved = user.saved();
    assert_eq!(saved.point("layout/.notes/frame/at") - before, vec2(20.0, 200.0));
    assert_eq!([saved.point("layout/twice"), saved.point("layout/coords")], [vec2(360.0, 200.0), vec2(0.0, 0.0)]);
    assert_eq!(
        [saved.at("layout/.notes/frame/text"), saved.at("layout/.notes/note/text")],
        ["Scale", "Mind the \"seam\""]
    );

    user.key(Key::Delete);
    let saved = user.saved();
    assert_eq!((saved.keys("layout/.notes"), saved.keys("nodes").len()), (vec!["note"], 2));
}

#[test]
fn a_frame_takes_a_colour_from_its_menu_and_keeps_it_in_a_copy() {
    let folder = Folder::new();
    let frame = "[layout.\".notes\".box]\ntext = \"Box\"\nframe = true\nat = [0, 260]\nsize = [200, 90]\n";
    let mut user = User::editing(&folder, &format!("{CHAIN}\n{frame}"));
    let title = user.rect("Box");
    user.right_click_at(title.center());
    user.click("Green");
    assert_eq!(user.saved().at("layout/.notes/box/color"), "#5cb85c");
    let [red, green, blue] = user.screenshot().at(title.center_bottom()).map(i32::from);
    assert!(green > red + 12 && green > blue + 8, "{red}, {green}, {blue}");

    user.send(Event::Copy);
    user.settle();
    let copied = user.clipboard.clone();
    user.right_click_at(title.center());
    user.click("Remove Colour");
    assert!(!user.saved().keys("layout/.notes/box").contains(&"color"));
    user.send(Event::Paste(copied));
    user.settle();
    let colors = Vec::from_iter(user.graph().notes().values().map(|note| note.color.map(|color| color.0)));
    assert_eq!(colors, [None, Some([0x5c, 0xb8, 0x5c])]);
}

#[test]
fn a_frame_takes_a_colour_from_the_eyedropper() {
    let folder = Folder::new();
    let frame = "[layout.\".notes\".box]\ntext = \"Box\"\nframe = true\nat = [0, 260]\nsize = [200, 90]\n";
    let mut user = User::editing(&folder, &format!("{CHAIN}\n{frame}"));
    let beside_the_menu = pos2(3.0, 895.0);
    let shown = user.screenshot().at(beside_the_menu);
    user.right_click_at(user.rect("Box").center());
    user.click("Other Colour");
    user.click("Eyedropper");
    user.click_at(beside_the_menu);
    user.key(Key::Escape);
    assert_eq!(user.graph().notes()["box"].color.map(|color| color.0), Some(shown));
}

#[test]
fn a_portal_replaces_a_wire_and_leaves_the_shader_as_it_was() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, CHAIN);
    let shader = folder.run(&format!("compile {FILE}")).ok().out;
    user.move_to(user.on_wire("twice.out", ".output.color"));
    user.key(Key::O);
    user.key(Key::F2);
    user.enter("pattern");
    let saved = user.saved();
    assert_eq!(
        [saved.at("nodes/pattern/x"), saved.at("nodes/portal_exit/x"), saved.at("output/color")],
        ["@twice", "@pattern", "@portal_exit"]
    );
    assert_eq!(folder.run(&format!("compile {FILE}")).ok().out, shader);

    user.drag(user.socket(".output.alpha", false), pos2(700.0, 560.0));
    user.enter("pattern");
    let saved = user.saved();
    assert_eq!([saved.at("nodes/portal_exit_2/x"), saved.at("output/alpha")], ["@pattern", "@portal_exit_2"]);
}

#[test]
fn layout_runs_left_to_right_and_is_no_edit_until_asked_for() {
    let folder = Folder::new();
    let text = CHAIN.split("[layout]").next().unwrap();
    let mut user = User::editing(&folder, text);
    let is_in_order = |user: &User| {
        user.node("coords").right() < user.node("twice").left()
            && user.node("twice").right() < user.node(".output").left()
    };
    assert!(is_in_order(&user));
    assert_eq!(user.saved().0.to_string(), text);

    user.drag(user.header("coords"), pos2(850.0, 520.0));
    assert!(!is_in_order(&user));
    user.key(Key::L);
    assert!(is_in_order(&user));
    assert_eq!(user.saved().keys("layout").len(), 3);
}

#[test]
fn the_view_pans_zooms_frames_and_finds_without_touching_the_file() {
    let folder = Folder::new();
    let text = CHAIN.replace("[output]", "[nodes.faraway]\ntype = \"time\"\n[output]") + "faraway = [2600, 1500]\n";
    let mut user = User::editing(&folder, &text);
    let canvas = Rect::from_min_max(pos2(0.0, 50.0), pos2(1020.0, 700.0));
    assert!(canvas.contains_rect(user.node("faraway")) && !user.sees("Minimap"));

    // Far out, a socket is still large enough to hit.
    assert!(user.node("twice").width() < 80.0);
    user.drag(user.socket("faraway.out", true) + vec2(5.0, 5.0), user.socket("twice.b", false));
    assert_eq!(user.graph().input("twice", "b"), Some(&"@faraway".into()));
    user.keys(CTRL, Key::Z);

    let under_pointer = user.node("twice").center();
    let width = user.node("twice").width();
    user.move_to(under_pointer);
    user.wheel(3.0);
    assert!(user.node("twice").width() > 1.3 * width && user.node("twice").center().distance(under_pointer) < 2.0);
    user.carry(under_pointer, under_pointer + vec2(200.0, 120.0), Secondary);
    user.let_go(Secondary);
    assert!(user.node("twice").center().distance(under_pointer + vec2(200.0, 120.0)) < 2.0);

    user.keys(CTRL, Key::F);
    user.enter("faraw");
    assert!(canvas.contains_rect(user.node("faraway")) && !canvas.intersects(user.node("coords")));
    user.click_at(user.rect("Minimap").left_top() + vec2(14.0, 14.0));
    assert!(canvas.contains_rect(user.node("coords")));
    user.key(Key::A);
    assert!(canvas.contains_rect(user.node("coords").union(user.node("faraway"))));
    assert_eq!(user.saved().0.to_string(), text);
}

#[test]
fn an_output_that_only_adds_light_has_a_thumbnail() {
    let folder = Folder::new();
    let graph = unlit("", "\"#c86432\"") + "\nalpha = 0\nblend = 'premultiplied'";
    let mut user = User::editing(&folder, &graph);
    let above_ports = user.node(".output").with_max_y(user.socket(".output.color", false).y - 12.0);
    assert!(user.screenshot().count(above_ports, |pixel| pixel == [200, 100, 50]) > 3000);
}

#[test]
fn thumbnails_are_live_and_any_output_goes_to_the_preview() {
    let folder = Folder::new();
    let body = "[nodes.paint]\ntype = \"color\"\nvalue = \"#c86432\"\n[nodes.parts]\ntype = \"split\"\nx = \"@paint\"";
    let mut user = User::editing(&folder, &unlit(body, "\"@paint\""));
    let painted = |user: &mut User, color: [u8; 3]| {
        let rect = user.node("paint");
        user.screenshot().count(rect.with_max_y(user.socket("paint.value", false).y - 12.0), |pixel| pixel == color)
            as f32
    };
    let square = painted(&mut user, [200, 100, 50]);
    user.click_at(user.header("paint"));
    user.key(Key::T);
    let disc = painted(&mut user, [200, 100, 50]);
    assert!(square > 5000.0 && (0.6..0.8).contains(&(disc / square)), "{square}, {disc}");
    user.click("paint.value");
    user.fill("Hex", "#3264c8");
    user.key(Key::Escape);
    assert_eq!(painted(&mut user, [50, 100, 200]), disc);
    user.click("Thumbnail of paint");
    assert_eq!(painted(&mut user, [50, 100, 200]), 0.0);
    assert_eq!(user.saved().at("layout/.thumbnails/paint"), "folded");

    user.move_to(user.socket("parts.z", true));
    user.key(Key::P);
    assert_eq!(user.preview_centre(), [200; 3]);
    user.click("Showing parts.z");
    assert_eq!(user.preview_centre(), [50, 100, 200]);
}

#[test]
fn every_action_is_in_a_menu_with_its_key_and_an_idle_editor_sleeps() {
    let folder = Folder::new();
    let mut user = User::editing(&folder, CHAIN);
    user.click("Edit");
    assert!(user.sees("Duplicate Ctrl+D") && user.sees("Undo Ctrl+Z"));
    user.click("Select All");
    user.click("Edit");
    user.click("Delete with Reconnect");
    assert_eq!(user.graph().nodes().count(), 1);
    user.move_to(EMPTY_SPOT);
    user.until("the editor to stop asking for frames", |user| !user.harness.ctx.has_requested_repaint());
    user.harness.run_steps(30);
    assert!(!user.harness.ctx.has_requested_repaint());
}
