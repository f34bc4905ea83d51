// What a point covers, for both ways of drawing it. One of FLAT, PIXEL, GLOW and DISCS is defined.

struct Spot {
    vec3 center; // in pixels, and its depth from 0 to 1
    float width; // in pixels
    float bulge; // how much nearer a disc's middle is than its rim
    vec4 color;  // with a random number from 0 to 1 in place of alpha
};

// The colour and the depth that a spot gives a pixel. The depth is negative if it misses.
vec4 cover(Spot spot, vec2 pixel) {
    vec2 offset = (pixel - spot.center.xy) * 2.0 / spot.width;
    float inside = 1.0 - dot(offset, offset);
#if defined(DISCS)
    // Bulging discs meet like tiles, so none hides its neighbours.
    return vec4(spot.color.rgb, inside < 0.0 ? -1.0 : max(spot.center.z - spot.bulge * inside, 0.0));
#elif defined(FLAT)
    return vec4(spot.color.rgb, spot.center.z);
#else
    float light = 1.0;
#if defined(GLOW)
    light = max(inside, 0.0);
    light *= light;
    light *= 0.25 + 0.75 * light * light * light;
#endif
    // Rounding at random keeps the sum of many faint points right in 8 bits.
    return vec4(floor(min(spot.color.rgb * light, 1.0) * 255.0 + spot.color.a) / 255.0, 0.0);
#endif
}
