//! Says what a model has that a format cannot hold.

use super::obj::MaterialText;
use crate::{Mesh, Model, Part};

/// Something that a model can have, and that only some formats can.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Feature {
    Triangles,
    /// Faces of more than three corners. No model keeps them, but some formats' users expect it.
    Polygons,
    Lines,
    LoosePoints,
    Parts,
    PartNames,
    MaterialNames,
    Normals,
    SmoothingGroups,
    Tangents,
    Uvs,
    Colors,
    VertexAlpha,
    Textures,
    /// A material colour that multiplies a texture.
    Tints,
    /// What an MTL says beyond the base colour.
    MaterialStatements,
    Scalars,
    Splats,
    FaceValues,
    Targets,
    Comments,
    /// What only a glTF that was read can give back.
    Structure,
}

/// A sentence that lists the model's features that `format` does not hold, if there are any.
pub(super) fn losses(model: &Model, format: &str, holds: &dyn Fn(Feature) -> bool) -> Vec<String> {
    let any_part = |has: fn(&Part) -> bool| model.parts.iter().any(has);
    let any = |has: fn(&Mesh) -> bool| model.meshes().any(has);
    let has_faces = holds(Feature::Triangles);
    let features = [
        (Feature::Triangles, "triangles", any(|mesh| !mesh.triangles.is_empty())),
        (Feature::Lines, "lines", any(|mesh| !mesh.lines.is_empty())),
        (
            Feature::LoosePoints,
            "loose points",
            any(|mesh| mesh.is_cloud() && !mesh.positions.is_empty()),
        ),
        (Feature::Parts, "the division into parts", model.parts.len() > 1),
        (Feature::PartNames, "names of parts", any_part(|part| !part.name.is_empty())),
        (
            Feature::MaterialNames,
            "names of materials",
            any_part(|part| !part.material.name.is_empty()),
        ),
        (Feature::Normals, "normals", any(|mesh| !mesh.normals.is_empty())),
        (
            Feature::SmoothingGroups,
            "smoothing groups",
            has_faces && any(|mesh| mesh.smoothing_groups().is_some()),
        ),
        (Feature::Tangents, "tangents", any(|mesh| !mesh.tangents.is_empty())),
        (Feature::Uvs, "UVs", any(|mesh| !mesh.uvs.is_empty())),
        (Feature::Colors, "colours", any_part(is_tinted) || any(|mesh| !mesh.colors.is_empty())),
        (
            Feature::VertexAlpha,
            "vertex alpha",
            any(|mesh| mesh.colors.iter().any(|color| color[3] != 1.0)),
        ),
        (Feature::Textures, "textures", any_part(|part| part.material.texture.is_some())),
        (
            Feature::Tints,
            "the tint on a texture",
            holds(Feature::Textures)
                && any_part(|part| part.material.texture.is_some() && is_tinted(part)),
        ),
        (
            Feature::MaterialStatements,
            "material properties beyond the base colour",
            any_part(|part| {
                MaterialText::of(&part.material).is_some_and(MaterialText::says_more_than_color)
            }),
        ),
        (Feature::Splats, "the splats' shapes", any(Mesh::has_splats)),
        (
            Feature::Scalars,
            "further vertex values",
            any(|mesh| {
                !mesh.has_splats() && mesh.attributes.iter().any(|attribute| attribute.width == 1)
            }),
        ),
        (
            Feature::FaceValues,
            "further face values",
            any(|mesh| mesh.face_attributes.iter().any(|it| it.name != Mesh::SMOOTHING_GROUP)),
        ),
        (Feature::Targets, "morph targets", any(|mesh| !mesh.targets.is_empty())),
        (Feature::Comments, "comments", !model.comments.is_empty()),
    ];
    let is_lost = |&&(feature, _, has): &&(_, _, bool)| has && !holds(feature);
    let mut lost: Vec<&str> = features.iter().filter(is_lost).map(|lost| lost.1).collect();
    if !holds(Feature::Structure) {
        #[cfg(feature = "gltf")]
        lost.extend(super::gltf::structure(model));
        if any(|mesh| mesh.attributes.iter().any(|attribute| attribute.width > 1))
            && !lost.contains(&"skins")
        {
            lost.push("further vertex attributes");
        }
    }
    let mut notices = Vec::new();
    if !lost.is_empty() {
        notices.push(format!("left out what {format} cannot hold: {}", lost.join(", ")));
    }
    if model.had_polygons && holds(Feature::Polygons) {
        notices.push("saved faces of four or more corners as triangles".to_owned());
    }
    notices
}

fn is_tinted(part: &Part) -> bool {
    part.material.color != [1.0; 4]
}
