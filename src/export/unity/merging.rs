//! Updates a `.mat` or `.meta` that Unity has rewritten, keeping the user's settings.

use std::path::Path;

use super::ids::stored_guid;
use super::yaml::Yaml;
use crate::outputs::{SHADER_KEY, Settings, SettingsFormat};

const SHADER: &str = "Material/m_Shader";
/// The path prefix of a material's properties.
const PROPERTIES: &str = "Material/m_SavedProperties/";
const FIELDS: &str = "Material/";
/// The setting that holds all of a material's keywords. They change together, as an enum's exclude each other.
const KEYWORDS_KEY: &str = "keywords";
/// An export writes the keywords on one line, and Unity rewrites them as a list.
const KEYWORD_LINE: &str = "Material/m_ShaderKeywords";
const KEYWORD_LIST: &str = "Material/m_ValidKeywords";
/// The other fields that a material's inspector shows, each with its default.
const SWITCHES: [(&str, &str); 3] =
    [("m_CustomRenderQueue", "-1"), ("m_EnableInstancingVariants", "0"), ("m_DoubleSidedGI", "0")];

/// Whether a path is a version number, which Unity raises whenever it upgrades a file.
fn is_version(path: &str) -> bool {
    path.ends_with("/serializedVersion")
}

/// A material's keywords, sorted.
fn keywords(yaml: &Yaml) -> Vec<&str> {
    let line = yaml.values().filter(|(path, _)| path == KEYWORD_LINE).flat_map(|(_, words)| words.split_whitespace());
    let mut keywords: Vec<&str> = line.chain(yaml.items(KEYWORD_LIST)).collect();
    keywords.sort_unstable();
    keywords
}

fn update(text: &str, generated: &str, paths: impl Iterator<Item = String>) -> Option<String> {
    let mut yaml = Yaml::parse(text)?;
    let generated = Yaml::parse(generated)?;
    for path in paths {
        yaml.copy(&path, &generated);
    }
    Some(yaml.to_string())
}

/// Reads and updates the import settings in a `.meta` file.
pub struct MetaFormat;

impl SettingsFormat for MetaFormat {
    fn is_sidecar(&self) -> bool {
        true
    }

    fn read(&self, text: &str) -> Option<Settings> {
        let yaml = Yaml::parse(text)?;
        yaml.values().find(|(path, _)| path == "guid")?;
        let settings = yaml.values().rev().filter(|(path, _)| path.contains('/') && !is_version(path));
        Some(settings.map(|(path, value)| (path, value.to_owned())).collect())
    }

    fn update(&self, text: &str, generated: &str, keys: &[&str]) -> Option<String> {
        update(text, generated, keys.iter().map(|&key| key.to_owned()))
    }
}

/// Reads and updates the settings in a `.mat` file.
pub struct MaterialFormat;

impl SettingsFormat for MaterialFormat {
    fn is_sidecar(&self) -> bool {
        false
    }

    fn read(&self, text: &str) -> Option<Settings> {
        let yaml = Yaml::parse(text)?;
        let mut settings = Settings::from([("comments".to_owned(), yaml.comments())]);
        settings.insert(KEYWORDS_KEY.to_owned(), keywords(&yaml).join(" "));
        for (path, value) in yaml.values() {
            let is_switched = |field: &&str| SWITCHES.iter().any(|(name, default)| name == field && value != *default);
            let property = path.strip_prefix(PROPERTIES).filter(|_| !is_version(&path));
            let key =
                (path == SHADER).then_some(SHADER_KEY).or(property).or(path.strip_prefix(FIELDS).filter(is_switched));
            if let Some(key) = key {
                settings.insert(key.to_owned(), value.to_owned());
            }
        }
        settings.contains_key(SHADER_KEY).then_some(settings)
    }

    fn parameter_line(&self, identifier: &str) -> Option<String> {
        Some(format!("- {identifier}:"))
    }

    /// A reference to a shader also counts as a reference to its include.
    fn refers_to(&self, text: &str, file: &Path) -> bool {
        let is_include = file.extension().is_some_and(|ending| ending == "hlsl");
        let asset = if is_include { file.with_extension("shader") } else { file.to_owned() };
        stored_guid(&asset).is_some_and(|guid| text.contains(&guid))
    }

    fn update(&self, text: &str, generated: &str, keys: &[&str]) -> Option<String> {
        let path = |&key: &&str| if key == SHADER_KEY { SHADER.to_owned() } else { [PROPERTIES, key].concat() };
        let text = update(text, generated, keys.iter().filter(|key| **key != KEYWORDS_KEY).map(path))?;
        if !keys.contains(&KEYWORDS_KEY) {
            return Some(text);
        }
        let mut yaml = Yaml::parse(&text)?;
        let generated = Yaml::parse(generated)?;
        if !yaml.set_items(KEYWORD_LIST, &keywords(&generated)) {
            yaml.copy(KEYWORD_LINE, &generated);
        }
        Some(yaml.to_string())
    }
}
