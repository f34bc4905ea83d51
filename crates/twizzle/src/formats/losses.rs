//! Says what a model has that a format cannot hold.

use crate::{Mesh, Model, Part};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Feature {
    Triangles,
    Lines,
    LoosePoints,
    Parts,
    Normals,
    Tangents,
    Uvs,
    Colors,
    VertexAlpha,
    Textures,
    /// A material colour that multiplies a texture.
    Tints,
    Scalars,
    Targets,
    /// What only a glTF that was read can give back.
    Structure,
}

/// A sentence that lists the model's features outside `held`, if there are any.
pub(super) fn losses(model: &Model, format: &str, held: &[Feature]) -> Vec<String> {
    let any = |has: fn(&Mesh) -> bool| model.meshes().any(has);
    let is_tinted = |part: &Part| part.material.color != [1.0; 4];
    let tinted = model.parts.iter().any(is_tinted);
    let features = [
        (Feature::Triangles, "triangles", any(|mesh| !mesh.triangles.is_empty())),
        (Feature::Lines, "lines", any(|mesh| !mesh.lines.is_empty())),
        (
            Feature::LoosePoints,
            "loose points",
            any(|mesh| mesh.is_cloud() && !mesh.positions.is_empty()),
        ),
        (Feature::Parts, "the division into parts", model.parts.len() > 1),
        (Feature::Normals, "normals", any(|mesh| !mesh.normals.is_empty())),
        (Feature::Tangents, "tangents", any(|mesh| !mesh.tangents.is_empty())),
        (Feature::Uvs, "UVs", any(|mesh| !mesh.uvs.is_empty())),
        (Feature::Colors, "colours", tinted || any(|mesh| !mesh.colors.is_empty())),
        (
            Feature::VertexAlpha,
            "vertex alpha",
            any(|mesh| mesh.colors.iter().any(|color| color[3] != 1.0)),
        ),
        (
            Feature::Textures,
            "textures",
            model.parts.iter().any(|part| part.material.texture.is_some()),
        ),
        (
            Feature::Tints,
            "the tint on a texture",
            held.contains(&Feature::Textures)
                && model
                    .parts
                    .iter()
                    .any(|part| part.material.texture.is_some() && is_tinted(part)),
        ),
        (
            Feature::Scalars,
            "further vertex values",
            any(|mesh| mesh.attributes.iter().any(|attribute| attribute.width == 1)),
        ),
        (Feature::Targets, "morph targets", any(|mesh| !mesh.targets.is_empty())),
    ];
    let mut lost: Vec<&str> = features
        .iter()
        .filter(|(feature, _, has)| *has && !held.contains(feature))
        .map(|lost| lost.1)
        .collect();
    if !held.contains(&Feature::Structure) {
        #[cfg(feature = "gltf")]
        lost.extend(super::gltf::structure(model));
        if any(|mesh| mesh.attributes.iter().any(|attribute| attribute.width > 1))
            && !lost.contains(&"skins")
        {
            lost.push("further vertex attributes");
        }
    }
    if lost.is_empty() {
        Vec::new()
    } else {
        vec![format!("left out what {format} cannot hold: {}", lost.join(", "))]
    }
}
