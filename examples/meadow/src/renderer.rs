//! Two passes over the scene: its shadows, and then its picture.

use twizzle::nalgebra::{Matrix4, Point3, Vector3};
use twizzle::{Deform, Language, ShaderOptions};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::Result;
use crate::gpu::Gpu;
use crate::scene::{Actor, Scene, Vertex};

const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SHADOW_SIZE: [u32; 2] = [2048; 2];
const SKY: wgpu::Color = wgpu::Color { r: 0.35, g: 0.55, b: 0.9, a: 1.0 };

/// Each actor's pipelines, for its shadow and its picture, and its vertices and indices.
struct Drawn {
    pipelines: [wgpu::RenderPipeline; 2],
    buffers: [wgpu::Buffer; 2],
}

pub struct Renderer {
    /// All the shader code.
    pub code: String,
    pub scene_layout: wgpu::BindGroupLayout,
    pub scene_group: wgpu::BindGroup,
    /// In the order of their bindings.
    buffers: [wgpu::Buffer; 6],
    block: Vec<[f32; 4]>,
    shadow_map: wgpu::TextureView,
    shadow_group: wgpu::BindGroup,
    actors: [Drawn; 4],
}

impl Renderer {
    pub fn new(gpu: &Gpu, scene: &Scene, format: TextureFormat) -> Result<Self> {
        let options = |name, binding| {
            ShaderOptions::new(Language::Wgsl).with_binding(0, binding).with_name(name)
        };
        let sway = scene.sway.shader_with(&options("sway", 0)?);
        let road = scene.road.shader_with(&options("road", 1)?);
        let face = scene.face.shader(&options("face", 2)?);
        let code = format!("{sway}{road}{}{}", face.code, include_str!("scene.wgsl"));

        let mut block = Vec::new();
        let mut uniform = |stack: &dyn Deform| {
            stack.shader_parameters(&mut block);
            gpu.buffer(BufferUsages::UNIFORM, &block)
        };
        let buffers = [
            uniform(&scene.sway),
            uniform(&scene.road),
            gpu.buffer(BufferUsages::STORAGE, &face.deltas),
            gpu.buffer(BufferUsages::STORAGE, scene.weights.slots()),
            gpu.buffer(BufferUsages::STORAGE, &scene.tufts),
            gpu.buffer(BufferUsages::UNIFORM, &cameras(1.0)),
        ];
        let (scene_layout, scene_group) = bind(
            gpu,
            buffers.iter().map(|buffer| {
                let ty = match buffer.usage().contains(BufferUsages::UNIFORM) {
                    true => wgpu::BufferBindingType::Uniform,
                    false => wgpu::BufferBindingType::Storage { read_only: true },
                };
                (
                    wgpu::BindingType::Buffer {
                        ty,
                        has_dynamic_offset: false,
                        min_binding_size: None,
                    },
                    buffer.as_entire_binding(),
                )
            }),
        );

        let shadow_map = gpu
            .texture(SHADOW_SIZE, DEPTH, TextureUsages::TEXTURE_BINDING)
            .create_view(&Default::default());
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let depths = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let (shadow_layout, shadow_group) = bind(
            gpu,
            [
                (depths, wgpu::BindingResource::TextureView(&shadow_map)),
                (
                    wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
                    wgpu::BindingResource::Sampler(&sampler),
                ),
            ],
        );

        let source = wgpu::ShaderSource::Wgsl(code.as_str().into());
        let module =
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let actors = Actor::ALL.map(|actor| {
            let (vertices, indices) = &scene.meshes[actor as usize];
            Drawn {
                pipelines: [
                    pipeline(gpu, &module, actor, &[Some(&scene_layout)], None),
                    pipeline(
                        gpu,
                        &module,
                        actor,
                        &[Some(&scene_layout), Some(&shadow_layout)],
                        Some(format),
                    ),
                ],
                buffers: [
                    gpu.buffer(BufferUsages::VERTEX, vertices),
                    gpu.buffer(BufferUsages::INDEX, indices),
                ],
            }
        });
        Ok(Self {
            code,
            scene_layout,
            scene_group,
            buffers,
            block,
            shadow_map,
            shadow_group,
            actors,
        })
    }

    /// Uploads what moves: the road's block, the face's weights, and 16 bytes for each tuft.
    pub fn update(&mut self, gpu: &Gpu, scene: &Scene) {
        let [_, road, _, weights, tufts, _] = &self.buffers;
        scene.road.shader_parameters(&mut self.block);
        gpu.queue.write_buffer(road, 0, bytemuck::cast_slice(&self.block));
        gpu.queue.write_buffer(weights, 0, bytemuck::cast_slice(scene.weights.slots()));
        gpu.queue.write_buffer(tufts, 0, bytemuck::cast_slice(&scene.tufts));
    }

    pub fn draw(&self, gpu: &Gpu, scene: &Scene, target: &wgpu::Texture) {
        let size = [target.width(), target.height()];
        gpu.queue.write_buffer(
            &self.buffers[5],
            0,
            bytemuck::cast_slice(&cameras(size[0] as f32 / size[1] as f32)),
        );
        let depth =
            gpu.texture(size, DEPTH, TextureUsages::empty()).create_view(&Default::default());
        let picture = target.create_view(&Default::default());
        let colors = [Some(wgpu::RenderPassColorAttachment {
            view: &picture,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(SKY), store: wgpu::StoreOp::Store },
        })];
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for (number, view) in [&self.shadow_map, &depth].into_iter().enumerate() {
            let depth_ops = Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(1.0),
                store: wgpu::StoreOp::Store,
            });
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &colors[..number],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops,
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            pass.set_bind_group(0, &self.scene_group, &[]);
            pass.set_bind_group(1, (number == 1).then_some(&self.shadow_group), &[]);
            for (actor, Drawn { pipelines, buffers: [vertices, indices] }) in
                Actor::ALL.into_iter().zip(&self.actors)
            {
                pass.set_pipeline(&pipelines[number]);
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(
                    0..scene.meshes[actor as usize].1.len() as u32,
                    0,
                    0..scene.instances(actor),
                );
            }
        }
        gpu.queue.submit([encoder.finish()]);
    }

    /// The scene as RGBA bytes, from a renderer for [`PICTURE`](Self::PICTURE). The width must be a multiple of 64.
    pub fn picture(&self, gpu: &Gpu, scene: &Scene, size: [u32; 2]) -> Result<Vec<u8>> {
        let target = gpu.texture(size, Self::PICTURE, TextureUsages::COPY_SRC);
        self.draw(gpu, scene, &target);
        gpu.read(4 * (size[0] * size[1]) as usize, |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(4 * size[0]),
                ..Default::default()
            };
            encoder.copy_texture_to_buffer(
                target.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                target.size(),
            );
        })
    }

    pub const PICTURE: TextureFormat = TextureFormat::Rgba8UnormSrgb;
}

/// The shader's `Cameras`, by columns.
pub fn cameras(aspect: f32) -> [[f32; 4]; 9] {
    // OpenGL's depths run from -1 to 1, and wgpu's from 0 to 1.
    let depths = Matrix4::new_nonuniform_scaling(&Vector3::new(1.0, 1.0, 0.5))
        .append_translation(&Vector3::new(0.0, 0.0, 0.5));
    let from = |eye: Vector3<f32>| {
        Matrix4::look_at_rh(&eye.into(), &Point3::new(0.0, 0.5, 0.0), &Vector3::y())
    };
    let to_sun = Vector3::new(0.6, 0.7, 0.4).normalize();
    let eye = depths
        * Matrix4::new_perspective(aspect, 0.7, 0.5, 50.0)
        * from(Vector3::new(2.0, 4.5, 11.0));
    let sun = depths
        * Matrix4::new_orthographic(-12.0, 12.0, -12.0, 12.0, 1.0, 40.0)
        * from(to_sun * 20.0);
    let [[a, b, c, d], [e, f, g, h]]: [[[f32; 4]; 4]; 2] = [eye.into(), sun.into()];
    [a, b, c, d, e, f, g, h, to_sun.push(0.0).into()]
}

/// A bind group with these resources at bindings 0, 1 and so on, and its layout.
pub fn bind<'a>(
    gpu: &Gpu,
    resources: impl IntoIterator<Item = (wgpu::BindingType, wgpu::BindingResource<'a>)>,
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE;
    let entry = |((ty, resource), binding)| {
        (
            wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None },
            wgpu::BindGroupEntry { binding, resource },
        )
    };
    let (kinds, entries): (Vec<_>, Vec<_>) = resources.into_iter().zip(0..).map(entry).unzip();
    let layout = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &kinds,
    });
    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &entries,
    });
    (layout, group)
}

/// With no format, it only casts a shadow.
fn pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    actor: Actor,
    groups: &[Option<&wgpu::BindGroupLayout>],
    format: Option<TextureFormat>,
) -> wgpu::RenderPipeline {
    let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: groups,
        ..Default::default()
    });
    let options = wgpu::PipelineCompilationOptions {
        constants: &[("ACTOR", f64::from(actor as u8))],
        ..Default::default()
    };
    let targets = [format.map(Into::into)];
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(if format.is_some() { "place" } else { "cast_shadow" }),
            compilation_options: options.clone(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3],
            })],
        },
        fragment: format.map(|_| wgpu::FragmentState { module, entry_point: Some("shade"), compilation_options: options, targets: &targets }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
