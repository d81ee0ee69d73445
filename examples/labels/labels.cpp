#include <bitset>
#include <iterator>
#include <pixvet/kit.hpp>
#include <sstream>

using namespace pixvet;

struct Labels : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<std::string> text{this, "text", "seen by pixvet", "Words, each of which gets a row"};
    Param<int> scale{this, "scale", 2, {1, 64}, "The width of a bar, in pixels"};
    Kernel kernel{this, "labels.cl"};
    Examples examples{this, {"text=", "a longer list of words:1"}};

    std::vector<std::string> words(const Stage& stage) const {
        std::istringstream stream(stage[text]);
        return {std::istream_iterator<std::string>(stream), {}};
    }

    void plan(Plan& plan) const override { plan.launch(kernel).bind("words", Ragged(words(plan))); }

    void reference(Reference& r) const override {
        r[dst] = r[src].clone();
        cv::Rect bar(0, 0, r[scale], 8 * r[scale]);
        for (const std::string& word : words(r)) {
            for (const unsigned char letter : word) {
                for (const char bit : std::bitset<8>(letter).to_string()) {
                    cv::Mat under = r[dst](bar & cv::Rect({}, r[dst].size()));
                    if (bit == '0' && !under.empty()) under = cv::Scalar();
                    bar.x += bar.width;
                }
            }
            bar = {{0, bar.br().y}, bar.size()};
        }
        keep_alpha(r[src], r[dst]);
    }

    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }
};
PIXVET_FILTER(Labels, "labels", "Stamps words on the picture as rows of bars, a black one for each 0 bit");
