#include "image/spool.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <limits>

#include "support/process.hpp"

namespace pixvet {
namespace {

std::string temporary_folder() {
    const std::string folder = environment("TMPDIR");
    return folder.empty() ? "/tmp" : folder;
}

}  // namespace

std::optional<std::size_t> read_at(int file, std::uint64_t offset, std::span<std::byte> bytes) noexcept {
    if (offset > std::numeric_limits<off_t>::max() - bytes.size()) return 0;
    std::size_t done = 0;
    while (done < bytes.size()) {
        const ssize_t count = pread(file, &bytes[done], bytes.size() - done, offset + done);
        if (count == 0) break;
        if (count > 0) done += count;
        if (count < 0 && errno != EINTR) return std::nullopt;
    }
    return done;
}

bool write_at(int file, std::uint64_t offset, std::string_view bytes) noexcept {
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count = pwrite(file, &bytes[done], bytes.size() - done, offset + done);
        if (count > 0) done += count;
        if (count < 0 && errno != EINTR) return false;
    }
    return true;
}

std::optional<std::size_t> Spool::read(std::uint64_t offset, std::span<std::byte> bytes) const noexcept {
    if (file_) return read_at(file_->get(), offset, bytes);
    if (offset >= size_) return 0;
    const std::size_t count = std::min<std::size_t>(bytes.size(), size_ - offset);
    std::copy_n(&memory_[offset], count, reinterpret_cast<char*>(bytes.data()));
    return count;
}

bool Spool::write(std::uint64_t offset, std::string_view bytes) noexcept {
    const std::uint64_t size = std::max(size_, offset + bytes.size());
    try {
        if (!file_ && size > most_in_memory_ && !move_to_file()) return false;
        if (!file_) memory_.resize(size);
    } catch (const std::exception&) {
        errno = ENOMEM;
        return false;
    }
    if (!file_)
        std::ranges::copy(bytes, &memory_[offset]);
    else if (!write_at(file_->get(), offset, bytes))
        return false;
    size_ = size;
    return true;
}

bool Spool::move_to_file() {
    std::string name = temporary_folder() + "/pixvet-XXXXXX";
    const int file = mkostemp(name.data(), O_CLOEXEC);
    if (file < 0) return false;
    unlink(name.c_str());
    if (!write_at(file_.emplace(file).get(), 0, memory_)) return false;
    std::string().swap(memory_);
    return true;
}

std::string spool_error() {
    const std::string cause = last_error();
    return fmt::format("a pipe's bytes wait in '{}', or where TMPDIR says: {}", temporary_folder(), cause);
}

}  // namespace pixvet
