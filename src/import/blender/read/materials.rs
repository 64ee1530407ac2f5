//! Materials and their settings.

use std::collections::HashMap;

use super::libraries::full_name;
use super::meshes::texture_spaces;
use super::objects::first_users;
use super::{Error, Reader, name_of};
use crate::import::blender::document::{Displacement, Material, Transparency};
use crate::import::blender::file::{Record, Version};
use crate::import::blender::upgrade;

const CULL_BACKFACE: i32 = 1 << 2;

impl Reader {
    /// Reads the file's own materials, and those that it links.
    pub(super) fn read_materials(&mut self) -> Result<(), Error> {
        let main = self.libraries.file(0);
        let links = main.blend.datablocks(b"ID").filter(|link| full_name(*link).starts_with("MA"));
        let mut indices = HashMap::new();
        for datablock in main.blend.datablocks(b"MA").chain(links) {
            let found = self.libraries.resolve(0, datablock);
            if found.is_missing {
                self.libraries.warn(format!("the linked material `{}` is missing", name_of(datablock)));
                continue;
            }
            let file = self.libraries.file(found.place.file);
            let record = file.blend.datablock(found.place.index).filter(|record| record.address("gp_style") == 0);
            if let Some(record) = record {
                let material = Material { library: found.library, ..self.material(found.place.file, record)? };
                indices.insert(datablock.index, self.document.materials.len());
                self.document.materials.push(material);
            }
        }
        for (material, user) in first_users(&main.blend, indices.clone()) {
            self.document.materials[material].first_user = Some(user);
        }
        for (material, space) in texture_spaces(&main.blend, indices) {
            self.document.materials[material].texture_space = Some(space);
        }
        self.document.materials.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(())
    }

    fn material(&mut self, file: usize, record: Record) -> Result<Material, Error> {
        // 2.80's betas had no alpha.
        let diffuse_color = ["r", "g", "b", "a"].map(|name| if record.has(name) { record.float(name) } else { 1.0 });
        let uses_nodes = record.int("use_nodes") != 0 || record.file.version >= Version(500, 68);
        let nodes = record.follow("nodetree").filter(|_| uses_nodes);
        let tree = match nodes {
            Some(tree) => self.tree(file, tree)?,
            None => {
                let [metallic, roughness, specular] = ["metallic", "roughness", "spec"].map(|name| record.float(name));
                let tree = upgrade::viewport_tree(diffuse_color, metallic, roughness, specular);
                self.count_sockets(tree.nodes.iter().map(|node| node.inputs.len()).sum())?;
                tree
            }
        };
        Ok(Material {
            name: name_of(record),
            tree,
            transparency: transparency(record),
            backface_culling: record.flag("blend_flag", CULL_BACKFACE),
            displacement: displacement(record),
            diffuse_color,
            ..Material::default()
        })
    }
}

fn transparency(material: Record) -> Transparency {
    if material.file.version >= Version(402, 51) {
        return if material.int("surface_render_method") == 1 { Transparency::Blended } else { Transparency::Dithered };
    }
    match material.int("blend_method") {
        // It is the default, which someone who renders with Cycles has no reason to change.
        0 if material.file.render_engine == "CYCLES" => Transparency::Dithered,
        0 => Transparency::Opaque,
        3 => Transparency::Clip { threshold: material.float("alpha_threshold") },
        4 => Transparency::Dithered,
        _ => Transparency::Blended,
    }
}

fn displacement(material: Record) -> Displacement {
    let method = if material.has("displacement_method") {
        material.int("displacement_method")
    } else {
        // Before 4.1 it was a custom property of the Cycles add-on.
        let cycles = material.inner("id").and_then(|id| member(id.follow("properties")?, "cycles"));
        cycles.and_then(|cycles| member(cycles, "displacement_method")).map_or(0, |method| method.int("data.val"))
    };
    match method {
        1 => Displacement::Displacement,
        2 => Displacement::Both,
        _ => Displacement::Bump,
    }
}

/// A custom property in a group of them.
fn member<'f>(group: Record<'f>, name: &str) -> Option<Record<'f>> {
    group.inner("data")?.list("group").find(|property| property.text("name") == name)
}
