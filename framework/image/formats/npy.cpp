// NumPy's format: a signature, a version, the length of a header, that header as a Python dictionary, and the
// values. An array is rows by columns, with bands after that, and with pages before if it has four axes. One
// of fewer than two is a row. A file may have several arrays, end to end.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <pixvet/error.hpp>

#include "image/array_file.hpp"
#include "image/formats/all.hpp"
#include "image/formats/byte_cursor.hpp"
#include "image/sink.hpp"
#include "image/source.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

constexpr std::string_view npy_signature = "\x93NUMPY";
static_assert(std::endian::native == std::endian::little);

struct NpyArray {
    std::vector<std::int64_t> shape;
    RasterInfo info;
    std::int64_t pages = 1;
    bool is_big_endian = false;
    bool is_boolean = false;
    bool has_lone_band = false;  ///< on an axis of its own
    bool is_column_major = false;
    bool has_spare_axes = false;  ///< of length 1, which the writer leaves out
    std::uint64_t start = 0;

    /// Nothing if the file is too short.
    std::optional<std::uint64_t> end(ByteSource& source) const {
        std::uint64_t bytes = 0;
        if (__builtin_mul_overflow(info.bytes(), pages, &bytes) || !source.has(start, bytes))
            return std::nullopt;
        return start + bytes;
    }

    bool has_another_after(ByteSource& source) const {
        const std::optional<std::uint64_t> offset = end(source);
        return offset && source.part(*offset, npy_signature.size()) == npy_signature;
    }
};

/// The dictionary has only strings, booleans and tuples, which JSON spells in other ways.
Json npy_dictionary(std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == 'L'; });  // Python 2 marked its long integers
    for (const auto& [from, to] : {std::pair{"'", "\""},
                                   {"(", "["},
                                   {")", "]"},
                                   {",]", "]"},
                                   {",}", "}"},
                                   {"True", "true"},
                                   {"False", "false"}})
        text = replace_all(std::move(text), from, to);
    return Json::parse(text);
}

void set_type(const std::string& code, NpyArray& array) {
    array.is_big_endian = code.starts_with('>');
    array.is_boolean = code.ends_with("b1");
    const std::optional<SampleType> type =
        array.is_boolean  ? SampleType::u8
        : code.size() > 2 ? find_sample_type(code[1], parse_number<int>(code.substr(2)).value_or(0))
                          : std::nullopt;
    if (!type) throw CodecError("its values are not booleans, integers or floats of up to 64 bits");
    array.info.type = *type;
}

void take_as_image(NpyArray& array) {
    std::vector<std::int64_t> shape = array.shape;
    const std::string text = fmt::format("its shape is ({})", fmt::join(shape, ", "));
    if (shape.size() > 4) throw CodecError(text + ", and an image has up to four axes");
    array.has_spare_axes = shape.size() < 2 || (shape.size() > 2 && shape[shape.size() == 3 ? 2 : 0] == 1);
    while (shape.size() < 2) shape.insert(shape.begin(), 1);
    array.has_lone_band = shape.size() == 3 && shape[2] == 1;
    if (shape.size() == 2) shape.push_back(1);
    if (shape.size() == 3) shape.insert(shape.begin(), 1);
    if (shape[3] < 1 || shape[3] > max_bands)
        throw CodecError(fmt::format("{}, and the last axis, of bands, has 1 to {}", text, max_bands));
    if (shape[0] < 1 || shape[0] > max_pictures)
        throw CodecError(fmt::format("{}, and the first axis, of pages, has 1 to {}", text, max_pictures));
    array.pages = shape[0];
    array.info = {checked_size(shape[2], shape[1]), static_cast<int>(shape[3]), array.info.type};
}

NpyArray read_any_npy_header(ByteSource& source, std::uint64_t offset) {
    const std::string start = source.part(offset, 10'000);  // NumPy's own limit
    ByteCursor at(start, npy_signature.size());
    const std::uint32_t version = at.little_endian(2) & 0xFF;
    if (version < 1 || version > 3) throw CodecError(fmt::format("its version is {}", version));
    const std::string text(at.take(at.little_endian(version == 1 ? 2 : 4)));
    NpyArray array{.start = offset + start.size() - at.rest().size()};
    try {
        const Json dictionary = npy_dictionary(text);
        const Json& type = dictionary.at("descr");
        set_type(type.is_string() ? type.get<std::string>() : "", array);
        if (!dictionary.at("shape").is_array() ||
            !std::ranges::all_of(dictionary.at("shape"), &Json::is_number_unsigned))
            throw CodecError("its shape is not whole numbers");
        array.shape = dictionary.at("shape").get<std::vector<std::int64_t>>();
        array.is_column_major = dictionary.at("fortran_order");
    } catch (const Json::exception&) {
        throw CodecError("its header is damaged");
    }
    return array;
}

NpyArray read_npy_header(ByteSource& source, std::uint64_t offset) {
    NpyArray array = read_any_npy_header(source, offset);
    take_as_image(array);
    return array;
}

class NpyReader : public RowReader {
public:
    explicit NpyReader(ByteSource& source) : NpyReader(source, read_npy_header(source, 0), 0, {}) {
        std::size_t pages = array_.pages;
        try {
            for (NpyArray array = array_; pages <= max_pictures && array.has_another_after(source);
                 pages += array.pages - 1) {
                ++pages;
                array = read_npy_header(source, *array.end(source));
            }
        } catch (const CodecError&) {  // NOLINT(bugprone-empty-catch): next() says so
        }
        require_few_pictures(pages);
        roles.assign(pages, Role::page);
    }

    NpyReader(ByteSource& source, const NpyArray& array, std::int64_t page, std::string columns)
        : source_(source), array_(array), page_(page), columns_(std::move(columns)) {
        header.info = array.info;
        header.metadata.may_have_alpha = true;
        if (array.has_lone_band) header.metadata.band_names = {"Y"};
        if (array.is_column_major) header.why_not_streamed = "it is stored by columns";
    }

    void start() override {
        const std::optional<std::uint64_t> end = array_.end(source_);
        if (!end) throw CodecError(ends_early);
        const std::uint64_t bytes = *end - array_.start;
        if (array_.is_column_major && columns_.empty()) columns_ = source_.part(array_.start, bytes);
        if (array_.is_column_major && columns_.size() < bytes) throw CodecError(ends_early);
    }

    void read(std::span<std::byte> row) override {
        const std::size_t size = sample_bytes(header.info.type);
        if (array_.is_column_major)
            gather(row, size);
        else if (source_.read(array_.start + page_ * header.info.bytes() + y_ * row.size(), row) < row.size())
            throw CodecError(ends_early);
        ++y_;
        if (array_.is_big_endian) reverse_each(row, size);
        if (array_.is_boolean)
            for (std::byte& value : row) value = value == std::byte{0} ? value : std::byte{255};
    }

    std::unique_ptr<RowReader> next() override {
        if (page_ + 1 == array_.pages)
            return std::make_unique<NpyReader>(source_, read_npy_header(source_, array_.end(source_).value()),
                                               0, "");
        return std::make_unique<NpyReader>(source_, array_, page_ + 1, std::move(columns_));
    }

    std::vector<std::string> unwritable() override {
        std::vector<std::string> parts;
        if (array_.is_boolean) parts.emplace_back("its booleans");
        if (array_.has_spare_axes) parts.emplace_back("its axes of length 1");
        if (const auto end = array_.end(source_); end && source_.has(*end, 1))
            parts.emplace_back("what follows its array");
        return parts;
    }

private:
    void gather(std::span<std::byte> row, std::size_t size) const {
        const auto [width, height] = header.info.size;
        auto* target = reinterpret_cast<char*>(row.data());
        for (std::int64_t x = 0; x < width; ++x)
            for (std::int64_t band = 0; band < header.info.bands; ++band)
                target += columns_.copy(target, size,
                                        (((band * width + x) * height + y_) * array_.pages + page_) * size);
    }

    ByteSource& source_;
    NpyArray array_;
    std::int64_t page_;
    std::string columns_;
    std::int64_t y_ = 0;
};

std::string npy_header(SampleType type, const std::vector<std::size_t>& shape) {
    const int size = sample_bytes(type);
    std::string text =
        fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}", size == 1 ? '|' : '<',
                    to_string(type)[0], size, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    constexpr std::size_t alignment = 64;
    text.append(alignment - 1 - (npy_signature.size() + 4 + text.size()) % alignment, ' ') += '\n';
    return std::string(npy_signature) + little_endian_bytes(1, 2) + little_endian_bytes(text.size(), 2) +
           text;
}

class NpyWriter : public RowWriter {
public:
    NpyWriter(Sink& sink, const FileSpec& spec) : sink_(sink), info_(spec.info) {
        std::vector shape{info_.size.height, info_.size.width};
        if (info_.bands > 1 || spec.pages > 1 || !spec.metadata.band_names.empty())
            shape.push_back(info_.bands);
        if (spec.pages > 1) shape.insert(shape.begin(), spec.pages);
        if (shape.size() == 2) shape.erase(shape.begin(), shape.end() - info_.axes);
        sink.write(npy_header(info_.type, {shape.begin(), shape.end()}));
    }

    void write(std::span<const std::byte> row) override { sink_.write(row.data(), row.size()); }

    void next_page(const FileSpec& spec) override {
        if (spec.info != info_)
            throw CodecError(fmt::format("its pages must be alike, and {} follows {}", to_string(spec.info),
                                         to_string(info_)));
    }

private:
    Sink& sink_;
    RasterInfo info_;
};

}  // namespace

Value load_array(const std::filesystem::path& file) try {
    ByteSource source(file, std::uint64_t{1} << 31);
    if (source.part(0, npy_signature.size()) != npy_signature)
        throw CodecError("it is not in NumPy's format");
    const NpyArray array = read_any_npy_header(source, 0);
    Value value{array.info.type, {array.shape.begin(), array.shape.end()}};
    const std::size_t size = sample_bytes(value.type);
    std::size_t bytes = size;
    for (const std::size_t side : value.shape)
        if (__builtin_mul_overflow(bytes, side, &bytes)) throw CodecError(ends_early);
    if (!source.has(array.start, bytes)) throw CodecError(ends_early);
    value.bytes.resize(bytes);
    if (source.read(array.start, value.bytes) < bytes) throw CodecError(ends_early);
    if (array.is_big_endian) reverse_each(value.bytes, size);
    if (!array.is_column_major) return value;
    const std::vector<std::byte> columns = value.bytes;
    for (std::size_t from = 0; from < bytes / size; ++from) {
        std::size_t to = 0;
        for (std::size_t rest = from; const std::size_t side : value.shape) {
            to = to * side + rest % side;
            rest /= side;
        }
        std::copy_n(&columns[from * size], size, &value.bytes[to * size]);
    }
    return value;
} catch (const CodecError& error) {
    throw InputError(fmt::format("cannot read '{}': {}", file.string(), error.what()));
}

std::string encode_array(const Value& array) {
    return npy_header(array.type, array.shape)
        .append(reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size());
}

Codec npy_codec() {
    return {
        .name = "NumPy",
        .extensions = {".npy"},
        .holds_pages = true,
        .recognises = [](std::string_view start) { return start.starts_with(npy_signature); },
        .reader = make_reader<NpyReader>,
        .storage =
            [](const ImageInfo& info, const WriteOptions&) {
                return StoredForm{{info.size, info.layout, info.depth, Alpha::data}};
            },
        .holds = [](const RasterInfo&, const WriteOptions&) { return true; },
        .writer = make_writer<NpyWriter>,
    };
}

}  // namespace pixvet
