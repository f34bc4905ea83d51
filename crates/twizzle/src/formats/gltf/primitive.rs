//! One primitive as a mesh in its own space.

use draco_gltf::{
    DecodeLimits, DracoPrimitiveContract, DracoPrimitiveExtension, JsonValue, PackedGeometry,
};

use super::accessor::{Accessor, Decoder, width};
use super::document::DRACO;
use super::json::Item;
use super::material::UvSource;
use super::scene::{Placement, Scene};
use crate::Mesh;
use crate::formats::error::Result;
use crate::formats::polygon::strip;
use crate::model::{Attribute, Target, linear_to_srgb};

pub(super) const POINTS: usize = 0;
pub(super) const LINES: usize = 1;
pub(super) const TRIANGLES: usize = 4;

/// About how many bytes [`decode`] will make, going by the declared counts.
pub(super) fn size(scene: &Scene<'_>, placement: Placement) -> Result<u64> {
    let primitive = &scene.primitive(placement);
    let count = |reference: &Item<'_>| {
        reference.follow("accessors")?.get("count").whole().map(|count| count as u64)
    };
    let indices =
        primitive.optional("indices").map(|indices| match width(&indices.follow("accessors")?)? {
            1 => count(&indices),
            _ => Err(indices.error("indices must be of the type SCALAR")),
        });
    let indices = indices.transpose()?;
    let most = indices.filter(|_| placement.shares_vertices).unwrap_or(u64::MAX);
    let mut size = indices.unwrap_or(count(&primitive.get("attributes").get("POSITION"))?) * 4;
    for (_, reference) in [primitive.get("attributes")]
        .into_iter()
        .chain(primitive.get("targets").items())
        .flat_map(|set| set.members())
    {
        size = size.saturating_add(
            count(&reference)?.min(most) * width(&reference.follow("accessors")?)? as u64 * 4,
        );
    }
    Ok(size)
}

pub(super) fn decode(
    decoder: &Decoder<'_>,
    scene: &Scene<'_>,
    placement: Placement,
) -> Result<Mesh> {
    let (mesh, primitive) = (&scene.mesh(placement), &scene.primitive(placement));
    let draco = primitive
        .extension(DRACO)
        .map(|draco| decode_draco(decoder, primitive, &draco))
        .transpose()?;
    let mut accessors = Vec::new();
    for (semantic, reference) in primitive.get("attributes").members() {
        accessors.push(
            match draco
                .iter()
                .flat_map(PackedGeometry::attributes)
                .find(|packed| packed.semantic() == semantic)
            {
                Some(packed) => {
                    (semantic, Accessor::unpacked(reference.follow("accessors")?, packed)?)
                }
                None => (semantic, decoder.accessor(&reference)?),
            },
        );
    }
    let count = accessors
        .iter()
        .find(|(semantic, _)| *semantic == "POSITION")
        .map_or(0, |(_, positions)| positions.count);
    crate::error::require_at_most("vertices", Mesh::LIMIT, count)
        .map_err(|error| primitive.error(error))?;

    let mut indices =
        match (draco.as_ref().and_then(PackedGeometry::indices), primitive.optional("indices")) {
            (Some(packed), _) => packed
                .bytes()
                .as_chunks()
                .0
                .iter()
                .map(|&bytes| u32::from_le_bytes(bytes))
                .collect(),
            (None, Some(reference)) => {
                decoder.accessor(&reference)?.values(None, |index| index as u32)
            }
            (None, None) if primitive.whole_or("mode", TRIANGLES)? == POINTS => Vec::new(),
            (None, None) => (0..count as u32).collect(),
        };
    if let Some(index) = indices.iter().max().filter(|&&index| index as usize >= count) {
        return Err(primitive
            .get("indices")
            .error(format!("vertex {index} is used, but there are only {count} vertices")));
    }
    let mode = if draco.is_some() { TRIANGLES } else { primitive.whole_or("mode", TRIANGLES)? };
    let picks = placement.shares_vertices || (mode == POINTS && !indices.is_empty());
    let selection = picks.then(|| keep_used(&mut indices));
    let reader = Reader { count, selection: selection.as_deref() };

    let mut result = connect(indices, mode)
        .ok_or_else(|| primitive.get("mode").error("not a primitive mode"))?;
    let uv_source = UvSource::of(primitive)?;
    for (semantic, accessor) in &accessors {
        match *semantic {
            "POSITION" => result.positions = reader.vectors(accessor)?,
            "NORMAL" => result.normals = reader.vectors(accessor)?,
            "TANGENT" => result.tangents = reader.vectors(accessor)?,
            "COLOR_0" => result.colors = reader.colors(accessor)?,
            _ if *semantic == uv_source.semantic => {
                result.uvs = uv_source.apply(reader.vectors(accessor)?)
            }
            name => {
                reader.check_count(accessor)?;
                let values = accessor.values(reader.selection, |value| value);
                result.attributes.push(Attribute {
                    name: name.to_owned(),
                    width: accessor.width,
                    values,
                });
            }
        }
    }
    for (target, name) in primitive.get("targets").items().zip(target_names(mesh, primitive)) {
        let deltas = |key| {
            target
                .optional(key)
                .map_or(Ok(Vec::new()), |reference| reader.vectors(&decoder.accessor(&reference)?))
        };
        let (mut positions, normals, tangents) =
            (deltas("POSITION")?, deltas("NORMAL")?, deltas("TANGENT")?);
        positions.resize(positions.len().max(normals.len()).max(tangents.len()), [0.0; 3]);
        result.targets.push(Target::new(name, &positions, &normals, &tangents)?);
    }
    Ok(result)
}

/// A distinct name for each of a primitive's targets.
pub(super) fn target_names(mesh: &Item<'_>, primitive: &Item<'_>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let name = |index: usize| {
        let given = [mesh, primitive]
            .iter()
            .find_map(|owner| owner.value["extras"]["targetNames"][index].as_str());
        let mut name =
            given.filter(|name| !name.is_empty()).map_or(index.to_string(), str::to_owned);
        while !seen.insert(name.clone()) {
            name = format!("{name}.{index}");
        }
        name
    };
    (0..primitive.get("targets").items().len()).map(name).collect()
}

struct Reader<'a> {
    count: usize,
    selection: Option<&'a [u32]>,
}

impl Reader<'_> {
    fn check_count(&self, accessor: &Accessor<'_>) -> Result<()> {
        if accessor.count == self.count {
            return Ok(());
        }
        Err(accessor.item.error(format!(
            "it has {} items, but its primitive has {} vertices",
            accessor.count, self.count
        )))
    }

    fn vectors<const N: usize>(&self, accessor: &Accessor<'_>) -> Result<Vec<[f32; N]>> {
        self.check_count(accessor)?;
        accessor.vectors(self.selection)
    }

    fn colors(&self, accessor: &Accessor<'_>) -> Result<Vec<[f32; 4]>> {
        let encode = |[red, green, blue]: [f32; 3], alpha| {
            [linear_to_srgb(red), linear_to_srgb(green), linear_to_srgb(blue), alpha]
        };
        Ok(match accessor.width {
            3 => self.vectors(accessor)?.into_iter().map(|rgb| encode(rgb, 1.0)).collect(),
            _ => self
                .vectors::<4>(accessor)?
                .into_iter()
                .map(|[rgb @ .., alpha]| encode(rgb, alpha))
                .collect(),
        })
    }
}

/// The vertices in use, ascending. `indices` then count among those.
fn keep_used(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    indices
        .iter_mut()
        .for_each(|index| *index = used.partition_point(|other| other < index) as u32);
    used
}

fn connect(mut indices: Vec<u32>, mode: usize) -> Option<Mesh> {
    let mut mesh = Mesh::default();
    match mode {
        POINTS => {}
        LINES => mesh.lines = indices.as_chunks().0.to_vec(),
        // A loop, and a strip.
        2 | 3 => {
            indices.extend(indices.first().copied().filter(|_| mode == 2));
            mesh.lines = indices.windows(2).map(|pair| [pair[0], pair[1]]).collect();
        }
        TRIANGLES => {
            mesh.triangles = bytemuck::try_cast_vec(indices)
                .unwrap_or_else(|(_, indices)| indices.as_chunks().0.to_vec())
        }
        5 => mesh.triangles = strip(indices.len(), |i| indices[i]).collect(),
        6 => {
            mesh.triangles =
                indices.windows(2).skip(1).map(|pair| [pair[0], pair[1], indices[0]]).collect()
        }
        _ => return None,
    }
    Some(mesh)
}

fn decode_draco(
    decoder: &Decoder<'_>,
    primitive: &Item<'_>,
    draco: &Item<'_>,
) -> Result<PackedGeometry> {
    let (mut contract, mut most) = (DracoPrimitiveContract::new(), 0);
    let mut count = |reference: &Item<'_>| {
        reference.follow("accessors")?.get("count").whole().inspect(|&count| most = count.max(most))
    };
    for (semantic, reference) in primitive.get("attributes").members() {
        contract = contract.with_attribute(
            semantic,
            count(&reference)? as u64,
            reference.follow("accessors")?.value["normalized"] == true,
        );
    }
    if let Some(indices) = primitive.optional("indices") {
        contract = contract.with_indices(count(&indices)? as u64);
    }
    // The declared counts are within the document's limit, and the stream may not go far past them.
    let limits =
        DecodeLimits::default().with_max_points(4 * most as u64).with_max_faces(4 * most as u64);
    let bytes = decoder.view(&draco.get("bufferView"))?;
    let json =
        JsonValue::parse(draco.value.to_string().as_bytes()).map_err(|error| draco.error(error))?;
    let decoded = DracoPrimitiveExtension::from_json(&json)
        .and_then(|extension| extension.decode(bytes, &contract.with_limits(limits)));
    decoded.map_err(|error| draco.error(error.to_string().escape_debug()))
}
