#include "fixture.hpp"

#include <map>

#include "testing/chains.hpp"
#include "verify/as_written.hpp"
#include "verify/trace.hpp"

namespace pixvet::testing {

Runner& runner_with_lanes(int lanes) {
    DeviceInfo device = test_device_as(DeviceInfo::cpu);  // first, so that the driver outlives the runners
    if (device.vector_bytes == 4 * lanes) return shared_runner_as(DeviceInfo::cpu);
    device.vector_bytes = 4 * lanes;
    static std::map<int, QuickRunner> runners;
    return runners.try_emplace(lanes, device).first->second;
}

Runner& LoweringTest::runner() {
    return shared_runner_as(GetParam());
}

Schedule LoweringTest::schedule_of(const std::string& chain, const ImageInfo& input) {
    const Chain uses = parse_chain(chain);
    return make_schedule(runner(), uses, std::vector(inputs_of(uses).size(), input), {});
}

Image LoweringTest::result_of(const std::string& chain, const Image& input, const RunSettings& settings) {
    Pipeline pipeline(runner(), parse_chain(chain), {input.info()}, settings);
    pipeline.run({&input});
    return pipeline.download();
}

double LoweringTest::distance_of(const std::string& chain, const Image& input) {
    const Chain uses = parse_chain(chain);
    Pipeline pipeline(runner(), uses, input.info(), true);
    double most = 0;
    step_through(pipeline, std::vector(inputs_of(uses).size(), &input),
                 [&](std::size_t stage, const auto& inputs, const auto& outputs) {
                     most =
                         std::max(most, distance_from_written(shared_runner(), uses[stage], inputs, outputs));
                 });
    return most;
}

std::string LoweringTest::fates_of(const Schedule& schedule) {
    std::string fates;
    for (const ScheduledStage& stage : schedule.stages)
        for (const WrittenLaunch& launch : stage.launches)
            fates += launch.fate == WrittenLaunch::fused     ? 'f'
                     : launch.fate == WrittenLaunch::lowered ? 'l'
                                                             : 'w';
    return fates;
}

}  // namespace pixvet::testing
