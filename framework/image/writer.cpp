#include "image/writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "image/names.hpp"
#include "support/bands.hpp"

namespace pixvet {
namespace {

/// A file of the rows `top`..`bottom`.
std::string encode_band(const Encoding& encoding, const ImageRows& image, int top, int bottom) {
    FileSpec band{encoding.spec.info, top == 0 ? encoding.spec.metadata : Metadata{}, encoding.spec.options};
    band.info.size.height = bottom - top;
    Sink sink;
    const std::unique_ptr<RowWriter> writer = encoding.codec->writer(sink, band);
    std::vector<std::byte> row(image.info.row_bytes());
    std::vector<std::byte> converted;
    for (int y = top; y < bottom; ++y) {
        image.copy_row(y, row);
        writer->write(encoding.stored_row(row, converted));
    }
    writer->finish();
    return sink.take();
}

}  // namespace

/// Does `work`, and puts the file's name to a codec's error.
template <class Work>
void ImageWriter::naming(Work work) {
    try {
        work();
    } catch (const CodecError& error) {
        sink_.check();
        encoding_->fail(error.what());
    } catch (const std::bad_alloc&) {
        throw SystemError(fmt::format("cannot write {}: {}", sink_.name(), no_memory));
    }
}

void ImageWriter::begin(Encoding encoding) {
    if (rows_left_ > 0 || ++pages_begun_ > pages_) throw std::logic_error("a page is begun out of turn");
    const Size size = encoding.given.size;
    if (std::max(size.width, size.height) > encoding.codec->max_side)
        encoding.fail(
            fmt::format("{} is over the limit of {} a side", to_string(size), encoding.codec->max_side));
    encoding.spec.pages = pages_;
    encoding_ = std::move(encoding);
    rows_left_ = size.height;
    if (rows_) naming([&] { rows_->next_page(encoding_->spec); });
}

void ImageWriter::write(std::span<const std::byte> rows) {
    const std::size_t row_bytes = encoding_.value().given.row_bytes();
    if (rows.size() % row_bytes != 0 || rows.size() / row_bytes > rows_left_)
        throw std::logic_error("an ImageWriter is given rows that its image does not have");
    naming([&] {
        if (!rows_) rows_ = encoding_->codec->writer(sink_, encoding_->spec);
        for (; !rows.empty(); rows = rows.subspan(row_bytes), --rows_left_) {
            rows_->write(encoding_->stored_row(rows.first(row_bytes), converted_));
            sink_.check();
        }
    });
}

void ImageWriter::write(const ImageRows& image) {
    const Encoding& encoding = encoding_.value();
    const int height = image.info.size.height;
    if (encoding.codec->join != nullptr && height > band_rows && !encoding.spec.options.one_thread) {
        rows_left_ = 0;
        return naming([&] {
            encoding.codec->join(sink_, encoding.spec, map_bands(height, [&](int top, int bottom) {
                                     return encode_band(encoding, image, top, bottom);
                                 }));
        });
    }
    std::vector<std::byte> row(image.info.row_bytes());
    for (int y = 0; y < height; ++y) {
        image.copy_row(y, row);
        write(row);
    }
}

void ImageWriter::end() {
    if (rows_left_ > 0 || pages_begun_ < pages_)
        throw std::logic_error("an ImageWriter is finished out of turn");
    if (rows_) naming([&] { rows_->finish(); });
    rows_.reset();
}

void ImageWriter::finish() {
    end();
    sink_.commit();
}

std::string ImageWriter::take() {
    end();
    return sink_.take();
}

std::vector<std::string> save_file(const std::filesystem::path& path, const ImageRows& image,
                                   const Metadata& metadata, const WriteOptions& options) {
    const Encoding encoding(path, image.info, metadata, options);
    ImageWriter writer(path);
    writer.begin(encoding);
    writer.write(image);
    writer.finish();
    return encoding.notes();
}

std::string encode_file(const std::filesystem::path& path, const ImageRows& image, const Metadata& metadata,
                        const WriteOptions& options) {
    ImageWriter writer;
    writer.begin({path, image.info, metadata, options});
    writer.write(image);
    return writer.take();
}

}  // namespace pixvet
