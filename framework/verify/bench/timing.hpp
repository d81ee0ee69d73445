#pragma once

#include <functional>

namespace pixvet {

/// The milliseconds that one `start` takes, as the median of five batches of about 30 ms, each ended by
/// `wait`. One call comes first and is not counted. Work that takes seconds gets fewer batches.
double time_of(const std::function<void()>& start, const std::function<void()>& wait);

}  // namespace pixvet
