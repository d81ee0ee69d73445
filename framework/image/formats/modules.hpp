#pragma once

#include "image/rows.hpp"

namespace pixvet {

/// The part of a Codec that calls a library which is slow to load. Each folder of framework/codecs has one.
struct CodecModule {
    decltype(Codec::reader) reader = nullptr;
    decltype(Codec::writer) writer = nullptr;
};

}  // namespace pixvet

/// What such a module exports.
extern "C" [[gnu::visibility("default")]] const pixvet::CodecModule pixvet_codec_module;
