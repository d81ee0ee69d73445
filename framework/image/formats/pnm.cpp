// Netpbm's formats. P1, P2 and P3 are bits, gray and RGB as text, P4, P5 and P6 the same in binary, and P7 is
// PAM, which names its fields and may have alpha.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "image/formats/all.hpp"
#include "image/formats/byte_cursor.hpp"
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

class PnmReader : public RowReader {
public:
    explicit PnmReader(ByteSource& source) : source_(source), file_(source) {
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
        if (kind_ <= 3) return;

        skip_comment();
        // One blank comes before the pixels, unless a Windows program has made two of it.
        end_ = file_.offset() + 1 + stored_row_bytes() * header.info.size.height;
        const bool has_two = source.part(file_.offset(), 2) == "\r\n" && source.size() == end_ + 1;
        file_.skip(has_two ? 2 : 1);
        if (is_pnm(source.part(end_, 3))) header.notes.emplace_back("only the first of its images is read");
    }

    void start() override {
        if (!source_.has(0, end_)) throw CodecError(ends_early);
    }

    void read(std::span<std::byte> row) override {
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

private:
    bool has_bits() const { return kind_ == 1 || kind_ == 4; }
    std::size_t stored_row_bytes() const {
        return has_bits() ? (header.info.size.width + 7) / 8 : header.info.row_bytes();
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

    void skip_comment() {
        if (!file_.peek().starts_with('#')) return;
        while (!file_.peek().empty() && file_.peek()[0] != '\n' && file_.peek()[0] != '\r') file_.skip(1);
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
            if (name.starts_with("CMYK")) throw CodecError("CMYK is not supported in this format");
        }
        if (channels < 1 || channels > 4) throw CodecError(fmt::format("it has {} channels", channels));
        header.info = {checked_size(width, height), detail::layout_of(channels)};
    }

    ByteSource& source_;
    SourceCursor file_;
    int kind_ = 0;
    std::int64_t most_ = 1;
    std::uint64_t end_ = 0;  // of binary pixels
    std::vector<std::byte> stored_;
};

enum class PnmKind { any, bits, gray, colour, pam };

template <PnmKind Kind>
class PnmWriter : public RowWriter {
public:
    PnmWriter(Sink& sink, const FileSpec& spec) : sink_(sink), size_(channel_bytes(spec.info.depth())) {
        constexpr std::array tuples = {"GRAYSCALE", "GRAYSCALE_ALPHA", "RGB", "RGB_ALPHA"};
        const auto [width, height] = spec.info.size;
        const int channels = channel_count(spec.info.layout());
        const double most = white(spec.info.depth());
        if (Kind == PnmKind::pam)
            sink.write(fmt::format("P7\nWIDTH {}\nHEIGHT {}\nDEPTH {}\nMAXVAL {}\nTUPLTYPE {}\nENDHDR\n",
                                   width, height, channels, most, tuples[channels - 1]));
        else if (Kind == PnmKind::bits)
            sink.write(fmt::format("P4\n{} {}\n", width, height));
        else
            sink.write(fmt::format("P{}\n{} {}\n{}\n", channels == 1 ? 5 : 6, width, height, most));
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
             integer_depth(info.depth)}};
}

template <PnmKind Kind>
Codec pnm_codec(const std::string& name) {
    return {
        .name = name,
        .extensions = {"." + lower_case(name)},
        .recognises = is_pnm,
        .reader = Kind == PnmKind::any ? make_reader<PnmReader> : nullptr,
        .storage = pnm_storage<Kind>,
        .writer = make_writer<PnmWriter<Kind>>,
    };
}

}  // namespace

std::vector<Codec> pnm_codecs() {
    return {pnm_codec<PnmKind::any>("PNM"), pnm_codec<PnmKind::bits>("PBM"), pnm_codec<PnmKind::gray>("PGM"),
            pnm_codec<PnmKind::colour>("PPM"), pnm_codec<PnmKind::pam>("PAM")};
}

}  // namespace pixvet
