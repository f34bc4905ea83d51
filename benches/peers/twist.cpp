// The twist benchmark as loops for g++ to vectorise. Prints the median seconds for one pass over
// interleaved points, as twizzle takes them, and over a separate list for each coordinate.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

struct Point {
    float x, y, z;
};

inline Point twisted(Point p, float rate) {
    float angle = rate * std::min(std::max(p.y, -1.0f), 1.0f);
    // A sine and a cosine of one angle would be merged into sincosf, which is not vectorised.
    float sin = sinf(angle), cos = sinf(angle + 1.57079633f);
    return {p.x * cos + p.z * sin, p.y, p.z * cos - p.x * sin};
}

[[gnu::noipa]] void interleaved(const float* __restrict in, float* __restrict out, size_t count, float rate) {
    for (size_t i = 0; i < count; i++) {
        Point p = twisted({in[3 * i], in[3 * i + 1], in[3 * i + 2]}, rate);
        out[3 * i] = p.x, out[3 * i + 1] = p.y, out[3 * i + 2] = p.z;
    }
}

[[gnu::noipa]] void planar(const float* __restrict in, float* __restrict out, size_t count, float rate) {
#pragma GCC ivdep
    for (size_t i = 0; i < count; i++) {
        Point p = twisted({in[i], in[count + i], in[2 * count + i]}, rate);
        out[i] = p.x, out[count + i] = p.y, out[2 * count + i] = p.z;
    }
}

int main(int, char** arguments) {
    size_t count = std::stoul(arguments[1]);
    std::vector<float> in(3 * count), out(3 * count);
    std::mt19937 random(1);
    for (float& value : in) value = std::uniform_real_distribution<float>(-1, 1)(random);

    for (auto pass : {interleaved, planar}) {
        std::vector<double> times(2001);
        for (double& time : times) {
            auto start = std::chrono::steady_clock::now();
            pass(in.data(), out.data(), count, 1.25f);
            time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        }
        std::sort(times.begin(), times.end());
        std::printf("%g\n", times[times.size() / 2]);
    }
}
