#pragma once

#include <ImfHeader.h>
#include <ImfIO.h>

#include <new>
#include <string>
#include <vector>

#include "image/rows.hpp"

namespace pixvet {

std::unique_ptr<RowReader> exr_reader(ByteSource& source);
std::unique_ptr<RowWriter> exr_writer(Sink& sink, const FileSpec& spec);

/// A file has its channels in alphabetical order. Bands go layer by layer, each with colour and alpha first.
std::vector<std::string> in_band_order(std::vector<std::string> channels);

/// Those of gray or RGB, with or without alpha. None for over four bands.
std::vector<std::string> usual_channels(int bands);

/// What the last of two or four bands is, or of more the one named "A".
Alpha alpha_of(const std::vector<std::string>& bands);

/// The attributes that say nothing of how the pixels are stored, and differ from the defaults.
std::vector<Annotations::Block> attribute_blocks(const Imf::Header& header);
void insert_blocks(const std::vector<Annotations::Block>& blocks, Imf::Header& header);

/// An address from which the library reaches `first` by going `offset` bytes.
inline char* origin_of(std::byte* first, std::int64_t offset) {
    return reinterpret_cast<char*>(reinterpret_cast<std::uintptr_t>(first) - offset);  // NOLINT(*-int-to-ptr)
}

/// Does `work`, and makes a CodecError of what the library throws.
template <class Work>
auto calling_exr(Work work) {
    try {
        return work();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        const std::string_view text = error.what();
        constexpr std::string_view file_name = "\"\". ";  // which comes before the cause
        const std::size_t at = text.rfind(file_name);
        throw CodecError(
            std::string(at == std::string_view::npos ? text : text.substr(at + file_name.size())));
    }
}

}  // namespace pixvet
