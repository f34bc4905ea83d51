layout(local_size_x = 256) in;
layout(std430, binding = 0) coherent buffer Pixels { uint pixels[]; };
layout(std430, binding = 1) readonly buffer Starts { float starts[]; };
layout(std430, binding = 2) readonly buffer Ends { float ends[]; };
layout(std430, binding = 3) readonly buffer StartPaint { uvec2 start_paint[]; };
layout(std430, binding = 4) readonly buffer EndPaint { uvec2 end_paint[]; };
layout(std430, binding = 5) readonly buffer Delays { float delays[]; };
layout(std430, binding = 6) readonly buffer Launches { float launches[]; };
uniform int first;
uniform int count;
uniform bool coloring;

// Adds four bytes at once, each stopping at 255, as blending into an 8-bit framebuffer does.
uint add_bytes(uint a, uint b) {
    uint low = (a & 0x7F7F7F7Fu) + (b & 0x7F7F7F7Fu);
    uint overflowed = ((a & b) | ((a | b) & low)) & 0x80808080u;
    return (low ^ ((a ^ b) & 0x80808080u)) | ((overflowed >> 7u) * 255u);
}

void splat(Spot spot, ivec2 place) {
    vec4 covered = cover(spot, vec2(place) + 0.5);
    int index = place.y * int(picture_size.x) + place.x;
#if defined(DISCS) || defined(FLAT)
    if (covered.a < 0.0) return;
    // One pass finds the nearest point, and the next gives its colour. Zero stands for none.
    uint nearness = 0x1000000u - uint(covered.a * 16777215.0);
    if (!coloring) {
        if (pixels[2 * index] < nearness) atomicMax(pixels[2 * index], nearness);
    } else if (pixels[2 * index] == nearness) {
        atomicMax(pixels[2 * index + 1], packUnorm4x8(vec4(covered.rgb, 1.0)));
    }
#else
    uint light = packUnorm4x8(vec4(covered.rgb, max(covered.r, max(covered.g, covered.b))));
    uint seen = 0u, sum = light;
    while (sum != seen) {
        uint found = atomicCompSwap(pixels[index], seen, sum);
        sum = found == seen ? found : add_bytes(found, light);
        seen = found;
    }
#endif
}

void main() {
    int number = first + int(gl_GlobalInvocationID.x), at = 3 * number;
    if (number >= count) return;
    uvec2 a = uvec2(0xFFFFFFFFu, 0u), b = a;
    float delay = 0.0;
    vec3 launch = vec3(0.0);
#if defined(START_PAINT)
    a = start_paint[number];
#endif
#if defined(END_PAINT)
    b = end_paint[number];
#endif
#if defined(DELAYS)
    delay = delays[number];
#endif
#if defined(LAUNCHES)
    launch = vec3(launches[at], launches[at + 1], launches[at + 2]);
#endif
    vec3 start = vec3(starts[at], starts[at + 1], starts[at + 2]), end = vec3(ends[at], ends[at + 1], ends[at + 2]);
    vec4 point = twizzle_morph(start, end, delay, launch, moment);
    Spot spot = place(point, unpackUnorm4x8(a.x), unpackUnorm4x8(b.x), unpackSnorm4x8(a.y).xyz, unpackSnorm4x8(b.y).xyz, uint(number));
    if (spot.width == 0.0) return;

    ivec2 last = ivec2(picture_size) - 1;
#if defined(PIXEL)
    splat(spot, min(ivec2(spot.center.xy), last));
#else
    // The pixels whose middles lie in the spot's square.
    ivec2 low = max(ivec2(ceil(spot.center.xy - spot.width * 0.5 - 0.5)), 0);
    ivec2 high = min(ivec2(ceil(spot.center.xy + spot.width * 0.5 - 0.5)) - 1, last);
    for (int y = low.y; y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++) splat(spot, ivec2(x, y));
    }
#endif
}
