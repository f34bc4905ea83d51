flat in vec4 spot_color;
#if defined(GLOW) || defined(DISCS)
flat in vec4 spot_place;
flat in float spot_bulge;
#endif
uniform vec2 picture_corner;
out vec4 pixel;

void main() {
#if defined(GLOW) || defined(DISCS)
    vec4 covered = cover(Spot(spot_place.xyz, spot_place.w, spot_bulge, spot_color), gl_FragCoord.xy - picture_corner);
#else
    vec4 covered = spot_color;
#endif
#if defined(DISCS)
    if (covered.a < 0.0) discard;
    gl_FragDepth = covered.a;
#endif
#if defined(DISCS) || defined(FLAT)
    pixel = vec4(covered.rgb, 1.0);
#else
    pixel = vec4(covered.rgb, max(covered.r, max(covered.g, covered.b)));
#endif
}
