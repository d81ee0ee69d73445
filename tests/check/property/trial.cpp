#include "trial.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/client/analyser.hpp"
#include "idioms.hpp"
#include "testing/sample.hpp"

namespace pixvet::property {
namespace {

constexpr int kernels_per_source = 50;

Trial trial_of(const Kernel& kernel) {
    Trial trial{kernel};
    for (int fill = 0; fill < (kernel.has_data() ? World::fills : 1); ++fill)
        trial.truths.push_back(interpret(kernel, {fill}));
    return trial;
}

Trial write(Family family, std::uint64_t seed, int slip_at) {
    KernelBuilder builder(seed, slip_at);
    family(builder);
    return trial_of(builder.kernel);
}

/// Half of the authors are careless. Most slips do no harm, so those authors get a few tries.
Trial generate(Family family, std::mt19937_64& random) {
    constexpr int tries = 4;
    const bool careless = random() % 2 == 0;
    while (true) {
        try {
            const std::uint64_t seed = random();
            KernelBuilder careful(seed, KernelBuilder::no_slip);
            family(careful);
            if (!careless) return trial_of(careful.kernel);
            for (int i = 1;; ++i) {
                Trial trial = write(family, seed, static_cast<int>(random() % careful.chances()));
                if (i == tries || trial.first_faulty() != nullptr) return trial;
            }
        } catch (const Undefined&) {
            continue;
        }
    }
}

}  // namespace

Launch launch_of(const Kernel& kernel) {
    const auto extent = [](Pair pair, int depth) { return Extent{pair[0], pair[1], depth}; };
    Launch launch{
        .range = NDRange{2, extent(kernel.global, 1), extent(kernel.local, 1), extent(kernel.offset, 0)},
        .complete = true};
    for (const Object& object : kernel.objects) {
        const Size size{static_cast<int>(object.size[0]), static_cast<int>(object.size[1])};
        if (object.is_image())
            launch.arguments[object.name] = ImageArgument{size, PixelFormat{}};
        else if (object.is_argument())
            launch.arguments[object.name] = BufferArgument{object.size[0] * std::int64_t{sizeof(float)}};
    }
    for (const auto& [name, type, value] : kernel.scalars) {
        const IntType storage{"", type.bits, false};
        launch.arguments[name] = NumberArgument{{Type{static_cast<std::uint8_t>(type.bits)}, type.is_signed},
                                                {static_cast<std::uint64_t>(storage.wrap(value))}};
    }
    return launch;
}

const Outcome* Trial::first_faulty() const {
    const auto faulty =
        std::ranges::find_if(truths, [](const Outcome& truth) { return !truth.faults.empty(); });
    return faulty == truths.end() ? nullptr : &*faulty;
}

std::string Trial::describe() const {
    std::string text = fmt::format("// {}\n{}{}", flags_of(kernel), prelude, source_of(kernel));
    for (const Diagnostic& diagnostic : report_as_written.diagnostics) text += to_text(diagnostic);
    if (first_faulty() == nullptr) return text + "No work-item faults.\n";
    const Fault& fault = first_faulty()->faults[0];
    return text + fmt::format("The first real fault is {} at site {}, by work-item ({}, {}), at ({}, {}).\n",
                              fault.rule, fault.site, fault.global_id[0], fault.global_id[1], fault.at[0],
                              fault.at[1]);
}

void for_each_trial(Family family, int count,
                    const std::function<void(const Trial&, const Checker&, const Solver&)>& visit) {
    std::mt19937_64 random(testing::sample_seed());
    Analyser analyser{Cache("")};
    for (int left = count; left > 0; left -= kernels_per_source) {
        std::vector<Trial> trials;
        Source source{"generated.cl", std::string(prelude)};
        for (int i = 0; i < std::min(left, kernels_per_source); ++i) {
            Kernel& kernel = trials.emplace_back(generate(family, random)).kernel;
            kernel.name = fmt::format("k{}", left - i);
            source.text += source_of(kernel);
        }
        const auto program = analyser.analyse(source);
        if (!program->compiles) throw std::logic_error(to_text(program->kernels[0].faults.at(0)));
        for (Trial& trial : trials) {
            const Checker checker(program, program->kernel(trial.kernel.name), analyser.solver());
            Launch launch = launch_of(trial.kernel);
            trial.report = trial.report_as_written = checker.check(launch);
            launch.is_written_back = true;
            if (std::ranges::any_of(trial.report.diagnostics, &Diagnostic::is_doubt))
                trial.report = checker.check(launch);
            visit(trial, checker, analyser.solver());
        }
    }
}

}  // namespace pixvet::property
