#include "support/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace pixvet {
namespace {

std::size_t terminal_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string as_clock(double seconds) {
    const long whole = std::lround(std::ceil(seconds));
    return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                        : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

ProgressLine::ProgressLine(std::string prefix, std::string unit)
    : prefix_(std::move(prefix)), unit_(std::move(unit)), is_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressLine::show(std::int64_t done, std::int64_t total) {
    const std::int64_t permille = 1000 * done / total;
    if (!is_terminal_ || std::exchange(permille_, permille) == permille) return;
    const std::string line = fmt::format("{}{} of {} {}", prefix_, done, total, unit_);
    width_ = static_cast<int>(line.size());
    fmt::print(stderr, "\r{}", line);
}

void ProgressLine::wipe() {
    if (width_ > 0) std::fprintf(stderr, "\r%*s\r", width_, "");
    width_ = 0;
    permille_ = -1;
}

ProgressBar::ProgressBar(std::size_t total, std::string unit)
    : total_(total), unit_(std::move(unit)), is_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(std::size_t done) {
    const double now = seconds();
    if (first_done_ == 0) {
        first_done_ = done;
        first_at_ = now;
    }
    if (!is_terminal_ || (width_ > 0 && now - drawn_at_ < 0.1 && done != total_)) return;
    drawn_at_ = now;

    constexpr std::size_t cells = 24;
    std::string line = total_ == 0
                           ? fmt::format("{} {}", done, unit_)
                           : fmt::format("[{:<{}}] {} of {} {}", std::string(cells * done / total_, '#'),
                                         cells, done, total_, unit_);
    if (done > first_done_) {
        const double rate = static_cast<double>(done - first_done_) / (now - first_at_);
        line += fmt::format(", {:.{}f} a second", rate, rate < 1 ? 2 : rate < 100 ? 1 : 0);
        if (total_ > 0) line += fmt::format(", {} left", as_clock(static_cast<double>(total_ - done) / rate));
    }
    // A line that wraps cannot be drawn over.
    const std::size_t room = terminal_columns() - 1;
    if (line.size() > room && total_ > 0) line.erase(0, cells + 3);
    width_ = std::min(std::max(width_, line.size()), room);
    line.resize(width_, ' ');
    fmt::print(stderr, "\r{}", line);
}

void ProgressBar::wipe() {
    if (width_ > 0) std::fprintf(stderr, "\r%*s\r", static_cast<int>(width_), "");
    width_ = 0;
}

}  // namespace pixvet
