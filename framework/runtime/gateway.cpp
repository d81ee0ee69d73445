#include "runtime/gateway.hpp"

#include "device/pinned.hpp"

namespace pixvet {
namespace {

/// For less, a launch costs more than the fourth channel does.
constexpr std::size_t least_wired_bytes = std::size_t{2} << 20;

template <class View>
View as_it_lies(View view) {
    view.order = Order::rgb;
    return view;
}

}  // namespace

Gateway::Gateway(Runner& runner, BufferPool& pool, DeviceImage& stored, const ImageInfo& info, Way way,
                 bool may_repack)
    : runner_(runner),
      pool_(pool),
      stored_(stored),
      info_{stored.storage().size, info.layout, info.depth},
      way_(way),
      has_wire_(may_repack && !runner.device_info().shares_memory && info.layout == Layout::rgb &&
                stored.storage().kind != Storage::packed && stored.storage().bytes() >= least_wired_bytes) {}

void Gateway::set_up() {
    if (!has_wire_) return;
    temporary(wire);
    repack_for(3);
    if (stored_.storage().kind == Storage::image) temporary(stored_side);
}

/// Pinned memory can travel as it is, so it does even if a kernel must then reorder it.
bool Gateway::takes_wire(const ImageView& view) const {
    return has_wire_ || (has_colour(info_.layout) && !stored_.storage().has_pixels_of(view, view.order) &&
                         find_pinned(runner_.device(), span_of(view)) != nullptr);
}

DeviceImage& Gateway::temporary(Role role) {
    const bool is_packed = role == wire && info_.layout == Layout::rgb;
    return temporaries_
        .try_emplace(role, runner_.device(), Storage(is_packed ? Storage::packed : Storage::buffer, info_),
                     &pool_)
        .first->second;
}

Repack& Gateway::repack_for(int channels) {
    const int own = stored_.storage().stored_channels();
    const bool is_input = way_ == Way::to_device;
    return repacks_
        .try_emplace(channels, runner_, info_.size, info_.depth, is_input ? channels : own,
                     is_input ? own : channels)
        .first->second;
}

void Gateway::upload(const ImageView& from, const ImagePart& part, Order packing) {
    if (!takes_wire(from)) return stored_.upload(from, part, packing);
    temporary(wire).upload(as_it_lies(from), part, Order::rgb);
    copy(temporary(wire).rows(), from.order, packing);
}

void Gateway::download(const MutableView& to, const ImagePart& part, Order packing) {
    if (!takes_wire(to)) return stored_.download(to, part, packing);
    copy(temporary(wire).rows(), to.order, packing);
    temporary(wire).download(as_it_lies(to), part, Order::rgb);
}

void Gateway::copy(const DeviceView& other, Order packing) {
    const SharedMemory memory = share(cl::Memory(other.memory, true));
    if (memory->getInfo<CL_MEM_TYPE>() == CL_MEM_OBJECT_BUFFER) {
        const std::size_t pitch = std::max(other.stride, info_.row_bytes());
        return copy({memory, static_cast<std::int64_t>(other.offset), static_cast<std::int64_t>(pitch),
                     channel_count(info_.layout)},
                    other.order, packing);
    }
    const bool is_bgra = !is_image_of(*memory, info_.size, stored_.storage().format());
    if (!is_bgra && stored_.storage().kind != Storage::packed) return stored_.copy(memory, way_);
    DeviceImage& rows = temporary(other_side);
    if (way_ == Way::to_device) rows.copy(memory, way_);
    copy(rows.rows(), is_bgra ? Order::bgr : Order::rgb, packing);
    if (way_ == Way::to_host) rows.copy(memory, way_);
}

void Gateway::copy(const BufferRows& other, Order order, Order packing) {
    const Storage::Kind kind = stored_.storage().kind;
    DeviceImage& own = kind == Storage::image ? temporary(stored_side) : stored_;
    const bool swaps = has_colour(info_.layout) && order != (kind == Storage::packed ? packing : Order::rgb);
    if (kind == Storage::image && way_ == Way::to_host) own.copy_from(stored_);
    if (!swaps && other.channels == own.rows().channels)
        own.copy(other, way_);
    else if (way_ == Way::to_device)
        repack_for(other.channels).enqueue(other, own.rows(), swaps);
    else
        repack_for(other.channels).enqueue(own.rows(), other, swaps);
    if (kind == Storage::image && way_ == Way::to_device) stored_.copy_from(own);
}

}  // namespace pixvet
