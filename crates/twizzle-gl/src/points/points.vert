layout(location = 0) in vec3 start;
layout(location = 1) in vec3 end;
layout(location = 2) in vec4 start_color;
layout(location = 3) in vec4 end_color;
layout(location = 4) in vec3 start_normal;
layout(location = 5) in vec3 end_normal;
layout(location = 6) in float delay;
layout(location = 7) in vec3 launch;
flat out vec4 spot_color;
#if defined(GLOW) || defined(DISCS)
flat out vec4 spot_place;
flat out float spot_bulge;
#endif

void main() {
    vec4 point = twizzle_morph(start, end, delay, launch, moment);
    Spot spot = place(point, start_color, end_color, start_normal, end_normal, uint(gl_VertexID));
#if defined(GLOW) || defined(DISCS)
    spot_place = vec4(spot.center, spot.width);
    spot_color = spot.color;
    spot_bulge = spot.bulge;
#else
    spot_color = cover(spot, spot.center.xy);
#endif
    gl_Position = spot.width > 0.0 ? vec4(spot.center / vec3(picture_size, 1.0) * 2.0 - 1.0, 1.0) : vec4(0.0, 0.0, 2.0, 1.0);
    gl_PointSize = max(spot.width, 1.0);
}
