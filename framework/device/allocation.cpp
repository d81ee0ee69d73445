#include "device/allocation.hpp"

#include <sys/mman.h>

#include "support/pages.hpp"

namespace pixvet {
namespace {

/// Memory of the host's that goes back to the system with this.
class HugePages {
public:
    explicit HugePages(std::size_t bytes)
        : mapped_bytes_(bytes + 2 * huge_page_bytes),
          mapped_(mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
        if (mapped_ == MAP_FAILED) throw cl::Error(CL_OUT_OF_HOST_MEMORY, "for an allocation");
        prefer_huge_pages(mapped_, mapped_bytes_);
    }
    HugePages(const HugePages&) = delete;
    HugePages& operator=(const HugePages&) = delete;
    ~HugePages() { munmap(mapped_, mapped_bytes_); }

    void* data() const {
        void* first = mapped_;
        std::size_t room = mapped_bytes_;
        return std::align(huge_page_bytes, 1, first, room);
    }

private:
    std::size_t mapped_bytes_;
    void* mapped_;
};

/// `create` takes the flags and the host's pointer. A CPU's driver would take small pages from malloc(), so
/// a large object gets pages of pixvet's, which live until the driver has let go of it.
template <class Create>
auto allocate(Device& device, std::size_t bytes, const Create& create) {
    const bool lends_pages =
        device.info().kind == DeviceInfo::cpu && device.info().shares_memory && bytes >= huge_page_bytes;
    return device.watch("an allocation", [=, &context = device.context()] {
        if (!lends_pages) return create(context, CL_MEM_READ_WRITE, nullptr);
        auto pages = std::make_unique<HugePages>(bytes);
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

}  // namespace pixvet
