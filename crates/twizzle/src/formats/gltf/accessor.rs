//! The one checked way from an accessor to its numbers, compressed or not.

use std::cell::{Cell, OnceCell};

use super::compression::{self, Unpacked};

use super::document::Document;
use super::extensions::MESHOPT;
use super::json::Item;
use crate::formats::error::Result;
use crate::model::NumberType;

pub(super) const COMPONENT_TYPES: [(usize, NumberType); 6] = [
    (5120, NumberType::I8),
    (5121, NumberType::U8),
    (5122, NumberType::I16),
    (5123, NumberType::U16),
    (5125, NumberType::U32),
    (5126, NumberType::F32),
];

pub(super) const TYPES: [(&str, usize); 5] =
    [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];

/// Reads one document's accessors.
pub(super) struct Decoder<'a> {
    pub document: &'a Document,
    decompressed: Vec<OnceCell<Vec<u8>>>,
    allowance: Cell<u64>,
}

impl<'a> Decoder<'a> {
    pub fn new(document: &'a Document) -> Self {
        let views = Item::root(&document.json).get("bufferViews").items().len();
        Self {
            document,
            decompressed: vec![OnceCell::new(); views],
            allowance: Cell::new(Self::limit(document)),
        }
    }

    /// How far instancing, decompression and implied zeros may make a document grow.
    fn limit(document: &Document) -> u64 {
        ((256 << 20) + 1000 * document.size as u64).min(16 << 30)
    }

    /// Books `bytes` against that limit, before they are allocated.
    pub fn spend(&self, bytes: u64, on: &Item<'_>) -> Result<()> {
        let left = self.allowance.get().checked_sub(bytes).ok_or_else(|| {
            on.error(format!(
                "the model would expand past {} MiB, the limit for a file of its size",
                Self::limit(self.document) >> 20
            ))
        })?;
        self.allowance.set(left);
        Ok(())
    }

    /// The bytes of the buffer view that `reference` is the index of.
    pub fn view(&self, reference: &Item<'_>) -> Result<&[u8]> {
        let view = reference.follow("bufferViews")?;
        let Some(meshopt) = MESHOPT.iter().find_map(|name| view.extension(name)) else {
            return self.document.bytes(&view);
        };
        let slot = &self.decompressed[reference.whole()?];
        if let Some(bytes) = slot.get() {
            return Ok(bytes);
        }
        let count = meshopt.get("count").whole()?;
        let stride = meshopt.get("byteStride").whole()?;
        self.spend((count as u64).saturating_mul(stride as u64), &meshopt)?;
        let bytes =
            compression::decode_meshopt(&meshopt, self.document.bytes(&meshopt)?, count, stride)?;
        Ok(slot.get_or_init(|| bytes))
    }

    /// The accessor that `reference` is the index of.
    pub fn accessor<'s>(&'s self, reference: &Item<'s>) -> Result<Accessor<'s>> {
        let item = reference.follow("accessors")?;
        let kind = component_type(&item)?;
        let width = width(&item)?;
        let count = item.get("count").whole()?;
        let normalized = item.value["normalized"] == true;
        let base = item
            .optional("bufferView")
            .map(|_| self.table(&item, kind, width, count))
            .transpose()?;
        let sparse =
            item.optional("sparse").map(|sparse| {
                let changed = sparse.get("count").whole()?;
                let indices = sparse.get("indices");
                let table = self.table(&indices, component_type(&indices)?, 1, changed)?;
                let mut places = vec![0.0; changed];
                table.read(0, &mut places);
                let places: Vec<u32> = places.iter().map(|&place| place as u32).collect();
                match places.iter().find(|&&place| place as usize >= count) {
                    Some(place) => Err(indices
                        .error(format!("index {place} is past the accessor's {count} items"))),
                    None => Ok((places, self.table(&sparse.get("values"), kind, width, changed)?)),
                }
            });
        Ok(Accessor { count, width, kind, normalized, base, sparse: sparse.transpose()?, item })
    }

    /// An accessor whose size no other check has booked.
    pub fn booked_accessor<'s>(&'s self, reference: &Item<'s>) -> Result<Accessor<'s>> {
        let accessor = self.accessor(reference)?;
        self.spend(accessor.count as u64 * accessor.width as u64 * 8, &accessor.item)
            .map(|()| accessor)
    }

    fn table(
        &self,
        item: &Item<'_>,
        kind: NumberType,
        width: usize,
        count: usize,
    ) -> Result<Table<'_>> {
        let reference = item.get("bufferView");
        let size = kind.size() * width;
        let stride = reference.follow("bufferViews")?.whole_or("byteStride", 0)?.max(size);
        let bytes = self.view(&reference)?.get(item.whole_or("byteOffset", 0)?..);
        let needed =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes
            .and_then(|bytes| bytes.get(..needed))
            .ok_or_else(|| item.error(format!("its {count} items reach past its buffer view")))?;
        Ok(Table { bytes, stride, kind, width })
    }
}

fn component_type(item: &Item<'_>) -> Result<NumberType> {
    let item = item.get("componentType");
    scalar(item.whole()?).ok_or_else(|| item.error("not a component type"))
}

fn scalar(code: usize) -> Option<NumberType> {
    COMPONENT_TYPES.iter().find(|known| known.0 == code).map(|known| known.1)
}

pub(super) fn width(accessor: &Item<'_>) -> Result<usize> {
    let item = accessor.get("type");
    TYPES
        .iter()
        .find(|known| known.0 == item.text())
        .map(|known| known.1)
        .ok_or_else(|| item.error("expected SCALAR, a vector or MAT4"))
}

#[derive(Clone, Copy)]
struct Table<'a> {
    bytes: &'a [u8],
    stride: usize,
    kind: NumberType,
    width: usize,
}

impl Table<'_> {
    /// Fills `out` with the components of whole items, from this one on.
    fn read(&self, first: usize, out: &mut [f64]) {
        let size = self.kind.size();
        if self.stride == size * self.width {
            return self.kind.read_strided(&self.bytes[first * self.stride..], size, false, out);
        }
        for (row, item) in out.chunks_mut(self.width).enumerate() {
            self.kind.read_strided(&self.bytes[(first + row) * self.stride..], size, false, item);
        }
    }
}

/// Numbers of one type, in items of one width.
pub(super) struct Accessor<'a> {
    pub item: Item<'a>,
    pub count: usize,
    pub width: usize,
    kind: NumberType,
    normalized: bool,
    /// The dense values. Where there are none, they count as zeros.
    base: Option<Table<'a>>,
    sparse: Option<(Vec<u32>, Table<'a>)>,
}

impl<'a> Accessor<'a> {
    /// An attribute that came out of a Draco stream, which `item` declared.
    pub fn unpacked(item: Item<'a>, attribute: &'a Unpacked) -> Result<Self> {
        let &Unpacked { component_type, width, count, normalized, .. } = attribute;
        let kind = scalar(component_type).ok_or_else(|| item.error("not a component type"))?;
        let base =
            Some(Table { bytes: &attribute.bytes, stride: kind.size() * width, kind, width });
        Ok(Self { item, count, width, kind, normalized, base, sparse: None })
    }

    /// The type of the numbers, unless they are normalised and so stand for fractions.
    pub fn plain_type(&self) -> Option<NumberType> {
        (!self.normalized).then_some(self.kind)
    }

    /// Whether the file has no data for it, so that all its numbers are zero.
    pub fn is_implied(&self) -> bool {
        self.base.is_none() && self.sparse.is_none()
    }

    /// The components of all items, or of those in `selection`, which is ascending and in range.
    pub fn values<T: Component>(&self, selection: Option<&[u32]>) -> Vec<T> {
        let mut values =
            vec![T::from_f64(0.0); selection.map_or(self.count, <[u32]>::len) * self.width];
        self.decode(selection, &mut |row, numbers| {
            for (value, &number) in values[row * self.width..].iter_mut().zip(numbers) {
                *value = T::from_f64(number);
            }
        });
        values
    }

    /// Calls `take` with runs of items, each after the place of its first. Zeros may be skipped.
    fn decode(&self, selection: Option<&[u32]>, take: &mut dyn FnMut(usize, &[f64])) {
        /// Items that are widened at a time, few enough to stay in the cache.
        const RUN: usize = 512;
        let full = match self.kind {
            NumberType::I8 if self.normalized => Some(127.0),
            NumberType::U8 if self.normalized => Some(255.0),
            NumberType::I16 if self.normalized => Some(32767.0),
            NumberType::U16 if self.normalized => Some(65535.0),
            _ => None,
        };
        let mut buffer = vec![0.0; RUN.min(self.count.max(1)) * self.width];
        let mut copy = |table: &Table<'_>, first: usize, count: usize, row: usize| {
            let numbers = &mut buffer[..count * self.width];
            table.read(first, numbers);
            if let Some(full) = full {
                for number in &mut *numbers {
                    *number = (*number / full).max(-1.0);
                }
            }
            take(row, numbers);
        };
        match (&self.base, selection) {
            (Some(base), Some(rows)) => {
                for (row, &source) in rows.iter().enumerate() {
                    copy(base, source as usize, 1, row);
                }
            }
            (Some(base), None) => {
                for row in (0..self.count).step_by(RUN) {
                    copy(base, row, RUN.min(self.count - row), row);
                }
            }
            (None, _) => {}
        }
        let Some((places, changes)) = &self.sparse else { return };
        for (change, place) in places.iter().enumerate() {
            if let Some(row) =
                selection.map_or(Some(*place as usize), |rows| rows.binary_search(place).ok())
            {
                copy(changes, change, 1, row);
            }
        }
    }

    /// The [`values`](Self::values) as finite vectors of the expected width.
    pub fn vectors<const N: usize>(&self, selection: Option<&[u32]>) -> Result<Vec<[f32; N]>> {
        let values = self.finite_floats(N, selection)?;
        Ok(bytemuck::try_cast_vec(values)
            .unwrap_or_else(|(_, values)| values.as_chunks().0.to_vec()))
    }

    fn finite_floats(&self, width: usize, selection: Option<&[u32]>) -> Result<Vec<f32>> {
        if self.width != width {
            return Err(self
                .item
                .error(format!("expected items of {width} numbers, not {}", self.width)));
        }
        let values = self.values(selection);
        crate::error::require_rows_finite("item", &values, width)
            .map_err(|error| self.item.error(error))?;
        Ok(values)
    }
}

/// A type that an accessor's numbers can be read as.
pub(super) trait Component: Copy {
    fn from_f64(number: f64) -> Self;
}

impl Component for f64 {
    fn from_f64(number: f64) -> Self {
        number
    }
}

impl Component for f32 {
    fn from_f64(number: f64) -> Self {
        number as f32
    }
}

impl Component for u32 {
    fn from_f64(number: f64) -> Self {
        number as u32
    }
}
