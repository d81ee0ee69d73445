#include "runtime/binder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/texel_use.hpp"
#include "check/whole_write.hpp"
#include "graph/buffer_adapter.hpp"
#include "graph/filter_call.hpp"
#include "runtime/layout_probe.hpp"
#include "support/any_of.hpp"

namespace pixvet {
namespace {

using detail::HostData;

template <class T>
PassValue by_value(T value) {
    return detail::host_data(HostData::by_value, &value, 1);
}

Argument value_argument(const HostData& data, const Parameter& parameter) {
    std::optional<NumberType> type = number_type_of(data.type);
    if (!type) return StructValue{data.bytes, true};
    if (type->lanes == 4 && parameter.type.lanes == 3) type->lanes = 3;  // cl_float3 is cl_float4
    return number_argument(*type, data.bytes);
}

Argument frame_argument(const Parameter& parameter) {
    const bool is_integer = parameter.type.lanes == 1 && !parameter.type.element.is_float;
    return NumberArgument{is_integer ? parameter.type : NumberType{}};
}

}  // namespace

std::string chain_name(const PassSettings& pass) {
    return pass.operation ? "declared operation" : fmt::format("chain '{}'", pass.chain);
}

Size plan_size(const Plan& plan, const FilterMembers& members) {
    const bool is_measured = members.outputs[0]->as_array != nullptr && !members.inputs.empty();
    return (is_measured ? plan.info(*members.inputs[0]) : plan.info(*members.outputs[0])).size;
}

Binder::Binder(Runner& runner, MemoryPlan& memory, ScheduledStage& stage, const Plan& plan,
               std::map<const Port*, Place*> ports, bool marks_outputs)
    : runner_(runner),
      memory_(memory),
      stage_(stage),
      plan_(plan),
      ports_(std::move(ports)),
      marks_outputs_(marks_outputs),
      scratches_(Inside::scratches(plan).size()) {
    for (const ImageInfo& info : Inside::temporaries(plan))
        temporaries_.push_back({.info = info, .is_temporary = true});
}

Launch Binder::bind(const PassSettings& pass, ReadyKernel& kernel) {
    const Signature& signature = kernel.checker->summary().signature;
    Launch launch;
    is_packed_ = pass.is_packed;
    limits_ = kernel.limits;
    for (const Parameter& parameter : signature.parameters)
        if (const std::optional<PassValue> value = value_for(parameter.name, pass))
            launch.arguments[parameter.name] = argument_for(*value, parameter, kernel);
    for (const auto& [name, value] : pass.bound)  // for the checker to report
        if (signature.find(name) == nullptr) launch.arguments[name] = Sampler{};
    if (!faults_.empty()) throw refusal({signature.name, faults_});
    launch.device = limits_;
    return launch;
}

void Binder::add(WrittenLaunch launch) {
    const CheckedLaunch& checked = launch.checked;
    for (const auto& [id, storage] : stale_) {
        const PixelGrid grid{storage.size, storage.pixel_bytes(), static_cast<std::int64_t>(storage.pitch())};
        if (!replaces_every_pixel(checked, id, grid)) stage_.steps.emplace_back(Fill{id});
    }
    stale_.clear();
    stage_.steps.emplace_back(checked);
    stage_.launches.push_back(std::move(launch));
}

Place& Binder::image_named(const std::string& name, const PassSettings& pass) {
    const std::optional<PassValue> value = value_for(name, pass);
    Place* place = value ? place_of(*value) : nullptr;
    if (place == nullptr)
        throw RefusedError(fmt::format("no image is bound to [{}] of the {}", name, chain_name(pass)));
    return *place;
}

std::optional<PassValue> Binder::value_for(const std::string& name, const PassSettings& pass) {
    if (const auto bound = pass.bound.find(name); bound != pass.bound.end()) return bound->second;
    for (const auto& [port, place] : ports_)
        if (port->name == name) return port;
    const FilterMembers& members = stage_.use.members();
    for (const ParamBase* param : members.params) {
        if (param->name != name ||
            !is_any_of(param->kind, ParamBase::integer, ParamBase::real, ParamBase::choice))
            continue;
        const double value = plan_.value(*param);
        return param->kind == ParamBase::real ? by_value(static_cast<float>(value))
                                              : by_value(static_cast<int>(value));
    }
    if (name == "width") return by_value(plan_size(plan_, members).width);
    if (name == "height") return by_value(plan_size(plan_, members).height);
    constexpr std::string_view suffix = "_pitch";
    if (!name.ends_with(suffix)) return std::nullopt;
    const std::optional<PassValue> image = value_for(name.substr(0, name.size() - suffix.size()), pass);
    const Place* place = image ? place_of(*image) : nullptr;
    if (place == nullptr) return std::nullopt;
    const std::size_t pitch = place->is_array() ? place->info.row_bytes() : buffer_for(*place).pitch();
    if (pitch > NDRange::most_items)
        throw InputError(fmt::format("a row of {} bytes is too long: the limit is 2 GiB", pitch));
    return by_value(static_cast<int>(pitch));
}

Place* Binder::place_of(const PassValue& value) {
    if (const auto* temporary = std::get_if<Temporary>(&value)) return &temporaries_.at(temporary->index);
    const auto* port = std::get_if<const Port*>(&value);
    return port == nullptr ? nullptr : ports_.at(*port);
}

Storage Binder::buffer_for(const Place& place) const {
    return place.storage(is_packed_ && place.info.layout == Layout::rgb ? Storage::packed : Storage::buffer);
}

Argument Binder::argument_for(const PassValue& value, const Parameter& parameter, ReadyKernel& kernel) {
    if (Place* place = place_of(value); place != nullptr && place->is_array())
        return array_argument(*place, *std::get<const Port*>(value), parameter);
    if (place_of(value) != nullptr) {
        // A temporary holds integers if the kernel that first writes it writes those.
        if (Place& place = *place_of(value); std::holds_alternative<Temporary>(value) && !place.number)
            place.texel = texel_used(kernel.checker->summary(), parameter.name);
        return image_argument(value, parameter);
    }
    if (const auto* sampler = std::get_if<Sampler>(&value)) return *sampler;
    if (std::holds_alternative<FrameIndex>(value)) return frame_argument(parameter);
    const auto* scratch = std::get_if<Scratch>(&value);
    const HostData& data =
        scratch != nullptr ? Inside::scratches(plan_).at(scratch->index) : std::get<HostData>(value);
    check_type(data, parameter, kernel);
    if (data.use == HostData::by_value) return value_argument(data, parameter);
    std::optional<MemoryId> own;
    return buffer_argument(data, parameter, scratch != nullptr ? scratches_[scratch->index] : own);
}

Argument Binder::image_argument(const PassValue& value, const Parameter& parameter) {
    Place& place = *place_of(value);
    const auto* port = std::get_if<const Port*>(&value);
    const std::vector<const WriteOnlyImage*>& outputs = stage_.use.members().outputs;
    const auto output = port != nullptr ? std::ranges::find(outputs, *port) : outputs.end();
    const Access allowed = port == nullptr           ? Access::read_write
                           : output == outputs.end() ? Access::read_only
                                                     : Access::write_only;
    // A temporary that is bound in an output's place need be no more whole than that.
    const auto role = port != nullptr ? output : std::ranges::find(outputs, parameter.name, &Port::name);
    const bool is_partial = role != outputs.end() && (*role)->coverage == WriteOnlyImage::partial;
    const bool writes = allowed != Access::read_only && parameter.access != Access::read_only;

    const Storage storage =
        parameter.kind == Parameter::buffer ? buffer_for(place) : place.storage(Storage::image);
    make_room(limits_, storage);
    const bool is_new = !place.number;
    const MemoryId id = id_for(place, storage.kind, memory_);
    if (is_new) {
        if (writes && (is_partial || marks_outputs_))
            stage_.steps.emplace_back(Fill{id, !is_partial});
        else if (writes && !is_built_in(*stage_.use.entry))
            stale_.emplace_back(id, storage);
        else if (!writes &&
                 (port == nullptr || (allowed == Access::write_only && storage.kind != Storage::image)))
            faults_.push_back({Rule::port_access, parameter.where,
                               fmt::format("'{}' is read before any launch has written it", parameter.name),
                               "add the launch that writes it before this one"});
    }
    if (storage.kind != Storage::image)
        return BufferArgument{static_cast<std::int64_t>(storage.bytes()), allowed == Access::read_only, id};
    return ImageArgument{storage.size, storage.format(), allowed, is_partial, id};
}

Argument Binder::array_argument(Place& place, const Port& port, const Parameter& parameter) {
    const std::string scalar = scalar_name(place.info.array->type);
    const auto bytes = static_cast<std::size_t>(sample_bytes(place.info.array->type));
    if (const std::optional<Diagnostic> fault = check_elements(parameter, {scalar, scalar, 1, bytes});
        fault && parameter.element->lanes != 3)
        faults_.push_back(*fault);
    const bool is_new = !place.number;
    const MemoryId id = id_for(place, Storage::buffer, memory_);
    if (is_new) stage_.steps.emplace_back(Fill{id});
    return BufferArgument{static_cast<std::int64_t>(place.array_bytes()),
                          std::ranges::count(stage_.use.members().inputs, &port) > 0, id};
}

Argument Binder::buffer_argument(const HostData& data, const Parameter& parameter,
                                 std::optional<MemoryId>& memory) {
    // More than any device has, so that the checker refuses it.
    const std::size_t bytes =
        std::min(data.count, (std::size_t{1} << 60) / data.type.bytes) * data.type.bytes;
    if (bytes == 0)
        faults_.push_back(
            {Rule::argument_mismatch, parameter.where,
             fmt::format("the host passes an empty buffer for '{}', which OpenCL does not allow",
                         parameter.name),
             "pass at least one element, and their count as an int"});
    if (data.use != HostData::local_memory && !memory) {
        memory = memory_id(memory_.size(), Storage::buffer);
        memory_.emplace_back(BufferPlan{bytes, data.bytes});
        if (data.use == HostData::scratch_buffer) stage_.steps.emplace_back(Fill{*memory});
    }
    return BufferArgument{static_cast<std::int64_t>(bytes), data.use == HostData::read_only_buffer, memory};
}

void Binder::check_type(const HostData& data, const Parameter& parameter, ReadyKernel& kernel) {
    const bool is_value = data.use == HostData::by_value;
    if (parameter.kind != (is_value ? Parameter::record : Parameter::buffer)) return;
    std::optional<Diagnostic> fault;
    if (const bool is_local = data.use == HostData::local_memory;
        !is_value && is_local != (parameter.space == Space::local))
        fault = {Rule::argument_mismatch, parameter.where,
                 fmt::format("'{}' has type {}, but the host passes {}", parameter.name, parameter.spelling,
                             is_local ? "local memory" : "a buffer"),
                 "give a local pointer its room with local(), and any other its values with bind()"};
    else if (const std::optional<KernelStruct> layouts = probe_struct(runner_, kernel, parameter))
        fault = check_struct(parameter, data.type, *layouts);
    else
        fault = check_elements(parameter, data.type);
    if (fault) faults_.push_back(*fault);
}

}  // namespace pixvet
