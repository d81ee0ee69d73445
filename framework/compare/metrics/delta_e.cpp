// The arithmetic has no branch and calls no library function but sqrt, so that it runs in vector registers.

#include "compare/metrics/delta_e.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

#include "compare/metrics/vectorised.hpp"
#include "support/bands.hpp"

namespace pixvet {
namespace {

constexpr double degree = std::numbers::pi / 180;

/// A point of the a-b plane. Hues are worked on as directions, in place of angles.
struct Point {
    double x = 0;
    double y = 0;

    double length() const { return std::sqrt(x * x + y * y); }
    /// Adds the angles.
    Point operator*(const Point& other) const {
        return {x * other.x - y * other.y, x * other.y + y * other.x};
    }
    /// From 180 degrees up to 360.
    bool is_in_lower_half() const { return (y == 0 ? x : y) < 0; }
};

double vividness(double chroma) {
    const double cube = chroma * chroma * chroma;
    const double seventh = cube * cube * chroma;
    return std::sqrt(seventh / (seventh + 6103515625.0));  // 25^7
}

/// What the formula asks of the mean hue.
class HueTerms {
public:
    HueTerms() {
        for (int i = 0; i <= steps; ++i) {
            const double from_blue = (360 - std::acos(2.0 * i / steps - 1) / degree - 275) / 25;
            turns_[i] = std::sin(60 * degree * std::exp(-from_blue * from_blue));
        }
    }

    /// T, in the standard.
    double weight(const Point& hue) const {
        const Point twice = hue * hue;
        return 1 - 0.17 * (hue * shifts_[0]).x + 0.24 * twice.x + 0.32 * (twice * hue * shifts_[1]).x -
               0.20 * (twice * twice * shifts_[2]).x;
    }

    /// The sine that turns the ellipses of blue, to within 1e-6. It is below that in the upper half.
    double turn(const Point& hue) const {
        const double at = hue.y < 0 && hue.x > -1 ? (std::min(hue.x, 1.0) + 1) * (steps / 2.0) : 0;
        const int below = static_cast<int>(at);
        return turns_[below] + (at - below) * (turns_[below + 1] - turns_[below]);
    }

private:
    static constexpr int steps = 4096;

    static Point direction(double degrees) {
        return {std::cos(degrees * degree), std::sin(degrees * degree)};
    }

    std::array<Point, 3> shifts_{direction(-30), direction(6), direction(-63)};
    std::array<double, steps + 2> turns_{};  // by the cosine of a hue in the lower half
};

const HueTerms& hue_terms() {
    static const HueTerms terms;
    return terms;
}

/// The direction halfway between two hues, the short way round. Of opposite ones, it is the mean of their
/// angles from 0 to 360 degrees.
Point mean_hue(const Point& one, double one_chroma, const Point& other, double other_chroma,
               bool are_opposite) {
    const double side = one.is_in_lower_half() ? -1 : 1;
    const Point sum{are_opposite ? -side * one.y : one.x * other_chroma + other.x * one_chroma,
                    are_opposite ? side * one.x : one.y * other_chroma + other.y * one_chroma};
    const double scale =
        1 / (sum.length() + 1e-300);  // without a hue, there is no difference in hue to weigh
    return {sum.x * scale, sum.y * scale};
}

double difference_of(const Lab& one, const Lab& other, const HueTerms& terms) {
    const double stretch =
        1.5 - 0.5 * vividness((Point{one.a, one.b}.length() + Point{other.a, other.b}.length()) / 2);
    const Point p{one.a * stretch, one.b};
    const Point q{other.a * stretch, other.b};
    const double p_chroma = p.length();
    const double q_chroma = q.length();
    const double chroma = (p_chroma + q_chroma) / 2;
    const double dot = p.x * q.x + p.y * q.y;
    const double cross = one.a * other.b - one.b * other.a;
    const bool are_opposite = (cross == 0 ? dot : 0) < 0;
    const Point hue = mean_hue(p, p_chroma, q, q_chroma, are_opposite);
    const double way = are_opposite ? (p.is_in_lower_half() ? -1 : 1) : cross;

    const double from_middle = std::pow((one.l + other.l) / 2 - 50, 2);
    const double in_lightness = (other.l - one.l) / (1 + 0.015 * from_middle / std::sqrt(20 + from_middle));
    const double in_chroma = (q_chroma - p_chroma) / (1 + 0.045 * chroma);
    const double in_hue = std::copysign(std::sqrt(std::abs(2 * (p_chroma * q_chroma - dot))), way) /
                          (1 + 0.015 * chroma * terms.weight(hue));
    return std::sqrt(in_lightness * in_lightness + in_chroma * in_chroma + in_hue * in_hue -
                     2 * vividness(chroma) * terms.turn(hue) * in_chroma * in_hue);
}

/// CIELAB's. Two of Halley's steps, from a guess made of the exponent, give the cube root to within 1e-12.
double lab_curve(double t) {
    double root = std::bit_cast<float>(std::bit_cast<std::int32_t>(static_cast<float>(t)) / 3 + 0x2A510680);
    for (int step = 0; step < 2; ++step) {
        const double cube = root * root * root;
        root *= (cube + 2 * t) / (2 * cube + t);
    }
    return t > 216.0 / 24389 ? root : 24389.0 / 27 / 116 * t + 16.0 / 116;
}

double decoded(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

/// A function from a sample to linear light.
template <class T>
auto decoder() {
    if constexpr (std::is_integral_v<T>) {
        static const std::vector<double> table = [] {
            constexpr int most = std::numeric_limits<T>::max();
            std::vector<double> all(most + 1);
            for (int i = 0; i <= most; ++i) all[i] = decoded(static_cast<double>(i) / most);
            return all;
        }();
        return [values = table.data()](T sample) { return values[sample]; };
    } else {
        return decoded;
    }
}

/// Pairs of colours that wait to be compared.
class Batch {
public:
    /// Both in linear RGB, one after the other.
    void add(const std::array<double, 6>& pair) {
        for (std::size_t i = 0; i < pair.size(); ++i) planes_[i][count_] = pair[i];
        if (++count_ == room) flush();
    }

    /// With the sum in place of the mean.
    DeltaE finish() {
        flush();
        return found_;
    }

private:
    static constexpr int room = 256;
    using Plane = std::array<double, room>;

    /// The matrix is IEC 61966-2-1's, with each row divided by its sum so that gray has no chroma.
    PIXVET_VECTORISED static void to_lab(double* __restrict first, double* __restrict second,
                                         double* __restrict third, int count) {
        for (int i = 0; i < count; ++i) {
            const double green = second[i];
            const double red = first[i] - green;
            const double blue = third[i] - green;
            const double x = lab_curve(green + 0.4124 / 0.9505 * red + 0.1805 / 0.9505 * blue);
            const double y = lab_curve(green + 0.2126 * red + 0.0722 * blue);
            const double z = lab_curve(green + 0.0193 / 1.089 * red + 0.9505 / 1.089 * blue);
            first[i] = 116 * y - 16;
            second[i] = 500 * (x - y);
            third[i] = 200 * (y - z);
        }
    }

    PIXVET_VECTORISED static void compare(const std::array<Plane, 6>& labs, const HueTerms& terms,
                                          double* __restrict differences, int count) {
        for (int i = 0; i < count; ++i)
            differences[i] = difference_of({labs[0][i], labs[1][i], labs[2][i]},
                                           {labs[3][i], labs[4][i], labs[5][i]}, terms);
    }

    void flush() {
        for (const int first : {0, 3})
            to_lab(planes_[first].data(), planes_[first + 1].data(), planes_[first + 2].data(), count_);
        compare(planes_, hue_terms(), differences_.data(), count_);
        for (int i = 0; i < count_; ++i) {
            const double difference = std::isnan(differences_[i]) ? HUGE_VAL : differences_[i];
            found_.most = std::max(found_.most, difference);
            found_.mean += difference;
        }
        count_ = 0;
    }

    std::array<Plane, 6> planes_{};  // linear RGB twice, and then Lab twice
    Plane differences_{};
    int count_ = 0;
    DeltaE found_;
};

template <class T, int Channels>
void add_to_batch(const ImagePair& pair, int y, Batch& batch) {
    constexpr int colours = Channels < 3 ? 1 : 3;
    const auto linear = decoder<T>();
    const T* one = samples<T>(pair.expected(), y);
    const T* other = samples<T>(pair.actual(), y);
    for (int x = 0, width = pair.info().size.width; x < width; ++x, one += Channels, other += Channels) {
        decltype(distance(T{}, T{})) apart = 0;
        for (int c = 0; c < colours; ++c) apart += distance(one[c], other[c]);
        if (apart > 0)
            batch.add({linear(one[0]), linear(one[1 % colours]), linear(one[2 % colours]), linear(other[0]),
                       linear(other[1 % colours]), linear(other[2 % colours])});
    }
}

}  // namespace

double ciede2000(const Lab& one, const Lab& other) {
    return difference_of(one, other, hue_terms());
}

DeltaE colour_differences(const ImagePair& pair) {
    DeltaE all;
    for (const DeltaE& band : map_bands(pair.info().size.height, [&](int top, int bottom) {
             Batch batch;
             for (int y = top; y < bottom; ++y)
                 if (!pair.has_same_row(y))
                     with_pixel_type(pair.info(), [&]<class T>(T, auto channels) {
                         add_to_batch<T, channels>(pair, y, batch);
                     });
             return batch.finish();
         })) {
        all.most = std::max(all.most, band.most);
        all.mean += band.mean / static_cast<double>(std::max<std::int64_t>(pair.compared_pixels(), 1));
    }
    return all;
}

}  // namespace pixvet
