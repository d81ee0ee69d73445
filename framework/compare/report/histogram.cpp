#include "compare/report/histogram.hpp"

#include <algorithm>

namespace pixvet {
namespace {

constexpr int most_bins = 20;

template <class Use>
void for_each_difference(const ImagePair& pair, Use use) {
    std::vector<double> row(pair.info().size.width);
    for (int y = 0; y < pair.info().size.height; ++y) {
        if (pair.has_same_row(y)) continue;
        pair.row_differences(y, row);
        for (const double difference : row)
            if (difference > 0) use(difference);
    }
}

std::vector<double> tops_for(double least, double most, bool is_whole, double allowed) {
    std::vector<double> tops;
    if (most == 0) return tops;
    if (is_whole && most <= most_bins) {
        for (int top = 1; top <= most; ++top) tops.push_back(top);
        return tops;
    }
    tops.push_back(most);
    const int highest = std::ilogb(most);
    for (int power = highest; power > highest - most_bins && std::ldexp(1, power) >= least; --power)
        tops.push_back(std::ldexp(1, power));
    if (const double edge = is_whole ? std::floor(allowed) : allowed; edge >= least && edge < most)
        tops.push_back(edge);
    std::ranges::sort(tops);
    tops.erase(std::unique(tops.begin(), tops.end()), tops.end());
    return tops;
}

}  // namespace

std::vector<Bin> histogram_of(const ImagePair& pair, double allowed) {
    const bool is_whole = !is_float(pair.info().type);
    double least = is_whole ? 1 : HUGE_VAL;
    double most = 0;
    for_each_difference(pair, [&](double difference) {
        least = std::min(least, difference);
        if (std::isfinite(difference)) most = std::max(most, difference);
    });
    std::vector<Bin> bins;
    for (const double top : tops_for(least, most, is_whole, allowed)) bins.push_back({top});
    bins.push_back({HUGE_VAL});
    for_each_difference(pair, [&](double difference) {
        ++std::ranges::lower_bound(bins, difference, {}, &Bin::top)->pixels;
    });
    if (bins.back().pixels == 0) bins.pop_back();
    return bins;
}

}  // namespace pixvet
