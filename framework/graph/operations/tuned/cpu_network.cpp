#include "graph/operations/tuned/cpu_network.hpp"

#include <algorithm>

namespace pixvet::operations {
namespace {

Network::Values alternate_values(const Network::Values& values, std::size_t first) {
    Network::Values picked;
    for (std::size_t i = first; i < values.size(); i += 2) picked.push_back(values[i]);
    return picked;
}

std::string name(Network::Value value) {
    return "v" + std::to_string(value);
}

}  // namespace

Network::Value Network::add(const Step& step) {
    steps_.push_back(step);
    return static_cast<Value>(steps_.size()) - 1;
}

Network::Values Network::read(int count) {
    Values values(count);
    for (Value& value : values) value = add({Step::input, inputs_++});
    return values;
}

Network::Values Network::sort(const Values& values) {
    if (values.size() <= 1) return values;
    const auto middle = values.begin() + std::ssize(values) / 2;
    const Values first = sort({values.begin(), middle});
    return merge(first, sort({middle, values.end()}));
}

Network::Values Network::merge(const Values& a, const Values& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    if (a.size() == 1 && b.size() == 1) return {low(a[0], b[0]), high(a[0], b[0])};
    const Values evens = merge(alternate_values(a, 0), alternate_values(b, 0));
    const Values odds = merge(alternate_values(a, 1), alternate_values(b, 1));
    Values merged{evens[0]};
    for (std::size_t i = 0; merged.size() < a.size() + b.size(); ++i) {
        if (i < odds.size() && i + 1 < evens.size())
            merged.insert(merged.end(), {low(odds[i], evens[i + 1]), high(odds[i], evens[i + 1])});
        else
            merged.push_back(i < odds.size() ? odds[i] : evens[i + 1]);
    }
    return merged;
}

Network::Value Network::median(const std::vector<Values>& lists) {
    std::ptrdiff_t unseen = 0;
    for (const Values& list : lists) unseen += std::ssize(list);
    Values middle;
    for (const Values& list : lists) {
        middle = merge(middle, list);
        unseen -= std::ssize(list);
        // Each value that is still to come moves the median by at most half a place.
        const std::ptrdiff_t excess = std::max<std::ptrdiff_t>(std::ssize(middle) - unseen - 1, 0) / 2;
        middle = Values(middle.begin() + excess, middle.end() - excess);
    }
    return middle[0];
}

std::string Network::text(const Values& results) const {
    std::vector<bool> is_needed(steps_.size());
    for (const Value result : results) is_needed[result] = true;
    for (Value value = static_cast<Value>(steps_.size()) - 1; value >= 0; --value)
        if (const Step& step = steps_[value]; is_needed[value] && step.kind != Step::input)
            is_needed[step.a] = is_needed[step.b] = true;

    // An input is read just before its first use, so that it does not take a register until then.
    std::string text;
    const auto use = [&](Value value) {
        if (steps_[value].kind == Step::input && is_needed[value]) {
            text += "READ(" + name(value) + "," + std::to_string(steps_[value].a) + ")";
            is_needed[value] = false;
        }
        return name(value);
    };
    for (Value value = 0; value < std::ssize(steps_); ++value) {
        const Step& step = steps_[value];
        if (!is_needed[value] || step.kind == Step::input) continue;
        const std::string a = use(step.a);
        const std::string b = use(step.b);
        text += step.kind == Step::lesser ? "LOW(" : "HIGH(";
        text.append(name(value)).append(",").append(a).append(",").append(b).append(")");
    }
    for (std::size_t i = 0; i < results.size(); ++i) {
        const std::string result = use(results[i]);
        text += "OUT(" + std::to_string(i) + "," + result + ")";
    }
    return text;
}

}  // namespace pixvet::operations
