uniform mat4 to_clip;
out vec2 spot;

void main() {
    spot = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = to_clip * vec4(spot * 2.0 - 1.0, 0.0, 1.0);
}
