//! Vertex buffers that hold all of a vertex's attributes together, as engines keep them.

use bytemuck::{NoUninit, Pod};

use crate::error::{Result, require, require_length, require_of};
use crate::parallel::Split;

/// Where the attributes are in each vertex of an interleaved buffer, in bytes. They are `f32`s, and
/// need no alignment. Whatever else a vertex holds is left alone.
///
/// ```
/// use twizzle::{Axis, Deform, Deformer, Layout};
///
/// // A position, a normal and a UV. A struct that derives `bytemuck::Pod` works too.
/// let rest = [[1.0_f32, 1.0, 0.0, 1.0, 0.0, 0.0, 0.5, 0.5]];
/// let mut posed = rest;
/// let layout = Layout::new(32, 0).with_normal(12);
/// let taper = Deformer::taper_rate(1.0, Axis::Y)?;
/// taper.apply_interleaved(layout.read(&rest)?, layout.write(&mut posed)?)?;
/// assert_eq!(posed[0][..3], [2.0, 1.0, 0.0]);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    stride: usize,
    pub(crate) position: usize,
    pub(crate) normal: Option<usize>,
    pub(crate) tangent: Option<usize>,
    pub(crate) color: Option<usize>,
}

/// A buffer to read vertices from. [`Layout::read`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Interleaved<'a> {
    bytes: &'a [u8],
    pub(crate) layout: Layout,
}

/// A buffer to write vertices into. [`Layout::write`] makes one.
#[derive(Debug)]
pub struct InterleavedMut<'a> {
    bytes: &'a mut [u8],
    pub(crate) layout: Layout,
}

impl Layout {
    /// Vertices that are `stride` bytes apart, with three floats of position at an offset.
    pub const fn new(stride: usize, position: usize) -> Self {
        Self { stride, position, normal: None, tangent: None, color: None }
    }

    /// With three floats of normal.
    #[must_use]
    pub const fn with_normal(self, offset: usize) -> Self {
        Self { normal: Some(offset), ..self }
    }

    /// With four floats of tangent. It needs a normal too.
    #[must_use]
    pub const fn with_tangent(self, offset: usize) -> Self {
        Self { tangent: Some(offset), ..self }
    }

    /// With four floats of colour, which only a point morph writes.
    #[must_use]
    pub const fn with_color(self, offset: usize) -> Self {
        Self { color: Some(offset), ..self }
    }

    /// Borrows whole vertices, as structs, floats or bytes.
    pub fn read<T: NoUninit>(self, buffer: &[T]) -> Result<Interleaved<'_>> {
        self.check(size_of::<T>(), size_of_val(buffer))?;
        Ok(Interleaved { bytes: bytemuck::cast_slice(buffer), layout: self })
    }

    /// Likewise, to write into.
    pub fn write<T: Pod>(self, buffer: &mut [T]) -> Result<InterleavedMut<'_>> {
        self.check(size_of::<T>(), size_of_val(buffer))?;
        Ok(InterleavedMut { bytes: bytemuck::cast_slice_mut(buffer), layout: self })
    }

    /// Asked before a loop, this also spares it its bounds checks.
    fn has_room(&self, offset: usize, bytes: usize) -> bool {
        offset.checked_add(bytes).is_some_and(|end| end <= self.stride)
    }

    fn check(&self, item: usize, bytes: usize) -> Result<()> {
        let suits = self.stride.is_multiple_of(item) || item.is_multiple_of(self.stride);
        require_of(
            &self.stride,
            suits,
            "the stride",
            "the size of the buffer's items, or a multiple of it",
        )?;
        let attributes =
            [(Some(self.position), 12), (self.normal, 12), (self.tangent, 16), (self.color, 16)];
        for (number, &(offset, size)) in attributes.iter().enumerate() {
            let Some(start) = offset else { continue };
            let end = start.saturating_add(size);
            let is_clear = |&(other, size): &(Option<usize>, usize)| {
                other.is_none_or(|other| end <= other || other + size <= start)
            };
            let fits = end <= self.stride && attributes[..number].iter().all(is_clear);
            require_of(
                self,
                fits,
                "a layout's attributes",
                "within its stride, and clear of each other",
            )?;
        }
        require(
            self.tangent.is_none() || self.normal.is_some(),
            "normals",
            "given along with tangents",
        )?;
        require_length("bytes, for whole vertices", bytes.next_multiple_of(self.stride), bytes)
    }
}

impl Interleaved<'_> {
    /// Copies the first vertices' positions into a list, and their normals unless that list is empty.
    pub(crate) fn gather_surface(&self, positions: &mut [[f32; 3]], normals: &mut [[f32; 3]]) {
        let Layout { stride, position, normal, .. } = self.layout;
        let mut done = 0;
        if let Some(normal) = normal
            && self.layout.has_room(position, 16)
            && self.layout.has_room(normal, 16)
            && positions.len() == normals.len()
        {
            // Sixteen bytes take one move, and twelve take two. The next vertex overwrites the excess.
            let flat_positions = positions.as_flattened_mut();
            let flat_normals = normals.as_flattened_mut();
            for vertex in self.bytes.chunks_exact(stride) {
                let wide = 3 * done..3 * done + 4;
                let Some(to_position) = flat_positions.get_mut(wide.clone()) else { break };
                bytemuck::cast_slice_mut(to_position).copy_from_slice(&vertex[position..][..16]);
                bytemuck::cast_slice_mut(&mut flat_normals[wide])
                    .copy_from_slice(&vertex[normal..][..16]);
                done += 1;
            }
        }
        let rest = self.split_at(done).1;
        rest.gather(Some(position), &mut positions[done..]);
        rest.gather(normal, &mut normals[done..]);
    }

    /// Copies one attribute of the first vertices into a list. With no offset, that must be empty.
    pub(crate) fn gather<const N: usize>(&self, offset: Option<usize>, out: &mut [[f32; N]]) {
        let Some(offset) = offset.filter(|&offset| self.layout.has_room(offset, 4 * N)) else {
            return;
        };
        for (out, vertex) in out.iter_mut().zip(self.bytes.chunks_exact(self.layout.stride)) {
            *out = bytemuck::pod_read_unaligned(&vertex[offset..][..4 * N]);
        }
    }
}

impl InterleavedMut<'_> {
    pub(crate) fn as_read(&self) -> Interleaved<'_> {
        Interleaved { bytes: self.bytes, layout: self.layout }
    }

    /// Undoes [`Interleaved::gather_surface`].
    pub(crate) fn scatter_surface(&mut self, positions: &[[f32; 3]], normals: &[[f32; 3]]) {
        let Layout { stride, position, normal, .. } = self.layout;
        let mut done = 0;
        if normal == Some(position + 12)
            && self.layout.has_room(position, 24)
            && positions.len() == normals.len()
        {
            // The normal overwrites the excess of the position's sixteen bytes.
            let flat_positions = positions.as_flattened();
            for (vertex, normal) in self.bytes.chunks_exact_mut(stride).zip(normals) {
                let Some(wide) = flat_positions.get(3 * done..3 * done + 4) else { break };
                let vertex = &mut vertex[position..][..24];
                vertex[..16].copy_from_slice(bytemuck::cast_slice(wide));
                vertex[12..].copy_from_slice(bytemuck::bytes_of(normal));
                done += 1;
            }
        }
        let mut rest =
            InterleavedMut { bytes: &mut self.bytes[done * stride..], layout: self.layout };
        rest.scatter(Some(position), &positions[done..]);
        rest.scatter(normal, &normals[done..]);
    }

    /// Undoes [`Interleaved::gather`].
    pub(crate) fn scatter<const N: usize>(&mut self, offset: Option<usize>, items: &[[f32; N]]) {
        let Some(offset) = offset.filter(|&offset| self.layout.has_room(offset, 4 * N)) else {
            return;
        };
        for (item, vertex) in items.iter().zip(self.bytes.chunks_exact_mut(self.layout.stride)) {
            vertex[offset..][..4 * N].copy_from_slice(bytemuck::bytes_of(item));
        }
    }
}

/// The first `count` items of a list for an attribute that is present, and none for one that is not.
pub(crate) fn room<T>(list: &mut [T], offset: Option<usize>, count: usize) -> &mut [T] {
    &mut list[..if offset.is_some() { count } else { 0 }]
}

impl Split for Interleaved<'_> {
    fn len(&self) -> usize {
        self.bytes.len() / self.layout.stride
    }

    fn split_at(self, index: usize) -> (Self, Self) {
        let (front, back) = Split::split_at(self.bytes, index.saturating_mul(self.layout.stride));
        (Self { bytes: front, ..self }, Self { bytes: back, ..self })
    }
}

impl Split for InterleavedMut<'_> {
    fn len(&self) -> usize {
        self.as_read().len()
    }

    fn split_at(self, index: usize) -> (Self, Self) {
        let layout = self.layout;
        let (front, back) = Split::split_at(self.bytes, index.saturating_mul(layout.stride));
        (Self { bytes: front, layout }, Self { bytes: back, layout })
    }
}
