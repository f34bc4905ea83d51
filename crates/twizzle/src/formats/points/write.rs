use std::io::{self, Write};

use crate::Model;
use crate::formats::losses::{Feature, losses};
use crate::formats::text::{Names, PositionPrinter, Print, write_rows};
use crate::model::color_byte;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Xyz,
    Pts,
    Csv,
    Lesson,
}

/// The columns after x, y and z.
#[derive(Clone, Copy)]
enum Column<'a> {
    Color(usize),
    Normal(usize),
    Scalar(&'a [f64]),
    Zero,
}

pub fn write(model: &Model, style: Style, out: &mut dyn Write) -> io::Result<Vec<String>> {
    let cloud = model.cloud();
    let translucent = cloud.colors.iter().any(|color| color[3] != 1.0);
    let channels = if cloud.colors.is_empty() {
        0
    } else {
        3 + usize::from(translucent && style != Style::Pts)
    };
    let colors =
        ["red", "green", "blue", "alpha"].into_iter().zip((0..channels).map(Column::Color));
    let normals = ["nx", "ny", "nz"]
        .into_iter()
        .zip((0..3).map(Column::Normal))
        .filter(|_| !cloud.normals.is_empty());
    let scalars: Vec<_> =
        cloud.attributes.iter().filter(|attribute| attribute.width == 1).collect();

    let mut held = vec![Feature::LoosePoints];
    let mut headings = Names::default();
    let mut columns: Vec<(&str, Column<'_>)> = Vec::new();
    match style {
        Style::Lesson => writeln!(out, "Vertices: {}", cloud.positions.len())?,
        Style::Pts => {
            writeln!(out, "{}", cloud.positions.len())?;
            let intensity =
                scalars.iter().find(|scalar| scalar.name.to_lowercase().ends_with("intensity"));
            let first = intensity
                .map(|scalar| Column::Scalar(&scalar.values))
                .or((channels > 0).then_some(Column::Zero));
            columns.extend(first.map(|column| ("intensity", column)).into_iter().chain(colors));
            held.push(Feature::Colors);
            held.extend((intensity.is_some() && scalars.len() == 1).then_some(Feature::Scalars));
        }
        Style::Xyz | Style::Csv => {
            columns.extend(colors.chain(normals).chain(
                scalars.iter().map(|scalar| (&*scalar.name, Column::Scalar(&scalar.values))),
            ));
            held.extend([
                Feature::Colors,
                Feature::VertexAlpha,
                Feature::Normals,
                Feature::Scalars,
                Feature::Splats,
            ]);
            // A spreadsheet would run a heading such as "=A1" as a formula.
            let names = columns.iter().map(|(name, _)| {
                headings.as_one_word(name, |word| {
                    word.trim_start_matches(['=', '+', '-', '@']).to_owned()
                })
            });
            let names: Vec<String> =
                ["x", "y", "z"].map(String::from).into_iter().chain(names).collect();
            if style == Style::Csv {
                writeln!(out, "{}", names.join(","))?;
            } else if !columns.is_empty() || cloud.positions.is_empty() {
                writeln!(out, "# {}", names.join(" "))?;
            }
        }
    }

    let printer = PositionPrinter::new(model);
    let separator = if style == Style::Csv { b',' } else { b' ' };
    write_rows(out, cloud.positions.len(), |row, line| {
        printer.print(cloud.positions[row], separator, line);
        for (_, column) in &columns {
            match *column {
                Column::Color(channel) => {
                    line.integer(color_byte(cloud.colors[row][channel]).into(), separator)
                }
                Column::Normal(axis) => line.float(cloud.normals[row][axis], separator),
                Column::Scalar(values) => line.float(values[row], separator),
                Column::Zero => line.integer(0, separator),
            }
        }
        line.end_line();
    })?;
    Ok([headings.notices, losses(model, "this point list", &|feature| held.contains(&feature))]
        .concat())
}
