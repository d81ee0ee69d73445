#include "runtime/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/client/protocol.hpp"
#include "graph/adapter.hpp"
#include "graph/conversions.hpp"
#include "graph/filter_call.hpp"
#include "graph/operations/operation.hpp"
#include "image/names.hpp"
#include "runtime/admission.hpp"
#include "runtime/binder.hpp"
#include "runtime/chain_plan.hpp"
#include "runtime/range_choice.hpp"

namespace pixvet {
namespace {

Source source_of(const FilterEntry& entry, const PassSettings& pass) {
    const std::string& file = pass.kernel->file;
    Source source = entry.source && file == entry.source->name
                        ? *entry.source
                        : Source{.name = file, .text = entry.files->at(file), .embedded = *entry.files};
    source.defines.insert(source.defines.end(), pass.defines.begin(), pass.defines.end());
    source.is_own = is_built_in(entry);
    return source;
}

/// A plan could keep a Temporary from another stage, or name another filter's port.
void require_own_values(const Plan& plan) {
    for (const Pass& pass : Inside::passes(plan)) {
        for (const auto& [name, value] : Inside::settings(pass).bound) {
            const auto* temporary = std::get_if<Temporary>(&value);
            const auto* scratch = std::get_if<Scratch>(&value);
            if ((temporary != nullptr &&
                 static_cast<std::size_t>(temporary->index) >= Inside::temporaries(plan).size()) ||
                (scratch != nullptr &&
                 static_cast<std::size_t>(scratch->index) >= Inside::scratches(plan).size()))
                throw std::invalid_argument(
                    fmt::format("what is bound to '{}' was not made by this plan", name));
            if (const auto* port = std::get_if<const Port*>(&value)) plan.info(**port);
        }
    }
}

/// A filter's plain plan has no such kernel.
bool is_tuned(const FilterEntry& entry, const PassSettings& pass) {
    return is_built_in(entry) && pass.kernel->file.starts_with("tuned/");
}

bool is_tuned_stencil(const Plan& plan) {
    return !Inside::passes(plan).empty() && std::ranges::all_of(Inside::passes(plan), [](const Pass& pass) {
        return Inside::settings(pass).halo.has_value();
    });
}

/// An iteration may read several images through the driver. A tuned kernel's are lanes of a vector, and are
/// much overcounted, so its pixels count too: the slowest takes a fraction of this for each.
Seconds longest_launch(const Schedule& schedule) {
    Seconds longest{0};
    for (const ScheduledStage& stage : schedule.stages) {
        for (const WrittenLaunch& launch : stage.launches) {
            const bool is_tuned = launch.checked.summary().is_optimised();
            longest = std::max(longest, launch.checked.most_iterations() * Seconds(is_tuned ? 1e-10 : 2e-7));
            for (const StoredImage& output : stage.outputs)
                if (is_tuned) longest = std::max(longest, Rect::of(output.info.size).area() * Seconds(1e-6));
        }
    }
    return longest;
}

class Scheduler {
public:
    Scheduler(Runner& runner, const RunSettings& settings, OptimiserFailures& failures)
        : runner_(runner), settings_(settings), failures_(failures) {}

    /// Returns false if a tuned kernel has failed to build. Another scheduler will then do without it.
    bool make(const Chain& chain, const std::vector<ImageInfo>& infos, ChainPlan& plan) {
        const std::vector<std::string> inputs = inputs_of(chain);
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            places_[inputs[i]] = {infos.at(i)};
            schedule_.inputs.push_back(stored(inputs[i]));
            note_layout(places_[inputs[i]]);
        }
        const Chain uses = with_conversions(chain, infos);
        for (const FilterUse& use : uses) read_.insert(use.inputs.begin(), use.inputs.end());

        for (const FilterUse& use : uses) {
            try {
                add_stage(use);
            } catch (const RefusedError& error) {
                throw error.in_stage(use.text);
            }
        }
        for (const std::string& label : outputs_of(chain)) schedule_.outputs.push_back(stored(label));
        plan.settings = settings_;
        plan.schedule = std::move(schedule_);
        if (target() != Target::plain)
            plan.lowered = lower_and_fuse(runner_, plan.schedule, settings_, failures_, rgb_ports_);
        plan.memory = std::move(memory_);
        std::vector<const WrittenLaunch*> launches;
        for (const ScheduledStage& stage : plan.schedule.stages)
            for (const WrittenLaunch& launch : stage.launches) launches.push_back(&launch);
        for (const WrittenLaunch* launch : launches) {
            if (!launch->tuned || launch->fate != WrittenLaunch::as_written) continue;
            if (failures_.attempt(pack(*launch->tuned), [&] { runner_.group_items(launch->checked, false); }))
                return false;
        }
        std::ranges::copy_if(stencils_, std::back_inserter(plan.stencils), [&](const StencilUse& stencil) {
            return launches.at(stencil.first)->fate == WrittenLaunch::as_written;
        });
        plan.failures = failures_.found();
        plan.longest_launch = longest_launch(plan.schedule);
        return true;
    }

    ScheduledStage make_one(StencilUse& stencil, MemoryPlan& memory) {
        memory_.swap(memory);
        const Plan plan = plan_for(stencil.use, {stencil.input.info}, target());
        if (!is_tuned_stencil(plan))
            throw RefusedError(fmt::format("{}: it has no tuned kernel for tiles of {}", stencil.use.text,
                                           to_string(stencil.input.info.size)));
        for (const Pass& pass : Inside::passes(plan))
            runner_.ready(source_of(*stencil.use.entry, Inside::settings(pass)),
                          Inside::settings(pass).kernel->name);
        ScheduledStage stage = bind_stage(stencil.use, plan, {&stencil.input}, {&stencil.output});
        memory_.swap(memory);
        return stage;
    }

private:
    StoredImage stored(const std::string& label) {
        Place& place = places_.at(label);
        return {label, place.info, id_for(place, Storage::buffer, memory_)};
    }

    Target target() const {
        const DeviceInfo::Kind kind = runner_.device_info().kind;
        if (!settings_.optimize || kind == DeviceInfo::other) return Target::plain;
        return kind == DeviceInfo::gpu ? Target::gpu : Target::cpu;
    }

    /// A filter may keep anything in the fourth channel of a temporary, but not of a port.
    void note_layout(const Place& port) {
        if (port.info.layout == Layout::rgb) rgb_ports_.insert(*port.number);
    }

    /// A built-in filter's kernel is tuned as it is written, and is held to the rules for such text.
    bool is_written_back(const Source& source) const { return settings_.optimize && !source.is_own; }

    void add_stage(const FilterUse& use) {
        ScheduledStage& stage = schedule_.stages.emplace_back(plan_among(places_, use));
        for (const std::string& label : use.outputs) {
            Place& place = places_[label];
            if (!is_built_in(*use.entry) && read_.contains(label) && !place.info.array &&
                has_spare_channels(place.info.layout))
                reset_spare_channels(place, stage);
            stage.outputs.push_back(stored(label));
        }
    }

    void reset_spare_channels(Place& place, ScheduledStage& stage) {
        Place written = place;
        append(stage, plan_stage(spare_channel_reset(), {&written}, {&place}));
    }

    static void append(ScheduledStage& stage, ScheduledStage part) {
        std::ranges::move(part.steps, std::back_inserter(stage.steps));
        std::ranges::move(part.launches, std::back_inserter(stage.launches));
        std::ranges::move(part.failures, std::back_inserter(stage.failures));
    }

    ScheduledStage plan_among(std::map<std::string, Place>& places, const FilterUse& use) {
        std::vector<Place*> inputs;
        std::vector<Place*> outputs;
        inputs.reserve(use.inputs.size());
        outputs.reserve(use.outputs.size());
        for (const std::string& label : use.inputs) inputs.push_back(&places.at(label));
        for (const std::string& label : use.outputs) outputs.push_back(&places[label]);
        return plan_stage(use, inputs, outputs);
    }

    static FilterUse labelled_by_ports(FilterUse use) {
        std::ranges::transform(use.members().inputs, use.inputs.begin(), &Port::name);
        std::ranges::transform(use.members().outputs, use.outputs.begin(), &Port::name);
        return use;
    }

    /// Adds the launches of a pass that is a chain, or a declared operation.
    void add_chain(const PassSettings& pass, Binder& binder, ScheduledStage& stage) {
        const Chain chain = pass.operation  ? Chain{use_of_operation(pass.operation, stage.use)}
                            : pass.is_again ? Chain{labelled_by_ports(stage.use)}
                                            : parse_chain(pass.chain);
        const auto refusal = [&](const std::string& what) {
            return RefusedError(fmt::format("its {} {}", chain_name(pass), what));
        };
        std::map<std::string, Place> places;
        std::vector<ImageInfo> infos;
        for (const std::string& label : inputs_of(chain)) {
            Place& place = places[label] = binder.image_named(label, pass);
            if (!place.number)
                throw refusal(fmt::format("reads [{}] before any launch has written it", label));
            place.info.alpha = pass.inputs_as.value_or(place.info.alpha);
            infos.push_back(place.info);
        }
        for (const FilterUse& use : with_conversions(chain, infos)) {
            if (!pass.is_again && !is_built_in(*use.entry))
                throw refusal(fmt::format("has {}, which is not built in", use.text));
            append(stage, plan_among(places, use));
        }
        for (const std::string& label : outputs_of(chain)) {
            Place& place = binder.image_named(label, pass);
            if (place.number) throw refusal(fmt::format("writes [{}], which already holds an image", label));
            ImageInfo& made = places.at(label).info;
            made.alpha = place.info.alpha;
            if (made != place.info)
                throw refusal(fmt::format("gives {} for [{}], which is {}", to_string(made), label,
                                          to_string(place.info)));
            place = places.at(label);
        }
    }

    Plan plan_for(const FilterUse& use, const std::vector<ImageInfo>& infos, Target wanted) const {
        const DeviceInfo& device = runner_.device_info();
        Plan plan = Inside::plan(use.stage(infos), wanted,
                                 {device.compute_units, device.vector_bytes, device.nvidia_capability});
        use.call("plan()", [&] {
            use.filter().plan(plan);
            require_own_values(plan);
        });
        return plan;
    }

    /// Whether the kernel counts on a larger work-group than the device has for it.
    bool outgrows_groups(const Source& source, const PassSettings& pass) {
        const int items = pass.group ? pass.group->width * pass.group->height : 1;
        if (items == 1) return false;
        ReadyKernel& kernel = runner_.analysed(source, pass.kernel->name);
        const Summary& summary = kernel.checker->summary();
        if (!summary.signature.required_group && !depends_on_group(summary)) return false;
        // The device's limit comes first, as a driver may refuse to build beyond it.
        return items > kernel.limits.group_items || items > runner_.ready(kernel).limits.group_items;
    }

    /// Analyses the plan's tuned kernels. Returns false if the plain plan is to take its place, and adds to
    /// `failures` if that is for a compiler's fault.
    bool can_run(const FilterUse& use, const Plan& plan, std::vector<std::string>& failures) {
        if (!is_built_in(*use.entry)) return true;
        for (const Pass& pass : Inside::passes(plan)) {
            const PassSettings& settings = Inside::settings(pass);
            if (settings.kernel == nullptr) continue;
            const bool is_for_gpu = target() == Target::gpu;
            if (!is_tuned(*use.entry, settings)) {
                if (is_for_gpu && outgrows_groups(source_of(*use.entry, settings), settings)) return false;
                continue;
            }
            const Source source = source_of(*use.entry, settings);
            bool fits = true;
            const auto failure = failures_.attempt(pack(source), [&] {
                require_analysed(runner_.analysed(source, settings.kernel->name));
                fits = !is_for_gpu || !outgrows_groups(source, settings);
            });
            if (failure) failures.push_back(*failure);
            if (failure || !fits) return false;
        }
        return true;
    }

    /// All but the stage's list of outputs. The places are by port, and those of the outputs are set anew.
    ScheduledStage plan_stage(const FilterUse& use, const std::vector<Place*>& inputs,
                              const std::vector<Place*>& outputs) {
        std::vector<ImageInfo> infos;
        infos.reserve(inputs.size());
        for (const Place* input : inputs) infos.push_back(input->info);
        std::vector<std::string> failures;
        const Plan wanted = plan_for(use, infos, target());
        const Plan plan = can_run(use, wanted, failures) ? wanted : plan_for(use, infos, Target::plain);
        for (std::size_t i = 0; i < outputs.size(); ++i) *outputs[i] = {plan.info(*use.members().outputs[i])};
        const std::size_t first = launches_;
        ScheduledStage stage = bind_stage(use, plan, inputs, outputs);
        std::ranges::move(failures, std::back_inserter(stage.failures));
        if (is_tuned_stencil(plan))
            stencils_.push_back({use, *inputs.at(0), *outputs[0], first, launches_ - first});
        return stage;
    }

    ScheduledStage bind_stage(const FilterUse& use, const Plan& plan, const std::vector<Place*>& inputs,
                              const std::vector<Place*>& outputs) {
        const FilterMembers& members = use.members();
        std::map<const Port*, Place*> ports;
        for (std::size_t i = 0; i < inputs.size(); ++i) ports[members.inputs[i]] = inputs[i];
        for (std::size_t i = 0; i < outputs.size(); ++i) ports[members.outputs[i]] = outputs[i];

        ScheduledStage stage{use, plan};
        Binder binder(runner_, memory_, stage, plan, ports, settings_.marks_outputs);
        const Size size = plan_size(plan, members);
        Admission admission(runner_, settings_.group, inputs.empty() ? size : inputs[0]->info.size, size);
        for (const Pass& pass : Inside::passes(plan)) {
            if (Inside::settings(pass).kernel == nullptr) {
                add_chain(Inside::settings(pass), binder, stage);
                continue;
            }
            const Source source = source_of(*use.entry, Inside::settings(pass));
            ReadyKernel& kernel = runner_.analysed(source, Inside::settings(pass).kernel->name);
            Launch launch = binder.bind(Inside::settings(pass), kernel);
            launch.is_written_back = is_written_back(source);
            ++launches_;
            WrittenLaunch written{admission.admit(source, use.entry->source != nullptr, *kernel.checker,
                                                  launch, Inside::settings(pass)),
                                  admission.range_for(*kernel.checker, Inside::settings(pass)),
                                  is_tuned_stencil(plan) ? Inside::settings(pass).halo : std::nullopt};
            if (is_tuned(*use.entry, Inside::settings(pass)))
                written.tuned = std::make_shared<const Source>(source);
            if (written.halo && written.halo->suits_rings && !written.halo->wraps &&
                Inside::passes(plan).size() == 1)
                written.window = inputs.at(0)->info;
            binder.add(std::move(written));
        }

        for (std::size_t i = 0; i < outputs.size(); ++i) {
            if (!outputs[i]->number)
                throw RefusedError(fmt::format("no launch writes its output '{}'", members.outputs[i]->name));
            note_layout(*outputs[i]);
        }
        return stage;
    }

    Runner& runner_;
    const RunSettings& settings_;
    OptimiserFailures& failures_;
    std::size_t launches_ = 0;
    std::vector<StencilUse> stencils_;
    Schedule schedule_;
    MemoryPlan memory_;
    std::map<std::string, Place> places_;  // by label
    std::set<std::string> read_;
    std::set<std::size_t> rgb_ports_;  // by number
};

}  // namespace

std::shared_ptr<const ChainPlan> plan_chain(Runner& runner, const Chain& chain,
                                            const std::vector<ImageInfo>& inputs,
                                            const RunSettings& settings) {
    const Analyser::OneHelper helper(runner.analyser());
    for (OptimiserFailures failures(runner);;) {
        const auto plan = std::make_shared<ChainPlan>();
        if (Scheduler(runner, settings, failures).make(chain, inputs, *plan)) return plan;
    }
}

ScheduledStage plan_stencil(Runner& runner, StencilUse stencil, Size size, const RunSettings& settings,
                            MemoryPlan& memory) {
    stencil.input.info.size = stencil.output.info.size = size;
    OptimiserFailures failures(runner);
    return Scheduler(runner, settings, failures).make_one(stencil, memory);
}

}  // namespace pixvet
