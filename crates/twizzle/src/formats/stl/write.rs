use std::io::{self, Write};

use super::binary::HEADER;
use crate::formats::losses::{Feature, losses};
use crate::formats::text::{Names, PositionPrinter, Print, write_rows};
use crate::{Mesh, Model, Part};

pub fn write(model: &Model, out: &mut dyn Write) -> io::Result<Vec<String>> {
    if model.triangle_count() == 0 {
        return Err(io::Error::other(
            "the model has no triangles, and an STL holds nothing else; a PLY can hold points",
        ));
    }
    let absolute =
        |position: [f32; 3]| [0, 1, 2].map(|axis| model.origin[axis] + f64::from(position[axis]));
    let exact = |position: &[f32; 3]| {
        absolute(*position).iter().all(|&value| f64::from(value as f32) == value)
    };
    if model.origin != [0.0; 3] && !model.meshes().flat_map(|mesh| &mesh.positions).all(exact) {
        return write_text(model, out);
    }

    let count = u32::try_from(model.triangle_count())
        .map_err(|_| io::Error::other("too many triangles for an STL"))?;
    write!(out, "{:HEADER$}", "twizzle")?;
    out.write_all(&count.to_le_bytes())?;
    for mesh in model.meshes() {
        write_rows(out, mesh.triangles.len(), |row, record| {
            let [a, b, c] = mesh.triangles[row]
                .map(|corner| absolute(mesh.positions[corner as usize]).map(|value| value as f32));
            record.extend(
                [normal(mesh, row), a, b, c]
                    .map(|vector| vector.map(f32::to_le_bytes))
                    .as_flattened()
                    .as_flattened(),
            );
            record.extend([0, 0]);
        })?;
    }
    Ok(losses(model, "STL", &|feature| feature == Feature::Triangles))
}

fn write_text(model: &Model, out: &mut dyn Write) -> io::Result<Vec<String>> {
    let printer = PositionPrinter::new(model);
    let mut names = Names::default();
    for part @ Part { mesh, .. } in &model.parts {
        let name = names.on_one_line(&part.name);
        writeln!(out, "solid {name}")?;
        write_rows(out, mesh.triangles.len(), |row, text| {
            text.extend(b"facet normal ");
            for value in normal(mesh, row) {
                text.float(value, b' ');
            }
            text.end_line();
            text.extend(b"outer loop\n");
            for corner in mesh.triangles[row] {
                text.extend(b"vertex ");
                printer.print(mesh.positions[corner as usize], b' ', text);
                text.end_line();
            }
            text.extend(b"endloop\nendfacet\n");
        })?;
        writeln!(out, "endsolid {name}")?;
    }
    let mut notices = names.notices;
    notices.extend(losses(model, "STL", &|feature| {
        matches!(feature, Feature::Triangles | Feature::Parts | Feature::PartNames)
    }));
    notices.push(
        "wrote a text STL, since a binary one would round coordinates this far from zero"
            .to_owned(),
    );
    Ok(notices)
}

#[inline]
fn normal(mesh: &Mesh, triangle: usize) -> [f32; 3] {
    let area = mesh.area_vector(mesh.triangles[triangle]);
    let scale = area.norm_squared().max(f64::MIN_POSITIVE).sqrt().recip();
    [area.x, area.y, area.z].map(|value| (value * scale) as f32)
}
