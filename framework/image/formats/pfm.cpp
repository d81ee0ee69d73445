// The Portable Float Map: "PF" or "Pf", the width and the height, a scale whose sign gives the byte order,
// one blank, and rows of floats from the bottom up. Another picture may follow.

#include <fmt/core.h>

#include <cmath>

#include "image/formats/all.hpp"
#include "image/formats/byte_cursor.hpp"
#include "image/sink.hpp"
#include "image/source.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

constexpr std::string_view blanks = " \t\r\n";

bool is_pfm(std::string_view file) {
    return file.size() > 2 && (file.starts_with("PF") || file.starts_with("Pf")) &&
           blanks.find(file[2]) != std::string_view::npos;
}

class PfmReader : public RowReader {
public:
    explicit PfmReader(ByteSource& source) : PfmReader(source, 0) {
        for (std::uint64_t at = after_; is_pfm(source.part(at, 3));) {
            if (std::ssize(roles) == max_pictures) throw CodecError("it has too many pictures");
            roles.push_back(Role::page);
            try {
                at = PfmReader(source, at).after_;
            } catch (const CodecError&) {
                break;  // it fails again when that page is asked for
            }
        }
    }

    PfmReader(ByteSource& source, std::uint64_t offset) : source_(source), start_(source.part(offset, 1024)) {
        const auto width = take<std::int64_t>();
        const auto height = take<std::int64_t>();
        scale_ = take<double>();
        if (scale_ == 0 || !std::isfinite(scale_)) throw CodecError("its scale does not give a byte order");
        header.info = {checked_size(width, height), start_[1] == 'F' ? Layout::rgb : Layout::gray,
                       Depth::f32};
        after_ = offset + start_.size() - rest_.size() + 1 + header.info.bytes();
        if (rest_.starts_with("\r\n") && (source.size() == after_ + 1 || is_pfm(source.part(after_ + 1, 3))))
            ++after_;
        end_ = after_;
    }

    void start() override {
        if (!source_.has(0, after_)) throw CodecError(ends_early);
    }

    void read(std::span<std::byte> row) override {
        end_ -= row.size();
        if (source_.read(end_, row) < row.size()) throw CodecError(ends_early);
        if (scale_ > 0) reverse_each(row, sizeof(float));
    }

    std::unique_ptr<RowReader> next() override { return std::make_unique<PfmReader>(source_, after_); }

    std::vector<std::string> unwritable() override {
        std::vector<std::string> parts;
        if (std::abs(scale_) != 1) parts.emplace_back("its scale");
        if (start_.find('#') < start_.size() - rest_.size()) parts.emplace_back("its comments");
        if (source_.has(after_, 1) && !is_pfm(source_.part(after_, 3)))
            parts.emplace_back("what follows its pixels");
        return parts;
    }

private:
    template <class T>
    T take() {
        std::size_t begin = rest_.find_first_not_of(blanks);
        while (begin != std::string_view::npos && rest_[begin] == '#')  // a comment, as libvips writes
            begin = rest_.find_first_not_of(blanks, rest_.find('\n', begin));
        const std::size_t end = rest_.find_first_of(blanks, begin);
        if (end == std::string_view::npos) throw CodecError(ends_early);
        const std::optional<T> number = parse_number<T>(rest_.substr(begin, end - begin));
        if (!number) throw CodecError("its header lacks a number");
        rest_.remove_prefix(end);
        return *number;
    }

    ByteSource& source_;
    std::string start_;
    std::string_view rest_ = std::string_view(start_).substr(2);
    double scale_ = 0;
    std::uint64_t after_ = 0;  // the picture
    std::uint64_t end_ = 0;    // of the next row
};

class PfmWriter : public RowWriter {
public:
    PfmWriter(Sink& sink, const FileSpec& spec) : sink_(sink) {
        const auto [width, height] = spec.info.size;
        sink.write(
            fmt::format("P{}\n{} {}\n-1.0\n", has_colour(spec.info.layout()) ? 'F' : 'f', width, height));
        end_ = sink.offset() + spec.info.row_bytes() * height;
    }

    void write(std::span<const std::byte> row) override {
        end_ -= row.size();
        sink_.seek(end_);
        sink_.write(row.data(), row.size());
    }

private:
    Sink& sink_;
    std::uint64_t end_ = 0;  // of the next row
};

StoredForm pfm_storage(const ImageInfo& info, const WriteOptions& /*options*/) {
    return {{info.size, has_colour(info.layout) ? Layout::rgb : Layout::gray, Depth::f32}};
}

}  // namespace

Codec pfm_codec() {
    return {
        .name = "PFM",
        .extensions = {".pfm"},
        .recognises = is_pfm,
        .reader = make_reader<PfmReader>,
        .storage = pfm_storage,
        .writer = make_writer<PfmWriter>,
    };
}

}  // namespace pixvet
