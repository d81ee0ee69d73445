#pragma once

#include <cstddef>

namespace pixvet {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

/// Asks that memory which has not been touched yet be given huge pages. For an image, the faults of small
/// pages cost more than most filters do. The system may decline.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// Such memory, which is zero, and goes back to the system with this.
class HugePages {
public:
    /// Throws std::bad_alloc.
    explicit HugePages(std::size_t bytes);
    HugePages(const HugePages&) = delete;
    HugePages& operator=(const HugePages&) = delete;
    ~HugePages();

    std::byte* data() const;

private:
    std::size_t mapped_bytes_;
    void* mapped_;
};

}  // namespace pixvet
