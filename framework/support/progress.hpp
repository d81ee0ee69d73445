#pragma once

#include <cstdint>
#include <string>

#include "support/stopwatch.hpp"

namespace pixvet {

/// A line such as "sobel: 3 of 144 runs" on standard error, if that is a terminal. It is wiped at the end of
/// the scope.
class ProgressLine {
public:
    ProgressLine(std::string prefix, std::string unit);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { wipe(); }

    void show(std::int64_t done, std::int64_t total);

    /// Makes way for other output.
    void wipe();

private:
    std::string prefix_;
    std::string unit_;
    bool is_terminal_;
    std::int64_t permille_ = -1;
    int width_ = 0;
};

/// The same with a bar, the rate and the time left, redrawn at most ten times a second.
class ProgressBar {
public:
    /// `total` is 0 if it is not known, and then there is only the count and the rate.
    ProgressBar(std::size_t total, std::string unit);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { wipe(); }

    void show(std::size_t done);
    void wipe();

    double seconds() const { return stopwatch_.milliseconds() / 1000; }

private:
    std::size_t total_;
    std::string unit_;
    bool is_terminal_;
    Stopwatch stopwatch_;
    double drawn_at_ = 0;
    std::size_t width_ = 0;  // of what is on the screen
    // The rate counts from the first that ends, which has also paid for the builds.
    std::size_t first_done_ = 0;
    double first_at_ = 0;
};

}  // namespace pixvet
