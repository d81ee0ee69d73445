#include "boxes.hpp"

#include "image/formats/byte_cursor.hpp"
#include "support/any_of.hpp"

namespace pixvet {
namespace {

struct Box {
    std::string_view type;
    std::string_view content;
};

/// Stops at bytes that are no box, as some cameras append.
std::vector<Box> boxes_in(std::string_view bytes) {
    std::vector<Box> boxes;
    for (ByteCursor at(bytes); at.rest().size() >= 8;) {
        const std::size_t left = at.rest().size();
        std::uint64_t size = at.big_endian(4);
        const std::string_view type = at.take(4);
        if (size == 0) size = left;
        if (size == 1 && left >= 16) {
            size = std::uint64_t{at.big_endian(4)} << 32;
            size |= at.big_endian(4);
        }
        const std::size_t header = left - at.rest().size();
        if (size > left && is_any_of(type, "ftyp", "meta", "mdat", "moov")) throw CodecError(ends_early);
        if (size > left || size < header) break;
        boxes.push_back({type, at.take(size - header)});
    }
    return boxes;
}

/// The content of the first box along the path, or nothing.
std::string_view find_box(std::string_view bytes, std::initializer_list<std::string_view> path) {
    for (const std::string_view type : path) {
        const std::vector<Box> boxes = boxes_in(bytes);
        const auto box = std::ranges::find(boxes, type, &Box::type);
        bytes = box == boxes.end() ? std::string_view() : box->content;
    }
    return bytes;
}

void take_property(const Box& property, HeifItem& item) {
    const auto& [type, content] = property;
    const auto byte = [&](std::size_t place) { return ByteCursor(property.content, place).byte(); };
    if (is_any_of(type, "av1C", "hvcC", "avcC", "vvcC", "jpgC", "j2kH", "uncC")) item.is_coded = true;
    if ((type == "pixi" && byte(4) == 1) || (type == "av1C" && (byte(2) & 0x10) != 0) ||
        (type == "hvcC" && (byte(16) & 3) == 0))
        item.is_gray = true;
    if (type == "auxC") {
        const std::string_view urn = ByteCursor(content, 4).rest();
        item.is_alpha =
            is_any_of(urn.substr(0, urn.find('\0')), "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha",
                      "urn:mpeg:hevc:2015:auxid:1", "urn:mpeg:avc:2015:auxid:1");
    }
    if (is_any_of(type, "clap", "imir") || (type == "irot" && (byte(0) & 3) != 0))
        item.transforms.emplace_back(type.data(), content.data() + content.size());
}

void read_properties(std::string_view iprp, std::map<std::uint32_t, HeifItem>& items) {
    const std::vector<Box> properties = boxes_in(find_box(iprp, {"ipco"}));
    for (const Box& box : boxes_in(iprp)) {
        if (box.type != "ipma") continue;
        ByteCursor at(box.content);
        const int id_bytes = at.byte() == 0 ? 2 : 4;
        const int index_bytes = 1 + (at.big_endian(3) & 1);
        for (std::uint32_t entries = at.big_endian(4); entries > 0; --entries) {
            HeifItem& item = items[at.big_endian(id_bytes)];
            for (std::uint32_t count = at.byte(); count > 0; --count) {
                const std::size_t index = at.big_endian(index_bytes) & (index_bytes == 1 ? 0x7F : 0x7FFF);
                if (index >= 1 && index <= properties.size()) take_property(properties[index - 1], item);
            }
        }
    }
}

void read_sources(std::string_view iref, std::map<std::uint32_t, HeifItem>& items) {
    if (iref.empty()) return;
    const int id_bytes = iref[0] == 0 ? 2 : 4;
    for (const Box& box : boxes_in(ByteCursor(iref, 4).rest())) {
        if (box.type != "dimg") continue;
        ByteCursor at(box.content);
        HeifItem& item = items[at.big_endian(id_bytes)];
        for (std::uint32_t count = at.big_endian(2); count > 0; --count)
            item.sources.push_back(at.big_endian(id_bytes));
    }
}

}  // namespace

HeifBoxes::HeifBoxes(std::string_view file) {
    for (const Box& track : boxes_in(find_box(file, {"moov"}))) {
        if (track.type != "trak") continue;
        const std::string_view handler = ByteCursor(find_box(track.content, {"mdia", "hdlr"}), 8).take(4);
        if (!is_any_of(handler, "pict", "vide")) continue;
        const std::string_view sizes = find_box(track.content, {"mdia", "minf", "stbl", "stsz"});
        const std::int64_t count = sizes.empty() ? 0 : ByteCursor(sizes, 8).big_endian(4);
        frames = std::max(frames, count > 0 ? count : 2);  // fragments hold some number more
    }
    const std::string_view meta = find_box(file, {"meta"});
    if (meta.empty())
        throw CodecError(frames > 0 ? "it is a sequence with no still image, which is not supported"
                                    : ends_early);
    read_properties(find_box(ByteCursor(meta, 4).rest(), {"iprp"}), items);
    read_sources(find_box(ByteCursor(meta, 4).rest(), {"iref"}), items);
}

}  // namespace pixvet
