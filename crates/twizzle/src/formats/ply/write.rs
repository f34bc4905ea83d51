use std::io::{self, Write};

use super::vertices::has_meaning;
use crate::Model;
use crate::formats::Attachments;
use crate::formats::companions::{attach_picture, encoded};
use crate::formats::losses::{Feature, losses};
use crate::formats::text::{as_one_word, write_rows};
use crate::model::color_byte;

pub fn write(
    model: &Model,
    out: &mut dyn Write,
    attachments: &mut dyn Attachments,
) -> io::Result<Vec<String>> {
    use Feature::*;
    let mut held = vec![Triangles, Lines, LoosePoints, Normals, Uvs, Colors, VertexAlpha, Scalars];
    let mesh = model.merged();
    writeln!(out, "ply\nformat binary_little_endian 1.0")?;
    let mut images =
        model.parts.iter().map(|part| part.material.texture.as_ref().map(|texture| &texture.image));
    if let Some(Some(image)) = images.next().filter(|first| images.all(|other| other == *first)) {
        writeln!(
            out,
            "comment TextureFile {}",
            attach_picture(&encoded(image, attachments)?, attachments)?
        )?;
        held.push(Textures);
    }

    writeln!(out, "element vertex {}", mesh.positions.len())?;
    let far = model.origin != [0.0; 3];
    let channels = if mesh.colors.iter().any(|color| color[3] != 1.0) { 4 } else { 3 };
    let standard = [
        (true, if far { "double" } else { "float" }, &["x", "y", "z"][..]),
        (!mesh.normals.is_empty(), "float", &["nx", "ny", "nz"]),
        (!mesh.uvs.is_empty(), "float", &["s", "t"]),
        (!mesh.colors.is_empty(), "uchar", &["red", "green", "blue", "alpha"][..channels]),
    ];
    let mut keys = Vec::new();
    for (_, kind, names) in standard.into_iter().filter(|property| property.0) {
        names.iter().try_for_each(|name| writeln!(out, "property {kind} {name}"))?;
        keys.extend(names.iter().map(|&name| name.to_owned()));
    }
    let mut declare = |kind: &str, mut name: String| {
        let is_taken =
            |key: String| key.is_empty() || keys.contains(&key) || has_meaning(&key, &keys);
        while is_taken(name.to_lowercase()) {
            name.push('_');
        }
        keys.push(name.to_lowercase());
        writeln!(out, "property {kind} {name}")
    };
    let mut scalars = Vec::new();
    for scalar in mesh.attributes.iter().filter(|attribute| attribute.width == 1) {
        // Text such as 0.85 has more bits than a float, but no more digits.
        let fits = |&value: &f64| {
            value.is_nan()
                || f64::from(value as f32) == value
                || (value as f32).to_string().parse() == Ok(value)
        };
        let double = !scalar.values.iter().all(fits);
        declare(
            if double { "double" } else { "float" },
            as_one_word(&scalar.name).replace("end_header", "end-header"),
        )?;
        scalars.push((&scalar.values, double));
    }
    if !mesh.triangles.is_empty() {
        writeln!(
            out,
            "element face {}\nproperty list uchar int vertex_indices",
            mesh.triangles.len()
        )?;
    }
    if !mesh.lines.is_empty() {
        writeln!(
            out,
            "element edge {}\nproperty int vertex1\nproperty int vertex2",
            mesh.lines.len()
        )?;
    }
    writeln!(out, "end_header")?;

    write_rows(out, mesh.positions.len(), |row, record| {
        if far {
            record.extend(
                [0, 1, 2]
                    .map(|axis| {
                        (model.origin[axis] + f64::from(mesh.positions[row][axis])).to_le_bytes()
                    })
                    .as_flattened(),
            );
        } else {
            record.extend(mesh.positions[row].map(f32::to_le_bytes).as_flattened());
        }
        if let Some(normal) = mesh.normals.get(row) {
            record.extend(normal.map(f32::to_le_bytes).as_flattened());
        }
        if let Some(&[u, v]) = mesh.uvs.get(row) {
            record.extend([u, 1.0 - v].map(f32::to_le_bytes).as_flattened());
        }
        if let Some(color) = mesh.colors.get(row) {
            record.extend(&color.map(color_byte)[..channels]);
        }
        for &(values, double) in &scalars {
            if double {
                record.extend(values[row].to_le_bytes())
            } else {
                record.extend((values[row] as f32).to_le_bytes())
            }
        }
    })?;
    write_rows(out, mesh.triangles.len(), |row, record| {
        record.push(3);
        record.extend(mesh.triangles[row].map(u32::to_le_bytes).as_flattened());
    })?;
    write_rows(out, mesh.lines.len(), |row, record| {
        record.extend(mesh.lines[row].map(u32::to_le_bytes).as_flattened())
    })?;
    Ok(losses(model, "PLY", &held))
}
