use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};
use twizzle::{Model, Part, Up};
use twizzle_io::printable;

use crate::Result;
use crate::files::Files;

/// Parts that the summary lists before it stops.
const PARTS_SHOWN: usize = 20;

/// Describe a model: its size, parts and morph targets
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  twizzle info scan.ply
  twizzle info avatar.glb --json")]
pub struct Info {
    /// The model
    file: PathBuf,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self, files: &mut Files) -> Result {
        let model = files.open(&self.file)?;
        let text = if self.json { printable_json(&to_json(&model)) } else { summary(&model) };
        Ok(writeln!(std::io::stdout(), "{text}")?)
    }
}

/// JSON lets DEL and the C1 controls stand raw in a string, but a terminal would act on them.
fn printable_json(json: &Value) -> String {
    let escaped = |c: char| match c {
        '\u{7f}'..='\u{9f}' => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("{json:#}").chars().map(escaped).collect()
}

/// Both corners, in the file's own coordinates.
fn bounds(model: &Model) -> Option<[[f64; 3]; 2]> {
    model
        .bounds()
        .map(|bounds| [bounds.min, bounds.max].map(|corner| model.file_coordinates(corner.into())))
}

fn clips(model: &Model) -> Vec<(String, f32)> {
    let blend = (!model.target_names().is_empty()).then(|| twizzle::blend::Blend::new(model));
    blend
        .iter()
        .flat_map(|blend| blend.clips())
        .map(|clip| (clip.name().to_owned(), clip.duration()))
        .collect()
}

fn attributes(part: &Part) -> Vec<&str> {
    let mesh = &part.mesh;
    let standard = [
        ("normals", mesh.normals().is_some()),
        ("tangents", mesh.tangents().is_some()),
        ("uvs", mesh.uvs().is_some()),
        ("colors", mesh.colors().is_some()),
        ("texture", part.material.texture.is_some()),
    ];
    let present = standard.into_iter().filter_map(|(name, present)| present.then_some(name));
    present.chain(mesh.attributes().iter().map(|attribute| attribute.name.as_str())).collect()
}

fn to_json(model: &Model) -> Value {
    let part = |part: &Part| {
        json!({
            "name": part.name,
            "material": part.material.name,
            "vertices": part.mesh.positions().len(),
            "triangles": part.mesh.triangles().len(),
            "lines": part.mesh.lines().len(),
            "attributes": attributes(part),
        })
    };
    let volume = model.volume();
    json!({
        "closed": volume.is_some(),
        "volume": volume,
        "vertices": model.vertex_count(),
        "triangles": model.triangle_count(),
        "area": model.area(),
        "bounds": bounds(model).map(|[min, max]| json!({ "min": min, "max": max })),
        "up": if model.up == Up::Y { "y" } else { "z" },
        "targets": model.target_names(),
        "expressions": model.expression_names(),
        "clips": clips(model).iter().map(|(name, seconds)| json!({ "name": name, "seconds": seconds })).collect::<Value>(),
        "parts": model.parts.iter().map(part).collect::<Value>(),
    })
}

fn summary(model: &Model) -> String {
    let mut rows = vec![
        ("vertices", model.vertex_count().to_string()),
        ("triangles", model.triangle_count().to_string()),
    ];
    if model.triangle_count() > 0 {
        rows.push(("area", (model.area() as f32).to_string()));
        let volume = model.volume();
        rows.push((
            "closed",
            match volume {
                Some(..0.0) => "yes, but inside out",
                Some(_) => "yes",
                None => "no: it has holes, borders or faces that are turned round",
            }
            .to_owned(),
        ));
        rows.extend(volume.map(|volume| ("volume", (volume.abs() as f32).to_string())));
    }
    if let (Some([min, max]), Some(local)) = (bounds(model), model.bounds()) {
        let size = local.size();
        rows.push(("size", format!("{} x {} x {}", size.x, size.y, size.z)));
        rows.extend(
            (0..3).map(|axis| (["x", "y", "z"][axis], format!("{} to {}", min[axis], max[axis]))),
        );
    }
    rows.push(("up", format!("{:?}", model.up)));
    if let names @ [_, ..] = &model.target_names()[..] {
        rows.push(("targets", names.join(", ")));
    }
    if let names @ [_, ..] = &model.expression_names()[..] {
        rows.push(("expressions", names.join(", ")));
    }
    rows.extend(
        clips(model).iter().map(|(name, seconds)| ("clip", format!("{name}: {seconds} s"))),
    );
    for part in model.parts.iter().take(PARTS_SHOWN) {
        let name = if part.name.is_empty() { String::new() } else { format!("{}: ", part.name) };
        let material = &part.material.name;
        let material =
            if material.is_empty() { String::new() } else { format!("material {material}, ") };
        let counts = format!(
            "{name}{material}{} vertices, {} triangles",
            part.mesh.positions().len(),
            part.mesh.triangles().len()
        );
        rows.push((
            "part",
            [counts.as_str()].into_iter().chain(attributes(part)).collect::<Vec<_>>().join(", "),
        ));
    }
    if model.parts.len() > PARTS_SHOWN {
        rows.push((
            "",
            format!("and {} more parts, which --json lists", model.parts.len() - PARTS_SHOWN),
        ));
    }
    rows.iter()
        .map(|(label, value)| format!("{label:11} {}", printable(value)))
        .collect::<Vec<_>>()
        .join("\n")
}
