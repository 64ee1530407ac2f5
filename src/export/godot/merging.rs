//! Updates a `.tres`, `.tscn` or `.import` that Godot has rewritten, keeping its uid and the user's settings.

use std::path::Path;

use super::config::{Config, Entry, Section};
use super::resources::quoted;
use crate::files;
use crate::outputs::{SHADER_KEY, Settings, SettingsFormat};

/// The setting that lists a material's shaders, in draw order.
const PASSES_KEY: &str = "passes";
const NEXT_PASS: &str = "next_pass";
const EXTERNAL: &str = "ext_resource";
const EMBEDDED: &str = "sub_resource";

/// Reads and updates the settings in an `.import` file.
pub struct ImportFormat;

impl SettingsFormat for ImportFormat {
    fn is_sidecar(&self) -> bool {
        true
    }

    fn read(&self, text: &str) -> Option<Settings> {
        let config = Config::parse(text)?;
        config.find("remap")?;
        let params = config.sections.iter().filter(|section| section.kind() == "params").flat_map(Section::properties);
        Some(params.map(|entry| (entry.key.clone(), entry.value().to_owned())).collect())
    }

    fn update(&self, text: &str, generated: &str, keys: &[&str]) -> Option<String> {
        let mut config = Config::parse(text)?;
        let wanted = self.read(generated)?;
        let params = config.sections.iter_mut().find(|section| section.kind() == "params")?;
        for &key in keys {
            params.set(key, "=", wanted.get(key).map(String::as_str));
        }
        Some(config.to_string())
    }
}

/// Reads a `.tscn`. Its one setting is its script, and all else that it holds is the user's.
pub struct SceneFormat;

impl SettingsFormat for SceneFormat {
    fn is_sidecar(&self) -> bool {
        false
    }

    fn read(&self, text: &str) -> Option<Settings> {
        let config = Config::parse(text)?;
        config.find("gd_scene")?;
        let root = &config.sections[config.find("node")?];
        let script = &config.sections[config.find_id(EXTERNAL, resource_id("ExtResource", root.get("script")?)?)?];
        let file = script.attribute("path")?.rsplit('/').next()?;
        let mut settings = Settings::from([(SHADER_KEY.to_owned(), file.to_owned())]);
        let is_setting = |entry: &&Entry| !["script", "material"].contains(&entry.key.as_str());
        settings
            .extend(root.properties().filter(is_setting).map(|entry| (entry.key.clone(), entry.value().to_owned())));
        let nodes = config.sections.iter().filter(|section| section.kind() == "node");
        settings.insert("nodes".to_owned(), nodes.count().to_string());
        Some(settings)
    }

    fn update(&self, text: &str, generated: &str, keys: &[&str]) -> Option<String> {
        if !keys.contains(&SHADER_KEY) {
            return Some(text.to_owned());
        }
        let mut config = Config::parse(text)?;
        let root = config.find("node")?;
        let id = resource_id("ExtResource", config.sections[root].get("script")?)?.to_owned();
        let file = self.read(generated)?.remove(SHADER_KEY)?;
        let script = config.find_id(EXTERNAL, &id)?;
        config.sections[script].header = format!("[{EXTERNAL} type=\"Script\" path=\"./{file}\" id=\"{id}\"]");
        Some(config.to_string())
    }

    fn refers_to(&self, text: &str, file: &Path) -> bool {
        MaterialFormat.refers_to(text, file)
    }
}

/// Reads and updates a `.tres`. A setting's key is its property name, prefixed with `passN/` outside the main pass.
pub struct MaterialFormat;

impl SettingsFormat for MaterialFormat {
    fn is_sidecar(&self) -> bool {
        false
    }

    fn read(&self, text: &str) -> Option<Settings> {
        let material = Material::parse(text)?;
        let passes = material.passes()?;
        let shaders: Vec<&str> = passes.iter().map(|pass| pass.shader.as_str()).collect();
        let mut settings = Settings::from([
            (SHADER_KEY.to_owned(), shaders[0].to_owned()),
            (PASSES_KEY.to_owned(), shaders.join("/")),
            ("comments".to_owned(), material.0.comments()),
        ]);
        for (position, pass) in passes.iter().enumerate() {
            // The last pass's `next_pass` is the user's own.
            let is_setting =
                |entry: &&Entry| entry.key != "shader" && (entry.key != NEXT_PASS || position + 1 == passes.len());
            for entry in material.0.sections[pass.section].properties().filter(is_setting) {
                let prefix = if is_pass_property(&entry.key) { pass.prefix() } else { String::new() };
                let value = material.file_of(entry.value()).unwrap_or(entry.value());
                settings.insert(prefix + &entry.key, value.to_owned());
            }
        }
        Some(settings)
    }

    fn update(&self, text: &str, generated: &str, keys: &[&str]) -> Option<String> {
        let mut material = Material::parse(text)?;
        let generated = Material::parse(generated)?;
        if keys.contains(&PASSES_KEY) {
            material.rechain(&generated)?;
        }
        for wanted in generated.passes()? {
            let prefix = wanted.prefix();
            let properties =
                keys.iter().filter_map(|key| key.strip_prefix(&prefix)).filter(|key| is_pass_property(key));
            for property in properties {
                let value = generated.0.sections[wanted.section].get(property);
                let value = value.map(|value| material.adopt(value, &generated));
                if let Some(pass) = material.passes()?.into_iter().find(|pass| pass.prefix() == prefix) {
                    material.0.sections[pass.section].set(property, " = ", value.as_deref());
                }
            }
        }
        if !keys.is_empty() {
            material.drop_unused_files();
        }
        Some(material.0.to_string())
    }

    fn parameter_line(&self, identifier: &str) -> Option<String> {
        Some(format!("shader_parameter/{identifier} ="))
    }

    fn refers_to(&self, text: &str, file: &Path) -> bool {
        text.contains(&quoted(&format!("/{}", files::name_of(file)))[1..])
    }

    fn with_id_of(&self, replaced: &str, generated: &str) -> String {
        let header = Section { header: replaced.lines().next().unwrap_or_default().to_owned(), entries: Vec::new() };
        match header.attribute("uid") {
            Some(uid) => generated.replacen("]\n", &format!(" uid=\"{uid}\"]\n"), 1),
            None => generated.to_owned(),
        }
    }
}

/// Whether a property goes with its shader when the order of the passes changes.
fn is_pass_property(property: &str) -> bool {
    property.starts_with("shader_parameter/") || property == "render_priority"
}

/// The id in a value such as `ExtResource("id")`.
fn resource_id<'v>(constructor: &str, value: &'v str) -> Option<&'v str> {
    Some(value.strip_prefix(constructor)?.trim_matches(['(', ')', '"', ' ']))
}

struct Material(Config);

/// One of the export's own materials in the chain.
struct Pass {
    section: usize,
    /// The shader's file name.
    shader: String,
}

impl Pass {
    fn prefix(&self) -> String {
        let part = self.shader.strip_suffix(".gdshader").and_then(|stem| stem.rsplit_once(".pass"));
        let number = part.and_then(|(_, number)| number.parse::<u32>().ok());
        number.map(|number| format!("pass{number}/")).unwrap_or_default()
    }
}

impl Material {
    fn parse(text: &str) -> Option<Self> {
        let config = Config::parse(text)?;
        (config.sections[config.find("gd_resource")?].attribute("type")? == "ShaderMaterial").then_some(Self(config))
    }

    fn external(&self, value: &str) -> Option<&Section> {
        Some(&self.0.sections[self.0.find_id(EXTERNAL, resource_id("ExtResource", value)?)?])
    }

    /// The name of the file that a value refers to, or its path if it is not in the shader's folder. Names are
    /// compared because Godot rewrites relative paths and ids.
    fn file_of(&self, value: &str) -> Option<&str> {
        let path_of = |value: &str| self.external(value)?.attribute("path");
        let path = path_of(value)?;
        let (folder, name) = path.rsplit_once('/')?;
        let (shader_folder, _) = path_of(self.0.sections[self.0.find("resource")?].get("shader")?)?.rsplit_once('/')?;
        Some(if folder == shader_folder || [folder, shader_folder].contains(&".") { name } else { path })
    }

    /// The chain of exported passes. Never empty: the first is the main resource.
    fn passes(&self) -> Option<Vec<Pass>> {
        let mut passes: Vec<Pass> = Vec::new();
        let mut next = Some(self.0.find("resource")?);
        while let Some(section) = next.filter(|next| passes.iter().all(|pass| pass.section != *next)) {
            let own = &self.0.sections[section];
            passes.push(Pass { section, shader: self.file_of(own.get("shader")?)?.to_owned() });
            let id = own.get(NEXT_PASS).and_then(|value| resource_id("SubResource", value));
            next = id.filter(|id| id.starts_with("pass_")).and_then(|id| self.0.find_id(EMBEDDED, id));
        }
        Some(passes)
    }

    /// Rewrites a value from `other` for this file, declaring any external resource that it refers to.
    fn adopt(&mut self, value: &str, other: &Self) -> String {
        let Some(external) = other.external(value) else { return value.to_owned() };
        let [ty, path, id] = ["type", "path", "id"].map(|name| external.attribute(name).unwrap_or_default());
        let id = crate::graph::free_name(id, |id| self.0.find_id(EXTERNAL, id).is_some());
        let header = format!("[{EXTERNAL} type=\"{ty}\" path=\"{path}\" id=\"{id}\"]");
        let position = self.0.find(EXTERNAL).unwrap_or_default();
        self.0.sections.insert(position, Section { header, entries: Vec::new() });
        format!("ExtResource(\"{id}\")")
    }

    /// Rebuilds the chain to match `generated`. Passes keep their parameters, and the user's `next_pass` stays last.
    fn rechain(&mut self, generated: &Self) -> Option<()> {
        let old = self.passes()?;
        let old_sections = self.0.sections.clone();
        let users_pass = old_sections[old.last()?.section].get(NEXT_PASS);
        let mut positions = 0..;
        self.0.sections.retain(|_| positions.next().is_some_and(|at| old.iter().all(|pass| pass.section != at)));
        // A resource must come before the one that names it.
        for (position, wanted) in generated.passes()?.iter().enumerate().rev() {
            let template = &generated.0.sections[wanted.section];
            let mut section = if position == 0 { &old_sections[old[0].section] } else { template }.clone();
            section.entries.retain(|entry| !is_pass_property(&entry.key));
            section.set(NEXT_PASS, " = ", template.get(NEXT_PASS).or(users_pass));
            section.set("shader", " = ", Some(&self.adopt(template.get("shader")?, generated)));
            let before = old.iter().filter(|pass| pass.prefix() == wanted.prefix());
            let kept = before.flat_map(|pass| old_sections[pass.section].properties());
            for entry in kept.filter(|entry| is_pass_property(&entry.key)) {
                section.set(&entry.key, " = ", Some(entry.value()));
            }
            self.0.sections.push(section);
        }
        Some(())
    }

    /// Godot refuses to load a resource that declares a missing file.
    fn drop_unused_files(&mut self) {
        let entries = self.0.sections.iter().flat_map(Section::properties);
        let values: String = entries.map(Entry::value).collect();
        let is_used = |id: &str| values.contains(&format!("\"{id}\""));
        self.0.sections.retain(|section| section.kind() != EXTERNAL || section.attribute("id").is_none_or(is_used));
    }
}
