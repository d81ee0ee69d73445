#include "image/noise.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "image/convert.hpp"

namespace pixvet {
namespace {

/// `value` gets x, y, the channel and a random number from 0 to 1.
template <class Value>
Image generate(const ImageInfo& info, unsigned seed, Value value) {
    Image image(info);
    std::minstd_rand random(seed + 1);
    const int channels = channel_count(info.layout);
    std::vector<float> row(static_cast<std::size_t>(info.size.width) * channels);
    for (int y = 0; y < info.size.height; ++y) {
        auto out = row.begin();
        for (int x = 0; x < info.size.width; ++x)
            for (int c = 0; c < channels; ++c)
                *out++ = value(x, y, c, static_cast<float>(random()) * 0x1p-31f);
        convert_row({info.size, info.layout, Depth::f32}, std::as_bytes(std::span(row)), info, image.row(y));
    }
    return image;
}

}  // namespace

Image make_noise(const ImageInfo& info, unsigned seed) {
    return generate(info, seed, [](int, int, int, float chance) { return chance; });
}

Image make_signed_noise(const ImageInfo& info, unsigned seed) {
    const int alpha = has_alpha(info.layout) ? channel_count(info.layout) - 1 : -1;
    return generate(info, seed, [&](int x, int y, int c, float chance) {
        if (c == alpha) return chance;
        return (x + y) % 2 == 0 ? (std::floor(9 * chance) - 4) / 4 : 2 * chance - 1;
    });
}

Image make_slopes(const ImageInfo& info, unsigned seed) {
    return generate(info, seed, [](int x, int y, int c, float chance) {
        const auto slope = static_cast<float>(std::fmod(0.021 * x + 0.013 * y + 0.23 * c, 1.4));
        return std::clamp(slope - 0.25f + 0.1f * chance, 0.0f, 1.0f);
    });
}

Image make_flat(const ImageInfo& info, float value) {
    return generate(info, 0, [&](int, int, int, float) { return value; });
}

Image make_impulse(const ImageInfo& info, unsigned seed) {
    std::mt19937 random(seed);
    const auto at_x = static_cast<int>(random() % info.size.width);
    const auto at_y = static_cast<int>(random() % info.size.height);
    const int alpha = has_alpha(info.layout) ? channel_count(info.layout) - 1 : -1;
    return generate(info, seed, [&](int x, int y, int c, float) {
        return c == alpha || (x == at_x && y == at_y) ? 1.0f : 0.0f;
    });
}

Image make_gradient(const ImageInfo& info, unsigned seed) {
    return generate(info, seed, [&](int x, int y, int c, float) {
        const float across = static_cast<float>(x) / static_cast<float>(std::max(info.size.width - 1, 1));
        const float down = static_cast<float>(y) / static_cast<float>(std::max(info.size.height - 1, 1));
        return std::array{across, down, 1 - (across + down) / 2, (1 + across - down) / 2}[(c + seed) % 4];
    });
}

Image make_dark_noise(const ImageInfo& info, unsigned seed) {
    return generate(info, seed, [](int, int, int, float chance) { return std::pow(chance, 8.0f); });
}

Image make_waves(const ImageInfo& info, unsigned seed) {
    return generate(info, seed, [&](int x, int y, int c, float) {
        const double phase = 1.7 * c + 2.3 * (seed % 64);
        return static_cast<float>(0.5 + 0.24 * std::sin(0.19 * x + 0.05 * y + phase) +
                                  0.24 * std::sin(0.16 * y - 0.04 * x + 2 * phase));
    });
}

}  // namespace pixvet
