#pragma once

#include <pixvet/filter.hpp>
#include <string_view>

// A file says what its numbers mean: their colour space, their type and the names of their bands. An output
// file says the same, unless a filter on the way derives from one of these as well as from Filter:
//
//     struct Gamma : Filter, NeedsWhite {

namespace pixvet {

namespace detail {
struct MeaningState;
}

/// What is known of the numbers that a filter writes. It begins as that of its inputs.
class PIXVET_API Meaning {
public:
    explicit Meaning(detail::MeaningState& state) : state_(&state) {}

    /// Throws InputError unless the numbers are fractions of white. Signed and 32-bit integers are not.
    void require_white() const;
    bool is_signed_integer() const;
    /// Whether the colour space has the curve of PQ or HLG.
    bool is_high_dynamic_range() const;

    /// The output is stored with its own depth, and not with the input file's type, such as int16.
    void forget_type();
    void forget_band_names();
    void forget_colour_space();

    /// The colours go from one encoding to another, named as `colorspace` names them or in any other way. The
    /// colour space is set aside until a filter goes back to the encoding in which the file had them.
    void reencode(std::string_view from, std::string_view to);

private:
    detail::MeaningState* state_;
};

struct PIXVET_API ChangesMeaning {
    virtual ~ChangesMeaning() = default;
    virtual void change(const Stage& stage, Meaning& meaning) const = 0;
};

/// The filter is of no use for values beyond black and white, so a file that has no white is an error.
struct PIXVET_API NeedsWhite : ChangesMeaning {
    void change(const Stage& /*stage*/, Meaning& meaning) const override { meaning.require_white(); }
};

/// Each pixel of its output is a pixel of its input, so that samples which no image can hold, such as 64-bit
/// integers, are kept exactly. The filter may be given the pixels' indices in place of their values.
struct PIXVET_API MovesPixels {};

/// The filter shrinks its one input, so a JPEG may be decoded at a smaller size for a lossy output.
struct PIXVET_API MakesThumbnails {
    virtual ~MakesThumbnails() = default;
    /// A filter with its values, which gives nearly this stage's result from an input whose pixels are each
    /// the mean of `factor` by `factor`. Empty if there is none.
    virtual std::string for_shrunk_input(const Stage& stage, int factor) const = 0;
};

/// Some parameters of the filter, which has one input, are code values as a file stores them. A file that
/// states its own white, such as 4095, is scaled to a full depth as it is read.
struct PIXVET_API CountsCodeValues {
    virtual ~CountsCodeValues() = default;
    /// A filter with its values, which gives this stage's result from codes whose `stated_white` has become
    /// white.
    virtual std::string for_scaled_input(const Stage& stage, int stated_white) const = 0;
};

/// Its inputs are pictures, so one that names no colour space is sRGB, and not plain numbers.
struct PIXVET_API MixesPictures {};

}  // namespace pixvet
