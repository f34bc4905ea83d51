layout(location = 0) in vec3 rest_position;
layout(location = 1) in vec3 rest_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec4 vertex_color;
uniform mat4 view;
uniform mat4 normal_view;
uniform mat4 projection;
uniform float point_size;
uniform int first_vertex;
out vec3 seen_position;
out vec3 seen_normal;
out vec2 uv;
out vec4 color;
out float weight_sum;

void main() {
    vec3 position = rest_position;
    vec3 normal = rest_normal;
#if defined(BLENDED)
    TwizzleBlended blended = twizzle_blend(first_vertex + gl_VertexID, 0, position, normal);
    position = blended.position;
    normal = blended.normal;
#endif
    weight_sum = deform(position, normal);
    seen_position = (view * vec4(position, 1.0)).xyz;
    seen_normal = mat3(normal_view) * normal;
    uv = vertex_uv;
    color = vec4(to_linear(vertex_color.rgb), vertex_color.a);
    gl_Position = projection * vec4(seen_position, 1.0);
    gl_PointSize = point_size;
}
