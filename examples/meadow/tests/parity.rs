//! The shaders that draw the meadow put each vertex where the CPU does. This fails without a GPU
//! or a software one, such as Mesa's lavapipe.

use meadow::gpu::Gpu;
use meadow::renderer::{Renderer, cameras};
use meadow::scene::{Actor, FACE_PLACE, LAYOUT, Scene, Vertex};
use twizzle::Deform;
use twizzle::nalgebra::{Matrix4, Vector3};

/// Replaces each vertex's position and normal with those that the vertex shaders would get.
const PROBE: &str = "
override INSTANCE: u32;
@group(1) @binding(2) var<storage, read_write> probed: array<array<f32, 9>>;

@compute @workgroup_size(1)
fn probe(@builtin(global_invocation_id) id: vec3u) {
    let v = probed[id.x];
    let rest = vec3f(v[0], v[1], v[2]);
    let p = world_position(id.x, INSTANCE, rest);
    let n = world_normal(id.x, INSTANCE, rest, vec3f(v[3], v[4], v[5]));
    probed[id.x] = array(p.x, p.y, p.z, n.x, n.y, n.z, v[6], v[7], v[8]);
}";

fn on_gpu(
    gpu: &Gpu,
    renderer: &Renderer,
    actor: Actor,
    instance: u32,
    rest: &[Vertex],
) -> Vec<Vertex> {
    let device = &gpu.device;
    let buffer = gpu.buffer(wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC, rest);
    let ty = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Storage { read_only: false },
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let entries = &[wgpu::BindGroupLayoutEntry {
        binding: 2,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty,
        count: None,
    }];
    let layout =
        &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let entries = &[wgpu::BindGroupEntry { binding: 2, resource: buffer.as_entire_binding() }];
    let group =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
    let bind_group_layouts = &[Some(&renderer.scene_layout), Some(layout)];
    let source = wgpu::ShaderSource::Wgsl(format!("{}{PROBE}", renderer.code).into());
    let constants = &[("ACTOR", f64::from(actor as u8)), ("INSTANCE", f64::from(instance))];
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts,
            ..Default::default()
        })),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some("probe"),
        compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
        cache: None,
    });
    let bytes = gpu.read(size_of_val(rest), |encoder, out| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &renderer.scene_group, &[]);
        pass.set_bind_group(1, &group, &[]);
        pass.dispatch_workgroups(rest.len() as u32, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&buffer, 0, out, 0, None);
    });
    bytes.unwrap().chunks(size_of::<Vertex>()).map(bytemuck::pod_read_unaligned).collect()
}

/// The vertices about their own origin, and where that is.
fn on_cpu(scene: &Scene, actor: Actor, instance: u32) -> (Vec<Vertex>, [f32; 3]) {
    let mut vertices = scene.meshes[actor as usize].0.clone();
    let out = LAYOUT.write(&mut vertices).unwrap();
    let place = match actor {
        Actor::Ground => Ok([0.0; 3]),
        Actor::Road => scene.road.apply_interleaved_in_place(out).map(|()| [0.0; 3]),
        Actor::Face => scene.face.apply_interleaved(&scene.weights, out).map(|()| FACE_PLACE),
        Actor::Grass => {
            let tuft = scene.tufts[instance as usize];
            let mut sway = scene.sway.clone();
            sway[0].set_parameter("phase", tuft.phase).and(sway[1].set_amount(tuft.lean)).unwrap();
            sway.apply_interleaved_in_place(out).map(|()| [tuft.place[0], 0.0, tuft.place[1]])
        }
    };
    (vertices, place.unwrap())
}

#[test]
fn the_gpu_agrees_with_the_cpu_and_casts_shadows() {
    let gpu = Gpu::new(&wgpu::Instance::default(), None).unwrap();
    let mut scene = Scene::new().unwrap();
    let mut renderer = Renderer::new(&gpu, &scene, Renderer::PICTURE).unwrap();
    scene.set_time(2.1).unwrap();
    renderer.update(&gpu, &scene);
    for (actor, instance) in
        [(Actor::Grass, 0), (Actor::Grass, 777), (Actor::Road, 0), (Actor::Face, 0)]
    {
        let rest = &scene.meshes[actor as usize].0;
        let (expected, place) = on_cpu(&scene, actor, instance);
        assert!(expected.iter().zip(rest).any(|(moved, rest)| moved.position != rest.position));
        for (got, expected) in on_gpu(&gpu, &renderer, actor, instance, rest).iter().zip(expected) {
            let gaps = [
                Vector3::from(got.position)
                    - Vector3::from(place)
                    - Vector3::from(expected.position),
                Vector3::from(got.normal) - Vector3::from(expected.normal),
            ];
            assert!(
                gaps[0].norm() < 2e-5 && gaps[1].norm() < 2e-4,
                "{actor:?}: {got:?} is not {expected:?}"
            );
        }
    }

    // The grass is darker where the sun's ray through the face lands than beside that.
    let pixels = renderer.picture(&gpu, &scene, [512; 2]).unwrap();
    let [a, b, c, d, .., to_sun] = cameras(1.0);
    let green_round = |point: Vector3<f32>| {
        let seen = Matrix4::from([a, b, c, d]).transform_point(&point.into());
        let [x, y] = [seen.x, -seen.y].map(|at| (256.0 + 256.0 * at) as usize);
        (0..100)
            .map(|near| f32::from(pixels[4 * ((y + near / 10 - 5) * 512 + x + near % 10 - 5) + 1]))
            .sum::<f32>()
    };
    let to_sun = Vector3::from_column_slice(&to_sun[..3]);
    let shadow = Vector3::from(FACE_PLACE) - to_sun * ((FACE_PLACE[1] - 0.3) / to_sun.y);
    assert!(green_round(shadow) < 0.85 * green_round(shadow + Vector3::new(3.0, 0.0, 3.0)));
}
