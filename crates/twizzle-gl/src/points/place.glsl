// Where a point is, and what colour.

uniform mat4 view;
uniform mat4 normal_view;
uniform mat4 projection;
uniform vec2 picture_size;
uniform vec4 moment[3];
uniform vec3 tint;
uniform float size;

// `spot.width` is zero for a point that cannot be seen.
Spot place(vec4 point, vec4 start_color, vec4 end_color, vec3 start_normal, vec3 end_normal, uint number) {
    vec4 seen = view * vec4(point.xyz, 1.0);
    vec4 clip = projection * seen;
    float progress = clamp(point.w, 0.0, 1.0);
    vec4 color = mix(start_color, end_color, progress);

    Spot spot;
    spot.center = (clip.xyz / clip.w * 0.5 + 0.5) * vec3(picture_size, 1.0);
    spot.width = size;
    spot.bulge = 0.0;
    spot.color = vec4(color.rgb * tint, float((number * 2654435769u) >> 24u) / 257.0 + 0.002);
    vec3 to_eye = toward_eye(seen.xyz, projection);
    vec3 a = mat3(normal_view) * start_normal, b = mat3(normal_view) * end_normal;
#if defined(DISCS)
    spot.width = clamp(size * abs(projection[1][1]) * picture_size.y / clip.w, 1.5, WIDEST);
    vec4 nearer = projection * (seen + vec4(0.0, 0.0, size, 0.0));
    spot.bulge = nearer.w > 0.0 ? spot.center.z - (nearer.z / nearer.w * 0.5 + 0.5) : 0.0;
    // Both sides are lit, so the two normals are brought to one side before they are mixed.
    vec3 normal = mix(dot(a, to_eye) < 0.0 ? -a : a, dot(b, to_eye) < 0.0 ? -b : b, progress);
    normal = normalize(normal + to_eye * 1e-3);
    spot.color.rgb = expose(diffuse_light(to_linear(spot.color.rgb), normal) + reflected_light(normal, to_eye, 0.3));
#elif !defined(FLAT)
    // A dimmer far side and rim let the near side show. A point with no normal is not dimmed.
    vec2 facing = vec2(dot(a, to_eye), dot(b, to_eye));
    vec2 dimming = vec2(dot(a, a), dot(b, b)) * 0.8 * (1.0 - smoothstep(-0.1, 0.9, facing));
    spot.color.rgb *= color.a * (1.0 - mix(dimming.x, dimming.y, progress));
#endif
    if (!all(lessThan(abs(clip.xyz), vec3(clip.w)))) spot.width = 0.0;
    return spot;
}
