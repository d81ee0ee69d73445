#include "verify/sweep/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "graph/conversions.hpp"
#include "graph/filter_call.hpp"
#include "image/convert.hpp"
#include "image/names.hpp"
#include "verify/own_reference.hpp"
#include "verify/reference_chain.hpp"
#include "verify/trace.hpp"

namespace pixvet {
namespace {

/// What outputs hold before a run: far apart, and neither black nor white.
constexpr float first_marker = 0.2f;
constexpr float second_marker = 0.8f;

/// Declines inputs that the runner would convert, since the trial is of one stage, and outputs too large for
/// the device.
std::vector<ImageInfo> infos_of(const Trial& trial, Size most) {
    std::vector<ImageInfo> infos;
    infos.reserve(trial.inputs.size());
    for (const Image& input : trial.inputs) infos.push_back(input.info());
    if (needed_inputs(trial.use.filter(), infos) != infos)
        throw FilterDeclined(fmt::format("{} needs another format", trial.use.text));
    const Stage stage = trial.use.stage(infos);
    for (const WriteOnlyImage* port : trial.use.members().outputs)
        if (const Size size = stage.info(*port).size;
            !stage.info(*port).array && (size.width > most.width || size.height > most.height))
            throw FilterDeclined(fmt::format("{} is too large for the device", to_string(size)));
    return infos;
}

Chain chain_of(const FilterUse& use) {
    return use.own_reference ? use.own_reference->subject : Chain{with_own_labels(use)};
}

std::string output_name(const FilterUse& use, std::size_t port) {
    if (!use.own_reference || use.own_reference->subject.size() == 1) {
        const std::size_t own =
            use.own_reference
                ? std::ranges::find(use.outputs, outputs_of(use.own_reference->subject).at(port)) -
                      use.outputs.begin()
                : port;
        return use.members().outputs.at(own)->name;
    }
    return outputs_of(use.own_reference->subject).at(port);
}

/// A trial on the device, to be run any number of times.
class Prepared {
public:
    Prepared(Runner& runner, const Trial& trial) : Prepared(runner, trial, chain_of(trial.use)) {}

    const Schedule& schedule() const { return pipeline_.schedule(); }

    std::vector<Image> run(float marker) {
        pipeline_.set_marker(marker);
        const std::size_t stages = schedule().stages.size();
        for (std::size_t stage = 0; stage < stages; ++stage) pipeline_.run_stage(stage);
        std::vector<Image> outputs;
        while (outputs.size() < schedule().outputs.size())
            outputs.push_back(pipeline_.download(outputs.size()));
        return outputs;
    }

private:
    Prepared(Runner& runner, const Trial& trial, const Chain& chain)
        : pipeline_(runner, chain,
                    in_order_of(chain, chain.at(0).inputs, infos_of(trial, runner.largest_image())),
                    {.optimize = trial.optimize, .group = trial.group, .marks_outputs = true}) {
        const std::vector<Image> inputs = in_order_of(chain, chain.at(0).inputs, trial.inputs);
        for (std::size_t i = 0; i < inputs.size(); ++i) pipeline_.upload(inputs[i], i);
    }

    Pipeline pipeline_;
};

/// A failure at the channel value `index`, whose message begins by naming that.
Failure failure_at(Fault fault, const Trial& trial, const Image& output, std::size_t port,
                   std::size_t index) {
    const int channels = channel_count(output.info().layout);
    const auto pixel = static_cast<int>(index / channels);
    const int x = pixel % output.info().size.width;
    const int y = pixel / output.info().size.width;
    return {
        fault,
        fmt::format("channel {} at ({}, {}) of '{}'", index % channels, x, y, output_name(trial.use, port)),
        port,
        x,
        y,
        output};
}

/// The first value in which two runs differ by more than `slack(port, value)`. `how` gets both values.
template <class Slack, class How>
std::optional<Failure> between_runs(Fault fault, const Trial& trial, const std::vector<Image>& one,
                                    const std::vector<Image>& two, Slack slack, How how) {
    for (std::size_t port = 0; port < one.size(); ++port) {
        if (one[port] == two[port]) continue;
        const std::vector<double> first = code_values(one[port]);
        const std::vector<double> second = code_values(two[port]);
        for (std::size_t i = 0; i < first.size(); ++i) {
            const bool agree = first[i] == second[i] || (std::isnan(first[i]) && std::isnan(second[i])) ||
                               std::abs(first[i] - second[i]) <= slack(port, first[i]);
            if (agree) continue;
            Failure failure = failure_at(fault, trial, one[port], port, i);
            failure.message += how(first[i], second[i]);
            failure.expected = second;
            return failure;
        }
    }
    return std::nullopt;
}

/// Sums may be taken in another order from run to run, and a compiler may round otherwise for another
/// work-group size.
double rounding_slack(const ImageInfo& info, double value) {
    if (is_float(type_of(info)))
        return (type_of(info) == SampleType::f16 ? 0x1p-10 : 1e-4) * std::max(1.0, std::abs(value));
    return info.array ? 0 : std::ceil(1e-4 * white(info.depth));
}

/// Such a run may show any other fault, or none, by chance.
std::optional<Failure> unset_value_in(const Schedule& schedule) {
    for (const ScheduledStage& stage : schedule.stages)
        for (const WrittenLaunch& launch : stage.launches)
            for (const Diagnostic& warning : launch.checked.report().diagnostics)
                if (warning.rule == Rule::uninitialized_value && warning.severity() == Severity::warning)
                    return Failure{
                        Fault::unsteady,
                        fmt::format("the result is undefined, since {}:{} uses a value that was never set",
                                    warning.where.file, warning.where.line)};
    return std::nullopt;
}

std::optional<Failure> against_other_marker(const Trial& trial, Prepared& prepared,
                                            const std::vector<Image>& outputs) {
    const auto slack = [&](std::size_t port, double value) {
        return rounding_slack(outputs[port].info(), value);
    };
    std::optional<Failure> unwritten = between_runs(
        Fault::unwritten, trial, outputs, prepared.run(second_marker), slack, [](double one, double two) {
            return fmt::format(
                " depends on what the memory held before: it is {:.6g} after one fill, and "
                "{:.6g} after another",
                one, two);
        });
    if (!unwritten) return std::nullopt;
    std::optional<Failure> unsteady = between_runs(
        Fault::unsteady, trial, outputs, prepared.run(first_marker), slack, [](double one, double two) {
            return fmt::format(" is {:.6g} in one run and {:.6g} in the next: look for a race", one, two);
        });
    return unsteady ? unsteady : unwritten;
}

/// Flat areas are where 0/0 arises, and where the 0 that an integer makes of it is likely to be right.
bool is_mostly_flat(const Image& image) {
    const std::vector<double> values = code_values(image);
    const std::size_t channels = channel_count(image.info().layout);
    std::size_t changes = 0;
    for (std::size_t i = channels; i < values.size(); ++i)
        changes += values[i] != values[i - channels] ? 1 : 0;
    return changes <= 2 * channels;
}

std::string describe_group(const std::optional<Size>& group) {
    return group ? fmt::format("work-groups of {}", to_string(*group)) : "the usual work-groups";
}

}  // namespace

Image relabelled(const Image& image, Alpha kind) {
    Image result({image.info().size, image.info().layout, image.info().depth, kind});
    std::ranges::copy(image.bytes(), result.bytes().begin());
    return result;
}

ImageInfo Trial::info() const {
    return inputs.empty() ? use.stage({}).info(*use.members().outputs[0]) : inputs[0].info();
}

Trial Trial::at_depth(Depth depth) const {
    Trial converted = *this;
    for (Image& input : converted.inputs)
        input = relabelled(convert_image(input, input.info().layout, depth), input.info().alpha);
    return converted;
}

std::optional<Failure> Examiner::examine(const Trial& trial) {
    try {
        return examine_admitted(trial);
    } catch (const RefusedError& error) {
        if (std::ranges::count(error.diagnostics(), Rule::contract_violation, &Diagnostic::rule) > 0)
            throw FilterDeclined(error.what());
        return Failure{Fault::refused, error.what()};
    }
}

std::optional<Failure> Examiner::find(const Trial& trial, Fault fault) {
    try {
        std::optional<Failure> failure = examine(trial);
        return failure && failure->fault == fault ? failure : std::nullopt;
    } catch (const FilterDeclined&) {
        return std::nullopt;
    }
}

std::vector<Image> Examiner::run(const Trial& trial) {
    return Prepared(runner_, trial).run(first_marker);
}

Agreement Examiner::compare(const Trial& trial, const Image& output, std::size_t port) {
    std::vector<const Image*> inputs;
    inputs.reserve(trial.inputs.size());
    for (const Image& input : trial.inputs) inputs.push_back(&input);
    return judge_.compare(trial.use, inputs, output, port);
}

std::optional<Failure> Examiner::examine_admitted(const Trial& trial) {
    Prepared prepared(runner_, trial);
    add_notices(notices_, notices_of(prepared.schedule()));
    if (std::optional<Failure> unset = unset_value_in(prepared.schedule())) return unset;
    const std::vector<Image> outputs = prepared.run(first_marker);
    const std::optional<Failure> differs = against_reference(trial, outputs);
    // An output that agrees with its reference holds no marker, and is right for its work-group size.
    const bool is_in_doubt = differs || !trial.use.has_reference();

    std::optional<Failure> failure;
    if (is_in_doubt) failure = against_other_marker(trial, prepared, outputs);
    if (!failure) failure = nan_in(trial, outputs);
    if (!failure && (is_in_doubt || std::ranges::any_of(trial.inputs, is_mostly_flat)))
        failure = hidden_nan(trial);
    if (!failure && is_in_doubt) failure = against_other_group(trial, outputs);
    return failure ? failure : differs;
}

std::optional<Failure> Examiner::against_reference(const Trial& trial, const std::vector<Image>& outputs) {
    if (!trial.use.has_reference()) return std::nullopt;
    for (std::size_t port = 0; port < outputs.size(); ++port) {
        const Agreement agreement = compare(trial, outputs[port], port);
        if (agreement.passed()) continue;
        const std::string name = output_name(trial.use, port);
        return Failure{std::isnan(agreement.expected) ? Fault::nan : Fault::differs,
                       (outputs.size() > 1 ? "'" + name + "' " : "") + to_text(agreement),
                       port,
                       agreement.x,
                       agreement.y,
                       outputs[port],
                       judge_.expected(port, outputs[port].info()),
                       true};
    }
    return std::nullopt;
}

std::optional<Failure> Examiner::nan_in(const Trial& trial, const std::vector<Image>& outputs) {
    for (std::size_t port = 0; port < outputs.size(); ++port) {
        if (!is_float(type_of(outputs[port].info()))) continue;
        const std::vector<double> values = code_values(outputs[port]);
        const std::size_t index =
            std::ranges::find_if(values, [](double value) { return std::isnan(value); }) - values.begin();
        if (index == values.size()) continue;
        Failure failure = failure_at(Fault::nan, trial, outputs[port], port, index);
        failure.message += " is NaN";
        if (trial.use.has_reference()) {
            compare(trial, outputs[port], port);
            failure.expected = judge_.expected(port, outputs[port].info());
            failure.expected_is_reference = true;
            failure.message += std::isnan(failure.expected[index])
                                   ? ", as it is in the reference"
                                   : fmt::format(", and should be {:.9g}", failure.expected[index]);
        }
        return failure;
    }
    return std::nullopt;
}

std::optional<Failure> Examiner::hidden_nan(const Trial& trial) {
    if (trial.info().depth == Depth::f32) return std::nullopt;
    const Trial in_floats = trial.at_depth(Depth::f32);
    try {
        std::optional<Failure> failure = nan_in(in_floats, run(in_floats));
        if (failure) failure->message = "with the same pixels as floats, " + failure->message;
        return failure;
    } catch (const FilterDeclined&) {
        return std::nullopt;
    } catch (const RefusedError&) {
        return std::nullopt;  // the trials in floats report it
    }
}

std::optional<Failure> Examiner::against_other_group(const Trial& trial, const std::vector<Image>& outputs) {
    Trial other = trial;
    other.group = trial.group ? std::nullopt : std::optional(other_group);
    std::vector<Image> others;
    try {
        others = run(other);
    } catch (const RefusedError&) {
        return std::nullopt;  // the trials with that size report it
    }
    std::vector<double> allowed(outputs.size());
    for (std::size_t port = 0; port < outputs.size() && trial.use.has_reference(); ++port)
        allowed[port] = compare(trial, outputs[port], port).allowed;
    return between_runs(
        Fault::group_size, trial, outputs, others,
        [&](std::size_t port, double value) {
            return std::max(2 * allowed[port], rounding_slack(outputs[port].info(), value));
        },
        [&](double one, double two) {
            return fmt::format(" is {:.6g} with {}, and {:.6g} with {}", one, describe_group(trial.group),
                               two, describe_group(other.group));
        });
}

}  // namespace pixvet
