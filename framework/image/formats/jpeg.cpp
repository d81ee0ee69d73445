#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

// Needs <cstdio> first.
#include <jpeglib.h>

// Needs <jpeglib.h> first, whose version decides how the messages are numbered.
#include <jerror.h>

#include "image/formats/all.hpp"
#include "image/formats/cmyk.hpp"
#include "image/formats/damaged.hpp"
#include "image/formats/error_trap.hpp"
#include "image/formats/exif.hpp"
#include "image/formats/jpeg_annotations.hpp"
#include "image/formats/jpeg_bands.hpp"
#include "image/sink.hpp"
#include "image/source.hpp"
#include "support/bands.hpp"

namespace pixvet {
namespace {

// JFIF's units of density.
constexpr int per_inch = 1;
constexpr int per_centimetre = 2;

ErrorTrap& trap_of(j_common_ptr jpeg) {
    return *static_cast<ErrorTrap*>(jpeg->client_data);
}

/// Where libjpeg takes its input from.
struct JpegInput : jpeg_source_mgr {
    JpegInput(ByteSource& file, std::uint64_t start) : jpeg_source_mgr{}, source(file), cursor(file, start) {
        init_source = term_source = [](j_decompress_ptr) {};
        fill_input_buffer = fill;
        skip_input_data = skip;
        resync_to_restart = jpeg_resync_to_restart;
    }

    static boolean fill(j_decompress_ptr jpeg) {
        auto& input = *static_cast<JpegInput*>(jpeg->src);
        std::string_view bytes = input.cursor.peek();
        input.cursor.skip(bytes.size());
        if (bytes.empty()) {
            // Huffman's decoder warns if the marker comes too soon. The arithmetic one goes on with zeros.
            if (input.lacks_end || jpeg->arith_code || !input.source.failure().empty())
                trap_of(reinterpret_cast<j_common_ptr>(jpeg)).fail(ends_early);
            input.lacks_end = true;
            bytes = "\xFF\xD9";
        }
        input.next_input_byte = reinterpret_cast<const JOCTET*>(bytes.data());
        input.bytes_in_buffer = bytes.size();
        return TRUE;
    }

    static void skip(j_decompress_ptr jpeg, long count) {
        if (count <= 0) return;
        auto& input = *static_cast<JpegInput*>(jpeg->src);
        const std::size_t buffered = std::min<std::size_t>(count, input.bytes_in_buffer);
        input.next_input_byte += buffered;
        input.bytes_in_buffer -= buffered;
        input.cursor.skip(count - buffered);
    }

    /// Whether the last `count` bytes are what cameras leave after a scan: a few strays, or padding. More is
    /// the rest of a scan that damage has ended too soon.
    bool follows_padding(std::size_t count) noexcept {
        constexpr int most_strays = 16;
        std::array<std::byte, 4096> bytes{};
        const std::uint64_t end = cursor.offset() - bytes_in_buffer;
        count = std::min({count, bytes.size(), end});
        const std::span<std::byte> last(bytes.data(), count);
        source.read(end - count, last);
        return std::ranges::count_if(last, [](std::byte byte) {
                   return byte != std::byte{0} && byte != std::byte{0xFF};
               }) <= most_strays;
    }

    ByteSource& source;
    SourceCursor cursor;
    bool lacks_end = false;  ///< so it has been given an end marker
};

[[noreturn]] void on_jpeg_error(j_common_ptr jpeg) {
    const auto* input = jpeg->is_decompressor
                            ? static_cast<JpegInput*>(reinterpret_cast<j_decompress_ptr>(jpeg)->src)
                            : nullptr;
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    trap_of(jpeg).fail(input != nullptr && input->lacks_end ? ends_early : message.data());
}

/// After most warnings libjpeg makes up pixels. A few are habits of real encoders, and lose nothing.
void on_message(j_common_ptr common, int level) {
    constexpr std::array harmless = {JWRN_ADOBE_XFORM, JWRN_BOGUS_ICC, JWRN_JFIF_MAJOR, JWRN_NOT_SEQUENTIAL};
    const bool warning = level < 0;
    if (!warning || std::ranges::count(harmless, common->err->msg_code) > 0) return;
    if (common->err->msg_code == JWRN_EXTRANEOUS_DATA) {
        const auto* jpeg = reinterpret_cast<j_decompress_ptr>(common);
        auto& input = *static_cast<JpegInput*>(jpeg->src);
        // With no marker after them, zeros may stand for data that never came.
        if (jpeg->input_scan_number == 0 ||
            (!input.lacks_end && input.follows_padding(common->err->msg_parm.i[0])))
            return;
    }
    on_jpeg_error(common);
}

/// Owns libjpeg's state for one file.
template <class Struct>
struct JpegState {
    JpegState() {
        jpeg.err = jpeg_std_error(&errors);
        errors.error_exit = on_jpeg_error;
        errors.emit_message = on_message;
        jpeg.client_data = &trap;
    }
    JpegState(const JpegState&) = delete;
    JpegState& operator=(const JpegState&) = delete;
    ~JpegState() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&jpeg)); }

    ErrorTrap trap;
    jpeg_error_mgr errors{};
    Struct jpeg{};
};

using JpegPictures = std::shared_ptr<const std::vector<JpegPicture>>;

std::unique_ptr<RowReader> later_jpeg_picture(ByteSource& source, const JpegPictures& pictures,
                                              std::size_t index);

class JpegReader : public RowReader, JpegState<jpeg_decompress_struct> {
public:
    explicit JpegReader(ByteSource& source)
        : JpegReader(source, std::make_shared<std::vector<JpegPicture>>(1), 0) {
        if (!has_index_) return;
        pictures_ = std::make_shared<std::vector<JpegPicture>>(indexed_jpeg_pictures(source));
        roles.clear();
        for (const JpegPicture& picture : *pictures_) roles.push_back(picture.role);
    }

    JpegReader(ByteSource& source, JpegPictures pictures, std::size_t index)
        : pictures_(std::move(pictures)), index_(index), input_(source, pictures_->at(index).start) {
        bool has_several_scans = false;
        trap.run([&] {
            jpeg_create_decompress(&jpeg);
            jpeg.progress = &progress_;
            jpeg.src = &input_;
            jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);
            jpeg_save_markers(&jpeg, JPEG_APP0 + 2, 0xFFFF);
            jpeg_read_header(&jpeg, TRUE);
            has_several_scans = jpeg_has_multiple_scans(&jpeg) != 0;
        });
        if (jpeg.out_color_space == JCS_UNKNOWN) throw CodecError("it is not gray, RGB or CMYK");
        header.info = {checked_size(jpeg.image_width, jpeg.image_height),
                       jpeg.out_color_space == JCS_GRAYSCALE ? Layout::gray : Layout::rgb, Depth::u8};
        if (has_several_scans) header.why_not_streamed = "it is progressive";
        read_metadata();
        if (jpeg.out_color_space == JCS_CMYK) {
            unconverted_ = header;
            cmyk_converter_.emplace(header);
            cmyk_.resize(std::size_t{4} * jpeg.image_width);
        }
    }

    void search_for_pictures() override {
        if (pictures_->size() > 1) return;
        pictures_ = std::make_shared<std::vector<JpegPicture>>(joined_jpeg_pictures(input_.source));
        roles.assign(pictures_->size(), Role::page);
    }

    void leave_unconverted() override {
        if (!cmyk_converter_) return;
        cmyk_converter_.reset();
        header = unconverted_;
        header.info = {header.info.size, 4, SampleType::u8};
        header.metadata.band_names.resize(4);
    }

    bool shrink(int factor) override {
        if (jpeg.out_color_space == JCS_CMYK) return false;
        jpeg.scale_num = 1;
        jpeg.scale_denom = factor;
        trap.run([&] { jpeg_calc_output_dimensions(&jpeg); });
        header.info.size = checked_size(jpeg.output_width, jpeg.output_height);
        return true;
    }

    Annotations annotations() override {
        std::vector<std::string> lost;
        return read_annotations(lost);
    }

    std::vector<std::string> unwritable() override {
        std::vector<std::string> parts;
        read_annotations(parts);
        if (jpeg.out_color_space == JCS_CMYK) parts.emplace_back("its inks");
        if (!header.metadata.resolution && jpeg.X_density != jpeg.Y_density)
            parts.emplace_back("the shape of its pixels");
        if (index_ == 0 && has_jpeg_trailer(input_.source, *pictures_))
            parts.emplace_back("what follows its end");
        return parts;
    }

    std::unique_ptr<RowReader> next() override {
        return later_jpeg_picture(input_.source, pictures_, index_ + 1);
    }

    void start() override {
        trap.run([&] { jpeg_start_decompress(&jpeg); });
        const auto is_whole = [](int missing_bits) { return missing_bits == 0; };
        for (int c = 0; c < jpeg.num_components; ++c) {
            if (jpeg.comp_info[c].quant_table == nullptr)
                throw CodecError(input_.lacks_end ? ends_early : "a channel has no data");
            if (input_.lacks_end && jpeg.progressive_mode &&
                !std::ranges::all_of(jpeg.coef_bits[c], is_whole))
                throw CodecError(ends_early);
        }
    }

    void read(std::span<std::byte> row) override {
        auto* samples = reinterpret_cast<JSAMPROW>(cmyk_converter_ ? cmyk_.data() : row.data());
        trap.run([&] {
            jpeg_read_scanlines(&jpeg, &samples, 1);
            if (jpeg.output_scanline == jpeg.output_height) jpeg_finish_decompress(&jpeg);
        });
        // Such files store the light that an ink leaves.
        if (jpeg.out_color_space == JCS_CMYK && jpeg.saw_Adobe_marker)
            for (std::byte& sample : cmyk_converter_ ? std::span(cmyk_) : row) sample = ~sample;
        if (cmyk_converter_) cmyk_converter_->to_rgb(cmyk_, row);
    }

private:
    /// A scan of a few bytes costs a pass over the whole image. Real files have about ten.
    static void limit_scans(j_common_ptr common) {
        if (reinterpret_cast<j_decompress_ptr>(common)->input_scan_number > 500)
            trap_of(common).fail("it has more than 500 scans");
    }

    Annotations read_annotations(std::vector<std::string>& lost) {
        return jpeg_annotations(outline_jpeg(input_.source, (*pictures_)[index_].start, true).segments, lost);
    }

    void read_metadata() {
        if (jpeg.saw_JFIF_marker && (jpeg.density_unit == per_inch || jpeg.density_unit == per_centimetre))
            header.metadata.resolution =
                resolution_from(jpeg.X_density, jpeg.Y_density, jpeg.density_unit == per_inch ? 1 : 1 / 2.54);
        std::vector<std::string_view> exif;
        for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
            const std::string_view body(reinterpret_cast<const char*>(marker->data), marker->data_length);
            if (body.starts_with(exif_signature)) exif.push_back(body);
            if (body.starts_with(mpf_signature)) has_index_ = true;
            if (body.starts_with("ICC_PROFILE"))
                header.metadata.colour.icc_profile = "?";  // unless its parts add up
        }
        JOCTET* profile = nullptr;
        unsigned length = 0;
        trap.run([&] { jpeg_read_icc_profile(&jpeg, &profile, &length); });
        const std::unique_ptr<JOCTET, void (*)(void*)> owner(profile, std::free);
        if (profile != nullptr)
            header.metadata.colour.icc_profile.assign(reinterpret_cast<char*>(profile), length);
        for (const std::string_view body : exif) apply_exif(body, header);
        if (jpeg.out_color_space == JCS_CMYK && profile == nullptr && !exif.empty())
            header.metadata.colour = {};
    }

    JpegPictures pictures_;
    std::size_t index_;
    bool has_index_ = false;
    StoredHeader unconverted_;
    JpegInput input_;
    jpeg_progress_mgr progress_{.progress_monitor = limit_scans};
    std::optional<CmykConverter> cmyk_converter_;
    std::vector<std::byte> cmyk_;  ///< one row
};

std::unique_ptr<RowReader> later_jpeg_picture(ByteSource& source, const JpegPictures& pictures,
                                              std::size_t index) {
    try {
        return std::make_unique<JpegReader>(source, pictures, index);
    } catch (const CodecError& error) {
        return std::make_unique<DamagedPicture>(
            error, [&source, pictures, index] { return later_jpeg_picture(source, pictures, index + 1); });
    }
}

/// Where libjpeg puts its output, a block at a time.
struct JpegOutput : jpeg_destination_mgr {
    explicit JpegOutput(Sink& file) : jpeg_destination_mgr{}, sink(file) {
        init_destination = [](j_compress_ptr jpeg) { flush(jpeg, 0); };
        empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
            flush(jpeg, block_bytes);
            return TRUE;
        };
        term_destination = [](j_compress_ptr jpeg) { flush(jpeg, block_bytes - jpeg->dest->free_in_buffer); };
    }

    static void flush(j_compress_ptr jpeg, std::size_t count) {
        auto& output = *static_cast<JpegOutput*>(jpeg->dest);
        output.sink.write(output.block.data(), count);
        output.next_output_byte = output.block.data();
        output.free_in_buffer = block_bytes;
    }

    static constexpr std::size_t block_bytes = 16384;
    std::array<JOCTET, block_bytes> block{};
    Sink& sink;
};

class JpegWriter : public RowWriter, JpegState<jpeg_compress_struct> {
public:
    JpegWriter(Sink& sink, const FileSpec& spec) : output_(sink) {
        const ImageInfo info = spec.info.image();
        const std::string& profile = spec.metadata.colour.icc_profile;
        const std::vector<JpegSegment> segments = jpeg_segments_of(spec);
        trap.run([&] {
            jpeg_create_compress(&jpeg);
            jpeg.dest = &output_;
            jpeg.image_width = info.size.width;
            jpeg.image_height = info.size.height;
            jpeg.input_components = channel_count(info.layout);
            jpeg.in_color_space = has_colour(info.layout) ? JCS_RGB : JCS_GRAYSCALE;
            jpeg_set_defaults(&jpeg);
            jpeg_set_quality(&jpeg, spec.options.quality.value_or(usual_jpeg_quality), TRUE);
            jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = chroma_step(spec);
            // The same bytes as join_jpeg_bands() makes.
            if (info.size.height > band_rows) jpeg.restart_interval = restart_interval(spec);
            if (spec.metadata.resolution) set_density(*spec.metadata.resolution);
            jpeg_start_compress(&jpeg, TRUE);
            for (const JpegSegment& segment : segments)
                jpeg_write_marker(&jpeg, segment.marker, reinterpret_cast<const JOCTET*>(segment.body.data()),
                                  segment.body.size());
            if (!profile.empty())
                jpeg_write_icc_profile(&jpeg, reinterpret_cast<const JOCTET*>(profile.data()),
                                       profile.size());
        });
    }

    void write(std::span<const std::byte> row) override {
        auto* samples = reinterpret_cast<JSAMPROW>(const_cast<std::byte*>(row.data()));  // only read
        trap.run([&] { jpeg_write_scanlines(&jpeg, &samples, 1); });
    }

    void finish() override {
        trap.run([&] { jpeg_finish_compress(&jpeg); });
    }

private:
    /// JFIF has whole numbers of 16 bits, so it takes the unit in which they are nearer.
    void set_density(const Resolution& resolution) {
        const auto whole = [](double value) { return std::clamp(std::round(value), 1.0, 65535.0); };
        const auto error = [&](double unit) {
            return std::abs(whole(resolution.x / unit) * unit - resolution.x) +
                   std::abs(whole(resolution.y / unit) * unit - resolution.y);
        };
        const double unit = error(1) <= error(2.54) + 1e-3 ? 1 : 2.54;
        jpeg.density_unit = unit == 1 ? per_inch : per_centimetre;
        jpeg.X_density = static_cast<UINT16>(whole(resolution.x / unit));
        jpeg.Y_density = static_cast<UINT16>(whole(resolution.y / unit));
    }

    JpegOutput output_;
};

StoredForm jpeg_storage(const ImageInfo& info, const WriteOptions& options) {
    return {.info = {info.size, has_colour(info.layout) ? Layout::rgb : Layout::gray, Depth::u8},
            .keeps_profile = true,
            .keeps_resolution = true,
            .keeps_exif = true,
            .uses_quality = true,
            .uses_compression = options.compression == Compression::jpeg};
}

}  // namespace

Codec jpeg_codec() {
    return {
        .name = "JPEG",
        .extensions = {".jpg", ".jpeg", ".jpe", ".jfif"},
        .max_side = JPEG_MAX_DIMENSION,
        .recognises = [](std::string_view file) { return file.starts_with("\xFF\xD8"); },
        .reader = make_reader<JpegReader>,
        .storage = jpeg_storage,
        .writer = make_writer<JpegWriter>,
        .join = join_jpeg_bands,
    };
}

}  // namespace pixvet
