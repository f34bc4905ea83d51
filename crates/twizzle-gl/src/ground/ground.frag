uniform sampler2D shades; // roots, which keep faint shade from banding
in vec2 spot;
out vec4 pixel;

const float DARKEST = 0.8;

void main() {
    // The blur has shifted it by half a pixel.
    float root = texture(shades, spot + 0.5 / vec2(textureSize(shades, 0))).r;
    pixel = vec4(0.0, 0.0, 0.0, DARKEST * root * root);
}
