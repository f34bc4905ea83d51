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
    vec3 shine = reflected_light(normal, to_eye, gloss);
    // A reflection hides what is behind it.
    float cover = mix(alpha, 1.0, min(shine.g, 1.0));
    pixel = vec4(expose((diffuse_light(base.rgb, normal) * alpha + shine) / cover) * cover, cover);
}
