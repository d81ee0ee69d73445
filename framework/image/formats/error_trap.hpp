#pragma once

#include <array>
#include <csetjmp>
#include <cstdio>

#include "image/rows.hpp"

namespace pixvet {

/// Turns the errors of libpng and libjpeg, whose handlers must leave by longjmp, into CodecError.
class ErrorTrap {
public:
    /// `calls` may be abandoned at any library call, so it must own nothing that has a destructor.
    template <class Calls>
    void run(Calls calls) {
        if (setjmp(return_point_) != 0) throw CodecError(cause_.data());
        calls();
    }

    /// For a library's callback, inside run().
    [[noreturn]] void fail(const char* cause) {
        std::snprintf(cause_.data(), cause_.size(), "%s", cause);
        std::longjmp(return_point_, 1);
    }

private:
    std::jmp_buf return_point_{};
    std::array<char, 256> cause_{};
};

}  // namespace pixvet
