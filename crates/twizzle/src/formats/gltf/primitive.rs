//! One primitive as a mesh in its own space.

use std::collections::HashSet;

use super::accessor::{Accessor, Decoder, width};
use super::compression::decode_draco;
use super::extensions::{DRACO, OUTLINE};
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
    let mesh = &scene.mesh(placement);
    let primitive = &scene.primitive(placement);
    let draco = primitive.extension(DRACO);
    let (unpacked, unpacked_indices) = match &draco {
        Some(draco) => decode_draco(primitive, draco, decoder.view(&draco.get("bufferView"))?)?,
        None => Default::default(),
    };
    let mut accessors = Vec::new();
    for (semantic, reference) in primitive.get("attributes").members() {
        accessors.push(match unpacked.iter().find(|packed| packed.semantic == semantic) {
            Some(packed) => (semantic, Accessor::unpacked(reference.follow("accessors")?, packed)?),
            None => (semantic, decoder.accessor(&reference)?),
        });
    }
    let positions = accessors.iter().find(|(semantic, _)| *semantic == "POSITION").map(|it| &it.1);
    let count = positions.map_or(0, |positions| positions.count);
    if positions.is_some_and(Accessor::is_implied)
        && let Some(name) = super::extensions::in_use(primitive.value).last()
    {
        let name = crate::formats::text::quoted(name);
        return Err(primitive
            .error(format!("its positions are in the extension {name}, which cannot be read")));
    }
    crate::error::require_at_most("vertices", Mesh::LIMIT, count)
        .map_err(|error| primitive.error(error))?;

    let mut indices = match (unpacked_indices, primitive.optional("indices")) {
        (Some(indices), _) => indices,
        (None, Some(reference)) => decoder.accessor(&reference)?.values::<u32>(None),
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
                let values = accessor.values::<f64>(reader.selection);
                // A standard attribute's integers are quantised amounts, not labels.
                let stored_as = accessor.plain_type().filter(|_| name.starts_with('_'));
                result.attributes.push(Attribute {
                    name: name.to_owned(),
                    width: accessor.width,
                    values,
                    stored_as,
                });
            }
        }
    }
    for (target, name) in primitive.get("targets").items().zip(target_names(mesh, primitive)) {
        let mut lists = [const { Vec::new() }; 3];
        let mut attributes = Vec::new();
        for (semantic, reference) in target.members() {
            let accessor = decoder.accessor(&reference)?;
            match ["POSITION", "NORMAL", "TANGENT"].iter().position(|known| *known == semantic) {
                Some(list) => lists[list] = reader.vectors(&accessor)?,
                None => attributes.push(reader.change(semantic, &accessor, &uv_source)?),
            }
        }
        let [mut positions, normals, tangents] = lists;
        positions.resize(positions.len().max(normals.len()).max(tangents.len()), [0.0; 3]);
        result
            .targets
            .push(Target { attributes, ..Target::new(name, &positions, &normals, &tangents)? });
    }
    if let Some(outline) =
        primitive.extension(OUTLINE).and_then(|outline| outline.optional("indices"))
    {
        let ends = decoder.booked_accessor(&outline)?.values::<u32>(None);
        let edge = |&[a, b]: &[u32; 2]| Some([reader.place_of(a)?, reader.place_of(b)?]);
        result.outline = ends.as_chunks().0.iter().filter_map(edge).collect();
    }
    super::splats::decode(primitive.value, &mut result);
    Ok(result)
}

/// A distinct name for each of a primitive's targets.
fn target_names(mesh: &Item<'_>, primitive: &Item<'_>) -> Vec<String> {
    let count = primitive.get("targets").items().len();
    // Some exporters name the targets' accessors, and others give them all one name. A mesh's
    // primitives share their weights, so the first one's names stand for all.
    let targets = mesh.get("primitives").at(0).get("targets").items();
    let mut on_accessors: Vec<&str> = targets
        .filter_map(|target| {
            target.get("POSITION").follow("accessors").ok()?.value["name"].as_str()
        })
        .collect();
    if on_accessors.len() != count || HashSet::<&&str>::from_iter(&on_accessors).len() != count {
        on_accessors.clear();
    }
    let mut seen = HashSet::new();
    let name = |index: usize| {
        let listed = [mesh, primitive]
            .iter()
            .find_map(|owner| owner.value["extras"]["targetNames"][index].as_str());
        let given = listed.or(on_accessors.get(index).copied());
        let mut name =
            given.filter(|name| !name.is_empty()).map_or(index.to_string(), str::to_owned);
        while !seen.insert(name.clone()) {
            name = format!("{name}.{index}");
        }
        name
    };
    Vec::from_fn(count, name)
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

    /// Where one of the primitive's vertices is among those that are read.
    fn place_of(&self, vertex: u32) -> Option<u32> {
        match self.selection {
            Some(selection) => selection.binary_search(&vertex).ok().map(|place| place as u32),
            None => ((vertex as usize) < self.count).then_some(vertex),
        }
    }

    /// A target's change to anything but positions, normals and tangents.
    fn change(
        &self,
        semantic: &str,
        accessor: &Accessor<'_>,
        uv_source: &UvSource,
    ) -> Result<Attribute> {
        self.check_count(accessor)?;
        let (name, width, values) = match (semantic, accessor.width) {
            (Target::COLOR, 3) => {
                let with_alpha = |[red, green, blue]: [f32; 3]| [red, green, blue, 0.0];
                (semantic, 4, self.vectors(accessor)?.into_iter().flat_map(with_alpha).collect())
            }
            (Target::COLOR, _) => (semantic, 4, self.vectors::<4>(accessor)?.into_flattened()),
            _ if semantic == uv_source.semantic => (
                Target::UV,
                2,
                uv_source.for_changes().apply(self.vectors(accessor)?).into_flattened(),
            ),
            (_, width) => (semantic, width, accessor.values::<f32>(self.selection)),
        };
        Ok(Attribute {
            width,
            ..Attribute::scalar(name, values.into_iter().map(f64::from).collect())
        })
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
    for index in indices.iter_mut() {
        *index = used.partition_point(|other| other < index) as u32;
    }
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
            mesh.lines = indices.array_windows().copied().collect();
        }
        TRIANGLES => {
            mesh.triangles = bytemuck::try_cast_vec(indices)
                .unwrap_or_else(|(_, indices)| indices.as_chunks().0.to_vec())
        }
        5 => mesh.triangles = strip(indices.len(), |i| indices[i]).collect(),
        6 => {
            mesh.triangles =
                indices.array_windows().skip(1).map(|&[a, b]| [a, b, indices[0]]).collect()
        }
        _ => return None,
    }
    Some(mesh)
}
