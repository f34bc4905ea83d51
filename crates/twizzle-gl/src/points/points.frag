uniform vec3 tint;
uniform bool glow;
out vec4 pixel;

void main() {
    vec2 place = gl_PointCoord * 2.0 - 1.0;
    float square = dot(place, place);
    float halo = max(1.0 - square, 0.0);
    pixel = vec4(glow ? (tint + 0.35 * tint.g) * exp(-28.0 * square) + tint * 0.2 * halo * halo * halo : tint, 1.0);
}
