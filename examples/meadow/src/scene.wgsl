// Twizzle's code for `sway`, `road` and `face` comes before this, and has bindings 0 to 3 of group 0.

// Which of the scene's actors a pipeline draws.
override ACTOR: u32;
const GRASS = 1u;
const ROAD = 2u;
const FACE = 3u;
const FACE_PLACE = vec3f(1.5, 2.3, 0.0);

struct Tuft { place: vec2f, lean: f32, phase: f32 }
struct Cameras { eye: mat4x4f, sun: mat4x4f, to_sun: vec3f }

@group(0) @binding(4) var<storage, read> tufts: array<Tuft>;
@group(0) @binding(5) var<uniform> cameras: Cameras;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

fn sway_of(tuft: Tuft) -> SwayParameters {
    var parameters = sway_uniform();
    parameters.step0_phase = tuft.phase;
    parameters.step1_amount = tuft.lean;
    return parameters;
}

fn world_position(vertex: u32, instance: u32, position: vec3f) -> vec3f {
    switch ACTOR {
        case GRASS: {
            let tuft = tufts[instance];
            return sway_position(sway_of(tuft), position) + vec3f(tuft.place.x, 0.0, tuft.place.y);
        }
        case ROAD: { return road_position(road_uniform(), position); }
        case FACE: { return face_blend_position(vertex, 0u, position) + FACE_PLACE; }
        default: { return position; }
    }
}

fn world_normal(vertex: u32, instance: u32, position: vec3f, normal: vec3f) -> vec3f {
    switch ACTOR {
        case GRASS: { return sway_normal(sway_of(tufts[instance]), position, normal); }
        case ROAD: { return road_normal(road_uniform(), position, normal); }
        case FACE: { return face_blend_normal(vertex, 0u, normal); }
        default: { return normal; }
    }
}

struct Vertex {
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec3f,
}

@vertex
fn cast_shadow(vertex: Vertex) -> @builtin(position) vec4f {
    return cameras.sun * vec4f(world_position(vertex.index, vertex.instance, vertex.position), 1.0);
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) from_sun: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec3f,
}

@vertex
fn place(vertex: Vertex) -> Fragment {
    let position = world_position(vertex.index, vertex.instance, vertex.position);
    let normal = world_normal(vertex.index, vertex.instance, vertex.position, vertex.normal);
    // Looking from a little off the surface keeps it out of its own shadow.
    let from_sun = cameras.sun * vec4f(position + 0.03 * normal, 1.0);
    return Fragment(cameras.eye * vec4f(position, 1.0), from_sun.xyz, normal, vertex.color);
}

@fragment
fn shade(fragment: Fragment) -> @location(0) vec4f {
    let uv = fragment.from_sun.xy * vec2f(0.5, -0.5) + 0.5;
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv, fragment.from_sun.z);
    let sunlight = lit * max(dot(normalize(fragment.normal), cameras.to_sun), 0.0);
    return vec4f(fragment.color * (0.25 + sunlight), 1.0);
}
