// On a CPU, launches work on the caller's own rows, whatever their stride and order.

#include <sys/mman.h>
#include <unistd.h>

#include <random>

#include "fixture.hpp"
#include "image/names.hpp"
#include "testing/sample.hpp"

namespace pixvet::testing {
namespace {

using ::testing::UnorderedElementsAre;

/// Rows that end where an unreadable page begins, with a known value in every byte between them.
class FencedRows {
public:
    FencedRows(const ImageInfo& info, std::size_t gap, Order order)
        : bytes_((info.row_bytes() + gap) * info.size.height - gap),
          room_((bytes_ / page_ + 2) * page_),
          mapped_(static_cast<std::byte*>(
              mmap(nullptr, room_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
          view_{info, mapped_ + room_ - page_ - bytes_, static_cast<std::ptrdiff_t>(info.row_bytes() + gap),
                order} {
        std::fill_n(mapped_, room_, filler);
        mprotect(mapped_ + room_ - page_, page_, PROT_NONE);
    }
    FencedRows(const FencedRows&) = delete;
    FencedRows& operator=(const FencedRows&) = delete;
    ~FencedRows() { munmap(mapped_, room_); }

    const MutableView& view() const { return view_; }

    /// Exchanges its pixels with the image's, which are in the order RGB.
    void swap(Image& image) const {
        const int sample = channel_bytes(view_.info.depth);
        const int channels = channel_count(view_.info.layout);
        for (int y = 0; y < view_.info.size.height; ++y) {
            for (int at = 0; at < std::ssize(image.row(y)); ++at) {
                const int channel = at / sample % channels;
                const bool moves = view_.order == Order::bgr && channels >= 3 && channel < 3;
                std::swap(image.row(y)[at], view_.row(y)[at + (moves ? (2 - 2 * channel) * sample : 0)]);
            }
        }
    }

    bool has_other_bytes_untouched() const {
        for (std::ptrdiff_t at = mapped_ - view_.data; std::cmp_less(at, bytes_); ++at)
            if ((at < 0 || std::cmp_greater_equal(at % view_.stride, view_.info.row_bytes())) &&
                view_.data[at] != filler)
                return false;
        return true;
    }

private:
    static constexpr std::byte filler{0x7F};  // four are a float of 3e38

    std::size_t page_ = getpagesize();
    std::size_t bytes_;
    std::size_t room_;
    std::byte* mapped_;
    MutableView view_;
};

bool lends_memory() {
    return is_pocl(test_device()) && test_device().kind == DeviceInfo::cpu;
}

struct BorrowingCase {
    const char* chain;
    Layout layout = Layout::rgb;
    Depth depth = Depth::u8;
};

TEST(CallerMemory, GivesThePixelsOfACopyAndTouchesNothingElse) {
    using enum Layout;
    using enum Depth;
    std::vector<BorrowingCase> cases = sample_of<BorrowingCase>({{"saturation=0.4", rgb, u16},
                                                                 {"saturation=0.4", rgb, f32},
                                                                 {"gamma=2", rgba},
                                                                 {"invert", gray},
                                                                 {"roberts"},
                                                                 {"rotate=17"},
                                                                 {"rotate=17", rgb, u16},
                                                                 {"hflip"},
                                                                 {"gaussian=2:border=wrap"},
                                                                 {"gaussian=1:5", rgba},
                                                                 {"gaussian=1:5", rgb, f32},
                                                                 {"box=41:border=reflect"},
                                                                 {"sobel"},
                                                                 {"sobel", rgba, u16},
                                                                 {"median=5"},
                                                                 {"dilate=5", gray},
                                                                 {"erode=31:border=replicate", rgb, u16},
                                                                 {"resize=97:31", gray},
                                                                 {"resize=97:31", rgba, f32},
                                                                 {"gray,gaussian=2,sobel"},
                                                                 {"unsharp"}},
                                                                3);
    cases.insert(cases.end(), {{"saturation=0.4"}, {"gaussian=1:5"}, {"resize=97:31"}});
    std::minstd_rand random(sample_seed());
    for (const auto& [text, layout, depth] : cases) {
        for (int round = 0; round < case_count(2, 24); ++round) {
            // Some rows end just after a chunk of a tuned kernel.
            const int width = round % 2 == 0
                                  ? 64 + static_cast<int>(random() % 200)
                                  : 1024 / channel_count(layout) + 1 + static_cast<int>(random() % 12);
            Image image = make_noise({{width, 2 + static_cast<int>(random() % 20)}, layout, depth}, random());
            const Image expected = run_chain(parse_chain(text), image, true);
            const Order order = round % 4 < 2 || layout == rgba ? Order::rgb : Order::bgr;
            const auto gap_for = [&](const ImageInfo& info) {
                return round == 0
                           ? 0
                           : random() % 9 * channel_bytes(info.depth) * (has_alpha(info.layout) ? 4 : 1);
            };
            SCOPED_TRACE(std::string(text) + " on " + to_string(image.info()) + ", round " +
                         std::to_string(round));
            const FencedRows from(image.info(), gap_for(image.info()), order);
            const FencedRows to(expected.info(), gap_for(expected.info()), order);
            PreparedChain chain = engine().prepare(text, image.info());
            from.swap(image);
            take_wrapped_memory();
            chain.run(from.view(), to.view());
            if (lends_memory()) {
                EXPECT_THAT(take_wrapped_memory(), UnorderedElementsAre(from.view().data, to.view().data));
            }
            Image actual(expected.info());
            to.swap(actual);
            EXPECT_TRUE(actual == expected);
            EXPECT_TRUE(to.has_other_bytes_untouched());
        }
    }
}

TEST(CallerMemory, MayHaveOneOrderAtEachEndAndAnotherAtEachRun) {
    const Image input = picture(1, {100, 9});
    // The second has a launch between two that take three channels.
    for (const char* text : {"gaussian=1:5", "gaussian=1:5,equalize,gaussian=1:5"}) {
        const Image expected = run_chain(parse_chain(text), input, true);
        PreparedChain chain = engine().prepare(text, input.info());
        for (const int orders : {0, 1, 3, 2, 0}) {
            const FencedRows from(input.info(), 0, orders % 2 == 0 ? Order::rgb : Order::bgr);
            const FencedRows to(input.info(), 1, orders / 2 == 0 ? Order::rgb : Order::bgr);
            Image image = input;
            from.swap(image);
            chain.run(from.view(), to.view());
            to.swap(image);
            EXPECT_TRUE(image == expected) << text << ' ' << orders;
        }
    }
}

TEST(CallerMemory, IsNotWrittenByALaunchThatCouldBeStoppedOrThatReadsIt) {
    if (!lends_memory()) GTEST_SKIP() << "the device gets copies";
    OwnKernels kernels;
    Image input = darkened(picture(1));
    Image output(input.info());
    const auto wrapped_by = [&](const Engine& on, const std::string& text, Image& to) {
        PreparedChain chain = on.prepare(text, input.info());
        take_wrapped_memory();
        chain.run(input, to);
        return take_wrapped_memory().size();
    };
    const std::string counted = kernels.kernel("int n", R"(
        float4 v = read_imagef(src, s, p);
        for (int i = 0; i < n && v.x > 0.9f; ++i) v *= 0.5f;
        write_imagef(dst, p, v);)") +
                                ":n=100000";
    EXPECT_EQ(wrapped_by(engine(), counted, output), 2);
    EXPECT_EQ(wrapped_by(Engine({.timeout_seconds = 5}), counted, output), 0);
    EXPECT_EQ(wrapped_by(engine(), guarded_copy_of_dark_red(kernels) + ",invert", output), 0);
    EXPECT_EQ(wrapped_by(engine(), kernels.kernel("", R"(
        float4 v = read_imagef(src, s, p);
        while (v.x > 0.1f) v *= 0.5f;
        write_imagef(dst, p, v);)"),
                         output),
              0);
    const Image expected = engine().run("dilate=5", input);
    EXPECT_EQ(wrapped_by(engine(), "dilate=5", input), 1);
    EXPECT_EQ(input, expected);
}

}  // namespace
}  // namespace pixvet::testing
