//! Writes an MTL material library, and the pictures that it names.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use super::material_text::{MaterialText, Statement};
use crate::formats::Attachments;
use crate::formats::companions::{attach_picture, encoded};
use crate::model::{Alpha, Material, Wrap};

/// Stores a library of these named materials, and returns its path.
pub(super) fn attach(
    materials: &[(String, &Material)],
    attachments: &mut dyn Attachments,
) -> io::Result<String> {
    let mut library = Library { attachments, text: String::new(), paths: HashMap::new() };
    for (name, material) in materials {
        library.text += &format!("newmtl {name}\n");
        library.add(material)?;
    }
    library.attachments.attach("mtl", &[library.text.as_bytes()])
}

struct Library<'a> {
    attachments: &'a mut dyn Attachments,
    text: String,
    /// Where each picture or map file has been stored, by its address.
    paths: HashMap<*const (), String>,
}

impl Library<'_> {
    /// Statements that were read are written as they were, unless what they said has changed.
    fn add(&mut self, material: &Material) -> io::Result<()> {
        let text = MaterialText::of(material);
        let same_color = text.is_some_and(|text| {
            (text.read_as.color, text.read_as.alpha) == (material.color, material.alpha)
        });
        let same_texture = text.is_some_and(|text| text.read_as.texture == material.texture);
        if !same_color {
            let [red, green, blue, alpha] = material.color;
            let alpha = if material.alpha == Alpha::Opaque { 1.0 } else { alpha };
            self.text += &format!("Kd {red} {green} {blue}\nd {alpha}\n");
        }
        if let Some(texture) = material.texture.as_ref().filter(|_| !same_texture) {
            let path = self.path_of(Arc::as_ptr(&texture.image).cast(), |attachments| {
                attach_picture(&encoded(&texture.image, attachments)?, attachments)
            })?;
            let clamp = if texture.wrap == [Wrap::Clamp; 2] { "-clamp on " } else { "" };
            self.text += &format!("map_Kd {clamp}{path}\n");
            if material.alpha != Alpha::Opaque && !texture.image.is_opaque() {
                self.text += &format!("map_d {path}\n");
            }
        }
        for statement in text.iter().flat_map(|text| &text.statements) {
            let still_holds = if statement.map.is_some() { same_texture } else { same_color };
            if still_holds || !statement.is_about_color() {
                self.repeat(statement)?;
            }
        }
        Ok(())
    }

    fn repeat(&mut self, Statement { keyword, arguments, map }: &Statement) -> io::Result<()> {
        let path = match map.as_ref().map(|map| &map.file) {
            Some(Some(file)) => self.path_of(Arc::as_ptr(file).cast(), |attachments| {
                attachments.attach(file.0, &[&file.1])
            })?,
            // Opening the model has said that this one could not be read.
            Some(None) => return Ok(()),
            None => String::new(),
        };
        let words = [keyword, arguments, &path].into_iter().filter(|word| !word.is_empty());
        self.text += &Vec::from_iter(words.map(String::as_str)).join(" ");
        self.text.push('\n');
        Ok(())
    }

    fn path_of(
        &mut self,
        address: *const (),
        store: impl FnOnce(&mut dyn Attachments) -> io::Result<String>,
    ) -> io::Result<String> {
        if !self.paths.contains_key(&address) {
            self.paths.insert(address, store(self.attachments)?);
        }
        Ok(self.paths[&address].clone())
    }
}
