use std::collections::HashMap;

use super::material_reader::Library;
use super::material_text::{MaterialText, Placing};
use super::statements::{Event, NO_COLOR, NONE, Statements};
use crate::formats::assemble::{self, Group};
use crate::formats::color::full_scale;
use crate::formats::error::{Place, ReadError, Result};
use crate::formats::origin::Positions;
use crate::formats::text::{Cursor, decode, string};
use crate::formats::{Companions, Loaded};
use crate::model::{Attribute, NumberType, Seams};
use crate::parallel::pipeline;
use crate::{Mesh, Model};

/// The most unknown keywords that a notice names.
const MOST_LISTED: usize = 10;

const LISTS: [&str; 3] = ["vertex", "UV", "normal"];

pub fn read(bytes: &[u8], companions: &mut dyn Companions) -> Result<Loaded> {
    let text = decode(bytes);
    // "v 0 0 0" is the shortest vertex.
    let mut obj = Obj { most_vertices: (text.len() / 7).min(Mesh::LIMIT), ..Obj::default() };
    let chunks = Cursor::new(text.as_bytes()).chunks(|line| !line.ends_with(b"\\"));
    pipeline(chunks, Statements::parse, |statements| obj.append(statements?))?;
    let mut loaded = obj.finish(companions)?;
    loaded.model.comments = opening_comments(Cursor::new(text.as_bytes()));
    Ok(loaded)
}

/// The comments before the first statement, which may hold a licence.
fn opening_comments(mut cursor: Cursor<'_>) -> Vec<String> {
    let next = || {
        cursor.skip_blank_lines();
        cursor.eat(b'#').then(|| string(cursor.line()))
    };
    std::iter::from_fn(next).filter(|text| !text.is_empty() && !text.starts_with("MRGB")).collect()
}

/// The statements so far.
#[derive(Default)]
struct Obj<'a> {
    most_vertices: usize,
    positions: Positions,
    colors: Vec<[f32; 4]>,
    polypaint: Vec<[u8; 4]>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    highest: [Option<(i64, Cursor<'a>)>; 3],
    /// Keyed by each corner's UV and normal.
    seams: Seams<[u32; 2]>,
    libraries: Vec<String>,
    has_curves: bool,
    unknown_keywords: Vec<String>,
    /// The group of each `s` statement so far. Faces before the first are flat.
    smoothing: Vec<u32>,
    /// The object, group and material that elements now go to.
    setting: [String; 3],
    current_group: Option<usize>,
    groups: Vec<Group>,
    group_numbers: HashMap<[String; 3], usize>,
}

impl<'a> Obj<'a> {
    fn counts(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }

    fn append(&mut self, mut new: Statements<'a>) -> Result<()> {
        for (list, (indices, before)) in new.indices.iter_mut().zip(self.counts()).enumerate() {
            if let Some((_, line)) =
                indices.lowest.filter(|(lowest, _)| lowest + (before as i64) < 0)
            {
                return Err(line.error(format!(
                    "a negative index reaches back past the first {}",
                    LISTS[list]
                )));
            }
            for &corner in &indices.relative {
                indices.values[corner as usize] =
                    indices.values[corner as usize].wrapping_add(before as u32);
            }
            self.highest[list] = self.highest[list]
                .into_iter()
                .chain(indices.highest)
                .max_by_key(|highest| highest.0);
        }
        // Faces may come before their vertices, but an impossible index must not size a table.
        self.check_highest(0, self.most_vertices)?;
        if !new.colors.is_empty() {
            self.colors.resize(self.positions.len(), NO_COLOR);
            self.colors.extend(new.colors);
        }
        self.positions.append(&new.positions);
        self.polypaint.extend(new.polypaint);
        self.uvs.extend(new.uvs);
        self.normals.extend(new.normals);

        let [vertices, uvs, normals] = new.indices.map(|indices| indices.values);
        let corners = self.split_at_seams(vertices, &uvs, &normals);
        let mut rest = &corners[..];
        for event in new.events {
            match event {
                Event::Elements(shape, count) => {
                    let row = self.smoothing.len() as u32;
                    self.group().elements.add(shape, row, rest[..count].iter().copied());
                    rest = &rest[count..];
                    continue;
                }
                Event::Object(name) => (self.setting[0], self.setting[1]) = (name, String::new()),
                Event::Group(name) => self.setting[1] = name,
                Event::Material(name) => self.setting[2] = name,
                Event::Library(path) => self.libraries.push(path),
                Event::Smoothing(group) => {
                    self.smoothing.push(group);
                    continue;
                }
                Event::Curve => self.has_curves = true,
                Event::Unknown(keyword) => {
                    if self.unknown_keywords.len() < MOST_LISTED
                        && !self.unknown_keywords.contains(&keyword)
                    {
                        self.unknown_keywords.push(keyword);
                    }
                }
            }
            self.current_group = None;
        }
        Ok(())
    }

    fn split_at_seams(&mut self, mut corners: Vec<u32>, uvs: &[u32], normals: &[u32]) -> Vec<u32> {
        if self.seams.is_empty() {
            if uvs.is_empty() && normals.is_empty() {
                return corners;
            }
            for &earlier in self.groups.iter().flat_map(|group| &group.elements.corners) {
                self.seams.corner(earlier, [NONE; 2]);
            }
        }
        for (i, corner) in corners.iter_mut().enumerate() {
            *corner = self
                .seams
                .corner(*corner, [uvs, normals].map(|list| list.get(i).copied().unwrap_or(NONE)));
        }
        corners
    }

    fn group(&mut self) -> &mut Group {
        let number = *self.current_group.get_or_insert_with(|| {
            *self.group_numbers.entry(self.setting.clone()).or_insert_with(|| {
                let [object, group, material] = self.setting.clone();
                let (name, object) =
                    if group.is_empty() { (object, group) } else { (group, object) };
                let mut new = Group { name, object, ..Group::default() };
                new.material.name = material;
                self.groups.push(new);
                self.groups.len() - 1
            })
        });
        &mut self.groups[number]
    }

    fn check_highest(&self, list: usize, count: usize) -> Result<(), ReadError> {
        match self.highest[list] {
            Some((index, line)) if index > count as i64 => {
                Err(line.error(format!("there is no {} {index} in the file", LISTS[list])))
            }
            _ => Ok(()),
        }
    }

    fn finish(mut self, companions: &mut dyn Companions) -> Result<Loaded> {
        if self.positions.len() == 0 {
            return Err(Place::File.error("no vertices found: expected lines such as \"v 1 2 3\""));
        }
        let mut notices = Vec::new();
        for (list, count) in self.counts().into_iter().enumerate() {
            if list > 0 && count == 0 && self.highest[list].is_some() {
                notices.push(format!("the faces name {}s, but the file has none", LISTS[list]));
            } else {
                self.check_highest(list, count)?;
            }
        }
        if self.has_curves {
            notices.push("left out free-form curves and surfaces".to_owned());
        }

        if !self.unknown_keywords.is_empty() {
            notices.push(format!("left out the statements {}", self.unknown_keywords.join(", ")));
        }

        let (origin, positions) = self.positions.finish();
        crate::error::require_at_most("vertices", Mesh::LIMIT, positions.len())?;
        let mut vertices = Mesh { positions, ..Mesh::default() };
        if self.polypaint.len() == vertices.positions.len() {
            add_polypaint(&mut vertices, &self.polypaint);
        } else if !self.polypaint.is_empty() {
            notices.push(format!(
                "left out ZBrush's colours, since there are {} for {} vertices",
                self.polypaint.len(),
                vertices.positions.len()
            ));
        }
        if !self.colors.is_empty() {
            self.colors.resize(vertices.positions.len(), NO_COLOR);
            vertices.colors = scaled(self.colors);
        }
        if !self.seams.is_empty() {
            let keys = self.seams.finish(
                &mut vertices,
                self.groups.iter_mut().flat_map(|group| &mut group.elements.corners),
            );
            vertices.uvs = look_up(&keys, 0, self.uvs, [0.0; 2]);
            vertices.normals = look_up(&keys, 1, self.normals, [0.0; 3]);
        } else if self.groups.is_empty() && self.normals.len() == vertices.positions.len() {
            vertices.normals = self.normals;
        }

        let mut library = Library::open(self.libraries, companions, &mut notices);
        for group in &mut self.groups {
            group.material = library.material(std::mem::take(&mut group.material.name));
        }
        let smoothing = self.smoothing.iter().any(|&group| group != 0).then(|| Attribute {
            stored_as: Some(NumberType::U32),
            ..Attribute::scalar(
                Mesh::SMOOTHING_GROUP,
                [0].iter().chain(&self.smoothing).map(|&group| group.into()).collect(),
            )
        });
        let mut model = assemble::model(vertices, self.groups, smoothing.as_slice(), &mut notices)?;
        for part in &mut model.parts {
            // Other parts' attributes were filled in with zeros for this one.
            if part.mesh.normals.iter().all(|normal| *normal == [0.0; 3]) {
                part.mesh.normals = Vec::new();
            }
            if part.mesh.uvs.iter().all(|uv| *uv == [0.0; 2]) {
                part.mesh.uvs = Vec::new();
            }
            let placing = MaterialText::placing_of(&part.material);
            for uv in part.mesh.uvs.iter_mut().filter(|_| placing != Placing::PLAIN) {
                *uv = placing.apply(*uv);
            }
        }
        Ok(Loaded { model: Model { origin, ..model }, notices })
    }
}

/// A mask of 255 is no mask, and most files have only that.
fn add_polypaint(vertices: &mut Mesh, polypaint: &[[u8; 4]]) {
    let color = |&[_, red, green, blue]: &[u8; 4]| {
        [red, green, blue, u8::MAX].map(|byte| f32::from(byte) / 255.0)
    };
    vertices.colors = polypaint.iter().map(color).collect();
    if polypaint.iter().any(|paint| paint[0] != polypaint[0][0]) {
        let mask = polypaint.iter().map(|paint| paint[0].into()).collect();
        vertices.attributes.push(Attribute::scalar("mask", mask));
    }
}

/// Colours from 0 to 1, whether they were written so or as bytes.
fn scaled(mut colors: Vec<[f32; 4]>) -> Vec<[f32; 4]> {
    let full = full_scale(colors.iter().flat_map(|color| &color[..3]).copied());
    for color @ &mut [red, green, blue, alpha] in &mut colors {
        *color = if red.is_nan() {
            [1.0; 4]
        } else {
            [red / full, green / full, blue / full, if alpha > 1.0 { alpha / 255.0 } else { alpha }]
        };
    }
    colors
}

fn look_up<T: Copy>(keys: &[Option<[u32; 2]>], list: usize, values: Vec<T>, absent: T) -> Vec<T> {
    let value = |key: &Option<[u32; 2]>| {
        key.and_then(|key| values.get(key[list] as usize)).copied().unwrap_or(absent)
    };
    if values.is_empty() { values } else { keys.iter().map(value).collect() }
}
