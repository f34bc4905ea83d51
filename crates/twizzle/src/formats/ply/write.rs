use std::io::{self, Write};

use super::columns::{self, Column};
use super::header::TYPES;
use crate::Model;
use crate::formats::Attachments;
use crate::formats::companions::{attach_picture, encoded};
use crate::formats::losses::{Feature, losses};
use crate::formats::text::{Names, write_rows, write_runs};

pub fn write(
    model: &Model,
    out: &mut dyn Write,
    attachments: &mut dyn Attachments,
) -> io::Result<Vec<String>> {
    use Feature::*;
    let mut held = vec![
        Triangles,
        Polygons,
        Lines,
        LoosePoints,
        Normals,
        SmoothingGroups,
        Uvs,
        Colors,
        VertexAlpha,
        Scalars,
        Splats,
        FaceValues,
        Comments,
    ];
    let mesh = model.merged();
    writeln!(out, "ply\nformat binary_little_endian 1.0")?;
    for comment in model.comments.iter().flat_map(|comment| comment.split(['\n', '\r'])) {
        // Some readers look for the header's end anywhere in a line.
        let text = comment.replace("end_header", "end-header");
        writeln!(out, "{}{text}", if text.starts_with("obj_info ") { "" } else { "comment " })?;
    }
    let mut images =
        model.parts.iter().map(|part| part.material.texture.as_ref().map(|texture| &texture.image));
    if let Some(Some(image)) = images.next().filter(|first| images.all(|other| other == *first)) {
        let path = attach_picture(&encoded(image, attachments)?, attachments)?;
        writeln!(out, "comment TextureFile {path}")?;
        held.push(Textures);
    }

    let mut names = Names::default();
    let vertex_columns = columns::of_vertices(model, &mesh, &mut names);
    let face_columns = columns::of_faces(&mesh, &mut names);
    writeln!(out, "element vertex {}", mesh.positions.len())?;
    declare(&vertex_columns, out)?;
    if !mesh.triangles.is_empty() {
        writeln!(out, "element face {}", mesh.triangles.len())?;
        writeln!(out, "property list uchar int vertex_indices")?;
        declare(&face_columns, out)?;
    }
    if !mesh.lines.is_empty() {
        writeln!(out, "element edge {}", mesh.lines.len())?;
        writeln!(out, "property int vertex1\nproperty int vertex2")?;
    }
    writeln!(out, "end_header")?;

    let stride: usize = vertex_columns.iter().map(|column| column.kind.size()).sum();
    write_runs(out, mesh.positions.len(), |rows| {
        let mut records = vec![0; stride * rows.len()];
        let mut offset = 0;
        for column in &vertex_columns {
            column.kind.write_strided(
                &(column.values)(rows.clone()),
                &mut records[offset..],
                stride,
            );
            offset += column.kind.size();
        }
        records
    })?;
    write_rows(out, mesh.triangles.len(), |row, record| {
        record.push(3);
        record.extend(mesh.triangles[row].map(u32::to_le_bytes).as_flattened());
        for column in &face_columns {
            let start = record.len();
            record.resize(start + column.kind.size(), 0);
            column.kind.write_strided(
                &(column.values)(row..row + 1),
                &mut record[start..],
                column.kind.size(),
            );
        }
    })?;
    write_rows(out, mesh.lines.len(), |row, record| {
        record.extend(mesh.lines[row].map(u32::to_le_bytes).as_flattened())
    })?;
    Ok([names.notices, losses(model, "PLY", &|feature| held.contains(&feature))].concat())
}

fn declare(columns: &[Column<'_>], out: &mut dyn Write) -> io::Result<()> {
    for column in columns {
        let (_, [kind, _]) = TYPES.iter().find(|known| known.0 == column.kind).unwrap_or(&TYPES[0]);
        writeln!(out, "property {kind} {}", column.name)?;
    }
    Ok(())
}
