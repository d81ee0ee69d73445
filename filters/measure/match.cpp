#include <bit>
#include <opencv2/imgproc.hpp>

#include "samples.hpp"

namespace pixvet::filters {

struct Match : Filter, GivesNumbers {
    ReadOnlyImage src{this, "src", ReadOnlyImage::gray};
    ReadOnlyImage pattern{this, "template", ReadOnlyImage::gray};
    WriteOnlyImage dst{
        this, "dst", [this](const Stage& stage) {
            const Size whole = stage.info(src).size, part = stage.info(pattern).size;
            if (part.width > whole.width || part.height > whole.height || part.height > longest_side)
                throw InputError(
                    concat("the template is ", part, ", and does not fit into the ", whole, " picture"));
            return ImageInfo{
                {whole.width - part.width + 1, whole.height - part.height + 1}, Layout::gray, Depth::f32};
        }};
    WriteOnlyArray position{this, "position", array_of<int>(2)};
    WriteOnlyArray score{this, "score", array_of<float>()};
    Kernel find_largest{this, "measure/match_levels.cl", "largest_float"};
    Kernel to_levels{this, "measure/match_levels.cl", "match_levels"};
    Kernel survey{this, "measure/match.cl", "survey_template"};
    Kernel transform{this, "measure/match.cl", "transform_columns"};
    Kernel correlate{this, "measure/match.cl", "correlate"};
    Kernel add_columns{this, "measure/match.cl", "add_columns"};
    Kernel normalise{this, "measure/match.cl", "normalise"};
    Kernel choose{this, "measure/match.cl", "choose_best"};
    Definition definition{
        this,
        "As cv::matchTemplate with TM_CCOEFF_NORMED, on gray: each place of the template's "
        "top left corner gets a score from -1 to 1, in floats. "
        "That is 0 where the picture is flat, and 1 if the template is. The position is "
        "the best place's x and y, and the score is that place's. Hidden pixels are black, and floats "
        "are rounded to 15 bits of their picture's largest."};

    /// The rows that are transformed together.
    int block_rows(const Stage& stage) const {
        return static_cast<int>(std::bit_ceil<unsigned>(
            std::max(std::min(3 * stage.info(pattern).size.height + 16, stage.info(src).size.height), 2)));
    }

    Temporary levels_of(Plan& plan, const ReadOnlyImage& port) const {
        const ImageInfo& info = plan.info(port);
        const Temporary levels = plan.temporary({info.size, Layout::gray, Depth::f32});
        const Scratch largest = plan.scratch<std::uint32_t>(1);
        const int is_float = info.depth == Depth::f32 ? 1 : 0;
        if (is_float != 0)
            plan.launch(find_largest)
                .define("IS_FLOAT", 1)
                .bind("src", port)
                .bind("size", std::array{info.size.width, info.size.height})
                .bind("step", info.layout == Layout::gray ? 1 : 4)
                .bind("weighs", alpha_flag(info))
                .bind("largest", largest)
                .over({1, info.size.height}, {1, 16});
        bind_scale(plan.launch(to_levels), info.depth)
            .define("IS_FLOAT", is_float)
            .bind("largest", largest)
            .bind("src", port)
            .bind("weighs", alpha_flag(info))
            .bind("dst", levels)
            .over(info.size);
        return levels;
    }

    void plan(Plan& plan) const override {
        const Size whole = plan.info(src).size, part = plan.info(pattern).size, places = plan.info(dst).size;
        const int lanes = plan.target() == Target::cpu ? 16 : 1;
        const int rows = block_rows(plan), step = rows - part.height + 1,
                  pairs = (places.height - 1) / (2 * step) + 1;
        // An odd count of cache lines in a row keeps a column from filling one set of the cache.
        const auto pitch_for = [](int width) { return (((width + 15) / 16 + 1) | 1) * 16; };
        const auto planes = [&](int width, int count) {
            return plan.scratch<float>(std::size_t{2} * count * rows * pitch_for(width));
        };
        const auto strips = [&](int width, int count) { return Size{(width - 1) / lanes + 1, count}; };
        std::vector<std::array<float, 2>> turns(rows / 2);
        for (int i = 0; i < rows / 2; ++i)
            turns[i] = {static_cast<float>(std::cos(2 * CV_PI * i / rows)),
                        static_cast<float>(-std::sin(2 * CV_PI * i / rows))};
        const auto launch = [&](const Kernel& kernel) -> Pass& {
            return plan.launch(kernel).define("LANES", lanes);
        };
        const Size group{lanes == 1 ? 64 : 1, 1};

        const Temporary picture = levels_of(plan, src), sought = levels_of(plan, pattern);
        const Scratch facts = plan.scratch<float>(3), spectra = planes(whole.width, pairs),
                      own = planes(part.width, 1);
        const Scratch products = planes(whole.width, pairs);
        const auto pair_of = [](Size size) { return std::array{size.width, size.height}; };
        launch(survey)
            .bind("levels", sought)
            .bind("size", pair_of(part))
            .bind("facts", facts)
            .over({1, 1}, {1, 1});
        const auto add_transform = [&](Temporary levels, Size size, Scratch to, int count, int hop) -> Pass& {
            return launch(transform)
                .bind("levels", levels)
                .bind("size", pair_of(size))
                .bind("to", to)
                .bind("pitch", pitch_for(size.width))
                .bind("rows", rows)
                .bind("step", hop)
                .bind("turns", turns)
                .over(strips(size.width, count), group);
        };
        add_transform(picture, whole, spectra, pairs, step)
            .bind("facts", std::vector{0.5f * static_cast<float>(top_level(plan.info(src).depth)), 0.0f});
        add_transform(sought, part, own, 1, rows).bind("facts", facts);
        launch(correlate)
            .bind("spectra", spectra)
            .bind("own", own)
            .bind("own_row", pitch_for(part.width))
            .bind("taps", part.width)
            .bind("products", products)
            .bind("pitch", pitch_for(whole.width))
            .bind("rows", rows)
            .bind("turns", turns)
            .over(strips(places.width, pairs), group);

        const std::size_t columns = static_cast<std::size_t>(whole.width) * places.height;
        const Scratch sums = plan.scratch<std::uint32_t>(columns),
                      squares = plan.scratch<std::uint64_t>(columns);
        const Scratch bests = plan.scratch<std::array<float, 2>>(places.height);
        const int span = lanes == 1 ? 1 : 256;
        const auto with_sums = [&](const Kernel& kernel) -> Pass& {
            return launch(kernel)
                .bind("size", pair_of(whole))
                .bind("part", pair_of(part))
                .bind("sums", sums)
                .bind("squares", squares);
        };
        with_sums(add_columns)
            .bind("levels", picture)
            .bind("span", span)
            .over({(whole.width - 1) / span + 1, 1}, group);
        with_sums(normalise)
            .bind("products", products)
            .bind("pitch", pitch_for(whole.width))
            .bind("rows", rows)
            .bind("pairs", pairs)
            .bind("facts", facts)
            .bind("bests", bests)
            .over({1, places.height}, {1, 16});
        launch(choose).bind("bests", bests).over({1, 1}, {1, 1});
    }

    static cv::Mat_<double> whole_levels(const Reference& r, const ReadOnlyImage& port) {
        const cv::Mat shown = without_hidden_colour(r, port);
        if (r.info(port).depth != Depth::f32) return luma_levels(shown, r.info(port).depth);
        cv::Mat_<double> levels = colours_of(shown).clone();
        double largest = 0x1p-113;
        for (const double value : levels)
            if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
        for (double& value : levels)
            value = std::fmin(std::fmax(std::floor(std::ldexp(value, 14 - std::ilogb(largest))) + 32768, 0),
                              65535);
        return levels;
    }

    void reference(Reference& r) const override {
        const cv::Mat_<double> picture = whole_levels(r, src);
        cv::Mat_<double> sought = whole_levels(r, pattern);
        sought -= cv::mean(sought)[0];
        const cv::Rect places(0, 0, r.info(dst).size.width, r.info(dst).size.height);
        cv::Mat products, sums, squares;
        cv::filter2D(picture, products, -1, sought, {0, 0}, 0, cv::BORDER_CONSTANT);
        cv::boxFilter(picture, sums, -1, sought.size(), {0, 0}, false, cv::BORDER_CONSTANT);
        cv::sqrBoxFilter(picture, squares, -1, sought.size(), {0, 0}, false, cv::BORDER_CONSTANT);
        const cv::Mat spread =
            cv::Mat(squares - sums.mul(sums) / static_cast<double>(sought.total()))(places);
        const double norm = cv::norm(sought);
        cv::Mat root;
        cv::sqrt(cv::max(spread, 0.25), root);
        r[dst] = norm < 0.1 ? cv::Mat::ones(places.size(), CV_64F) : products(places) / (root * norm);
        // The error is a share of the norm of two blocks' levels around the middle one.
        const double blocks =
            0.5 * top_level(r.info(src).depth) * std::sqrt(2.0 * block_rows(r) * sought.cols);
        cv::Mat gains = blocks / root;
        if (norm >= 0.1) r[dst].setTo(0, spread < 0.25);
        magnify(r, dst, gains);

        double best = 0;
        cv::Point at;
        cv::minMaxLoc(r[dst], nullptr, &best, nullptr, &at);
        const cv::Mat errors = gains * tolerance(r).arithmetic;
        const cv::Mat rivals = r[dst] + errors >= best - errors.at<double>(at);
        double gain = 0;
        cv::minMaxLoc(gains, nullptr, &gain, nullptr, nullptr, rivals);
        r[score] = cv::Mat_<double>(1, 1, best);
        magnify(r, score, gain);
        r[position] = cv::Mat_<double>({1, 2}, {1.0 * at.x, 1.0 * at.y});
        magnify(r, position, cv::countNonZero(rivals) > 1 ? HUGE_VAL : 0);
    }

    // Three transforms with four roundings on each level; a sum of the template's width; and
    // two roots and a quotient.
    Tolerance tolerance(const Stage& stage) const override {
        const Size part = stage.info(pattern).size;
        return roundings(12 * std::log2(block_rows(stage)) + part.width + 20);
    }
};
PIXVET_FILTER(Match, "match",
              "Scores how well the second picture matches each place of the first, and finds the best");

}  // namespace pixvet::filters
