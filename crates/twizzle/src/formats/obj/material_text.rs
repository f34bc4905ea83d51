//! One material of an MTL library, as its file has it.

use std::sync::Arc;

use super::statements::name;
use crate::Material;
use crate::formats::text::{Cursor, string};

/// A material's statements, kept so that saving as OBJ gives them all back.
pub(in crate::formats) struct MaterialText {
    pub(super) statements: Vec<Statement>,
    /// What was read from them, to tell whether the material has been changed since.
    pub(super) read_as: Material,
}

#[derive(Clone)]
pub(super) struct Statement {
    pub keyword: String,
    /// All that follows the keyword, or a map's options.
    pub arguments: String,
    pub map: Option<Map>,
}

/// A picture that a statement names.
#[derive(Clone)]
pub(super) struct Map {
    /// The picture's path, from the model's folder.
    pub path: String,
    pub clamp: bool,
    pub placing: Placing,
    /// Its extension and its bytes, once those have been read.
    pub file: Option<Arc<(&'static str, Vec<u8>)>>,
}

/// A map's `-s` and `-o` options.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Placing {
    scale: [f32; 2],
    offset: [f32; 2],
}

impl Placing {
    pub const PLAIN: Self = Self { scale: [1.0; 2], offset: [0.0; 2] };

    /// From a file's UV to the place in the picture. The options count v from the bottom.
    pub fn apply(self, [u, v]: [f32; 2]) -> [f32; 2] {
        let placed = [
            u * self.scale[0] + self.offset[0],
            1.0 - ((1.0 - v) * self.scale[1] + self.offset[1]),
        ];
        placed.map(|value| value.clamp(f32::MIN, f32::MAX))
    }

    pub fn inverse(self) -> Self {
        Self {
            scale: self.scale.map(f32::recip),
            offset: [0, 1].map(|axis| -self.offset[axis] / self.scale[axis]),
        }
    }
}

impl MaterialText {
    /// The text that a material was read from, if it came from an MTL.
    pub fn of(material: &Material) -> Option<&Self> {
        material.source.0.as_ref()?.downcast_ref()
    }

    /// Whether it has a statement that a model's own material has no place for.
    pub fn says_more_than_color(&self) -> bool {
        self.statements.iter().any(|statement| !statement.is_about_color())
    }

    /// How a material's UVs lie on its base colour picture.
    pub(super) fn placing_of(material: &Material) -> Placing {
        let text = Self::of(material).filter(|text| text.read_as.texture == material.texture);
        let map = text.and_then(|text| find(&text.statements, "map_Kd")?.map.as_ref());
        map.map_or(Placing::PLAIN, |map| map.placing)
    }
}

/// The last statement with this keyword, which is the one that counts.
pub(super) fn find<'a>(statements: &'a [Statement], keyword: &str) -> Option<&'a Statement> {
    statements.iter().rfind(|statement| statement.is(keyword))
}

impl Statement {
    /// `rest` is after the keyword, and `folder` leads from the model to the library.
    pub fn parse(keyword: &[u8], mut rest: Cursor<'_>, folder: &str) -> Self {
        let is_map = matches!(
            keyword.to_ascii_lowercase().as_slice(),
            [b'm', b'a', b'p', b'_', ..] | b"bump" | b"norm" | b"disp" | b"decal" | b"refl"
        ) && !keyword.eq_ignore_ascii_case(b"map_aat");
        let keyword = string(keyword);
        if !is_map {
            return Self { keyword, arguments: name(&mut rest), map: None };
        }
        let start = rest;
        let (clamp, placing) = read_options(&mut rest);
        let arguments = string(start.up_to(&rest).line());
        let path = format!("{folder}{}", name(&mut rest).trim_matches('"'));
        Self { keyword, arguments, map: Some(Map { path, clamp, placing, file: None }) }
    }

    pub fn is(&self, keyword: &str) -> bool {
        self.keyword.eq_ignore_ascii_case(keyword)
    }

    pub fn is_about_color(&self) -> bool {
        ["Kd", "d", "Tr", "map_Kd", "map_d"].iter().any(|keyword| self.is(keyword))
    }

    /// Its leading numbers, held to the range from 0 to 1.
    pub fn fractions(&self) -> impl Iterator<Item = f32> {
        let mut cursor = Cursor::new(self.arguments.as_bytes());
        std::iter::from_fn(move || cursor.number().ok().map(|value| value.clamp(0.0, 1.0) as f32))
    }
}

/// Steps over the options before a map's path, and returns whether they clamp it and how they place it.
fn read_options(cursor: &mut Cursor<'_>) -> (bool, Placing) {
    let mut clamp = false;
    let mut placing = Placing::PLAIN;
    loop {
        let mut after = *cursor;
        match after.word() {
            b"-clamp" => clamp = after.word() == b"on",
            b"-blendu" | b"-blendv" | b"-cc" | b"-imfchan" | b"-type" | b"-texres" | b"-bm"
            | b"-boost" => {
                after.word();
            }
            option @ (b"-o" | b"-s" | b"-t" | b"-mm") => {
                for axis in 0..3 {
                    let mut next = after;
                    let Ok(value) = fast_float2::parse::<f32, _>(next.word()) else { break };
                    match (option, axis) {
                        (b"-s", 0 | 1) if value.is_normal() => placing.scale[axis] = value,
                        (b"-o", 0 | 1) if value.is_finite() => placing.offset[axis] = value,
                        _ => {}
                    }
                    after = next;
                }
            }
            _ => return (clamp, placing),
        }
        *cursor = after;
    }
}
