#include "verify/sweep/pattern.hpp"

namespace pixvet {
namespace {

struct Words {
    std::string_view name;
    std::string_view summary;
    std::string_view advice;
};

Words words_for(Pattern pattern) {
    switch (pattern) {
        case Pattern::border:
            return {"border", "only at the border",
                    "the kernel and the reference differ on what lies beyond the edges: check the sampler's "
                    "address mode and any clamping. OpenCV's default is reflect101, which no sampler has"};
        case Pattern::half_pixel:
            return {"half-pixel", "shifted by half a pixel",
                    "a pixel's centre is at (x + 0.5f, y + 0.5f): check the coordinates of each linear read"};
        case Pattern::transposed:
            return {"transposed", "transposed",
                    "x and y have changed places: check coordinates, offsets and tables of weights"};
        case Pattern::channels_swapped:
            return {"channels-swapped", "channels swapped",
                    "kernels and references both see R, G, B, A, and not OpenCV's usual B, G, R: check "
                    "swizzles and the order of weights"};
        case Pattern::scaled_255:
            return {"scaled-255", "scaled by 255",
                    "white is 1 in read_imagef, in write_imagef and in the reference, at every depth: look "
                    "for a 255"};
        case Pattern::nan:
            return {"nan", "NaN from finite input",
                    "look for 0/0, as on a black pixel, and for sqrt, log, pow or acos outside its domain"};
        case Pattern::unwritten:
            return {"unwritten", "unwritten pixel",
                    "write every pixel of each output and temporary on every path: look for an early return"};
        case Pattern::group_size:
            return {"work-group-size", "depends on the work-group size",
                    "use get_global_id and get_local_size in place of an assumed size, or declare "
                    "reqd_work_group_size"};
    }
    return {};
}

}  // namespace

std::string_view name_of(Pattern pattern) {
    return words_for(pattern).name;
}

std::string_view summary_of(Pattern pattern) {
    return words_for(pattern).summary;
}

std::string_view advice_on(Pattern pattern) {
    return words_for(pattern).advice;
}

}  // namespace pixvet
