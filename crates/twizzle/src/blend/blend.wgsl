@group($GROUP) @binding($BINDING) var<storage, read> $name_deltas: array<vec4u>;
@group($GROUP) @binding($NEXT) var<storage, read> $name_weights: array<f32>;

struct $NameBlended { position: vec3f, normal: vec3f }

fn $name_vector(row: u32) -> vec3f {
    return bitcast<vec3f>($name_deltas[row].xyz);
}

fn $name_blend(vertex: u32, first_weight: u32, position: vec3f, normal: vec3f) -> $NameBlended {
    var blended = $NameBlended(position, normal);
    var tilt_u = vec3f();
    var tilt_v = vec3f();
    let rows = $name_deltas[vertex].xy;
    for (var row = rows.x; row < rows.y; row += $ROWSu) {
        let weight = $name_weights[first_weight + $name_deltas[row].w];
        if (weight != 0.0) {
            blended.position += weight * $name_vector(row);
            blended.normal += weight * $name_vector(row + 1u);
            if ($ROWSu > 2u) {
                tilt_u += weight * $name_vector(row + 2u);
                tilt_v += weight * $name_vector(row + 3u);
            }
        }
    }
    blended.normal += cross(tilt_u, tilt_v);
    blended.normal *= inverseSqrt(max(dot(blended.normal, blended.normal), 1e-30));
    return blended;
}

fn $name_blend_position(vertex: u32, first_weight: u32, position: vec3f) -> vec3f {
    return $name_blend(vertex, first_weight, position, vec3f()).position;
}

fn $name_blend_normal(vertex: u32, first_weight: u32, normal: vec3f) -> vec3f {
    return $name_blend(vertex, first_weight, vec3f(), normal).normal;
}
