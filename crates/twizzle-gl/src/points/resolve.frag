layout(std430, binding = 0) readonly buffer Pixels { uint pixels[]; };
uniform vec2 picture_corner;
uniform vec2 picture_size;
out vec4 pixel;

void main() {
    ivec2 place = ivec2(gl_FragCoord.xy - picture_corner);
    int index = place.y * int(picture_size.x) + place.x;
#if defined(DISCS) || defined(FLAT)
    uint nearness = pixels[2 * index];
    if (nearness == 0u) discard;
    gl_FragDepth = float(0x1000000u - nearness) / 16777215.0;
    pixel = unpackUnorm4x8(pixels[2 * index + 1]);
#else
    uint light = pixels[index];
    if (light == 0u) discard;
    pixel = unpackUnorm4x8(light);
#endif
}
