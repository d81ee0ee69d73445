#include "device/allocation.hpp"

#include "support/pages.hpp"

namespace pixvet {
namespace {

/// `create` takes the flags and the host's pointer. A CPU's driver would take small pages from malloc(), so
/// a large object gets pages of pixvet's, which live until the driver has let go of it.
template <class Create>
auto allocate(Device& device, std::size_t bytes, const Create& create) {
    const bool lends_pages =
        device.info().kind == DeviceInfo::cpu && device.info().shares_memory && bytes >= huge_page_bytes;
    return device.watch("an allocation", [=, &context = device.context()] {
        if (!lends_pages) return create(context, CL_MEM_READ_WRITE, nullptr);
        std::unique_ptr<HugePages> pages;
        try {
            pages = std::make_unique<HugePages>(bytes);
        } catch (const std::bad_alloc&) {
            throw cl::Error(CL_OUT_OF_HOST_MEMORY, "for an allocation");
        }
        auto memory = create(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, pages->data());
        memory.setDestructorCallback(
            [](cl_mem /*gone*/, void* held) { delete static_cast<HugePages*>(held); }, pages.release());
        return memory;
    });
}

}  // namespace

cl::Buffer allocate_buffer(Device& device, std::size_t bytes) {
    return allocate(device, bytes, [bytes](const cl::Context& context, cl_mem_flags flags, void* host) {
        return cl::Buffer(context, flags, bytes, host);
    });
}

cl::Image2D allocate_image(Device& device, const Storage& storage) {
    const cl::ImageFormat format(static_cast<cl_channel_order>(storage.format().order),
                                 static_cast<cl_channel_type>(storage.format().type));
    return allocate(
        device, storage.row_bytes() * storage.size.height,
        [format, size = storage.size](const cl::Context& context, cl_mem_flags flags, void* host) {
            return cl::Image2D(context, flags, format, size.width, size.height, 0, host);
        });
}

SharedMemory BufferPool::take(std::size_t bytes) {
    const auto best = spare_.lower_bound(bytes);
    if (best != spare_.end() && best->first <= 4 * bytes) return taken_.insert(spare_.extract(best))->second;
    spare_.erase(spare_.begin(), best);
    return taken_.emplace(bytes, share(allocate_buffer(device_, bytes)))->second;
}

void BufferPool::recycle() {
    spare_.merge(taken_);
}

}  // namespace pixvet
