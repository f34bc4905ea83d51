uniform highp sampler2D heights; // half the height of the subject's underside, or 1 for none
uniform float top; // the subject's height
in vec2 place;
out vec4 pixel;

const int TAPS = 80;
const float GOLDEN_ANGLE = 2.39996;

void main() {
    // Each tap stands for a thin ring of ground. A roof at a height hides a known share of the
    // sky's light from within a radius, and the ring's part is the difference of two of those.
    // Each pixel of a 4 by 4 block has taps of its own, and the blur joins them.
    vec2 in_block = mod(floor(gl_FragCoord.xy), 4.0);
    float spin = 6.283 * (4.0 * in_block.x + in_block.y) / 16.0;
    float hidden = 0.0;
    float inner = 0.0;
    for (int tap = 1; tap <= TAPS; tap++) {
        float share = float(tap) / float(TAPS);
        float radius = 0.8 * share * share;
        float angle = spin + GOLDEN_ANGLE * float(tap);
        float depth = textureLod(heights, (place + radius * vec2(cos(angle), sin(angle))) * 0.5 + 0.5, 0.0).r;
        // The sky is brightest overhead, as if each roof were lower.
        // Above its underside the subject is taken as solid, so its walls hide the sky too.
        float height = max(0.45 * 2.0 * depth, min(0.8 * radius, top)) + 0.02;
        float outer = radius * radius;
        float roof = height * height;
        if (depth < 1.0) hidden += outer / (outer + roof) - inner / (inner + roof);
        inner = outer;
    }
    pixel = vec4(sqrt(min(hidden, 1.0) * (1.0 - smoothstep(0.55, 1.0, length(place)))));
}
