#include <pixvet/catalogue.hpp>

#include "scratch.hpp"

namespace pixvet::testing {
namespace {

using Catalogue = LibraryTest;

TEST_F(Catalogue, HasTheDeviceThatAnEngineOpens) {
    const DeviceDescription chosen = find_device();
    EXPECT_EQ(chosen.name, Engine().device_name());
    EXPECT_EQ(available_devices().at(chosen.index).name, chosen.name);
    EXPECT_EQ(find_device(std::to_string(chosen.index)).name, chosen.name);
    EXPECT_THROW(find_device("no such device"), InputError);
}

TEST_F(Catalogue, DescribesAFiltersPortsAndParameters) {
    const FilterDescription median = find_filter("median");
    EXPECT_THAT(median.inputs, ElementsAre("src"));
    EXPECT_THAT(median.outputs, ElementsAre("dst"));
    const ParameterDescription& size = median.parameters.at(0);
    EXPECT_EQ(std::tie(size.name, size.type, size.default_value), std::tuple("size", "int", "3"));
    EXPECT_EQ(size.min, 1);
    EXPECT_TRUE(size.odd);
    EXPECT_THAT(median.parameters.at(1).choices, ::testing::Contains("replicate"));
    EXPECT_THAT([] { find_filter("medain"); }, ThrowsMessage<InputError>(HasSubstr("did you mean 'median'")));
}

TEST_F(Catalogue, ListsFiltersInOrderWithThoseThatRunAFile) {
    const std::vector<FilterDescription> all = available_filters();
    EXPECT_TRUE(std::ranges::is_sorted(all, {}, &FilterDescription::name));
    EXPECT_EQ(std::ranges::find(all, true, &FilterDescription::runs_file)->name, "kernel");
}

}  // namespace
}  // namespace pixvet::testing
