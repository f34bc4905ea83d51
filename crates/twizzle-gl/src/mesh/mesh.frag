uniform mat4 projection;
uniform sampler2D picture;
uniform bool textured;
uniform bool picture_is_linear;
uniform vec4 tint;
uniform vec2 alpha_range; // of the fragments that this pass draws
uniform bool translucent;
uniform bool lit;
uniform bool wireframe;
uniform bool surface;
uniform float gloss;
uniform bool has_finish;
uniform vec3 finish; // metal, roughness, and the scale of the normal map
uniform vec3 glow;
#if defined(MAPPED)
uniform sampler2D metal_map;
uniform sampler2D glow_map;
uniform sampler2D normal_map;
uniform bool has_metal_map;
uniform bool has_glow_map;
uniform bool has_normal_map;
#endif
in vec3 seen_position;
in vec3 seen_normal;
in vec2 uv;
in vec4 color;
in float weight_sum;
out vec4 pixel;

void main() {
    vec4 base = color * tint;
    if (textured) {
        vec4 texel = texture(picture, uv);
        base *= vec4(picture_is_linear ? texel.rgb : to_linear(texel.rgb), texel.a);
    }
    vec3 facet = cross(direction(dFdx(seen_position)), direction(dFdy(seen_position)));
    // Weights have no gradient for the Jacobian, so where they vary the face gives the shading.
    bool has_normal = dot(seen_normal, seen_normal) > 1e-8 && fwidth(weight_sum) < 1e-5;
    float metal = finish.x;
    float roughness = has_finish ? finish.y : 1.0 - gloss;
    vec3 emitted = glow;
#if defined(MAPPED)
    if (has_metal_map) {
        vec4 texel = texture(metal_map, uv);
        metal *= texel.b;
        roughness *= texel.g;
    }
    if (has_glow_map) emitted *= to_linear(texture(glow_map, uv).rgb);
    vec3 bump = texture(normal_map, uv).xyz * 2.0 - 1.0;
    // The directions in which u and v grow. They need no tangents, and so follow any deformer.
    vec2 uv_x = dFdx(uv);
    vec2 uv_y = dFdy(uv);
    float side = sign(uv_x.x * uv_y.y - uv_y.x * uv_x.y);
    vec3 along_u = direction(dFdx(seen_position) * uv_y.y - dFdy(seen_position) * uv_x.y) * side;
    vec3 along_v = direction(dFdy(seen_position) * uv_x.x - dFdx(seen_position) * uv_y.x) * side;
#endif
    if (base.a < alpha_range.x || base.a >= alpha_range.y) discard;
    float alpha = translucent ? base.a : 1.0;
    if (wireframe) {
        pixel = vec4(0.0, 0.02, 0.08, 0.55);
        return;
    }
    if (!lit) {
        pixel = vec4(to_srgb(base.rgb) * alpha, alpha);
        return;
    }

    vec3 to_eye = toward_eye(seen_position, projection);
    // A projection may flip the picture.
    if (dot(facet, to_eye) < 0.0) facet = -facet;
    vec3 normal = has_normal ? normalize(seen_normal) : surface ? direction(facet) : to_eye;
    // Both sides are lit, whichever way the file wound them.
    if (dot(normal, surface ? facet : to_eye) < 0.0) normal = -normal;
    #if defined(MAPPED)
    if (has_normal_map && surface) {
        // Green points up the picture, and v runs down it.
        vec3 tilt = (along_u * bump.x - along_v * bump.y) * finish.z;
        normal = direction(tilt - normal * dot(tilt, normal) + normal * bump.z);
    }
#endif
    vec3 shine = reflected_light(normal, to_eye, 1.0 - roughness) * (1.0 - metal);
    vec3 body = diffuse_light(base.rgb, normal);
    if (metal > 0.0) body = mix(body, metal_light(base.rgb, normal, to_eye, roughness), metal);
    // A reflection hides what is behind it.
    float cover = mix(alpha, 1.0, min(shine.g, 1.0));
    pixel = vec4(expose(((body + emitted) * alpha + shine) / cover) * cover, cover);
}
