#include <deque>
#include <future>

#include "fixture.hpp"

namespace pixvet::testing {
namespace {

constexpr Size frame_size{200, 60};

TEST(InFlight, EachFrameGetsItsOwnPixelsFromOrdinaryOrLentMemory) {
    PreparedChain chain = engine().prepare("invert", picture(0, frame_size).info());
    std::deque<Image> inputs;
    std::deque<Image> outputs;
    std::vector<PinnedImage> lent;
    std::vector<Pending> runs;
    for (unsigned frame = 0; frame < 12; ++frame) {
        const Image& input = inputs.emplace_back(picture(frame, frame_size));
        runs.push_back(chain.submit(input, outputs.emplace_back(input.info())));
        const PinnedImage& pinned = lent.emplace_back(engine().lend(input.info()));
        std::ranges::copy(input.bytes(), pinned.view().data);
        runs.push_back(chain.submit(pinned, pinned));
    }
    for (const Pending& run : runs) {
        run.wait();
        EXPECT_TRUE(run.is_done());
        EXPECT_EQ(run.event(), nullptr);
    }
    for (std::size_t frame = 0; frame < inputs.size(); ++frame) {
        EXPECT_TRUE(outputs[frame] == negative(inputs[frame])) << frame;
        EXPECT_TRUE(std::ranges::equal(outputs[frame].bytes(),
                                       std::span(lent[frame].view().data, outputs[frame].bytes().size())));
    }
}

TEST(InFlight, FramesAreCountedAndTakeTheValuesThatHeldWhenTheyWereSubmitted) {
    OwnKernels kernels;
    const std::string text =
        kernels.kernel("int index, int more", "write_imagef(dst, p, (index + more) / 255.0f);");
    const Image input({frame_size, Layout::gray});
    PreparedChain chain = engine().prepare(text + ":index=frame:more=0", input.info());
    std::vector outputs(9, input);
    std::vector<Pending> runs;
    for (int frame = 0; frame < 9; ++frame) {
        chain.set("k", "more", 10 * frame);
        runs.push_back(chain.submit(input, outputs[frame]));
    }
    runs.clear();  // which waits
    for (int frame = 0; frame < 9; ++frame)
        EXPECT_THAT(outputs[frame].bytes(), ::testing::Each(std::byte(11 * frame)));
}

TEST(InFlight, AFrameThatAGuardStopsTouchesNoOutputAndSparesTheOthers) {
    OwnKernels kernels;
    const Image bad = picture(1, frame_size);
    const Image good = darkened(bad);
    const Image before = picture(2, frame_size);
    PreparedChain chain = engine().prepare(guarded_copy_of_dark_red(kernels), good.info());
    std::vector outputs(8, before);
    std::vector<Pending> runs;
    runs.reserve(outputs.size());
    for (int frame = 0; frame < 8; ++frame)
        runs.push_back(chain.submit(frame % 3 == 1 ? bad : good, outputs[frame]));
    for (int frame = 0; frame < 8; ++frame) {
        if (frame % 3 == 1)
            EXPECT_THROW(runs[frame].wait(), RefusedError);
        else
            runs[frame].wait();
        EXPECT_TRUE(outputs[frame] == (frame % 3 == 1 ? before : good)) << frame;
    }
    const PinnedImage lent = engine().lend(good.info());
    std::ranges::copy(before.bytes(), lent.view().data);
    EXPECT_THROW(chain.run(bad, lent), RefusedError);
    EXPECT_TRUE(std::ranges::equal(before.bytes(), std::span(lent.view().data, before.bytes().size())));
}

TEST(InFlight, ARunAndALentImageOutliveTheirChainAndEngine) {
    const Image input = picture(1, frame_size);
    std::optional<PinnedImage> output;
    Pending run;
    {
        const Engine brief;
        output = brief.lend(input.info());
        run = brief.prepare("invert", input.info()).submit(input, *output);
    }
    EXPECT_TRUE(run.is_done());
    EXPECT_EQ(engine().run("invert", *output), input);
}

TEST(InFlight, AViewThatIsNotAsPreparedIsRefusedAtOnce) {
    Image image = picture(1);
    PreparedChain chain = engine().prepare("invert", picture(1, frame_size).info());
    EXPECT_THROW(std::ignore = chain.submit(image, image), InputError);
    EXPECT_THROW(engine().lend({{0, 5}}), InputError);
}

TEST(InFlight, SeveralThreadsSubmitToTwoChainsBesideRunsAndChanges) {
    const ImageInfo info = picture(0, frame_size).info();
    std::array chains{engine().prepare("invert", info), engine().prepare("invert,dilate=1", info)};
    std::array<std::future<bool>, 4> threads;
    unsigned seed = 0;
    for (std::future<bool>& thread : threads)
        thread = std::async(std::launch::async, [&, input = picture(seed++, frame_size)] {
            bool is_right = true;
            for (int i = 0; i < 10; ++i) {
                std::vector outputs(2, Image(info));
                const std::array runs{chains[0].submit(input, outputs[0]),
                                      chains[1].submit(input, outputs[1])};
                chains[1].set("dilate", "border", i % 2 == 0 ? "replicate" : "reflect");
                is_right = is_right && chains[i % 2].run(input) == negative(input);
                for (const Pending& run : runs) run.wait();
                is_right = is_right && outputs[0] == negative(input) && outputs[1] == outputs[0];
            }
            return is_right;
        });
    for (std::future<bool>& thread : threads) EXPECT_TRUE(thread.get());
}

TEST(InFlight, OneKernelRunsOnEverLargerImagesAtOnce) {
    std::vector<Image> inputs;
    std::vector<PreparedChain> chains;
    chains.reserve(60);
    for (int i = 0; i < 60; ++i)
        chains.push_back(
            engine().prepare("invert", inputs.emplace_back(picture(i, {512, 300 + 16 * i})).info()));
    std::vector<Image> outputs = inputs;
    std::vector<Pending> runs;
    runs.reserve(chains.size());
    for (std::size_t i = 0; i < chains.size(); ++i) runs.push_back(chains[i].submit(inputs[i], outputs[i]));
    for (std::size_t i = 0; i < chains.size(); ++i) {
        runs[i].wait();
        EXPECT_TRUE(outputs[i] == negative(inputs[i])) << i;
    }
}

}  // namespace
}  // namespace pixvet::testing
