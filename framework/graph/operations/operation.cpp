#include "graph/operations/operation.hpp"

#include <fmt/core.h>

#include "graph/filter_call.hpp"

namespace pixvet {

Operation::Operation(const std::function<Size(Size)>& resized)
    : dst(this, "dst", [this, resized](const Stage& stage) {
          ImageInfo info = stage.info(src);
          info.size = resized(info.size);
          return info;
      }) {}

void Operation::reference(Reference& /*reference*/) const {
    throw InputError("only the filter that declares an operation has a reference");
}

FilterUse use_of_operation(std::shared_ptr<const Filter> operation, const FilterUse& declarer) {
    const FilterEntry& outer = *declarer.entry;
    // A plugin may have a file of its own at any path.
    FilterEntry entry{.name = outer.name,
                      .filter = std::move(operation),
                      .files = is_built_in(outer) ? outer.files : &detail::kit_kernels()};
    return {.entry = std::make_shared<FilterEntry>(std::move(entry)),
            .text = declarer.text,
            .inputs = {"src"},
            .outputs = {"dst"}};
}

void require_count(std::int64_t value, int most, std::string_view what) {
    if (value < 1 || value > most)
        throw std::invalid_argument(fmt::format("{} is {}, and must be from 1 to {}", what, value, most));
}

}  // namespace pixvet
