uniform sampler2D shades;
in vec2 place;
out vec4 pixel;

void main() {
    float sum = 0.0;
    for (int tap = 0; tap < 16; tap++) {
        vec2 offset = vec2(tap / 4 - 2, tap % 4 - 2) / vec2(textureSize(shades, 0));
        float root = textureLod(shades, place * 0.5 + 0.5 + offset, 0.0).r;
        sum += root * root;
    }
    pixel = vec4(sqrt(sum / 16.0));
}
