// The kit's members in filters that are shaped like no built-in one.

#include <gmock/gmock.h>

#include <pixvet/kit.hpp>

#include "runtime/schedule.hpp"
#include "testing/chains.hpp"
#include "testing/pixels.hpp"

namespace pixvet::testing {
namespace {

struct Unverified : Filter {
    void reference(Reference& /*r*/) const override { throw InputError("it has no reference"); }
    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }
};

/// Its ports have other names than `src` and `dst`, and its output another size than its inputs.
struct CornerSum : Unverified {
    ReadOnlyImage left{this, "left"};
    ReadOnlyImage right{this, "right"};
    WriteOnlyImage sum{this, "sum", [](const Stage&) { return ImageInfo{{1, 1}, Layout::gray_alpha}; }};
    HiddenColourEraser eraser{this};

    void plan(Plan& plan) const override {
        if (!eraser.add_to(plan)) plan.run("[left][right]add,crop=1:1:1:0[sum]");
    }
};

struct Endless : Unverified {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};

    void plan(Plan& plan) const override { plan.run_again_as_data(); }
};

template <class Type>
Chain as_plugin(std::string_view text) {
    Registry registry = Registry::global();
    registry.add({"mine", "A test", std::make_shared<Type>(), &kernel_files(), "mine.so"});
    return parse_chain(text, registry);
}

TEST(HiddenColourEraser, ErasesEveryInput) {
    const Chain chain = as_plugin<CornerSum>("split[a][b]; [a][b]mine");
    const ImageInfo pair{{2, 1}, Layout::gray_alpha}, one{{1, 1}, Layout::gray_alpha};
    using Codes = std::vector<std::uint8_t>;
    EXPECT_EQ(run_chain(chain, image_of(pair, Codes{9, 255, 40, 0}), false), image_of(one, Codes{0, 0}));
    EXPECT_EQ(run_chain(chain, image_of(pair, Codes{9, 255, 40, 1}), false), image_of(one, Codes{80, 1}));
}

TEST(RunAgain, ThatWouldNeverEndIsAnError) {
    for (const Layout layout : {Layout::rgb, Layout::rgba}) {
        const auto plan = [&] {
            make_schedule(shared_runner(), as_plugin<Endless>("mine"), {{{4, 4}, layout}}, {});
        };
        EXPECT_THAT(plan, ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("would never end")));
    }
}

TEST(Concat, KeepsEveryDigit) {
    EXPECT_EQ(concat("a=", 0.1 + 0.2, ':', 0.1f, std::string(":"), -7, ":", Size{3, 4}),
              "a=0.30000000000000004:0.1:-7:3x4");
}

}  // namespace
}  // namespace pixvet::testing
