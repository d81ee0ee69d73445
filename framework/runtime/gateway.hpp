#pragma once

#include "runtime/ends.hpp"
#include "runtime/repack.hpp"

namespace pixvet {

/// Takes the caller's pixels to or from the memory in which a schedule has one of its inputs or outputs. Its
/// functions throw as the runner's and the device's do. `packing` is the order of the schedule's packed
/// buffers.
class Gateway {
public:
    /// All that is referred to must outlive this. If it `may_repack`, RGB travels to a device with its own
    /// memory in three channels, and a kernel gives it a fourth there.
    Gateway(Runner& runner, BufferPool& pool, DeviceImage& stored, const ImageInfo& info, Way way,
            bool may_repack);

    /// Builds and allocates what ordinary memory needs. Any other kind gets that at its first use.
    void set_up();

    /// As DeviceImage's.
    void upload(const ImageView& from, const ImagePart& part, Order packing);
    void download(const MutableView& to, const ImagePart& part, Order packing);

    /// Posts a copy of the whole image, in this gateway's direction.
    void copy(const DeviceView& other, Order packing);

private:
    enum Role { wire, stored_side, other_side };

    bool takes_wire(const ImageView& view) const;
    DeviceImage& temporary(Role role);
    Repack& repack_for(int channels);
    void copy(const BufferRows& other, Order order, Order packing);

    Runner& runner_;
    BufferPool& pool_;
    DeviceImage& stored_;
    ImageInfo info_;  // with the size of the region
    Way way_;
    bool has_wire_;
    std::map<Role, DeviceImage> temporaries_;
    std::map<int, Repack> repacks_;  // by the other side's channels
};

}  // namespace pixvet
