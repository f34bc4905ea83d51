use std::io::{self, Write};

use crate::Model;
use crate::formats::text::{PositionPrinter, Print, write_rows};

/// The kinds of point list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `Vertices: N`, then `x y z` on each line.
    Lesson,
}

/// Writes a model's vertices as a point list.
pub fn write(model: &Model, _style: Style, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "Vertices: {}", model.vertex_count())?;
    let printer = PositionPrinter::new(model);
    for mesh in model.meshes() {
        write_rows(out, mesh.positions.len(), |row, line| {
            printer.print(mesh.positions[row], b' ', line);
            line.end_line();
        })?;
    }
    Ok(())
}
