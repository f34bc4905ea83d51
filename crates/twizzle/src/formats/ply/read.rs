use std::sync::Arc;

use super::body::Body;
use super::faces::Faces;
use super::header::Header;
use super::vertices::{self, ColorColumns};
use crate::formats::assemble::{self, Group};
use crate::formats::companions::Pictures;
use crate::formats::error::{Place, Result};
use crate::formats::text::{Cursor, decode, quoted};
use crate::formats::{Companions, Loaded};
use crate::model::{NumberType, Texture};
use crate::{Mesh, Model};

/// An `f64` holds every whole number below this.
const EXACT_INTEGERS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

pub fn read(bytes: &[u8], companions: &mut dyn Companions) -> Result<Loaded> {
    // Only a text PLY can start with a byte-order mark.
    let text = encoding_rs::Encoding::for_bom(bytes).map(|_| decode(bytes));
    let bytes = text.as_ref().map_or(bytes, |text| text.as_bytes());
    let mut cursor = Cursor::new(bytes);
    let header = Header::parse(&mut cursor)?;
    let mut body = Body::new(header.encoding, cursor, bytes.len());
    let mut notices = Vec::new();

    let vertex = header.elements.iter().find(|element| element.name == "vertex");
    let vertex =
        vertex.ok_or_else(|| Place::File.error("the header declares no \"vertex\" element"))?;
    if vertex.find(&["packed_position"], false).is_some() {
        return Err(Place::File.error("these splats are in SuperSplat's compressed layout; export them from it as a plain PLY"));
    }
    // Faces may come first, and a lying vertex count must not let their indices size a table.
    let vertex_count = vertex.count.min((bytes.len() / 3).min(Mesh::LIMIT) as u64) as usize;
    let mut faces = Faces::new(vertex_count, groups(&header, companions, &mut notices));
    let mut model = Model::default();
    let mut vertices = Mesh::default();
    for element in header.elements.iter().filter(|element| element.count > 0) {
        match (element.name.as_str(), element.find_all(&[["vertex1", "vertex2"]])) {
            ("vertex", _) => {
                let layout;
                (model.origin, vertices, layout) =
                    vertices::read(&mut body, element, &mut notices)?;
                model.document = Some(Arc::new(layout));
            }
            ("face", _) => faces.read_faces(
                &mut body,
                element,
                ColorColumns::find(vertex).is_none(),
                &mut notices,
            )?,
            ("tristrips", _) => faces.read_strips(&mut body, element, &mut notices)?,
            ("edge", Some(ends)) => {
                notices.extend(element.notice_of_unused(&ends));
                faces.read_edges(&mut body, element, ends)?;
            }
            _ => {
                body.read(element, |_| Ok(()), Ok)?;
                notices.push(format!("left out the element {}", quoted(&element.name)));
            }
        }
    }
    body.finish()?;
    crate::error::require_at_most("vertices", Mesh::LIMIT, vertices.positions.len())?;
    let (groups, face_values) = faces.finish(&mut vertices);
    for attribute in vertices.attributes.iter().chain(&face_values) {
        let is_wide = matches!(attribute.stored_as, Some(NumberType::I64 | NumberType::U64));
        if is_wide && attribute.values.iter().any(|value| value.abs() >= EXACT_INTEGERS) {
            notices.push(format!("rounded the values {} to 16 digits", quoted(&attribute.name)));
        }
    }
    let Model { parts, had_polygons, .. } =
        assemble::model(vertices, groups, &face_values, &mut notices)?;
    Ok(Loaded { model: Model { parts, had_polygons, comments: header.comments, ..model }, notices })
}

/// Groups the faces by texture, or all in one group if there is none.
fn groups(
    header: &Header,
    companions: &mut dyn Companions,
    notices: &mut Vec<String>,
) -> Vec<Group> {
    let mut pictures = Pictures::default();
    let mut groups: Vec<Group> =
        (0..header.textures.len().max(1)).map(|_| Group::default()).collect();
    for (group, path) in groups.iter_mut().zip(&header.textures) {
        let image = pictures.open(path, companions, notices);
        group.material.texture = image.map(Texture::from);
    }
    groups
}
