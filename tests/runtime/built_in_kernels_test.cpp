// A run leaves some rules out for the built-in filters' kernels. Here they are held to all of them.

#include <gmock/gmock.h>

#include <set>

#include "runtime/schedule.hpp"
#include "testing/chains.hpp"
#include "testing/sample.hpp"
#include "testing/subject.hpp"

namespace pixvet::testing {
namespace {

void expect_no_fault(const CheckedLaunch& checked, const DeviceInfo& device) {
    EXPECT_FALSE(checked.needs_writing_back() && checked.guards().empty()) << text_of(checked.report());
    Analyser analyser;
    const auto program = analyser.analyse(proven_source(checked, device));
    const Report report = Checker(program, program->kernel(checked.signature().name), analyser.solver())
                              .check(checked.launch());
    EXPECT_THAT(errors(report), ::testing::IsEmpty());
    for (const Rule rule : {Rule::uninitialized_value, Rule::global_race, Rule::write_race})
        EXPECT_FALSE(report.has(rule)) << text_of(report);
}

TEST(BuiltInKernels, HaveNoRaceAndNothingUnsetOrUndefined) {
    std::set<std::string> seen;
    for (const std::string& name : sample_of(Registry::global().names(), 12)) {
        const Chain chain = parse_chain(name);
        // Rows have no padding, which a tuned kernel may fill with anything.
        const std::vector<ImageInfo> inputs(inputs_of(chain).size(), {{128, 45}});
        for (const DeviceInfo::Kind kind : {DeviceInfo::other, DeviceInfo::cpu, DeviceInfo::gpu}) {
            SCOPED_TRACE(name);
            Runner& runner = shared_runner_as(kind);
            const Schedule schedule = make_schedule(runner, chain, inputs, {});
            for (const ScheduledStage& stage : schedule.stages)
                for (const WrittenLaunch& launch : stage.launches)
                    if (seen.insert(launch.checked.signature().name + launch.checked.program().resolved)
                            .second)
                        expect_no_fault(launch.checked, runner.device_info());
        }
    }
    EXPECT_GE(seen.size(), runs_full_sweeps() ? 60U : 3U);
}

}  // namespace
}  // namespace pixvet::testing
