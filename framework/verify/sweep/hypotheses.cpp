#include "verify/sweep/hypotheses.hpp"

#include <algorithm>
#include <numeric>
#include <opencv2/core.hpp>
#include <pixvet/error.hpp>

#include "verify/own_reference.hpp"
#include "verify/reference_call.hpp"

namespace pixvet {
namespace {

/// The share of the error that a mistake may leave unexplained. It tells 255 from 256.
constexpr double exact_fit = 0.002;
/// The same for a shift, which interpolation blurs. It tells 0.5 pixels from 0.4 and 0.6.
constexpr double shift_fit = 0.15;

/// An empty one changes nothing.
using Change = std::function<cv::Mat(const cv::Mat&)>;

struct Mistake {
    Change before;
    Change after;
    int only_input = -1;  ///< the port that `before` is for, unless it is for all
};

/// An observation with white at 1.
class Evidence {
public:
    explicit Evidence(const Observation& seen)
        : seen_(seen), actual_(in_doubles(seen.output)), allowed_(seen.allowed / white(depth())) {
        for (const Image& input : seen.inputs) inputs_.push_back(in_doubles(input));
        reference_ = reference_on(inputs_);
    }

    const cv::Mat& actual() const { return actual_; }
    int input_count() const { return static_cast<int>(inputs_.size()); }
    int input_channels() const { return inputs_[0].channels(); }

    /// What a kernel with this mistake would give; empty if that is not like the output.
    cv::Mat predict(const Mistake& mistake) const {
        cv::Mat result = reference_;
        if (mistake.before) {
            std::vector<cv::Mat> changed = inputs_;
            for (int i = 0; i < input_count(); ++i)
                if (mistake.only_input < 0 || mistake.only_input == i)
                    changed[i] = mistake.before(inputs_[i]);
            try {
                result = reference_on(changed);
            } catch (const InputError&) {
                return {};  // a reference need not take what no image holds
            }
        }
        if (mistake.after) result = mistake.after(result);
        if (result.size() != actual_.size() || result.type() != actual_.type()) return {};
        return depth() == Depth::f32 ? result : saturated(result);
    }

    /// By how much each value is further from the prediction than is allowed.
    cv::Mat excess(const cv::Mat& prediction) const {
        cv::Mat_<double> beyond = cv::Mat(actual_ - prediction).reshape(1);
        for (double& value : beyond)
            value = std::isfinite(value) ? std::max(std::abs(value) - allowed_, 0.0) : 1e30;
        return beyond.reshape(actual_.channels());
    }

    static cv::Mat saturated(const cv::Mat& image) {
        cv::Mat_<double> values = image.clone().reshape(1);
        for (double& value : values) value = std::clamp(value, 0.0, 1.0);
        return values.reshape(image.channels());
    }

private:
    Depth depth() const { return seen_.output.info().depth; }

    cv::Mat reference_on(const std::vector<cv::Mat>& mats) const {
        std::vector<ImageInfo> infos(mats.size(), seen_.inputs[0].info());
        for (std::size_t i = 0; i < mats.size(); ++i) infos[i].size = {mats[i].cols, mats[i].rows};
        return call_reference(seen_.use, infos, mats).at(seen_.port).values;
    }

    const Observation& seen_;
    cv::Mat actual_;
    double allowed_;
    std::vector<cv::Mat> inputs_;
    cv::Mat reference_;
};

using AllEvidence = std::array<Evidence, 3>;

/// The part that no border reaches, unless a window is half as wide as the image.
cv::Rect middle(const cv::Mat& image) {
    return {image.cols / 4, image.rows / 4, image.cols - image.cols / 4 * 2, image.rows - image.rows / 4 * 2};
}

cv::Mat channel(const cv::Mat& image, int index) {
    cv::Mat plane;
    cv::extractChannel(image, plane, index);
    return plane;
}

/// `before` on all the inputs and on each alone, `after`, and both.
std::vector<Mistake> placements(const Evidence& evidence, const Change& before, const Change& after) {
    std::vector<Mistake> mistakes{{{}, after}, {before, {}}, {before, after}};
    for (int i = 0; i < evidence.input_count() && evidence.input_count() > 1; ++i)
        mistakes.push_back({before, {}, i});
    return mistakes;
}

bool any_fits_exactly(const AllEvidence& all, const std::vector<Mistake>& mistakes) {
    return std::ranges::any_of(mistakes, [&](const Mistake& mistake) {
        return std::ranges::all_of(all, [&](const Evidence& evidence) {
            const cv::Mat prediction = evidence.predict(mistake);
            return !prediction.empty() && cv::norm(evidence.excess(prediction)) <=
                                              exact_fit * cv::norm(evidence.excess(evidence.predict({})));
        });
    });
}

bool is_at_border(const AllEvidence& all) {
    constexpr int too_many_for_chance = 8;
    int on_the_edge = 0;
    for (const Evidence& evidence : all) {
        const cv::Mat excess = evidence.excess(evidence.predict({}));
        if (cv::norm(excess(middle(excess))) > 0) return false;
        for (int y = 0; y < excess.rows; ++y)
            for (int x = 0; x < excess.cols; ++x)
                if (x == 0 || y == 0 || x == excess.cols - 1 || y == excess.rows - 1)
                    on_the_edge += cv::norm(excess({x, y, 1, 1})) > 0 ? 1 : 0;
    }
    return on_the_edge >= too_many_for_chance;
}

/// The mean of each pixel and its neighbours in the direction (x, y), as a linear sampler gives it.
Change half_shift(int x, int y) {
    return [=](const cv::Mat& image) {
        cv::Mat padded;
        cv::copyMakeBorder(image, padded, 1, 1, 1, 1, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
        const auto at = [&](int dx, int dy) { return padded({1 + dx, 1 + dy, image.cols, image.rows}); };
        return cv::Mat((at(0, 0) + at(x, 0) + at(0, y) + at(x, y)) / 4);
    };
}

bool is_shifted(const Evidence& waves) {
    const auto error_of = [&](const Mistake& mistake) {
        const cv::Mat prediction = waves.predict(mistake);
        return prediction.empty()
                   ? HUGE_VAL
                   : cv::norm(waves.actual()(middle(prediction)), prediction(middle(prediction)));
    };
    const cv::Mat excess = waves.excess(waves.predict({}));
    if (cv::norm(excess(middle(excess))) == 0) return false;
    const double error = error_of({});
    for (const int y : {-1, 0, 1})
        for (const int x : {-1, 0, 1})
            for (const Mistake& mistake : placements(waves, half_shift(x, y), half_shift(x, y)))
                if (!(mistake.before && mistake.after) && error_of(mistake) < shift_fit * error) return true;
    return false;
}

bool is_transposed(const AllEvidence& all) {
    const Change transpose = [](const cv::Mat& image) { return cv::Mat(image.t()); };
    return any_fits_exactly(all, placements(all[0], transpose, transpose));
}

/// Channel i becomes what channel `order[i]` was. Gives nothing for another number of channels.
Change reorder(const std::vector<int>& order) {
    return [=](const cv::Mat& image) {
        std::vector<cv::Mat> planes;
        cv::Mat result;
        if (image.channels() != std::ssize(order)) return result;
        planes.reserve(order.size());
        for (const int from : order) planes.push_back(channel(image, from));
        cv::merge(planes, result);
        return result;
    };
}

bool has_swapped_channels(const AllEvidence& all) {
    const auto orders_of = [](int channels) {
        std::vector<int> order(channels);
        std::iota(order.begin(), order.end(), 0);
        std::vector<std::vector<int>> orders;
        while (std::ranges::next_permutation(order).found) orders.push_back(order);
        return orders;
    };
    std::vector<Mistake> mistakes;
    for (const std::vector<int>& order : orders_of(all[0].input_channels())) {
        std::vector<int> back(order.size());
        for (std::size_t i = 0; i < order.size(); ++i) back[order[i]] = static_cast<int>(i);
        std::ranges::copy(placements(all[0], reorder(order), reorder(back)), std::back_inserter(mistakes));
    }
    if (all[0].actual().channels() != all[0].input_channels())
        for (const std::vector<int>& order : orders_of(all[0].actual().channels()))
            mistakes.push_back({{}, reorder(order)});
    return any_fits_exactly(all, mistakes);
}

/// Each channel is right as it is, as alpha often stays, or fits. The bound shrinks with the prediction, lest
/// any dark output pass for one that was divided by 255.
bool fits_by_channel(const AllEvidence& all, const Mistake& mistake, bool kernel_clamps) {
    for (const Evidence& evidence : all) {
        cv::Mat prediction = evidence.predict(mistake);
        if (prediction.empty()) return false;
        if (kernel_clamps) prediction = Evidence::saturated(prediction);
        const cv::Mat errors = evidence.excess(evidence.predict({}));
        const cv::Mat left = evidence.excess(prediction);
        for (int c = 0; c < errors.channels(); ++c) {
            const double error = cv::norm(channel(errors, c));
            const double bound = exact_fit * std::min(error, cv::norm(channel(prediction, c)));
            if (error > 0 && cv::norm(channel(left, c)) > bound) return false;
        }
    }
    return true;
}

/// An output that is all black or all white has many causes.
bool has_detail_where_wrong(const Evidence& evidence) {
    const cv::Mat errors = evidence.excess(evidence.predict({}));
    for (int c = 0; c < errors.channels(); ++c) {
        double least = 0;
        double most = 0;
        cv::minMaxLoc(channel(evidence.actual(), c), &least, &most);
        if (cv::norm(channel(errors, c)) > 0 && (least < most || most > 1)) return true;
    }
    return false;
}

bool is_scaled(const AllEvidence& all) {
    if (std::ranges::none_of(all, has_detail_where_wrong)) return false;
    const auto mistakes_of = [&](double gain) {
        const auto times = [](double factor) -> Change {
            return [=](const cv::Mat& image) { return cv::Mat(image * factor); };
        };
        return placements(all[0], times(gain), times(1 / gain));
    };
    // Saturation and rounding can make a wide range of gains look alike, so a rival gain must not fit.
    for (const auto& [gain, rival] : {std::pair{255.0, 128.0}, {1 / 255.0, 1 / 128.0}}) {
        const std::vector<Mistake> mistakes = mistakes_of(gain);
        const std::vector<Mistake> rivals = mistakes_of(rival);
        for (std::size_t i = 0; i < mistakes.size(); ++i)
            for (const bool clamps : {false, true})
                if (fits_by_channel(all, mistakes[i], clamps) && !fits_by_channel(all, rivals[i], clamps))
                    return true;
    }
    return false;
}

}  // namespace

std::vector<Pattern> patterns_that_fit(const Probes& probes) {
    const AllEvidence all{Evidence(probes.noise), Evidence(probes.dark_noise), Evidence(probes.waves)};
    std::vector<Pattern> patterns;
    if (is_at_border(all)) patterns.push_back(Pattern::border);
    if (is_shifted(all[2])) patterns.push_back(Pattern::half_pixel);
    if (is_transposed(all)) patterns.push_back(Pattern::transposed);
    if (has_swapped_channels(all)) patterns.push_back(Pattern::channels_swapped);
    if (is_scaled(all)) patterns.push_back(Pattern::scaled_255);
    return patterns;
}

}  // namespace pixvet
