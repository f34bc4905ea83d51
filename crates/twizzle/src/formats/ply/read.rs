use super::body::Body;
use super::faces::Faces;
use super::header::{Element, Header};
use super::vertices::{self, ColorColumns};
use crate::formats::assemble::{self, Group};
use crate::formats::companions::Pictures;
use crate::formats::error::{Place, Result};
use crate::formats::text::{Cursor, decode, quoted};
use crate::formats::{Companions, Loaded};
use crate::model::Texture;
use crate::{Mesh, Model};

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
    // Faces may come first, and a lying vertex count must not let their indices size a table.
    let vertex_count = vertex.count.min((bytes.len() / 3).min(Mesh::LIMIT) as u64) as usize;
    let mut faces = Faces::new(vertex_count, groups(&header, companions, &mut notices));
    let (mut origin, mut vertices) = Default::default();
    for element in header.elements.iter().filter(|element| element.count > 0) {
        match (element.name.as_str(), element.find_all(&[["vertex1", "vertex2"]])) {
            ("vertex", _) => (origin, vertices) = vertices::read(&mut body, element, &mut notices)?,
            ("face", _) => faces.read_faces(
                &mut body,
                element,
                ColorColumns::find(vertex).is_none(),
                &mut notices,
            )?,
            ("tristrips", _) => faces.read_strips(&mut body, element)?,
            ("edge", Some(ends)) => faces.read_edges(&mut body, element, ends)?,
            _ => {
                body.read(element, |_| Ok(()), Ok)?;
                notices.push(format!("left out the element {}", quoted(&element.name)));
            }
        }
    }
    body.finish()?;
    crate::error::require_at_most("vertices", Mesh::LIMIT, vertices.positions.len())?;
    let groups = faces.finish(&mut vertices);
    Ok(Loaded {
        model: Model { origin, ..Model::new(assemble::parts(vertices, groups)?) },
        notices,
    })
}

/// One for each texture, or just one.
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

pub(super) fn note_unused(
    element: &Element,
    used: impl Iterator<Item = usize>,
    notices: &mut Vec<String>,
) {
    let used: Vec<usize> = used.collect();
    let unused = element.properties.iter().enumerate().filter(|(column, _)| !used.contains(column));
    let names: Vec<String> = unused.map(|(_, property)| quoted(&property.name)).collect();
    if !names.is_empty() {
        notices.push(format!("left out the {} properties {}", element.name, names.join(", ")));
    }
}
