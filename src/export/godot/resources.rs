//! The material's `.tres`, and each image's `.import`.

use std::fmt::Write;

use super::inputs::SceneUniform;
use super::shader_passes::ShaderPass;
use super::uniforms;
use crate::export::code::Layout;
use crate::export::model::{ExportModel, Texture};

pub fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", letter as u32),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// The text of the `.tres`. Its paths are relative, so the folder can be anywhere in a project.
pub fn material(model: &ExportModel, shader_passes: &[ShaderPass<'_>]) -> String {
    let mut text = "[gd_resource type=\"ShaderMaterial\" format=3]\n\n".to_owned();
    let mut external = |ty: &str, file: &str, id: &str| {
        _ = writeln!(text, "[ext_resource type=\"{ty}\" path={} id=\"{id}\"]", quoted(&format!("./{file}")));
    };
    let mut values = String::new();
    for uniform in &model.uniforms {
        let constructor = |width: usize| if uniform.is_color { "Color".to_owned() } else { format!("Vector{width}") };
        _ = writeln!(values, "shader_parameter/{} = {}", uniform.identifier, uniforms::value(uniform, constructor));
    }
    for (number, shader_pass) in (1..).zip(shader_passes) {
        external("Shader", &shader_pass.file, &format!("shader_{number}"));
    }
    for (number, texture) in (1..).zip(&model.textures).filter(|(_, texture)| !texture.is_sprite) {
        external("Texture2D", &texture.image.file, &format!("texture_{number}"));
        _ = writeln!(values, "shader_parameter/{} = ExtResource(\"texture_{number}\")", texture.identifier);
    }
    // A resource must come before the one that names it.
    for (position, shader_pass) in shader_passes.iter().enumerate().rev() {
        let number = position + 1;
        _ = match number {
            1 => writeln!(text, "\n[resource]\nresource_name = {}", quoted(&model.name)),
            _ => writeln!(text, "\n[sub_resource type=\"ShaderMaterial\" id=\"pass_{number}\"]"),
        };
        _ = writeln!(text, "render_priority = {}", shader_pass.priority);
        if number < shader_passes.len() {
            _ = writeln!(text, "next_pass = SubResource(\"pass_{}\")", number + 1);
        }
        _ = write!(text, "shader = ExtResource(\"shader_{number}\")\n{values}");
        if !shader_pass.role.is_spatial() {
            text.push_str("shader_parameter/msGrey = Color(0.5, 0.5, 0.5, 0.5)\n");
        }
        if shader_pass.multiplies_3d() {
            text.push_str("shader_parameter/msHasHdr2D = false\n");
        }
        // Godot would add these when it saves, and they would then look like the user's edits.
        for uniform in SceneUniform::read_by(model) {
            _ = writeln!(text, "shader_parameter/{} = {}", uniform.name, uniform.stored(model));
        }
    }
    text
}

/// The text of an `.import`. By default Godot compresses a 3D image, adds mipmaps and recolours transparent texels.
/// The other settings are Godot's defaults, written out so that a user's changes can be detected.
pub fn import(texture: &Texture) -> String {
    format!(include_str!("texture.ini"), has_mips = texture.layout == Layout::Plain)
}
