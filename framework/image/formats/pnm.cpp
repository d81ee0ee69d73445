// Netpbm's formats. P1, P2 and P3 are bits, gray and RGB as text, P4, P5 and P6 the same in binary, and P7 is
// PAM, which names its fields and may have any number of bands. A file may be several of them, end to end.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "image/formats/all.hpp"
#include "image/formats/byte_cursor.hpp"
#include "image/formats/cmyk.hpp"
#include "image/names.hpp"
#include "image/sink.hpp"
#include "image/source.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

bool is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

bool is_pnm(std::string_view start) {
    return start.size() > 2 && start[0] == 'P' && start[1] >= '1' && start[1] <= '7' &&
           (is_blank(start[2]) || start[2] == '#');
}

constexpr const char* pnm_comment = "#";
constexpr const char* pam_tuple_type = "TUPLTYPE";
constexpr std::string_view pam_alpha = "_ALPHA";

class PnmReader : public RowReader {
public:
    explicit PnmReader(ByteSource& source) : PnmReader(source, 0) {
        try {
            for (auto start = find_next(); start; start = PnmReader(source, *start).find_next()) {
                roles.push_back(Role::page);
                if (roles.size() > max_pictures) break;
            }
        } catch (const CodecError&) {  // NOLINT(bugprone-empty-catch): next() says so
        }
        require_few_pictures(roles.size());
    }

    PnmReader(ByteSource& source, std::uint64_t start) : source_(source), file_(source, start) {
        kind_ = word().at(1) - '0';
        if (kind_ == 7) {
            read_named_fields();
        } else {
            const std::int64_t width = number();
            header.info.size = checked_size(width, number());
            header.info.bands = kind_ % 3 == 0 ? 3 : 1;
            if (!has_bits()) most_ = number();
        }
        if (most_ < 1 || most_ > 65535) throw CodecError(fmt::format("its white is {}", most_));
        header.info.type = most_ > 255 ? SampleType::u16 : SampleType::u8;
        if (most_ != 255 && most_ != 65535) header.stated_white = static_cast<int>(most_);
        if (has_bits()) header.variant = "PBM";
        stored_info_ = header.info;
        if (has_inks()) {
            header.info.bands -= 1;
            header.metadata.band_names.clear();
            inks_.emplace(header);
        }
        if (kind_ > 3) {
            skip_comment();
            // One blank comes before the pixels, unless a Windows program has made two of it.
            end_ = file_.offset() + 1 + stored_row_bytes() * header.info.size.height;
            const bool has_two = file_.peek().starts_with('\r') && source.part(file_.offset(), 2) == "\r\n" &&
                                 (is_pnm(source.part(end_ + 1, 3)) || source.size() == end_ + 1);
            file_.skip(has_two ? 2 : 1);
            end_ += has_two ? 1 : 0;
        }
        pixels_ = file_.offset();
    }

    std::unique_ptr<RowReader> next() override {
        const std::optional<std::uint64_t> start = find_next();
        if (!start) throw CodecError(ends_early);
        return std::make_unique<PnmReader>(source_, *start);
    }

    void leave_unconverted() override {
        inks_.reset();
        header = {.info = {stored_info_.size, stored_info_.bands, stored_info_.type}};
        describe_tuples();
    }

    Annotations annotations() override {
        Annotations found{.blocks = comments_};
        if (!tuple_type_.empty() && !has_inks() && !names_usual_tuples())
            found.blocks.push_back({pam_tuple_type, fmt::format("{} {}", stored_info_.bands, tuple_type_)});
        return found;
    }

    std::vector<std::string> unwritable() override {
        std::vector<std::string> parts;
        if (!has_bits() && most_ != 255 && most_ != 65535)
            parts.push_back(fmt::format("its maximum value of {}", most_));
        if (has_inks()) parts.emplace_back("its inks");
        if (source_.has(after_pixels(), 1) && !find_next()) parts.emplace_back("what follows its end");
        return parts;
    }

    void start() override {
        if (!source_.has(0, end_)) throw CodecError(ends_early);
        if (inks_) ink_row_.resize(stored_info_.row_bytes());
    }

    void read(std::span<std::byte> row) override {
        read_samples(inks_ ? ink_row_ : row);
        if (inks_) inks_->to_rgb(ink_row_, row);
    }

private:
    void read_samples(std::span<std::byte> row) {
        if (kind_ <= 3) return fill(row, [&](std::size_t) { return has_bits() ? digit() : number(); });
        const bool is_plain = most_ == 255 || most_ == 65535;
        if (!is_plain) stored_.resize(stored_row_bytes());
        if (!file_.read(is_plain ? row : stored_)) throw CodecError(ends_early);
        if (is_plain) return reverse_each(row, channel_bytes(header.info.depth()));
        const auto byte = [&](std::size_t i) { return std::to_integer<int>(stored_[i]); };
        fill(row, [&](std::size_t i) {
            return has_bits()    ? byte(i / 8) >> (7 - i % 8) & 1
                   : most_ > 255 ? byte(2 * i) << 8 | byte(2 * i + 1)
                                 : byte(i);
        });
    }

    /// Where the first thing that is no blank lies. Text ends at a letter.
    std::uint64_t after_pixels() {
        if (!source_.has(end_, 1)) return end_;
        SourceCursor rest(source_, std::max(pixels_, end_));
        for (bool is_comment = false; !rest.peek().empty();) {
            const std::string_view bytes = rest.peek();
            for (std::size_t i = 0; i < bytes.size(); ++i) {
                const char c = bytes[i];
                if (kind_ <= 3) is_comment = c == '#' || (is_comment && c != '\n' && c != '\r');
                if (kind_ <= 3 ? c > '9' && !is_comment : !is_blank(c)) return rest.offset() + i;
            }
            rest.skip(bytes.size());
        }
        return rest.offset();
    }

    std::optional<std::uint64_t> find_next() {
        const std::uint64_t start = after_pixels();
        return is_pnm(source_.part(start, 3)) ? std::optional(start) : std::nullopt;
    }

    bool has_inks() const {
        return tuple_type_ == (stored_info_.bands == 4 ? "CMYK" : "CMYK_ALPHA") &&
               stored_info_.bands / 2 == 2;
    }
    bool has_bits() const { return kind_ == 1 || kind_ == 4; }
    std::size_t stored_row_bytes() const {
        return has_bits() ? (header.info.size.width + 7) / 8 : stored_info_.row_bytes();
    }

    template <class Sample>
    void fill(std::span<std::byte> row, Sample sample) const {
        const std::size_t size = channel_bytes(header.info.depth());
        const std::int64_t full = size == 1 ? 255 : 65535;
        for (std::size_t i = 0; i < row.size() / size; ++i) {
            const std::int64_t value = sample(i);
            if (value < 0 || value > most_)
                throw CodecError(fmt::format("it has the value {}, and its white is {}", value, most_));
            const std::uint16_t scaled = has_bits() ? full * (1 - value) : (value * full + most_ / 2) / most_;
            if (size == 1)
                row[i] = static_cast<std::byte>(scaled);
            else
                std::memcpy(&row[2 * i], &scaled, 2);
        }
    }

    std::string rest_of_line() {
        std::string text;
        for (; !file_.peek().empty() && file_.peek()[0] != '\n' && file_.peek()[0] != '\r'; file_.skip(1))
            text += file_.peek()[0];
        return text;
    }

    void skip_comment() {
        if (!file_.peek().starts_with('#')) return;
        const std::string line = rest_of_line();
        if (pixels_ == 0) comments_.push_back({pnm_comment, line.substr(1)});
    }

    /// The first character of the next word, which is not taken.
    char find_word() {
        for (;; file_.skip(1)) {
            skip_comment();
            if (file_.peek().empty()) throw CodecError(ends_early);
            if (!is_blank(file_.peek()[0])) return file_.peek()[0];
        }
    }

    std::string word() {
        constexpr std::size_t longest = 64;
        find_word();
        std::string text;
        for (; text.size() < longest && !file_.peek().empty(); file_.skip(1)) {
            const char c = file_.peek()[0];
            if (is_blank(c) || c == '#') break;
            text += c;
        }
        return text;
    }

    std::int64_t number() {
        const std::optional<std::int64_t> value = parse_number<std::int64_t>(word());
        if (!value) throw CodecError("it has something else where a number belongs");
        return *value;
    }

    /// Bits need nothing between them.
    std::int64_t digit() {
        const char c = find_word();
        file_.skip(1);
        if (c != '0' && c != '1') throw CodecError("it has something else where a bit belongs");
        return c - '0';
    }

    void read_named_fields() {
        std::int64_t width = 0;
        std::int64_t height = 0;
        std::int64_t channels = 0;
        most_ = 0;
        for (std::string name = word(); name != "ENDHDR"; name = word()) {
            if (name == "WIDTH") width = number();
            if (name == "HEIGHT") height = number();
            if (name == "DEPTH") channels = number();
            if (name == "MAXVAL") most_ = number();
            if (name == pam_tuple_type)
                tuple_type_.append(tuple_type_.empty() ? "" : " ").append(trim(rest_of_line()));
        }
        if (channels < 1 || channels > max_bands)
            throw CodecError(fmt::format("it has {} channels, and the limit is {}", channels, max_bands));
        header.info = {checked_size(width, height), static_cast<int>(channels), SampleType::u8};
        describe_tuples();
    }

    std::string_view kind_of_tuples() const {
        const std::string_view type = tuple_type_;
        return type.substr(0, type.size() - (type.ends_with(pam_alpha) ? pam_alpha.size() : 0));
    }

    bool names_usual_tuples() const {
        return std::ranges::count(std::array{"BLACKANDWHITE", "GRAYSCALE", "RGB"}, kind_of_tuples()) > 0;
    }

    /// Bands beyond those that the type of tuple has are data.
    void describe_tuples() {
        RasterInfo& info = header.info;
        const bool is_rgb = kind_of_tuples() == "RGB";
        const bool ends_in_alpha = tuple_type_.ends_with(pam_alpha) && info.bands > (is_rgb ? 3 : 1);
        info.alpha = ends_in_alpha ? Alpha::straight : Alpha::data;
        if (info.bands <= 2 || (info.bands <= 4 && (is_rgb || tuple_type_.empty()))) return;
        std::vector<std::string>& names = header.metadata.band_names;
        if (is_rgb) names = {"R", "G", "B"};
        names.resize(info.bands);
        if (ends_in_alpha) names.back() = "A";
    }

    ByteSource& source_;
    SourceCursor file_;
    int kind_ = 0;
    std::int64_t most_ = 1;
    std::uint64_t pixels_ = 0;  // where they begin, once the header is read
    std::uint64_t end_ = 0;     // of binary pixels
    std::string tuple_type_;
    std::vector<Annotations::Block> comments_;
    RasterInfo stored_info_;
    std::vector<std::byte> stored_;
    std::optional<CmykConverter> inks_;
    std::vector<std::byte> ink_row_;
};

enum class PnmKind { any, bits, gray, colour, pam };

std::string tuple_type_for(const FileSpec& spec) {
    const RasterInfo& info = spec.info;
    const std::vector<std::string>& names = spec.metadata.band_names;
    const bool is_rgb = info.bands >= 3 && (names.empty() ? info.bands <= 4 : names[0] == "R");
    const bool ends_in_alpha = names.empty() ? info.has_alpha(Alpha::straight) : names.back() == "A";
    const std::string bands = fmt::format("{} ", info.bands);
    for (const auto& [name, text] : spec.metadata.annotations.blocks)
        if (name == pam_tuple_type && text.starts_with(bands) && text.ends_with(pam_alpha) == ends_in_alpha)
            return text.substr(bands.size());
    return std::string(is_rgb ? "RGB" : "GRAYSCALE").append(ends_in_alpha ? pam_alpha : "");
}

template <PnmKind Kind>
class PnmWriter : public RowWriter {
public:
    PnmWriter(Sink& sink, const FileSpec& spec) : sink_(sink), size_(channel_bytes(spec.info.depth())) {
        const auto [width, height] = spec.info.size;
        const int channels = spec.info.bands;
        const double most = white(spec.info.depth());
        sink.write(Kind == PnmKind::pam    ? "P7\n"
                   : Kind == PnmKind::bits ? "P4\n"
                   : channels == 1         ? "P5\n"
                                           : "P6\n");
        for (const auto& [name, text] : spec.metadata.annotations.blocks)
            if (name == pnm_comment) sink.write(name + text + '\n');
        if (Kind == PnmKind::pam)
            sink.write(fmt::format("WIDTH {}\nHEIGHT {}\nDEPTH {}\nMAXVAL {}\nTUPLTYPE {}\nENDHDR\n", width,
                                   height, channels, most, tuple_type_for(spec)));
        else if (Kind == PnmKind::bits)
            sink.write(fmt::format("{} {}\n", width, height));
        else
            sink.write(fmt::format("{} {}\n{}\n", width, height, most));
    }

    void write(std::span<const std::byte> row) override {
        if (Kind == PnmKind::bits) {
            stored_.assign((row.size() + 7) / 8, std::byte{0});
            for (std::size_t x = 0; x < row.size(); ++x)
                stored_[x / 8] |= (~row[x] & std::byte{0x80}) >> (x % 8);
        } else {
            stored_.assign(row.begin(), row.end());
            reverse_each(stored_, size_);
        }
        sink_.write(stored_.data(), stored_.size());
    }

private:
    Sink& sink_;
    std::size_t size_;
    std::vector<std::byte> stored_;
};

template <PnmKind Kind>
StoredForm pnm_storage(const ImageInfo& info, const WriteOptions& /*options*/) {
    if (Kind == PnmKind::bits) return {{info.size, Layout::gray, Depth::u8}, "keeps only 1 bit"};
    const bool colour = Kind == PnmKind::colour || (Kind != PnmKind::gray && has_colour(info.layout));
    return {{info.size, layout_with(colour, Kind == PnmKind::pam && has_alpha(info.layout)),
             integer_depth(info.depth), info.alpha == Alpha::data ? Alpha::data : Alpha::straight}};
}

bool pam_holds(const RasterInfo& info, const WriteOptions& /*options*/) {
    return (info.type == SampleType::u8 || info.type == SampleType::u16) &&
           info.alpha != Alpha::premultiplied;
}

template <PnmKind Kind>
Codec pnm_codec(const std::string& name) {
    return {
        .name = name,
        .extensions = {"." + lower_case(name)},
        .read_as = "PNM",
        .recognises = is_pnm,
        .reader = Kind == PnmKind::any ? make_reader<PnmReader> : nullptr,
        .storage = pnm_storage<Kind>,
        .holds = Kind == PnmKind::pam ? pam_holds : nullptr,
        .writer = make_writer<PnmWriter<Kind>>,
    };
}

}  // namespace

std::vector<Codec> pnm_codecs() {
    return {pnm_codec<PnmKind::any>("PNM"), pnm_codec<PnmKind::bits>("PBM"), pnm_codec<PnmKind::gray>("PGM"),
            pnm_codec<PnmKind::colour>("PPM"), pnm_codec<PnmKind::pam>("PAM")};
}

}  // namespace pixvet
