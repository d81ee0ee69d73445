#include "support/pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace pixvet {

void prefer_huge_pages(void* memory, std::size_t bytes) {
    if (std::align(huge_page_bytes, huge_page_bytes, memory, bytes) != nullptr)
        madvise(memory, bytes - bytes % huge_page_bytes, MADV_HUGEPAGE);
}

HugePages::HugePages(std::size_t bytes)
    : mapped_bytes_(bytes + 2 * huge_page_bytes),
      mapped_(mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (mapped_ == MAP_FAILED) throw std::bad_alloc();
    if (bytes >= huge_page_bytes) prefer_huge_pages(mapped_, mapped_bytes_);
}

HugePages::~HugePages() {
    munmap(mapped_, mapped_bytes_);
}

std::byte* HugePages::data() const {
    void* first = mapped_;
    std::size_t room = mapped_bytes_;
    return static_cast<std::byte*>(std::align(huge_page_bytes, 1, first, room));
}

}  // namespace pixvet
