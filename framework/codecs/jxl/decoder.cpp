#include "decoder.hpp"

#include <jxl/version.h>

#include "image/cicp.hpp"
#include "image/formats/byte_cursor.hpp"
#include "support/any_of.hpp"

namespace pixvet {
namespace {

/// Before libjxl 0.9, the functions of colour take a pixel format that they do not use.
template <class Function, class... Arguments>
JxlDecoderStatus ask_colour(Function function, const JxlDecoder* decoder, Arguments... arguments) {
    if constexpr (JPEGXL_NUMERIC_VERSION < JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0))
        return function(decoder, nullptr, arguments...);
    else
        return function(decoder, arguments...);
}

/// Nothing if only a profile can say it.
std::optional<ColourSpace> named_space(const JxlColorEncoding& said) {
    const bool is_gray = said.color_space == JXL_COLOR_SPACE_GRAY;
    if (!is_gray && said.color_space != JXL_COLOR_SPACE_RGB) return std::nullopt;
    if (said.transfer_function == JXL_TRANSFER_FUNCTION_GAMMA) {
        if (is_gray) return ColourSpace{.gamma = said.gamma};
        return ColourSpace{.gamma = said.gamma,
                           .chromaticities = {{said.white_point_xy[0], said.white_point_xy[1],
                                               said.primaries_red_xy[0], said.primaries_red_xy[1],
                                               said.primaries_green_xy[0], said.primaries_green_xy[1],
                                               said.primaries_blue_xy[0], said.primaries_blue_xy[1]}}};
    }
    // libjxl's numbers are H.273's, but that has another for P3 with a white of D65.
    const int primaries = is_gray ? 1 : said.primaries == JXL_PRIMARIES_P3 ? 12 : said.primaries;
    const CodePoints points{static_cast<std::uint8_t>(primaries),
                            static_cast<std::uint8_t>(said.transfer_function), 0, 1};
    if (said.white_point != JXL_WHITE_POINT_D65 || !is_known(points)) return std::nullopt;
    return points == CodePoints{1, 13, 0, 1} ? ColourSpace{} : ColourSpace{.cicp = points};
}

/// After JXL_DEC_BOX. Leaves the event that follows the box in `event`.
std::string box_content(JxlPass& pass, JxlDecoderStatus& event) {
    constexpr std::size_t longest = std::size_t{64} << 20;
    std::string bytes;
    do {
        if (bytes.size() >= longest) throw CodecError("a box of its metadata is over 64 MiB");
        const std::size_t done = bytes.size();
        bytes.resize(2 * done + 4096);
        require(JxlDecoderSetBoxBuffer(pass.get(), reinterpret_cast<std::uint8_t*>(&bytes[done]),
                                       bytes.size() - done));
        event = pass.advance();
        bytes.resize(bytes.size() - JxlDecoderReleaseBoxBuffer(pass.get()));
    } while (event == JXL_DEC_BOX_NEED_MORE_OUTPUT);
    return bytes;
}

}  // namespace

void require(JxlDecoderStatus status) {
    if (status != JXL_DEC_SUCCESS) throw CodecError("it is damaged, or uses a feature that libjxl lacks");
}

JxlPass::JxlPass(std::string_view file, int events, std::size_t threads) {
    if (!decoder_ || !threads_) throw std::bad_alloc();
    JxlResizableParallelRunnerSetThreads(threads_.get(), threads);
    require(JxlDecoderSetParallelRunner(get(), JxlResizableParallelRunner, threads_.get()));
    require(JxlDecoderSubscribeEvents(get(), events));
    require(JxlDecoderSetKeepOrientation(get(), JXL_TRUE));
    require(JxlDecoderSetRenderSpotcolors(get(), JXL_FALSE));
    require(JxlDecoderSetInput(get(), reinterpret_cast<const std::uint8_t*>(file.data()), file.size()));
}

JxlDecoderStatus JxlPass::advance() {
    const JxlDecoderStatus event = JxlDecoderProcessInput(decoder_.get());
    if (event == JXL_DEC_NEED_MORE_INPUT) throw CodecError(ends_early);
    if (event == JXL_DEC_ERROR) require(event);
    return event;
}

void JxlPass::advance_to(JxlDecoderStatus event) {
    if (advance() != event) require(JXL_DEC_ERROR);
}

ColourSpace JxlPass::colour(JxlColorProfileTarget target) const {
    JxlColorEncoding said;
    if (ask_colour(JxlDecoderGetColorAsEncodedProfile, get(), target, &said) == JXL_DEC_SUCCESS)
        if (const std::optional<ColourSpace> space = named_space(said)) return *space;
    std::size_t size = 0;
    require(ask_colour(JxlDecoderGetICCProfileSize, get(), target, &size));
    std::string profile(size, '\0');
    require(ask_colour(JxlDecoderGetColorAsICCProfile, get(), target,
                       reinterpret_cast<std::uint8_t*>(profile.data()), size));
    return {.icc_profile = std::move(profile)};
}

Annotations jxl_annotations(std::string_view file) {
    Annotations found;
    if (!file.starts_with('\0')) return found;  // a bare codestream has no boxes
    JxlPass pass(file, JXL_DEC_BOX);
    JxlDecoderCloseInput(pass.get());
    require(JxlDecoderSetDecompressBoxes(pass.get(), JXL_TRUE));
    for (JxlDecoderStatus event = pass.advance(); event == JXL_DEC_BOX;) {
        std::string type(4, '\0');
        require(JxlDecoderGetBoxType(pass.get(), type.data(), JXL_TRUE));
        if (is_any_of(type, "JXL ", "ftyp", "jbrd", "free") || type.starts_with("jxl")) {
            event = pass.advance();
            continue;
        }
        std::string bytes = box_content(pass, event);
        if (type == "Exif" && found.exif.empty()) {
            ByteCursor at(bytes);
            at.take(at.big_endian(4));  // what comes before its TIFF header
            found.exif = at.rest();
        } else if (type == "xml " && found.xmp.empty()) {
            found.xmp = std::move(bytes);
        } else {
            found.blocks.push_back({type, std::move(bytes)});
        }
    }
    return found;
}

}  // namespace pixvet
