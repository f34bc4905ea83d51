use std::collections::HashMap;
use std::io::{self, Write};

use super::material_text::{MaterialText, Placing};
use super::material_writer;
use crate::formats::Attachments;
use crate::formats::losses::{Feature, losses};
use crate::formats::text::{Names, PositionPrinter, Print, write_rows};
use crate::model::shortest_sum;
use crate::{Material, Mesh, Model, Part};

pub fn write(
    model: &Model,
    out: &mut dyn Write,
    attachments: &mut dyn Attachments,
) -> io::Result<Vec<String>> {
    if model.vertex_count() == 0 {
        return Err(io::Error::other("the model is empty, and an OBJ needs at least one vertex"));
    }
    let only_a_cloud = matches!(&model.parts[..], [part] if part.mesh.is_cloud());
    let plain = model.parts.iter().all(|Part { material, .. }| {
        *material == Material { double_sided: material.double_sided, ..Material::default() }
    });
    let has_smoothing = model.meshes().any(|mesh| mesh.smoothing_groups().is_some());
    let mut names = Names::default();
    let (materials, material_of_part) = name_materials(model, &mut names);
    for comment in model.comments.iter().flat_map(|comment| comment.split(['\n', '\r'])) {
        // A final backslash would make the next line a part of the comment.
        writeln!(out, "# {}", comment.trim_end_matches(['\\', ' ', '\t']))?;
    }
    if !plain {
        writeln!(out, "mtllib {}", material_writer::attach(&materials, attachments)?)?;
    }
    let file_indices = write_vertices(model, out)?;

    // How many vertices, UVs and normals the parts so far have had.
    let mut before = [0; 3];
    for (number, part) in model.parts.iter().enumerate() {
        let mesh = &part.mesh;
        let placing = MaterialText::placing_of(&part.material);
        write_rows(out, mesh.uvs.len(), |row, line| {
            let [u, v] = if placing == Placing::PLAIN {
                mesh.uvs[row]
            } else {
                placing.inverse().apply(mesh.uvs[row])
            };
            line.extend(b"vt ");
            line.float(u, b' ');
            line.float(shortest_sum(1.0, -v), b'\n');
        })?;
        write_rows(out, mesh.normals.len(), |row, line| {
            line.extend(b"vn ");
            for &value in mesh.normals[row].iter() {
                line.float(value, b' ');
            }
            line.end_line();
        })?;
        write_names(&model.parts, number, &mut names, out)?;
        if !plain {
            writeln!(out, "usemtl {}", materials[material_of_part[number]].0)?;
        }
        let element = |keyword: &[u8], corners: &[u32], line: &mut Vec<u8>| {
            line.extend(keyword);
            for &corner in corners.iter() {
                print_corner(mesh, corner as usize, before, &file_indices, line)
            }
            line.end_line();
        };
        write_rows(out, mesh.triangles.len(), |row, line| {
            let group =
                |row: usize| mesh.smoothing_groups().map_or(0, |groups| groups[row] as usize);
            if has_smoothing && (row == 0 || group(row) != group(row - 1)) {
                line.extend(b"s ");
                line.integer(group(row), b'\n');
            }
            element(b"f ", &mesh.triangles[row], line)
        })?;
        write_rows(out, mesh.lines.len(), |row, line| element(b"l ", &mesh.lines[row], line))?;
        if mesh.is_cloud() && !(only_a_cloud && plain && mesh.uvs.is_empty()) {
            write_rows(out, mesh.positions.len(), |row, line| element(b"p ", &[row as u32], line))?;
        }
        before = [
            before[0] + mesh.positions.len(),
            before[1] + mesh.uvs.len(),
            before[2] + mesh.normals.len(),
        ];
    }
    use Feature::*;
    let held = [
        Triangles,
        Polygons,
        Lines,
        LoosePoints,
        Parts,
        PartNames,
        MaterialNames,
        Normals,
        SmoothingGroups,
        Uvs,
        Colors,
        Textures,
        Tints,
        MaterialStatements,
        Comments,
    ];
    Ok([names.notices, losses(model, "OBJ", &|feature| held.contains(&feature))].concat())
}

/// Starts a part with its object and group. One that differs from the last only in its material
/// stays in the same object.
fn write_names(
    parts: &[Part],
    number: usize,
    names: &mut Names,
    out: &mut dyn Write,
) -> io::Result<()> {
    let part = &parts[number];
    let previous = number.checked_sub(1).map(|before| &parts[before]);
    let object = &part.source.object;
    if previous.is_some_and(|it| {
        (&it.name, &it.source.object) == (&part.name, object) && it.material != part.material
    }) {
        return Ok(());
    }
    if !object.is_empty() && previous.is_none_or(|it| it.source.object != *object) {
        writeln!(out, "o {}", names.on_one_line(object))?;
    }
    let keyword = if object.is_empty() { "o" } else { "g" };
    match names.on_one_line(&part.name) {
        name if !name.is_empty() => writeln!(out, "{keyword} {name}"),
        _ if parts.len() > 1 => writeln!(out, "{keyword} part{}", number + 1),
        _ => Ok(()),
    }
}

/// Writes the `v` lines, in the file's order if the model has one. Then it returns where each
/// of the model's vertices went.
fn write_vertices(model: &Model, out: &mut dyn Write) -> io::Result<Vec<u32>> {
    let printer = PositionPrinter::new(model);
    let colored = model.meshes().any(|mesh| !mesh.colors.is_empty());
    let print = |mesh: &Mesh, vertex: usize, line: &mut Vec<u8>| {
        line.extend(b"v ");
        printer.print(mesh.positions[vertex], b' ', line);
        if colored {
            for &channel in mesh.colors.get(vertex).unwrap_or(&[1.0; 4])[..3].iter() {
                line.float(channel, b' ');
            }
        }
        line.end_line();
    };
    // Copies of a vertex may differ in colour, which an OBJ keeps with the position.
    let colors: Vec<_> = model.meshes().flat_map(|mesh| &mesh.colors).collect();
    let order = model.file_order().filter(|order| {
        order.indices.iter().enumerate().take(colors.len()).all(|(vertex, &index)| {
            colors.get(order.firsts[index as usize] as usize) == colors.get(vertex)
        })
    });
    let Some(order) = order else {
        model.meshes().try_for_each(|mesh| {
            write_rows(out, mesh.positions.len(), |row, line| print(mesh, row, line))
        })?;
        return Ok(Vec::new());
    };
    let starts: Vec<usize> = model
        .meshes()
        .scan(0, |sum, mesh| Some(std::mem::replace(sum, *sum + mesh.positions.len())))
        .collect();
    write_rows(out, order.firsts.len(), |row, line| {
        let vertex = order.firsts[row] as usize;
        let part = starts.partition_point(|&start| start <= vertex) - 1;
        print(&model.parts[part].mesh, vertex - starts[part], line);
    })?;
    Ok(order.indices)
}

#[inline]
fn print_corner(
    mesh: &Mesh,
    corner: usize,
    before: [usize; 3],
    file_indices: &[u32],
    line: &mut Vec<u8>,
) {
    let vertex = before[0] + corner;
    let uvs = !mesh.uvs.is_empty();
    let normals = !mesh.normals.is_empty();
    line.integer(
        file_indices.get(vertex).map_or(vertex, |&index| index as usize) + 1,
        if uvs || normals { b'/' } else { b' ' },
    );
    if uvs {
        line.integer(before[1] + corner + 1, if normals { b'/' } else { b' ' });
    }
    if normals {
        line.extend((!uvs).then_some(b'/'));
        line.integer(before[2] + corner + 1, b' ');
    }
}

/// The distinct materials under distinct names, and which of them each part has.
fn name_materials<'a>(
    model: &'a Model,
    names: &mut Names,
) -> (Vec<(String, &'a Material)>, Vec<usize>) {
    let (distinct, of_part) = model.distinct_materials();
    let mut uses = HashMap::new();
    let named = distinct.into_iter().map(|material| {
        let mut name = Some(names.on_one_line(&material.name))
            .filter(|name| !name.is_empty())
            .unwrap_or("material".to_owned());
        while let count @ 2.. =
            *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1_usize)
        {
            name = format!("{name}.{count}");
        }
        (name, material)
    });
    (named.collect(), of_part)
}
