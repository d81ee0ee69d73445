#pragma once

#include <cctype>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace pixvet::testing {

using Texts = std::vector<std::string>;

/// Random choices that are the same with every compiler and library, and a grammar on top of them.
class Dice {
public:
    explicit Dice(unsigned seed) : random_(seed) {}

    int number(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }
    bool chance(int one_in) { return number(1, one_in) == 1; }
    std::string one_of(const Texts& texts) { return texts[random_() % texts.size()]; }

    void rule(const std::string& name, std::function<std::string()> make) { rules_[name] = std::move(make); }
    void rule(const std::string& name, const Texts& choices) {
        rules_[name] = [this, choices] { return one_of(choices); };
    }

    /// Replaces each `$name`, from the left, by what that rule gives. A name has letters and nothing else.
    std::string expand(std::string_view text) {
        std::string result;
        for (std::size_t at = 0; at < text.size();) {
            if (text[at++] != '$') {
                result += text[at - 1];
                continue;
            }
            std::string name;
            while (at < text.size() && std::isalpha(text[at]) != 0) name += text[at++];
            result += expand(rules_.at(name)());
        }
        return result;
    }

private:
    std::mt19937 random_;
    std::map<std::string, std::function<std::string()>> rules_;
};

}  // namespace pixvet::testing
