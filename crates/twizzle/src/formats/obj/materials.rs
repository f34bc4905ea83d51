//! MTL material libraries. A fault in one costs only what it describes.

use std::collections::{BTreeSet, HashMap};
use std::io;

use super::statements::name;
use crate::formats::companions::{Pictures, attach_picture, encoded};
use crate::formats::text::{Cursor, decode, quoted, string};
use crate::formats::{Attachments, Companions, Role};
use crate::model::{Alpha, Material, Texture, Wrap};

#[derive(Default)]
struct Definition {
    color: Option<[f32; 3]>,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    picture: Option<String>,
    clamp: bool,
    alpha_map: Option<String>,
}

#[derive(Default)]
pub(super) struct Library {
    definitions: HashMap<String, Definition>,
    pictures: Pictures,
}

impl Library {
    pub fn open(
        mut statements: Vec<String>,
        companions: &mut dyn Companions,
        notices: &mut Vec<String>,
    ) -> Self {
        let (mut library, mut skipped) = (Self::default(), BTreeSet::new());
        statements.sort();
        statements.dedup();
        for statement in &statements {
            let mut open = |path: &str| {
                let folder = path.rfind(['/', '\\']).map_or("", |end| &path[..=end]);
                companions
                    .read(path, Role::Materials)
                    .map(|bytes| library.parse(&bytes, folder, &mut skipped))
            };
            // A space may be part of one name, or stand between two.
            if let Err(cause) = open(statement.trim_matches('"'))
                && !statement.split_whitespace().all(|path| open(path).is_ok())
            {
                notices.push(format!("left out the materials in {}: {cause}", quoted(statement)));
            }
        }
        // One that names the base colour's picture only says to use its alpha.
        let is_apart = |it: &Definition| it.alpha_map.is_some() && it.alpha_map != it.picture;
        skipped.extend(library.definitions.values().any(is_apart).then(|| quoted("map_d")));
        if !skipped.is_empty() {
            notices.push(format!(
                "left out material maps other than the base colour: {}",
                Vec::from_iter(skipped).join(", ")
            ));
        }
        library
    }

    fn parse(&mut self, bytes: &[u8], folder: &str, skipped: &mut BTreeSet<String>) {
        let text = decode(bytes);
        let mut cursor = Cursor::new(text.as_bytes());
        let mut current = &mut Definition::default();
        let path = |mut rest| format!("{folder}{}", name(&mut rest).trim_matches('"'));
        while !cursor.is_done() {
            let keyword = cursor.word().to_ascii_lowercase();
            let mut rest = cursor;
            cursor.line();
            let mut number = || rest.number().ok().map(|value| value.clamp(0.0, 1.0) as f32);
            match keyword.as_slice() {
                b"newmtl" => current = self.definitions.entry(name(&mut rest)).or_default(),
                b"kd" => {
                    current.color =
                        number().map(|red| [red, number().unwrap_or(red), number().unwrap_or(red)])
                }
                b"d" => current.dissolve = number(),
                b"tr" => current.transparency = number(),
                b"map_d" => {
                    skip_options(&mut rest, skipped);
                    current.alpha_map = Some(path(rest));
                }
                b"map_kd" => {
                    current.clamp = skip_options(&mut rest, skipped);
                    current.picture = Some(path(rest));
                }
                [b'm', b'a', b'p', b'_', ..] | b"bump" | b"norm" | b"disp" => {
                    _ = skipped.insert(quoted(&keyword))
                }
                _ => {}
            }
        }
    }

    /// Gives a material that has only its name the rest of its definition.
    pub fn fill(
        &mut self,
        material: &mut Material,
        companions: &mut dyn Companions,
        notices: &mut Vec<String>,
    ) {
        let Some(definition) = self.definitions.get(&material.name) else { return };
        let image = definition
            .picture
            .as_ref()
            .and_then(|path| self.pictures.open(path, companions, notices));
        // Exporters write a black Kd, or a Tr of 1, for materials that they mean to be seen.
        let [red, green, blue] = definition
            .color
            .filter(|color| definition.picture.is_none() || *color != [0.0; 3])
            .unwrap_or([1.0; 3]);
        let alpha = definition
            .dissolve
            .or(definition.transparency.filter(|&clear| clear < 1.0).map(|clear| 1.0 - clear))
            .unwrap_or(1.0);
        let wrap = [if definition.clamp { Wrap::Clamp } else { Wrap::Repeat }; 2];
        material.color = [red, green, blue, alpha];
        material.alpha = if alpha < 1.0 || definition.alpha_map.is_some() {
            Alpha::Blend
        } else {
            Alpha::Opaque
        };
        material.texture = image.map(|image| Texture { wrap, ..image.into() });
    }
}

/// Steps over the options before a map's path, and returns whether they clamp it.
fn skip_options(cursor: &mut Cursor<'_>, skipped: &mut BTreeSet<String>) -> bool {
    let mut clamp = false;
    loop {
        let mut after = *cursor;
        match after.word() {
            b"-clamp" => clamp = after.word() == b"on",
            b"-blendu" | b"-blendv" | b"-cc" | b"-imfchan" | b"-type" | b"-texres" | b"-bm"
            | b"-boost" => _ = after.word(),
            option @ (b"-o" | b"-s" | b"-t" | b"-mm") => {
                for _ in 0..3 {
                    let mut next = after;
                    let Some(value) = fast_float2::parse::<f64, _>(next.word()).ok() else { break };
                    if (option == b"-s" && value != 1.0) || (option == b"-o" && value != 0.0) {
                        skipped.insert(format!("the option {}", string(option)));
                    }
                    after = next;
                }
            }
            _ => return clamp,
        }
        *cursor = after;
    }
}

/// Stores a library of these named materials, and returns its path.
pub(super) fn attach(
    materials: &[(String, &Material)],
    attachments: &mut dyn Attachments,
) -> io::Result<String> {
    let mut text = String::new();
    for (name, material) in materials {
        let [red, green, blue, alpha] = material.color;
        let alpha = if material.alpha == Alpha::Opaque { 1.0 } else { alpha };
        text += &format!("newmtl {name}\nKd {red} {green} {blue}\nd {alpha}\n");
        if let Some(texture) = &material.texture {
            let path = attach_picture(&encoded(&texture.image, attachments)?, attachments)?;
            let clamp = if texture.wrap == [Wrap::Clamp; 2] { "-clamp on " } else { "" };
            text += &format!("map_Kd {clamp}{path}\n");
            if material.alpha != Alpha::Opaque && !texture.image.is_opaque() {
                text += &format!("map_d {path}\n");
            }
        }
    }
    attachments.attach("mtl", &[text.as_bytes()])
}
