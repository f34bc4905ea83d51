uniform sampler2D shades; // roots, which keep faint shade from banding
in vec2 spot;
out vec4 pixel;

const float DARKEST = 0.7;

void main() {
    vec2 nudge = vec2(1.0, 0.5) / vec2(textureSize(shades, 0));
    vec2 across = vec2(-nudge.y, nudge.x);
    float root = 0.25 * (texture(shades, spot + nudge).r + texture(shades, spot - nudge).r
        + texture(shades, spot + across).r + texture(shades, spot - across).r);
    pixel = vec4(0.0, 0.0, 0.0, DARKEST * root * root);
}
