#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "exr.hpp"
#include "image/cicp.hpp"
#include "image/names.hpp"
#include "image/sink.hpp"

namespace pixvet {
namespace {

class SinkStream : public Imf::OStream {
public:
    explicit SinkStream(Sink& sink) : OStream(""), sink_(sink) {}

    void write(const char* bytes, int count) override { sink_.write(bytes, count); }
    std::uint64_t tellp() override { return sink_.offset(); }
    void seekp(std::uint64_t offset) override { sink_.seek(offset); }

private:
    Sink& sink_;
};

/// Files that are written one after another to a Spool, and read back.
class SpoolStream : public Imf::OStream, public Imf::IStream {
public:
    SpoolStream(Spool& spool, std::uint64_t start) : OStream(""), IStream(""), spool_(spool), start_(start) {}

    void write(const char* bytes, int count) override {
        if (!spool_.write(start_ + offset_, std::string_view(bytes, count))) throw CodecError(spool_error());
        offset_ += count;
    }
    bool read(char* bytes, int count) override {
        const std::span wanted = std::as_writable_bytes(std::span(bytes, count));
        if (spool_.read(start_ + offset_, wanted) != wanted.size()) throw CodecError(spool_error());
        offset_ += count;
        return true;
    }
    std::uint64_t tellp() override { return offset_; }
    std::uint64_t tellg() override { return offset_; }
    void seekp(std::uint64_t offset) override { offset_ = offset; }
    void seekg(std::uint64_t offset) override { offset_ = offset; }

private:
    Spool& spool_;
    std::uint64_t start_;
    std::uint64_t offset_ = 0;
};

/// Names under which the bands are read back in their order, and with their meaning.
std::vector<std::string> channel_names(const FileSpec& spec) {
    const int bands = spec.info.bands;
    std::vector<std::string> given = spec.metadata.band_names;
    given.resize(bands);
    std::vector<std::string> usual = usual_channels(bands > 4 && given[3] == "A" ? 4 : bands);
    if (spec.info.has_alpha(Alpha::data)) usual.back() = "data";
    usual.resize(bands);

    std::vector<std::string> names = given;
    for (int i = 0; i < bands; ++i)
        if (names[i].empty()) names[i] = usual[i].empty() ? fmt::format("band{:04}", i + 1) : usual[i];
    const auto is_unfit = [](const std::string& name) {
        return std::ssize(name) > Imf::Name::MAX_LENGTH || name.find('\0') != std::string::npos;
    };
    if (names == in_band_order(names) && std::ranges::adjacent_find(names) == names.end() &&
        std::ranges::none_of(names, is_unfit) &&
        (!spec.info.has_extra_band() || alpha_of(names) == spec.info.alpha))
        return names;
    if (bands <= 4) return usual;
    for (int i = 0; i < bands; ++i) {
        std::ranges::replace(given[i], '.', '_');
        names[i] = fmt::format("band{:04}{}{:.60}", i + 1, given[i].empty() ? "" : "_", given[i].c_str());
    }
    return names;
}

Imf::Header header_for(const FileSpec& spec) {
    Imf::Header header(spec.info.size.width, spec.info.size.height);
    insert_blocks(spec.metadata.annotations.blocks, header);
    const Compression method = spec.options.compression;
    header.compression() = method == Compression::none       ? Imf::NO_COMPRESSION
                           : method == Compression::packbits ? Imf::RLE_COMPRESSION
                                                             : Imf::ZIP_COMPRESSION;
    if (spec.options.level) header.zipCompressionLevel() = *spec.options.level;
    if (const ColourSpace& colour = spec.metadata.colour; !colour.empty()) {
        const auto xy =
            colour.cicp ? primaries_of(*colour.cicp) : colour.chromaticities.value_or(srgb_primaries);
        const auto point = [&](int i) { return Imath::V2f(xy[2 * i], xy[2 * i + 1]); };
        Imf::addChromaticities(header, {point(1), point(2), point(3), point(0)});
    }
    if (const auto& resolution = spec.metadata.resolution) {
        Imf::addXDensity(header, resolution->x);
        header.pixelAspectRatio() = resolution->y / resolution->x;
    }
    return header;
}

/// All the headers of a file come before its pixels. So each of several pages is first a file of its own,
/// whose compressed lines are copied at the end.
class ExrWriter : public RowWriter {
public:
    ExrWriter(Sink& sink, const FileSpec& spec) : file_(sink), size_(spec.info.size) { begin(spec); }

    void write(std::span<const std::byte> row) override {
        std::ranges::copy(row, row_.begin());
        calling_exr([&] { page_->writePixels(); });
    }

    void next_page(const FileSpec& spec) override {
        if (spec.info.size != size_)  // they share a display window
            throw CodecError(fmt::format("its pages must have one size, and {} follows {}",
                                         to_string(spec.info.size), to_string(size_)));
        begin(spec);
    }

    void finish() override {
        page_.reset();
        if (!spooled_.empty()) calling_exr([&] { join_pages(); });
    }

private:
    void begin(const FileSpec& spec) {
        page_.reset();
        row_.resize(spec.info.row_bytes());
        const Imf::PixelType type = spec.info.type == SampleType::f16   ? Imf::HALF
                                    : spec.info.type == SampleType::u32 ? Imf::UINT
                                                                        : Imf::FLOAT;
        calling_exr([&] {
            Imf::Header header = header_for(spec);
            Imf::FrameBuffer frame;
            char* first = reinterpret_cast<char*>(row_.data());
            for (const std::string& name : channel_names(spec)) {
                header.channels().insert(name, Imf::Channel(type));
                frame.insert(name, Imf::Slice(type, first, spec.info.pixel_bytes(), 0));
                first += sample_bytes(spec.info.type);
            }
            if (spec.pages == 1)
                page_.emplace(file_, header, 0);
            else
                page_.emplace(spooled_.emplace_back(spool_, spool_.size()), header, 0);
            page_->setFrameBuffer(frame);
            headers_.push_back(std::move(header));
        });
    }

    void join_pages() {
        for (std::size_t i = 0; i < headers_.size(); ++i) {
            headers_[i].setType(Imf::SCANLINEIMAGE);
            if (!headers_[i].hasName()) headers_[i].setName(fmt::format("page{}", i + 1));
        }
        Imf::MultiPartOutputFile parts(file_, headers_.data(), static_cast<int>(headers_.size()), false, 0);
        for (int i = 0; i < parts.parts(); ++i) {
            spooled_[i].seekg(0);
            Imf::InputFile page(spooled_[i], 0);
            Imf::OutputPart(parts, i).copyPixels(page);
        }
    }

    SinkStream file_;
    Size size_;
    Spool spool_;
    std::deque<SpoolStream> spooled_;
    std::vector<Imf::Header> headers_;
    std::vector<std::byte> row_;
    std::optional<Imf::OutputFile> page_;  // which writes its table of lines when it is destroyed
};

}  // namespace

std::unique_ptr<RowWriter> exr_writer(Sink& sink, const FileSpec& spec) {
    return std::make_unique<ExrWriter>(sink, spec);
}

}  // namespace pixvet
