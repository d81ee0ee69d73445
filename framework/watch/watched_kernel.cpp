#include "watch/watched_kernel.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/standard.hpp"

namespace pixvet::watch {
namespace {

/// These have functions that set an argument, and that no layer sees.
bool has_unseen_setters(const Dialect& dialect) {
    return std::ranges::any_of(dialect.extensions, [](const std::string& name) {
        return name == "cl_intel_unified_shared_memory" || name == "cl_arm_shared_virtual_memory" ||
               name == "cl_ext_buffer_device_address";
    });
}

bool is_even(const NDRange& range) {
    for (int axis = 0; range.local && axis < 3; ++axis)
        if ((*range.local)[axis] > 0 && range.global[axis] % (*range.local)[axis] != 0) return false;
    return true;
}

Argument value_of(const SeenArgument& seen, const Parameter& parameter) {
    constexpr std::int64_t most_bytes = 1 << 20;
    if (const auto bytes = std::as_bytes(std::span(seen.contents));
        parameter.kind == Parameter::record && !bytes.empty())
        return StructValue{{bytes.begin(), bytes.end()}, true};
    if (parameter.kind != Parameter::number || seen.bytes != parameter.type.bytes())
        return StructValue{std::vector<std::byte>(std::min(seen.bytes, most_bytes))};
    if (seen.contents.empty()) return NumberArgument{parameter.type};
    return number_argument(parameter.type, std::as_bytes(std::span(seen.contents)));
}

}  // namespace

WatchedKernel::WatchedKernel(Source source, SeenDevice device, Analyser& analyser)
    : source_(std::move(source)), device_(std::move(device)) {
    if (!device_.obstacle.empty())
        throw InputError("the checker does not model its device: " + device_.obstacle);
    const std::shared_ptr<const Program>& program = program_ = analyser.analyse(source_);
    const Summary& summary = program->kernel(source_.kernel);
    // The driver has built it, so this is the checker's shortcoming and no fault of the program.
    if (!program->compiles) {
        const Diagnostic& first = summary.faults.at(0);
        throw InputError(fmt::format("Clang does not compile its source: {}:{}: {}", first.where.file,
                                     first.where.line, first.message));
    }
    checker_ = std::make_unique<Checker>(program, summary, analyser.solver());
}

std::vector<Reading> WatchedKernel::readings() const {
    std::vector<Reading> readings;
    for (const Parameter& parameter : signature().parameters)
        readings.push_back(parameter.kind == Parameter::number || parameter.kind == Parameter::record
                               ? Reading::size_only
                               : Reading::handle);
    // A summary has only the terms that some rule needs. Any other value may change without a new check.
    for (const Term& term : checker_->summary().terms.list)
        if (const Input input = Input::unpack(term.value);
            term.op == Op::input && is_any_of(input.kind, Input::scalar, Input::member))
            readings[input.index] = Reading::value;
    return readings;
}

/// The analysis takes a buffer to be aligned as a driver allocates one.
void WatchedKernel::require_alignment(const SeenArgument& seen, int index) const {
    const Summary& summary = checker_->summary();
    for (const MemoryAccess& access : summary.memory_accesses)
        if (device_.shares_memory && summary.objects[access.object].parameter == index &&
            seen.host_address % access.alignment != 0)
            throw InputError(fmt::format("'{}' uses host memory that is not aligned to {} bytes",
                                         signature().parameters[index].name, access.alignment));
}

std::optional<Argument> WatchedKernel::argument_of(const SeenArgument& seen, int index) const {
    const Parameter& parameter = signature().parameters[index];
    const auto obstacle = [&](std::string_view what) {
        return InputError(fmt::format("'{}' {}", parameter.name, what));
    };
    if (seen.kind == SeenArgument::unset) {
        if (has_unseen_setters(source_.dialect)) throw obstacle("was not set through the loader");
        return UnsetArgument{};
    }
    if (seen.kind == SeenArgument::released) throw obstacle("was released after it was set");
    if (parameter.kind == Parameter::other) return std::nullopt;

    const bool is_local = parameter.kind == Parameter::buffer && parameter.space == Space::local;
    switch (seen.kind) {
        case SeenArgument::no_value:
            if (parameter.kind != Parameter::buffer) return UnsetArgument{};
            return BufferArgument{is_local ? seen.bytes : 0};
        case SeenArgument::buffer:
            if (is_local) return StructValue{std::vector<std::byte>(sizeof(void*))};
            require_alignment(seen, index);
            return BufferArgument{seen.bytes, seen.allowed == Access::read_only, seen.first_use, seen.start};
        case SeenArgument::image:
            if (seen.axes != parameter.axes || seen.has_layers != parameter.has_layers)
                return StructValue{std::vector<std::byte>(sizeof(void*))};
            return ImageArgument{seen.size,      seen.format,
                                 seen.allowed,   false,
                                 seen.first_use, seen.axes == 3 ? std::optional(seen.depth) : std::nullopt};
        case SeenArgument::sampler: return seen.traits;
        case SeenArgument::other_memory: return StructValue{std::vector<std::byte>(sizeof(void*))};
        case SeenArgument::shared_pointer: throw obstacle("is shared virtual memory");
        case SeenArgument::stranger:
            throw obstacle("is no living object that was created through the loader");
        default: return value_of(seen, parameter);
    }
}

Launch WatchedKernel::launch_of(const SeenLaunch& seen) const {
    if (!seen.range) throw InputError("its range is malformed");
    if (seen.arguments.size() != signature().parameters.size())
        throw InputError("the driver and Clang count its arguments differently");
    if (device_.has_uneven_groups && source_.standard >= 200 && !is_even(*seen.range))
        throw InputError("its work-groups are not uniform");
    Launch launch{.range = seen.range, .device = device_.limits};
    for (int i = 0; i < std::ssize(signature().parameters); ++i) {
        std::optional<Argument> argument = argument_of(seen.arguments[i], i);
        if (!argument) continue;
        // An offset shows that the launch is one of several.
        if (auto* image = std::get_if<ImageArgument>(&*argument))
            image->partial = seen.range->offset != Extent{};
        launch.arguments[signature().parameters[i].name] = std::move(*argument);
    }
    return launch;
}

GuardOrder WatchedKernel::guarded(const Launch& launch, const std::vector<RuntimeGuard>& guards,
                                  Analyser& analyser) const {
    if (guards.empty()) throw InputError("no guard can settle its doubts");
    if (!source_.linked.empty()) throw InputError("its program is linked from several sources");
    if (program_->may_be_other_text) throw InputError("its source depends on a macro of the driver's");
    const auto [text, error] = analyser.rewrite(
        {resolved_source(*program_, signature(), source_.dialect), guards, count_accesses(summary())});
    if (!error.empty()) throw InputError(error);
    // PoCL 7.1 has no image functions if OpenCL C 1.2 is asked for by name.
    const std::string standard = source_.standard > 120 ? " -cl-std=" + standard_name(source_.standard) : "";
    return {0, text, "-w" + standard + source_.host_build->math_options, guard_values(signature(), launch)};
}

std::string describe(const Launch& launch, const Signature& signature) {
    const NDRange& range = *launch.range;
    std::string text = "the range " + to_string(range.global, range.dimensions);
    if (range.local) text += " in groups of " + to_string(*range.local, range.dimensions);
    for (const Parameter& parameter : signature.parameters) {
        if (const auto* image = launch.find<ImageArgument>(parameter.name))
            text += fmt::format(", '{}' {}x{} {}", parameter.name, image->size->width, image->size->height,
                                to_string(*image->format));
        if (const auto* buffer = launch.find<BufferArgument>(parameter.name))
            text += fmt::format(", '{}' {} bytes", parameter.name, buffer->bytes);
    }
    return text;
}

}  // namespace pixvet::watch
