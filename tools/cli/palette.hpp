#pragma once

#include <cstdio>
#include <pixvet/diagnostic.hpp>
#include <string>

namespace pixvet::cli {

/// Gives text for one stream: in colour if that is a terminal, unless $NO_COLOR is set or $TERM is "dumb".
class Palette {
public:
    explicit Palette(std::FILE* stream);

    std::string show(const Diagnostic& diagnostic) const;
    std::string show(Verdict verdict) const;

private:
    bool has_colour_;
};

}  // namespace pixvet::cli
