uniform vec4 middle;
uniform vec4 edge;
in vec2 place;
out vec4 pixel;

void main() {
    vec2 from_middle = place - vec2(0.0, -0.25); // low, so that a shadow on the ground shows
    vec4 color = mix(middle, edge, smoothstep(0.0, 1.5, length(from_middle)));
    pixel = vec4(color.rgb * color.a, color.a);
}
