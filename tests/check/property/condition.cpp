#include "condition.hpp"

#include <algorithm>
#include <stdexcept>

namespace pixvet::property {
namespace {

class Calculator {
public:
    Calculator(std::string_view text, const Kernel& kernel) : text_(text), kernel_(kernel) {}

    bool condition() {
        bool holds = relation();
        while (take(" || ")) holds = relation() || holds;
        if (!text_.empty()) throw std::logic_error("cannot read " + std::string(text_));
        return holds;
    }

private:
    bool take(std::string_view word) {
        const bool is_next = text_.starts_with(word);
        if (is_next) text_.remove_prefix(word.size());
        return is_next;
    }

    std::string word() {
        const std::string_view all = text_.substr(0, text_.find_first_of(" (),"));
        text_.remove_prefix(all.size());
        return std::string(all);
    }

    bool relation() {
        const std::int64_t left = sum();
        if (take(" >= ")) return left >= sum();
        if (take(" <= ")) return left <= sum();
        if (take(" > ")) return left > sum();
        if (take(" == ")) return left == sum();
        return take(" != ") && left != sum();
    }

    std::int64_t sum() {
        for (std::int64_t value = product();;) {
            if (take(" + "))
                value += product();
            else if (take(" - "))
                value -= product();
            else
                return value;
        }
    }

    /// Another requirement fails if a divisor is not positive.
    std::int64_t product() {
        for (std::int64_t value = factor();;) {
            if (take(" * "))
                value *= factor();
            else if (take(" / "))
                value /= std::max<std::int64_t>(factor(), 1);
            else if (take(" % "))
                value %= std::max<std::int64_t>(factor(), 1);
            else
                return value;
        }
    }

    std::int64_t call(const std::string& name) {
        if (name.empty()) return sum();
        if (name == "bytes") return 4 * std::ranges::find(kernel_.objects, word(), &Object::name)->size[0];
        const std::int64_t first = sum();
        if (take(", ")) return name == "min" ? std::min(first, sum()) : std::max(first, sum());
        if (first == 2) return 1;
        if (name == "get_num_groups") return kernel_.global.at(first) / kernel_.local.at(first);
        return (name == "get_global_size" ? kernel_.global : kernel_.local).at(first);
    }

    std::int64_t factor() {
        if (take("-")) return -factor();
        const std::string name = word();
        if (take("(")) {
            const std::int64_t value = call(name);
            take(")");
            return value;
        }
        const auto scalar = std::ranges::find(kernel_.scalars, name, &Scalar::name);
        return scalar != kernel_.scalars.end() ? scalar->value : std::stoll(name);
    }

    std::string_view text_;
    const Kernel& kernel_;
};

}  // namespace

bool holds_for(std::string_view requirement, const Kernel& kernel) {
    return Calculator(requirement, kernel).condition();
}

}  // namespace pixvet::property
