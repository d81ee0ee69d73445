#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>
#include <pixvet/kit/params.hpp>

#include "image/names.hpp"
#include "support/text.hpp"

namespace pixvet {

OutputRule like_both(const ReadOnlyImage& first, const ReadOnlyImage& second) {
    return [&first, &second](const Stage& stage) {
        const Size one = stage.info(first).size;
        if (const Size two = stage.info(second).size; one != two)
            throw InputError(fmt::format(
                "its inputs must have one size, but '{}' is {} and '{}' is {}; resize, crop or pad one",
                first.name, to_string(one), second.name, to_string(two)));
        return stage.info(first);
    };
}

OutputRule sized(const ReadOnlyImage& input, const Param<int>& width, const Param<int>& height) {
    return [&input, &width, &height](const Stage& stage) {
        ImageInfo info = stage.info(input);
        if (stage[width] != 0) info.size.width = stage[width];
        if (stage[height] != 0) info.size.height = stage[height];
        return info;
    };
}

std::vector<double> list_of(const Stage& stage, const Param<std::vector<double>>& param,
                            const std::vector<std::size_t>& lengths) {
    std::vector<double> items = stage[param];
    if (std::ranges::count(lengths, items.size()) > 0) return items;
    std::vector<std::string> words;
    words.reserve(lengths.size());
    for (const std::size_t length : lengths) words.push_back(std::to_string(length));
    throw InputError(
        fmt::format("'{}' takes {} numbers, and not {}", param.name, join_words(words, "or"), items.size()));
}

}  // namespace pixvet
