// The figures here are other programs' and the literature's.

#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "compare/metrics/delta_e.hpp"
#include "image/convert.hpp"

namespace pixvet {
namespace {

/// A 70x90 pattern, and the same with a disturbance that grows to the right.
Metrics metrics_of_patterns(Layout layout, Depth depth) {
    const ImageInfo info{{70, 90}, layout, Depth::u8};
    std::vector<double> plain;
    std::vector<double> disturbed;
    for (int y = 0; y < 90; ++y)
        for (int x = 0; x < 70; ++x)
            for (int c = 0; c < channel_count(layout); ++c) {
                const int value = (x * x / 9 + y * 2 + c * (50 + x)) % 256;
                plain.push_back(value);
                disturbed.push_back(
                    std::clamp(value + ((x * 7 + y * 13 + c * 5) % 11 - 5) * (x / 20), 0, 255));
            }
    return *compare_images(convert_image(from_code_values(info, plain), layout, depth),
                           convert_image(from_code_values(info, disturbed), layout, depth))
                .metrics;
}

constexpr std::array depths{Depth::u8, Depth::u16, Depth::f32};

// OpenImageIO 2.4.7, `idiff -v`, which prints six digits.
TEST(Oracles, DifferencesAndPsnrAreIdiffs) {
    for (const Depth depth : depths) {
        const Metrics gray = metrics_of_patterns(Layout::gray, depth);
        const Metrics colour = metrics_of_patterns(Layout::rgb, depth);
        EXPECT_NEAR(gray.psnr, 33.9234, 5e-5);
        EXPECT_NEAR(colour.psnr, 33.9259, 5e-5);
        EXPECT_NEAR(colour.max_diff / white(depth), 0.0588236, 1e-7);
        EXPECT_NEAR(colour.mean_diff / white(depth), 0.0134946, 1e-7);
    }
}

// scikit-image 0.26, structural_similarity(a, b, channel_axis=2, data_range=white).
TEST(Oracles, SsimIsScikitImages) {
    EXPECT_NEAR(metrics_of_patterns(Layout::gray, Depth::u8).ssim, 0.981806924998, 1e-12);
    EXPECT_NEAR(metrics_of_patterns(Layout::rgb, Depth::u8).ssim, 0.984686932232, 1e-12);
    EXPECT_NEAR(metrics_of_patterns(Layout::rgb, Depth::u16).ssim, 0.984686932232, 1e-12);
    EXPECT_NEAR(metrics_of_patterns(Layout::rgb, Depth::f32).ssim, 0.984686932392, 1e-12);
}

// deltaE_ciede2000(rgb2lab(a), rgb2lab(b)). Its sRGB matrix differs from the standard's in the fourth place.
TEST(Oracles, ColourDifferencesAreScikitImages) {
    for (const Depth depth : depths) {
        const Metrics colour = metrics_of_patterns(Layout::rgb, depth);
        EXPECT_NEAR(colour.max_delta_e, 5.88759, 5.88759 * 2e-4);
        EXPECT_NEAR(colour.mean_delta_e, 1.22487, 1.22487 * 2e-4);
        EXPECT_NEAR(metrics_of_patterns(Layout::gray, depth).max_delta_e, 5.96453, 1e-5);
    }
}

// The 34 pairs of G. Sharma, W. Wu and E. N. Dalal, "The CIEDE2000 color-difference formula", Color Research
// and Application 30 (2005), table 1.
TEST(Oracles, Ciede2000IsSharmasEitherWayRound) {
    struct Pair {
        Lab one;
        Lab other;
        double difference;
    };
    for (const auto& [one, other, difference] : std::initializer_list<Pair>{
             {{50, 2.6772, -79.7751}, {50, 0, -82.7485}, 2.0425},
             {{50, 3.1571, -77.2803}, {50, 0, -82.7485}, 2.8615},
             {{50, 2.8361, -74.02}, {50, 0, -82.7485}, 3.4412},
             {{50, -1.3802, -84.2814}, {50, 0, -82.7485}, 1},
             {{50, -1.1848, -84.8006}, {50, 0, -82.7485}, 1},
             {{50, -0.9009, -85.5211}, {50, 0, -82.7485}, 1},
             {{50, 0, 0}, {50, -1, 2}, 2.3669},
             {{50, -1, 2}, {50, 0, 0}, 2.3669},
             {{50, 2.49, -0.001}, {50, -2.49, 0.0009}, 7.1792},
             {{50, 2.49, -0.001}, {50, -2.49, 0.001}, 7.1792},
             {{50, 2.49, -0.001}, {50, -2.49, 0.0011}, 7.2195},
             {{50, 2.49, -0.001}, {50, -2.49, 0.0012}, 7.2195},
             {{50, -0.001, 2.49}, {50, 0.0009, -2.49}, 4.8045},
             {{50, -0.001, 2.49}, {50, 0.001, -2.49}, 4.8045},
             {{50, -0.001, 2.49}, {50, 0.0011, -2.49}, 4.7461},
             {{50, 2.5, 0}, {50, 0, -2.5}, 4.3065},
             {{50, 2.5, 0}, {73, 25, -18}, 27.1492},
             {{50, 2.5, 0}, {61, -5, 29}, 22.8977},
             {{50, 2.5, 0}, {56, -27, -3}, 31.903},
             {{50, 2.5, 0}, {58, 24, 15}, 19.4535},
             {{50, 2.5, 0}, {50, 3.1736, 0.5854}, 1},
             {{50, 2.5, 0}, {50, 3.2972, 0}, 1},
             {{50, 2.5, 0}, {50, 1.8634, 0.5757}, 1},
             {{50, 2.5, 0}, {50, 3.2592, 0.335}, 1},
             {{60.2574, -34.0099, 36.2677}, {60.4626, -34.1751, 39.4387}, 1.2644},
             {{63.0109, -31.0961, -5.8663}, {62.8187, -29.7946, -4.0864}, 1.263},
             {{61.2901, 3.7196, -5.3901}, {61.4292, 2.248, -4.962}, 1.8731},
             {{35.0831, -44.1164, 3.7933}, {35.0232, -40.0716, 1.5901}, 1.8645},
             {{22.7233, 20.0904, -46.694}, {23.0331, 14.973, -42.5619}, 2.0373},
             {{36.4612, 47.858, 18.3852}, {36.2715, 50.5065, 21.2231}, 1.4146},
             {{90.8027, -2.0831, 1.441}, {91.1528, -1.6435, 0.0447}, 1.4441},
             {{90.9257, -0.5406, -0.9208}, {88.6381, -0.8985, -0.7239}, 1.5381},
             {{6.7747, -0.2908, -2.4247}, {5.8714, -0.0985, -2.2286}, 0.6377},
             {{2.0776, 0.0795, -1.135}, {0.9033, -0.0636, -0.5514}, 0.9082},
         }) {
        EXPECT_NEAR(ciede2000(one, other), difference, 5e-5);  // which has four places
        EXPECT_NEAR(ciede2000(other, one), difference, 5e-5);
    }
}

}  // namespace
}  // namespace pixvet
