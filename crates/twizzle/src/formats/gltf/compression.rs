//! Draco and meshopt. Their decoders take long to build, so they are a feature of their own.

use super::json::Item;
use crate::formats::error::Result;

/// An attribute that came out of a Draco stream.
pub(super) struct Unpacked {
    pub semantic: String,
    pub component_type: usize,
    pub width: usize,
    pub count: usize,
    pub normalized: bool,
    pub bytes: Vec<u8>,
}

/// A primitive's attributes, and any indices.
pub(super) type Geometry = (Vec<Unpacked>, Option<Vec<u32>>);

#[cfg(feature = "gltf-compression")]
pub(super) fn decode_meshopt(
    meshopt: &Item<'_>,
    source: &[u8],
    count: usize,
    stride: usize,
) -> Result<Vec<u8>> {
    use draco_gltf::{MeshoptFilter, MeshoptMode, meshopt::decode_buffer_view};

    let mut bytes = vec![0; count.saturating_mul(stride)];
    let filter = meshopt
        .optional("filter")
        .map_or(Ok(MeshoptFilter::None), |name| MeshoptFilter::from_name(name.text()));
    MeshoptMode::from_name(meshopt.get("mode").text())
        .and_then(|mode| decode_buffer_view(&mut bytes, source, mode, filter?, count, stride))
        .map_err(|error| meshopt.error(error.to_string().escape_debug()))?;
    Ok(bytes)
}

#[cfg(feature = "gltf-compression")]
pub(super) fn decode_draco(
    primitive: &Item<'_>,
    draco: &Item<'_>,
    bytes: &[u8],
) -> Result<Geometry> {
    use draco_gltf::{DecodeLimits, DracoPrimitiveContract, DracoPrimitiveExtension, JsonValue};

    let mut contract = DracoPrimitiveContract::new();
    let mut most = 0;
    let mut count = |reference: &Item<'_>| {
        reference.follow("accessors")?.get("count").whole().inspect(|&count| most = count.max(most))
    };
    for (semantic, reference) in primitive.get("attributes").members() {
        let normalized = reference.follow("accessors")?.value["normalized"] == true;
        contract = contract.with_attribute(semantic, count(&reference)? as u64, normalized);
    }
    if let Some(indices) = primitive.optional("indices") {
        contract = contract.with_indices(count(&indices)? as u64);
    }
    // The declared counts are within the document's limit, and the stream may not go far past them.
    let limits =
        DecodeLimits::default().with_max_points(4 * most as u64).with_max_faces(4 * most as u64);
    let json =
        JsonValue::parse(draco.value.to_string().as_bytes()).map_err(|error| draco.error(error))?;
    let geometry = DracoPrimitiveExtension::from_json(&json)
        .and_then(|extension| extension.decode(bytes, &contract.with_limits(limits)))
        .map_err(|error| draco.error(error.to_string().escape_debug()))?;
    let attributes = geometry.attributes().iter().map(|packed| Unpacked {
        semantic: packed.semantic().to_owned(),
        component_type: packed.component_type().to_gltf() as usize,
        width: packed.components().into(),
        count: packed.count(),
        normalized: packed.normalized(),
        bytes: packed.bytes().to_vec(),
    });
    let indices = geometry.indices().map(|packed| {
        packed.bytes().as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect()
    });
    Ok((attributes.collect(), indices))
}

#[cfg(not(feature = "gltf-compression"))]
const TURNED_OFF: &str = "reading compressed glTF needs twizzle's feature \"gltf-compression\"";

#[cfg(not(feature = "gltf-compression"))]
pub(super) fn decode_meshopt(meshopt: &Item<'_>, _: &[u8], _: usize, _: usize) -> Result<Vec<u8>> {
    Err(meshopt.error(TURNED_OFF))
}

#[cfg(not(feature = "gltf-compression"))]
pub(super) fn decode_draco(_: &Item<'_>, draco: &Item<'_>, _: &[u8]) -> Result<Geometry> {
    Err(draco.error(TURNED_OFF))
}
