use bytemuck::Pod;
use glow::{Context, HasContext};

use super::{Gl, Owned, check_memory};
use crate::error::{Error, Result};

pub(crate) struct Buffer(Owned<glow::Buffer>);

impl Buffer {
    /// A buffer for `target` that holds `items`.
    pub fn new<T: Pod>(gl: &Gl, target: u32, items: &[T]) -> Result<Self> {
        let buffer =
            Self(Owned::new(gl, |gl| unsafe { gl.create_buffer() }, Context::delete_buffer)?);
        unsafe {
            // Otherwise an index buffer would join whichever vertex array the caller has bound.
            gl.bind_vertex_array(None);
            gl.bind_buffer(target, Some(buffer.0.name));
            gl.buffer_data_u8_slice(target, bytemuck::cast_slice(items), glow::STATIC_DRAW);
        }
        check_memory(gl).map(|()| buffer)
    }

    /// A vertex buffer, unless there is nothing to put in it.
    pub fn vertices<T: Pod>(gl: &Gl, items: Option<&[T]>) -> Result<Option<Self>> {
        items.map(|items| Self::new(gl, glow::ARRAY_BUFFER, items)).transpose()
    }

    /// Replaces a vertex buffer's contents.
    pub fn refill<T: Pod>(&self, items: &[T]) {
        self.bind(glow::ARRAY_BUFFER);
        unsafe {
            self.0.gl.buffer_data_u8_slice(
                glow::ARRAY_BUFFER,
                bytemuck::cast_slice(items),
                glow::DYNAMIC_DRAW,
            )
        }
    }

    /// Replaces the contents, and makes this the uniform block at binding 0.
    pub fn send_uniforms(&self, rows: &[[f32; 4]]) {
        let gl = &self.0.gl;
        unsafe {
            gl.bind_buffer_base(glow::UNIFORM_BUFFER, 0, Some(self.0.name));
            gl.buffer_data_u8_slice(
                glow::UNIFORM_BUFFER,
                bytemuck::cast_slice(rows),
                glow::STREAM_DRAW,
            );
        }
    }

    /// Fills a new buffer by transform feedback while `draw` draws points, and reads it back.
    pub fn capture<T: Pod>(gl: &Gl, count: usize, draw: impl FnOnce()) -> Result<Vec<T>> {
        let target = glow::TRANSFORM_FEEDBACK_BUFFER;
        let mut items = vec![T::zeroed(); count];
        let buffer = Self::new(gl, target, &items)?;
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut items);
        let length = i32::try_from(bytes.len()).map_err(|_| Error::Limit {
            what: "the read-back, in bytes,",
            size: bytes.len(),
            limit: i32::MAX as usize,
        })?;
        if length > 0 {
            unsafe {
                gl.bind_buffer_base(target, 0, Some(buffer.0.name));
                gl.enable(glow::RASTERIZER_DISCARD);
                gl.begin_transform_feedback(glow::POINTS);
                draw();
                gl.end_transform_feedback();
                gl.disable(glow::RASTERIZER_DISCARD);
                let mapped = gl.map_buffer_range(target, 0, length, glow::MAP_READ_BIT);
                if mapped.is_null() {
                    return Err(Error::Driver("it cannot map a buffer".to_owned()));
                }
                bytes.copy_from_slice(std::slice::from_raw_parts(mapped, bytes.len()));
                gl.unmap_buffer(target);
            }
        }
        Ok(items)
    }

    pub fn bind_storage(&self, binding: u32) {
        unsafe {
            self.0.gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, binding, Some(self.0.name))
        }
    }

    pub fn bind(&self, target: u32) {
        unsafe { self.0.gl.bind_buffer(target, Some(self.0.name)) }
    }
}

/// How a vertex buffer stores one attribute, and what stands in when there is no buffer.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    components: i32,
    kind: u32,
    stride: i32,
    offset: i32,
    absent: f32,
}

impl Layout {
    pub const FLOAT: Self =
        Self { components: 1, kind: glow::FLOAT, stride: 0, offset: 0, absent: 0.0 };
    pub const UV: Self = Self { components: 2, ..Self::FLOAT };
    pub const VECTOR: Self = Self { components: 3, ..Self::FLOAT };
    pub const COLOR: Self =
        Self { components: 4, kind: glow::UNSIGNED_BYTE, absent: 1.0, ..Self::FLOAT };
    /// The two halves of a point's eight bytes of paint.
    pub const PAINT_COLOR: Self = Self { stride: 8, ..Self::COLOR };
    pub const PAINT_NORMAL: Self =
        Self { components: 4, kind: glow::BYTE, stride: 8, offset: 4, absent: 0.0 };

    /// The same layout from the item with this index on.
    pub fn skipping(self, items: usize) -> Self {
        Self { offset: (items * 4 * self.components as usize) as i32, ..self }
    }

    /// Colours as [`COLOR`](Self::COLOR) stores them.
    pub fn color_bytes(colors: &[[f32; 4]]) -> Vec<[u8; 4]> {
        colors.iter().map(|color| color.map(twizzle::model::color_byte)).collect()
    }
}

pub(crate) struct VertexArray(Owned<glow::VertexArray>);

impl VertexArray {
    pub fn new(gl: &Gl) -> Result<Self> {
        Owned::new(gl, |gl| unsafe { gl.create_vertex_array() }, Context::delete_vertex_array)
            .map(Self)
    }

    /// Binds this, with `attributes` at locations 0, 1 and so on.
    pub fn bind<'a>(&self, attributes: impl IntoIterator<Item = (Option<&'a Buffer>, Layout)>) {
        let gl = &self.0.gl;
        unsafe {
            gl.bind_vertex_array(Some(self.0.name));
            for (location, (buffer, Layout { components, kind, stride, offset, absent })) in
                (0..).zip(attributes)
            {
                if let Some(buffer) = buffer {
                    buffer.bind(glow::ARRAY_BUFFER);
                    gl.vertex_attrib_pointer_f32(
                        location,
                        components,
                        kind,
                        kind != glow::FLOAT,
                        stride,
                        offset,
                    );
                    gl.enable_vertex_attrib_array(location);
                } else {
                    gl.disable_vertex_attrib_array(location);
                    gl.vertex_attrib_4_f32(location, absent, absent, absent, absent);
                }
            }
        }
    }
}
