#include "compare/suite/stored_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compare/metrics/pair.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

Json read_values(const std::string& file) {
    Json stored = Json::parse(text_of_file(read_file(file, std::size_t{1} << 28)), nullptr, false);
    if (!stored.is_object() || stored.empty())
        throw InputError(fmt::format("'{}' is no JSON object of values by name", file));
    return stored;
}

/// Holds the numbers of one value to those that are stored.
class ValueTally {
public:
    ValueTally(SampleType type, const Thresholds& limits) : type_(type), limits_(limits) {}

    void compare(const std::string& name, const Json& expected, const Json& actual) {
        if (expected.is_array() && actual.is_array() && expected.size() == actual.size()) {
            for (std::size_t i = 0; i < actual.size(); ++i)
                compare(fmt::format("{}[{}]", name, i), expected[i], actual[i]);
            return;
        }
        ++count_;
        if (!actual.is_array() && expected == actual) return;
        double gap = HUGE_VAL;
        if (expected.is_number() && actual.is_number()) {
            // The file has a float's shortest digits, or those of any tool's double.
            gap = is_float(type_) && type_ != SampleType::f64
                      ? distance(expected.get<float>(), actual.get<float>())
                      : distance(expected.get<double>(), actual.get<double>());
            if (!is_float(type_)) gap = std::max(gap, 1.0);  // also beyond 2^53
            if (gap <= limits_.max_diff.value_or(0) ||
                gap <= limits_.max_relative.value_or(0) * std::abs(expected.get<double>()))
                return;
            if (limits_.max_ulps &&
                with_sample_type(is_float(type_) ? type_ : SampleType::i64, [&]<class T>(T) {
                    return ulps_between(static_cast<T>(expected.get<double>()),
                                        static_cast<T>(actual.get<double>()));
                }) <= *limits_.max_ulps)
                return;
        }
        ++beyond_;
        if (gap <= worst_gap_) return;
        worst_gap_ = gap;
        const auto text = [](const Json& json) {
            return json.is_array() ? "a list of " + std::to_string(json.size()) : json.dump();
        };
        worst_ = fmt::format("{} is {}, and should be {}", name, text(actual), text(expected));
    }

    /// Empty if it passes.
    std::string failure() const {
        if (!std::isinf(worst_gap_) && 100.0 * beyond_ <= limits_.max_percent.value_or(0) * count_) return {};
        return beyond_ == 1 ? worst_
                            : fmt::format("{}; {} of its {} numbers differ", worst_, beyond_, count_);
    }

private:
    SampleType type_;
    const Thresholds& limits_;
    int count_ = 0;
    int beyond_ = 0;
    double worst_gap_ = 0;
    std::string worst_;
};

std::vector<std::string> value_failures(const Json& stored, const std::vector<MeasuredValue>& values,
                                        const Thresholds& limits) {
    std::vector<std::string> failures;
    for (const auto& [name, expected] : stored.items()) {
        const auto found = std::ranges::find(values, name, &MeasuredValue::name);
        if (found == values.end()) {
            failures.push_back(fmt::format("the chain has no value '{}'", name));
            continue;
        }
        ValueTally tally(found->value.type, limits);
        tally.compare(name, expected, json_of(found->value));
        if (std::string failure = tally.failure(); !failure.empty()) failures.push_back(std::move(failure));
    }
    return failures;
}

/// A line for each, so that a diff is plain. A file that leaves some out goes on doing so.
std::string text_of_values(const std::vector<MeasuredValue>& values, const Json& stored) {
    const bool keeps_choice =
        std::ranges::any_of(values, [&](const MeasuredValue& one) { return stored.contains(one.name); });
    std::vector<std::string> lines;
    for (const MeasuredValue& one : values)
        if (!keeps_choice || stored.contains(one.name))
            lines.push_back(fmt::format("  {}: {}", Json(one.name).dump(), json_of(one.value).dump()));
    return fmt::format("{{\n{}\n}}\n", fmt::join(lines, ",\n"));
}

}  // namespace

bool hold_to_values(const Case& test, const std::vector<MeasuredValue>& values, bool update,
                    CaseResult& result, CaseImages& images) {
    if (values.empty()) throw InputError("the reference is for values, and the chain measures none");
    const bool may_write = update && test.keeps_reference.empty();
    Json stored;
    if (std::error_code ignored; !std::filesystem::exists(test.reference, ignored)) {
        result.message = fmt::format("there is no reference '{}'", test.reference);
    } else {
        try {
            stored = read_values(test.reference);
            result.comparison.failures = value_failures(stored, values, images.thresholds);
            if (result.comparison.passed()) return false;
        } catch (const InputError&) {
            if (!may_write) throw;
        }
    }
    result.outcome = CaseResult::failed;
    if (!may_write) return test.keeps_reference.empty();
    make_folders_for(test.reference);
    write_file(test.reference, text_of_values(values, stored));
    result.outcome = CaseResult::updated;
    result.message = fmt::format("{} '{}'", stored.is_null() ? "wrote" : "replaced", test.reference);
    return false;
}

}  // namespace pixvet
