#include "graph/measured.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "image/raster.hpp"

namespace pixvet {
namespace {

/// It hides a label, which stays the name of its value.
constexpr const char* dropped = "#=";

/// A float has only the digits that tell it from its neighbours.
Json json_of_number(const Value& value, std::size_t index) {
    return with_sample_type(value.type, [&]<class T>(T number) -> Json {
        std::memcpy(&number, &value.bytes[index * sizeof number], sizeof number);
        if constexpr (std::is_integral_v<T>) {
            return number;
        } else {
            const auto wide = static_cast<std::conditional_t<sizeof(T) == 8, double, float>>(number);
            const std::string text = std::isnan(wide) ? "nan" : fmt::format("{}", wide);
            return std::isfinite(wide) ? Json(Json::parse(text).get<double>()) : Json(text);
        }
    });
}

Json json_of_axis(const Value& value, std::size_t axis, std::size_t& next) {
    if (axis == value.shape.size()) return json_of_number(value, next++);
    Json list = Json::array();
    for (std::size_t i = 0; i < value.shape[axis]; ++i) list.push_back(json_of_axis(value, axis + 1, next));
    return list;
}

}  // namespace

std::vector<ValuePort> value_ports(const Chain& chain) {
    std::set<std::string> taken;
    for (const FilterUse& use : chain) {
        taken.insert(use.inputs.begin(), use.inputs.end());
        taken.insert(use.outputs.begin(), use.outputs.end());
    }
    std::vector<ValuePort> ports;
    for (std::size_t use = 0; use < chain.size(); ++use) {
        const std::vector<const WriteOnlyImage*>& outputs = chain[use].members().outputs;
        for (std::size_t port = 0; port < outputs.size(); ++port) {
            if (outputs[port]->as_array == nullptr) continue;
            std::string name = chain[use].outputs[port];
            if (name.starts_with(dropped)) name.erase(0, std::strlen(dropped));
            if (is_hidden(name) || name == "out") {
                name = outputs[port]->name;
                for (int count = 2; !taken.insert(name).second; ++count)
                    name = fmt::format("{}_{}", outputs[port]->name, count);
            }
            ports.push_back({name, use, port, outputs[port]->as_array->options.rows != nullptr});
        }
    }
    return ports;
}

std::optional<ValuePort> value_labelled(const Chain& chain, const std::string& label) {
    for (const ValuePort& value : value_ports(chain))
        if (chain[value.use].outputs[value.port] == label) return value;
    return std::nullopt;
}

void make_output(Chain& chain, const std::string& name) {
    for (const ValuePort& value : value_ports(chain)) {
        std::string& label = chain[value.use].outputs[value.port];
        if (value.name == name && count_readers(chain, label) == 0) label = name;
    }
}

Chain with_values_as_outputs(Chain chain) {
    for (const ValuePort& value : value_ports(chain))
        if (chain[value.use].members().outputs[value.port]->as_array->options.is_printed &&
            is_hidden(chain[value.use].outputs[value.port]))
            make_output(chain, value.name);
    return chain;
}

void drop_output(Chain& chain, const std::string& label) {
    for (FilterUse& use : chain) std::ranges::replace(use.outputs, label, dropped + label);
}

Json json_of(const Value& value) {
    std::size_t next = 0;
    return json_of_axis(value, 0, next);
}

Json json_of(const ByLabel<Value>& values) {
    Json json = Json::object();
    for (const auto& [name, value] : values) json[name] = json_of(value);
    return json;
}

std::string to_text(const Value& value, std::size_t most) {
    const std::size_t count = value.bytes.size() / sample_bytes(value.type);
    const std::size_t columns = value.shape.size() < 2 ? count : value.shape.back();
    std::string text;
    for (std::size_t i = 0; i < std::min(count, most); ++i) {
        const Json number = json_of_number(value, i);
        text += i == 0 ? "" : i % columns == 0 ? " | " : " ";
        text += number.is_string() ? number.get<std::string>() : number.dump();
    }
    return count > most ? fmt::format("{} ... ({} numbers)", text, count) : count == 0 ? "none" : text;
}

}  // namespace pixvet
