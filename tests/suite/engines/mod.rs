//! Exports as the real engines draw them. These tests are ignored unless `./dev engines` runs them.

mod blender;
mod checks;
mod filtering;
mod gltf;
mod godot;
mod godot_scenes;
mod html;
pub mod lighting;
mod render_state;
mod scenes;
mod site;
mod three;
mod three_shadows;
mod webgpu;

/// The checks that every engine and renderer gets.
macro_rules! checks_of {
    ($($module:ident: $runner:expr),*) => {$(
        mod $module {
            use super::site::Runner;

            #[test]
            #[ignore = "needs the engine"]
            fn gallery_on_a_sphere() {
                super::checks::gallery($runner, &super::site::shot("sphere", true));
            }

            #[test]
            #[ignore = "needs the engine"]
            fn gallery_on_a_knot() {
                super::checks::gallery($runner, &super::site::shot("knot", false));
            }

            #[test]
            #[ignore = "needs the engine"]
            fn node_values() {
                super::checks::node_values($runner);
            }

            #[test]
            #[ignore = "needs the engine"]
            fn node_patterns() {
                super::checks::node_patterns($runner);
            }

            #[test]
            #[ignore = "needs the engine"]
            fn scene_color_and_depth() {
                super::scenes::scene_color_and_depth($runner);
            }

            #[test]
            #[ignore = "needs the engine"]
            fn glass() {
                super::scenes::glass($runner);
            }

            #[test]
            #[ignore = "needs the engine"]
            fn passes() {
                super::scenes::passes($runner);
            }

            #[test]
            #[ignore = "needs the engine"]
            fn effects() {
                super::scenes::effects($runner);
            }

            #[test]
            #[ignore = "needs the engine"]
            fn premultiplied_blending() {
                super::scenes::premultiplied_blending($runner);
            }

            #[test]
            #[ignore = "needs the engine"]
            fn render_state() {
                super::render_state::check($runner);
            }

            #[test]
            #[ignore = "needs the engine"]
            fn sprites() {
                super::scenes::sprites($runner);
            }

            #[test]
            #[ignore = "needs the engine"]
            fn slot_maps() {
                super::scenes::slot_maps($runner);
            }

            #[test]
            #[ignore = "needs the engine"]
            fn filtering() {
                super::filtering::check($runner);
            }

            #[test]
            #[ignore = "needs the engine"]
            fn custom_lighting() {
                super::lighting::custom($runner);
            }

            #[test]
            #[ignore = "needs the engine"]
            fn blender_material() {
                super::blender::materials($runner);
            }

            #[test]
            #[ignore = "needs the engine"]
            fn names_and_numbers() {
                super::checks::names_and_numbers($runner);
            }
        }
    )*};
}

checks_of!(
    forward_plus: Runner::Godot("forward_plus"),
    mobile: Runner::Godot("mobile"),
    compatibility: Runner::Godot("gl_compatibility"),
    webgl: Runner::Three
);
