#include <pixvet/verify.hpp>

#include "scratch.hpp"

namespace pixvet::testing {
namespace {

using Verifying = LibraryTest;

TEST_F(Verifying, PassesASoundFilterAndTellsOfItsProgress) {
    Progress last;
    std::vector<std::string> told;
    const VerifyResult result =
        verify_filters({"invert,invert"}, {.engine = {.optimize = false}},
                       {.on_device = [&](const DeviceDescription& device) { told.push_back(device.name); },
                        .on_progress = [&](const Progress& now) { last = now; },
                        .on_result = [&](const FilterVerification& filter) { told.push_back(filter.name); }});
    EXPECT_TRUE(result.passed);
    EXPECT_THAT(told, ElementsAre(result.device, "invert"));
    EXPECT_EQ(last.subject, "invert");
    EXPECT_EQ(last.total, result.filters.at(0).runs);
    EXPECT_EQ(nlohmann::json::parse(to_json(result))["filters"][0]["runs"], last.total);
}

TEST_F(Verifying, ShrinksAFailureAndSavesItOnlyIfAsked) {
    write("shift.cl", shifted_copy);
    const VerifyResult result = verify_filters({"kernel=shift.cl"});
    EXPECT_FALSE(result.passed);
    EXPECT_FALSE(result.filters.at(0).reference);
    const VerifyFinding& finding = result.filters.at(0).findings.at(0);
    EXPECT_EQ(finding.smallest.image.size, (Size{1, 1}));
    EXPECT_THAT(finding.smallest.message, HasSubstr("[write-out-of-bounds]"));
    EXPECT_EQ(finding.command, "pixvet verify kernel=shift.cl --seed 1");
    EXPECT_EQ(std::distance(fs::directory_iterator("."), {}), 1);

    const VerifyResult saved = verify_filters({"kernel=shift.cl"}, {.save = "failures"});
    EXPECT_EQ(load_image(saved.filters.at(0).findings.at(0).files.at(0)).info().size, (Size{1, 1}));
}

TEST_F(Verifying, RefusesAFaultyChainAndCanBeCancelled) {
    EXPECT_THAT([] { return verify_filters({"invret"}); }, ThrowsMessage<InputError>(HasSubstr("'invert'")));
    EXPECT_THROW(std::ignore = verify_filters({"invert"}, {},
                                              {.on_progress = [](const Progress&) { throw Cancelled(); }}),
                 Cancelled);
}

}  // namespace
}  // namespace pixvet::testing
