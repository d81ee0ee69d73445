#include <locale>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Channels : Filter, ChangesMeaning {
    static constexpr std::string_view letters = "rgba10";

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           ImageInfo info = stage.info(src);
                           const std::size_t count = picks(stage).size();
                           info.layout = layout_with(count > 2, count % 2 == 0);
                           if (info.alpha == Alpha::premultiplied && picks(stage).back() != 'a')
                               info.alpha = Alpha::straight;
                           return info;
                       }};
    Param<std::string> order{this, "order", "rgba", "One to four of r, g, b, a, 0 and 1"};
    ColourMatrix mixer{this};
    Definition definition{
        this,
        "One letter gives gray, two give gray with alpha, three RGB and four RGBA. Gray has its value "
        "in r, g and b, and a picture without alpha has 1 in a. What is not picked is dropped, with no "
        "blending."};
    Examples examples{this, {"a", "g1", "0bar", "bgr"}};

    std::string picks(const Stage& stage) const {
        std::string text = stage[order];
        for (char& letter : text) letter = std::tolower(letter, std::locale::classic());
        if (text.empty() || text.size() > 4 || text.find_first_not_of(letters) != std::string::npos)
            throw InputError("'" + stage[order] +
                             "' is no order: write one to four of r, g, b, a, 0 and 1, such as bgr");
        return text;
    }

    void change(const Stage& /*stage*/, Meaning& meaning) const override { meaning.forget_band_names(); }

    void plan(Plan& plan) const override {
        const std::string text = picks(plan);
        ColourMatrix::Rows rows{};
        for (std::size_t i = 0; i < text.size(); ++i)
            if (text[i] != '0') rows[text.size() == 2 && i == 1 ? 3 : i][letters.find(text[i])] = 1;
        mixer.add_to(plan, src, dst, rows);
    }

    void reference(Reference& r) const override {
        std::vector<cv::Mat> planes, picked;
        cv::split(colours_of(r[src]), planes);
        planes.resize(3, planes[0]);
        planes.insert(planes.end(), {alpha_of(r[src]), cv::Mat::ones(r[src].size(), CV_64F),
                                     cv::Mat::zeros(r[src].size(), CV_64F)});
        for (const char letter : picks(r)) picked.push_back(planes[letters.find(letter)]);
        cv::merge(picked, r[dst]);
    }

    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }
};
PIXVET_FILTER(Channels, "channels", "Picks and reorders channels");

}  // namespace pixvet::filters
