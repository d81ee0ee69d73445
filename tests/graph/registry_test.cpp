#include "graph/registry.hpp"

#include <gmock/gmock.h>

#include <pixvet/error.hpp>

#include "graph/chain.hpp"

namespace pixvet {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

struct Sink : Filter {
    ReadOnlyImage src{this, "src"};
    Kernel kernel{this, "shrink.cl"};

    void reference(Reference& /*reference*/) const override {}
    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }
};

struct Shrink : Sink {
    Param<int> factor{this, "factor", 2, {1, 8}, "Of each side"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           ImageInfo info = stage.info(src);
                           info.size = {info.size.width / stage[factor], info.size.height / stage[factor]};
                           return info;
                       }};
};

const KernelFiles files{{"shrink.cl", ""}};

template <class Type>
FilterEntry entry(const KernelFiles& embedded = files) {
    return {"shrink", "Shrinks", std::make_shared<Type>(), &embedded};
}

TEST(Registry, HasTheBuiltInFilters) {
    EXPECT_THAT(Registry::global().names(),
                ::testing::IsSupersetOf({"bilateral", "dilate", "erode", "gaussian", "gray", "invert",
                                         "median", "rotate", "sobel"}));
}

TEST(Registry, SuggestsANameForOneThatItLacks) {
    EXPECT_EQ(Registry::global().find("sobl"), nullptr);
    EXPECT_THAT([] { Registry::global().at("sobl"); },
                ThrowsMessage<InputError>("there is no filter 'sobl': did you mean 'sobel'?"));
}

TEST(Registry, RefusesANameThatIsTaken) {
    Registry registry;
    registry.add(entry<Shrink>());
    EXPECT_THAT([&] { registry.add(entry<Shrink>()); },
                ThrowsMessage<InputError>(HasSubstr("there are two filters named 'shrink'")));
}

TEST(Registry, KeepsTheNamesOfTheFiltersThatRunFiles) {
    for (const char* name : {"kernel", "program_opencl"}) {
        FilterEntry impostor = entry<Shrink>();
        impostor.name = name;
        EXPECT_THAT([&] { Registry().add(impostor); },
                    ThrowsMessage<InputError>(HasSubstr("a built-in filter has that one")));
    }
}

TEST(Registry, RefusesAFilterWithoutAnOutput) {
    EXPECT_THAT([] { Registry().add(entry<Sink>()); }, ThrowsMessage<InputError>(HasSubstr("one output")));
}

TEST(Registry, RefusesAFilterWhoseKernelIsNotEmbedded) {
    EXPECT_THAT([] { Registry().add(entry<Shrink>({})); },
                ThrowsMessage<InputError>(HasSubstr("needs 'shrink.cl'")));
}

TEST(Stage, GivesEachUseOfAFilterItsOwnValuesAndOutput) {
    Registry registry;
    registry.add(entry<Shrink>());
    ImageInfo info{{120, 60}, Layout::rgb, Depth::u16};
    for (const FilterUse& use : parse_chain("shrink,shrink=3", registry))
        info = use.stage({info}).info(*use.members().outputs[0]);
    EXPECT_EQ(info, (ImageInfo{{20, 10}, Layout::rgb, Depth::u16}));
}

}  // namespace
}  // namespace pixvet
