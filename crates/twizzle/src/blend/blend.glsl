uniform highp usampler2D $name_deltas;
uniform highp sampler2D $name_weights;

struct $NameBlended { vec3 position; vec3 normal; };

highp uvec4 $name_row(highp int row) {
    return texelFetch($name_deltas, ivec2(row & ($WIDTH - 1), row >> $SHIFT), 0);
}

vec3 $name_vector(highp int row) {
    return uintBitsToFloat($name_row(row).xyz);
}

$NameBlended $name_blend(highp int vertex, highp int first_weight, vec3 position, vec3 normal) {
    vec3 tilt_u = vec3(0.0);
    vec3 tilt_v = vec3(0.0);
    int width = textureSize($name_weights, 0).x;
    ivec2 rows = ivec2($name_row(vertex).xy);
    for (int row = rows.x; row < rows.y; row += $ROWS) {
        uvec4 delta = $name_row(row);
        int slot = first_weight + int(delta.w);
        int line = int((float(slot) + 0.5) / float(width));
        float weight = texelFetch($name_weights, ivec2(slot - line * width, line), 0).r;
        if (weight != 0.0) {
            position += weight * uintBitsToFloat(delta.xyz);
            normal += weight * $name_vector(row + 1);
            if ($ROWS > 2) {
                tilt_u += weight * $name_vector(row + 2);
                tilt_v += weight * $name_vector(row + 3);
            }
        }
    }
    normal += cross(tilt_u, tilt_v);
    return $NameBlended(position, normal * inversesqrt(max(dot(normal, normal), 1e-30)));
}

vec3 $name_blend_position(highp int vertex, highp int first_weight, vec3 position) {
    return $name_blend(vertex, first_weight, position, vec3(0.0)).position;
}

vec3 $name_blend_normal(highp int vertex, highp int first_weight, vec3 normal) {
    return $name_blend(vertex, first_weight, vec3(0.0), normal).normal;
}
