layout(location = 0) in vec3 start;
layout(location = 1) in vec3 end;
uniform mat4 view;
uniform mat4 projection;
uniform float t;
uniform float size;

void main() {
    gl_Position = projection * (view * vec4(twizzle_morph(start, end, t), 1.0));
    gl_PointSize = size;
}
