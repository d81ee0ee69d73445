#include <opencv2/core.hpp>
#include <pixvet/plan.hpp>
#include <pixvet/reference.hpp>

using namespace pixvet;

struct Pen {
    int shift;
    Vec<float, 4> ink;
};
PIXVET_STRUCT(Pen, shift, ink);

struct Stripes : Filter {
    enum Side { on, between };

    ReadOnlyImage src{this, "src", ReadOnlyImage::colour};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) { return stage.info(src); },
                       WriteOnlyImage::whole};
    Param<int> period{this, "period", 7, {3, 99, true}, "From one stripe to the next"};
    Param<Side> side{this, "side", on, {"on", "between"}, "Where the ink goes"};
    Param<Colour> ink{this, "ink", {1, 0, 0, 1}, "Its colour"};
    Param<std::vector<double>> rows{
        this, "rows", {0, 3}, {0, 1000}, "The second is a row that is marked too"};
    Param<std::string> note{this, "note", "", "Changes nothing"};
    Param<std::filesystem::path> file{this, "file", "Is not read"};
    Kernel mark{this, "stripes.cl", "mark"};
    Kernel paint{this, "stripes.cl", "paint"};
    Examples examples{this, {"period=5:side=between"}};
    Definition definition{this, "Column x is marked if x - 1 is 1 modulo the period."};

    void plan(Plan& plan) const override {
        if (plan[rows].size() != 2) throw InputError("give two rows");
        const Size size = plan.info(src).size;
        const Temporary marks = plan.temporary({size, Layout::gray, Depth::u8});
        const Temporary painted = plan.temporary(plan.info(dst));
        plan.launch(mark)
            .define("ROW", 1)
            .bind("marks", marks)
            .bind("columns", Ragged(std::vector<std::vector<int>>{{}, {1, 2}}))
            .bind("rows", std::vector<int>{0, static_cast<int>(plan[rows][1])})
            .over(size, Size{8, 8});
        Pen pen{1, {}};
        std::ranges::copy(plan[ink], pen.ink.s);
        plan.launch(paint)
            .define("ROW", "0")
            .bind("marks", marks)
            .bind("dst", painted)
            .bind("edge", Sampler{.address = Sampler::clamp_to_edge})
            .bind("pen", pen);
        plan.run("[painted]vflip,vflip[dst]").bind("painted", painted);
    }

    void reference(Reference& r) const override {
        r[dst] = r[src].clone();
        const Colour colour = r[ink];
        cv::Mat_<uchar> marked(r[src].size());
        marked.forEach([&](uchar& value, const int* at) {
            const bool is_marked = std::max(at[1] - 1, 0) % r[period] == 1 || at[0] == r[rows][1];
            value = is_marked == (r[side] == on) ? 1 : 0;
        });
        r[dst].setTo(cv::Scalar(colour[0], colour[1], colour[2], colour[3]), marked);
    }

    // The ink is rounded to floats.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(1); }
};
PIXVET_FILTER(Stripes, "stripes", "Paints stripes");
