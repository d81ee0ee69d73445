#pragma once

#include <jxl/decode_cxx.h>
#include <jxl/resizable_parallel_runner_cxx.h>

#include <string_view>

#include "image/metadata.hpp"

namespace pixvet {

/// One pass of libjxl over a file's bytes, which must outlive it. It leaves the pixels as they are stored,
/// and throws CodecError.
class JxlPass {
public:
    /// `events` are those that advance() is to stop at.
    JxlPass(std::string_view file, int events, std::size_t threads = 1);

    JxlDecoder* get() const { return decoder_.get(); }

    JxlDecoderStatus advance();
    void advance_to(JxlDecoderStatus event);

    /// After JXL_DEC_COLOR_ENCODING.
    ColourSpace colour(JxlColorProfileTarget target) const;

private:
    JxlResizableParallelRunnerPtr threads_ = JxlResizableParallelRunnerMake(nullptr);
    JxlDecoderPtr decoder_ = JxlDecoderMake(nullptr);
};

/// Throws unless a call succeeded.
void require(JxlDecoderStatus status);

Annotations jxl_annotations(std::string_view file);

}  // namespace pixvet
