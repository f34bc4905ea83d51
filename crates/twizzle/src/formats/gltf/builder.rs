//! A document being written, and how numbers get into it.

use std::borrow::Cow;
use std::collections::HashMap;

use bytemuck::Pod;
use serde_json::{Value, json};

use super::accessor::{COMPONENT_TYPES, TYPES};
use super::document::Document;
use super::json::push;
use crate::model::NumberType;
use crate::{Bounds, Image};

const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

pub(super) struct Builder<'a> {
    pub json: Value,
    /// One for each of the JSON's buffers. They become one when the document is packed.
    pub buffers: Vec<Cow<'a, [u8]>>,
    /// The images that are files of their own.
    pub image_files: Vec<(usize, Cow<'a, [u8]>)>,
    /// The pictures added so far.
    pub images: HashMap<*const Image, usize>,
    pub notices: Vec<String>,
}

impl<'a> Builder<'a> {
    pub fn new(json: Value) -> Self {
        Self {
            json,
            buffers: Vec::new(),
            image_files: Vec::new(),
            images: HashMap::new(),
            notices: Vec::new(),
        }
    }

    /// Starts a document of our own.
    pub fn empty() -> Self {
        Self::new(json!({ "asset": { "version": "2.0", "generator": "twizzle" } }))
    }

    /// Starts from `json`, with the document's buffers and pictures.
    pub fn of(document: &'a Document, json: &Value) -> Self {
        let files = document.image_files.iter().enumerate();
        let files =
            files.filter_map(|(image, file)| Some((image, file.as_ref()?.as_ref().ok()?.into())));
        Self {
            buffers: document.buffers.iter().map(Cow::from).collect(),
            image_files: files.collect(),
            ..Self::new(json.clone())
        }
    }

    pub fn add_view(&mut self, bytes: Cow<'a, [u8]>, target: Option<u32>) -> usize {
        let buffer = push(&mut self.json, "buffers", json!({ "byteLength": bytes.len() }));
        let mut view = json!({ "buffer": buffer, "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.buffers.push(bytes);
        push(&mut self.json, "bufferViews", view)
    }

    /// Adds an accessor for a vertex attribute of `width` numbers.
    pub fn add_attribute<T: Pod>(&mut self, values: &[T], kind: NumberType, width: usize) -> usize {
        let mut accessor = declare(kind, width, size_of_val(values) / kind.size() / width);
        accessor["bufferView"] = self.add_view(little_endian(values, kind), Some(VERTICES)).into();
        push(&mut self.json, "accessors", accessor)
    }

    /// Adds an accessor for a vertex attribute of whole numbers, which `kind` holds.
    pub fn add_integers(&mut self, values: &[f64], kind: NumberType, width: usize) -> usize {
        let stride = (width * kind.size()).next_multiple_of(4);
        let mut bytes = vec![0; values.len() / width * stride];
        for (row, record) in values.chunks(width).zip(bytes.chunks_mut(stride)) {
            kind.write_strided(row, record, kind.size());
        }
        let view = self.add_view(bytes.into(), Some(VERTICES));
        self.json["bufferViews"][view]["byteStride"] = stride.into();
        let mut accessor = declare(kind, width, values.len() / width);
        accessor["bufferView"] = view.into();
        push(&mut self.json, "accessors", accessor)
    }

    pub fn add_floats<const N: usize>(&mut self, vectors: &[[f32; N]]) -> usize {
        self.add_attribute(vectors, NumberType::F32, N)
    }

    pub fn add_positions(&mut self, positions: &[[f32; 3]]) -> usize {
        let accessor = self.add_floats(positions);
        self.set_bounds(accessor, Bounds::of(positions))
    }

    /// Adds an accessor for a morph target's deltas at these of `count` vertices, sparse if that is smaller.
    pub fn add_deltas(&mut self, vertices: &[u32], deltas: &[[f32; 3]], count: usize) -> usize {
        if 4 * deltas.len() > 3 * count {
            let mut dense = vec![[0.0; 3]; count];
            for (&vertex, &delta) in vertices.iter().zip(deltas) {
                dense[vertex as usize] = delta;
            }
            return self.add_positions(&dense);
        }
        // Some importers need a view or a sparse entry, even where nothing moves.
        let (vertices, deltas) =
            if deltas.is_empty() { (&[0][..], &[[0.0; 3]][..]) } else { (vertices, deltas) };
        let mut accessor = declare(NumberType::F32, 3, count);
        let (kind, indices) = narrowest(vertices, count);
        accessor["sparse"] = json!({
            "count": deltas.len(),
            "indices": { "bufferView": self.add_view(indices, None), "componentType": code(kind) },
            "values": { "bufferView": self.add_view(little_endian(deltas, NumberType::F32), None) },
        });
        let accessor = push(&mut self.json, "accessors", accessor);
        self.set_bounds(
            accessor,
            Bounds::of(deltas).into_iter().chain(Bounds::of(&[[0.0; 3]])).reduce(Bounds::union),
        )
    }

    pub fn add_indices(&mut self, indices: &[u32], vertex_count: usize) -> usize {
        let (kind, bytes) = narrowest(indices, vertex_count);
        let mut accessor = declare(kind, 1, indices.len());
        accessor["bufferView"] = self.add_view(bytes, Some(INDICES)).into();
        push(&mut self.json, "accessors", accessor)
    }

    /// Adds an accessor for an animation's values or a skin's matrices.
    pub fn add_keys(&mut self, values: &[f32], width: usize) -> usize {
        let mut accessor = declare(NumberType::F32, width, values.len() / width);
        accessor["bufferView"] = self.add_view(little_endian(values, NumberType::F32), None).into();
        push(&mut self.json, "accessors", accessor)
    }

    fn set_bounds(&mut self, accessor: usize, bounds: Option<Bounds>) -> usize {
        for (key, corner) in
            bounds.into_iter().flat_map(|bounds| [("min", bounds.min), ("max", bounds.max)])
        {
            self.json["accessors"][accessor][key] =
                corner.iter().map(|&value| f64::from(value)).collect();
        }
        accessor
    }

    pub fn notice(&mut self, notice: impl Into<String>) {
        self.notices.push(notice.into());
    }
}

fn code(kind: NumberType) -> Option<usize> {
    COMPONENT_TYPES.iter().find(|known| known.1 == kind).map(|known| known.0)
}

fn declare(kind: NumberType, width: usize, count: usize) -> Value {
    json!({ "componentType": code(kind), "type": TYPES.iter().find(|known| known.1 == width).map(|known| known.0), "count": count })
}

/// An index may not be its type's largest value, which restarts a strip.
fn narrowest<'a>(indices: &[u32], vertex_count: usize) -> (NumberType, Cow<'a, [u8]>) {
    if vertex_count <= usize::from(u16::MAX) {
        (NumberType::U16, indices.iter().flat_map(|&index| (index as u16).to_le_bytes()).collect())
    } else {
        (NumberType::U32, little_endian(indices, NumberType::U32))
    }
}

fn little_endian<'a, T: Pod>(values: &[T], kind: NumberType) -> Cow<'a, [u8]> {
    let mut bytes: Vec<u8> = bytemuck::cast_slice(values).to_vec();
    if cfg!(target_endian = "big") {
        bytes.chunks_mut(kind.size()).for_each(<[u8]>::reverse);
    }
    bytes.into()
}
