#include "image/writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "image/convert.hpp"
#include "image/formats/all.hpp"
#include "image/names.hpp"
#include "image/sink.hpp"
#include "support/bands.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

const Codec& codec_to_write(const fs::path& path, const WriteOptions& options) {
    const std::string extension = lower_case(!options.format.empty()   ? "." + options.format
                                             : path == standard_stream ? ".png"
                                                                       : path.extension().string());
    std::vector<std::string> known;
    for (const Codec& codec : codecs()) {
        if (codec.writer == nullptr) continue;
        if (std::ranges::count(codec.extensions, extension) > 0) return codec;
        known.push_back(codec.extensions[0].substr(options.format.empty() ? 0 : 1));
    }
    throw InputError(fmt::format(
        "cannot write {}: {} {}", name_of_output(path),
        options.format.empty() ? "its name must end in" : fmt::format("'{}' is not", options.format),
        join_words(known, "or")));
}

std::vector<std::string> pixel_losses(const ImageInfo& info, const StoredForm& storage) {
    const ImageInfo& stored = storage.info;
    std::vector<std::string> losses;
    if (has_colour(info.layout) && !has_colour(stored.layout)) losses.emplace_back("drops colour");
    if (has_alpha(info.layout) && !has_alpha(stored.layout)) losses.emplace_back("drops alpha");
    if (is_deeper(info.depth, stored.depth) && info.depth == Depth::f32)
        losses.emplace_back("clamps to 0..1");
    if (!storage.loss.empty())
        losses.push_back(storage.loss);
    else if (is_deeper(info.depth, stored.depth))
        losses.push_back(fmt::format("keeps only {} bits", 8 * channel_bytes(stored.depth)));
    return losses;
}

/// How one image goes into one file.
class Encoding {
public:
    Encoding(const fs::path& path, const ImageInfo& info, const Metadata& metadata,
             const WriteOptions& options)
        : codec(codec_to_write(path, options)), given(info), name_(name_of_output(path)) {
        const StoredForm storage = codec.storage(info, options);
        spec = {storage.info, metadata, options};
        std::vector<std::string> losses = pixel_losses(info, storage);
        std::string& profile = spec.metadata.icc_profile;
        if (!profile.empty() && !storage.keeps_profile) {
            losses.emplace_back("drops the colour profile");
            profile.clear();
        }
        if (metadata.resolution && !storage.keeps_resolution) losses.emplace_back("drops the resolution");
        if (!losses.empty()) notes.push_back(fmt::format("{} {}", codec.name, join_words(losses, "and")));
        if (!profile.empty() && !profile_fits(profile, spec.info.layout)) {
            notes.push_back(fmt::format("the {} colour profile is left out, since the file's pixels are {}",
                                        profile_space(profile).value_or("damaged"),
                                        has_colour(spec.info.layout) ? "RGB" : "gray"));
            profile.clear();
        }
        note_unused_options(storage);
    }

    void require_size() const {
        if (std::max(given.size.width, given.size.height) > codec.max_side)
            fail(fmt::format("{} is over the limit of {} a side", to_string(given.size), codec.max_side));
    }

    /// Does `work`, and puts the file's name to a codec's error.
    template <class Work>
    void naming(const Sink& sink, Work work) const {
        try {
            work();
        } catch (const CodecError& error) {
            sink.check();
            fail(error.what());
        } catch (const std::bad_alloc&) {
            throw SystemError(fmt::format("cannot write {}: {}", name_, no_memory));
        }
    }

    const Codec& codec;
    ImageInfo given;
    FileSpec spec;
    std::vector<std::string> notes;

private:
    [[noreturn]] void fail(const std::string& why) const {
        throw InputError(fmt::format("cannot write {} as {}: {}", name_, codec.name, why));
    }

    void note_unused_options(const StoredForm& storage) {
        const WriteOptions& options = spec.options;
        std::vector<std::string> unused;
        if (options.quality && !storage.uses_quality) unused.emplace_back("the quality");
        if (options.compression != Compression::usual && !storage.uses_compression)
            unused.push_back(fmt::format("the compression '{}'", to_string(options.compression)));
        if (options.level && !storage.uses_level) unused.emplace_back("the level of compression");
        if (!unused.empty())
            notes.push_back(fmt::format("{} ignores {}", codec.name, join_words(unused, "and")));
    }

    std::string name_;
};

/// A codec's writer that takes rows of any layout and depth.
class ConvertingWriter {
public:
    ConvertingWriter(const Encoding& encoding, const FileSpec& spec, Sink& sink)
        : encoding_(encoding), sink_(sink), rows_(encoding.codec.writer(sink, spec)) {
        if (encoding.spec.info != encoding.given) converted_.resize(spec.info.row_bytes());
    }

    void write(std::span<const std::byte> row) {
        if (!converted_.empty()) convert_row(encoding_.given, row, encoding_.spec.info, converted_);
        rows_->write(converted_.empty() ? row : converted_);
        sink_.check();
    }

    void finish() { rows_->finish(); }

private:
    const Encoding& encoding_;
    Sink& sink_;
    std::unique_ptr<RowWriter> rows_;
    std::vector<std::byte> converted_;
};

/// Writes a file of the rows `top`..`bottom`.
void encode_band(const Encoding& encoding, const ImageRows& image, int top, int bottom, Sink& sink) {
    FileSpec band{encoding.spec.info, top == 0 ? encoding.spec.metadata : Metadata{}, encoding.spec.options};
    band.info.size.height = bottom - top;
    ConvertingWriter writer(encoding, band, sink);
    std::vector<std::byte> row(image.info.row_bytes());
    for (int y = top; y < bottom; ++y) {
        image.copy_row(y, row);
        writer.write(row);
    }
    writer.finish();
}

void encode_into(Sink& sink, const Encoding& encoding, const ImageRows& image) {
    encoding.require_size();
    encoding.naming(sink, [&] {
        const int height = image.info.size.height;
        if (encoding.codec.join == nullptr || height <= band_rows || encoding.spec.options.one_thread)
            return encode_band(encoding, image, 0, height, sink);
        encoding.codec.join(sink, encoding.spec, map_bands(height, [&](int top, int bottom) {
                                Sink band;
                                encode_band(encoding, image, top, bottom, band);
                                return band.take();
                            }));
    });
}

}  // namespace

struct ImageWriter::State {
    State(const std::filesystem::path& path, Encoding chosen) : encoding(std::move(chosen)), sink(path) {
        encoding.require_size();
        encoding.naming(sink, [&] { rows.emplace(encoding, encoding.spec, sink); });
    }

    Encoding encoding;
    Sink sink;
    std::optional<ConvertingWriter> rows;
    std::size_t rows_left = encoding.given.size.height;
};

ImageWriter::ImageWriter(const fs::path& path, const ImageInfo& info, const Metadata& metadata,
                         const WriteOptions& options)
    : state_(std::make_unique<State>(path, Encoding(path, info, metadata, options))) {}

ImageWriter::ImageWriter(ImageWriter&&) noexcept = default;
ImageWriter& ImageWriter::operator=(ImageWriter&&) noexcept = default;
ImageWriter::~ImageWriter() = default;

void ImageWriter::write(std::span<const std::byte> rows) {
    State& state = *state_;
    const std::size_t row_bytes = state.encoding.given.row_bytes();
    if (rows.size() % row_bytes != 0 || rows.size() / row_bytes > state.rows_left)
        throw std::logic_error("an ImageWriter is given rows that its image does not have");
    state.encoding.naming(state.sink, [&] {
        for (; !rows.empty(); rows = rows.subspan(row_bytes), --state.rows_left)
            state.rows->write(rows.first(row_bytes));
    });
}

std::vector<std::string> ImageWriter::finish() {
    State& state = *state_;
    if (state.rows_left > 0 || !state.rows) throw std::logic_error("an ImageWriter is finished out of turn");
    state.encoding.naming(state.sink, [&] { state.rows->finish(); });
    state.rows.reset();
    state.sink.commit();
    return state.encoding.notes;
}

std::vector<std::string> save_file(const fs::path& path, const ImageRows& image, const Metadata& metadata,
                                   const WriteOptions& options) {
    const Encoding encoding(path, image.info, metadata, options);
    Sink sink(path);
    encode_into(sink, encoding, image);
    sink.commit();
    return encoding.notes;
}

std::string encode_file(const fs::path& path, const ImageRows& image, const Metadata& metadata,
                        const WriteOptions& options) {
    Sink sink;
    encode_into(sink, Encoding(path, image.info, metadata, options), image);
    return sink.take();
}

std::vector<std::string> notes_on_saving(const fs::path& path, const ImageInfo& info,
                                         const Metadata& metadata, const WriteOptions& options) {
    return Encoding(path, info, metadata, options).notes;
}

std::optional<std::string> loss_on_saving(const fs::path& path, const ImageInfo& info) {
    const std::vector<std::string> notes = notes_on_saving(path, info);
    return notes.empty() ? std::nullopt : std::optional(notes[0]);
}

std::optional<std::string> why_not_streamed_to(const fs::path& path, const WriteOptions& options) {
    const Codec& codec = codec_to_write(path, options);
    return codec.is_encoded_whole ? std::optional(codec.name + " is encoded whole") : std::nullopt;
}

void require_known_extension(const fs::path& path, const WriteOptions& options) {
    codec_to_write(path, options);
}

}  // namespace pixvet
