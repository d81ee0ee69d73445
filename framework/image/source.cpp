#include "image/source.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <limits>
#include <pixvet/error.hpp>

#include "image/rows.hpp"
#include "support/option_text.hpp"

namespace pixvet {

ByteSource::ByteSource(const std::filesystem::path& path, std::uint64_t most_piped)
    : most_piped_(most_piped) {
    const auto refusal = [&](const std::string& why) {
        return InputError(fmt::format("cannot read {}: {}", name_of_input(path), why));
    };
    file_.emplace(path == standard_stream ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                                          : open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status {};
    if (!*file_ || fstat(file_->get(), &status) != 0) throw refusal(last_error());
    if (S_ISREG(status.st_mode)) {
        start_ = std::clamp<off_t>(lseek(file_->get(), 0, SEEK_CUR), 0, status.st_size);
        size_ = status.st_size - start_;
        return;
    }
    if (isatty(file_->get()) != 0) throw refusal("it is a terminal; pipe an image into it");
    piped_.emplace();
}

void ByteSource::draw_until(std::uint64_t end) noexcept {
    std::array<char, 1 << 16> chunk;
    while (piped_ && *file_ && size_ < end) {
        const ssize_t count = ::read(file_->get(), chunk.data(), chunk.size());
        if (count < 0 && (errno == EINTR || errno == EAGAIN)) {
            pollfd ready{file_->get(), POLLIN, 0};
            poll(&ready, 1, -1);
            continue;
        }
        if (count < 0) {
            failure_ = last_error();
        } else if (size_ + count > most_piped_) {
            failure_ = "it is longer than any image within the limit of pixels";
        } else if (!piped_->write(size_, {chunk.data(), static_cast<std::size_t>(count)})) {
            failure_ = spool_error();
            is_systems_ = true;
        }
        size_ = piped_->size();
        if (count == 0 || !failure_.empty()) file_->close();
    }
}

std::uint64_t ByteSource::size() noexcept {
    draw_until(std::numeric_limits<std::uint64_t>::max());
    return size_;
}

bool ByteSource::has(std::uint64_t offset, std::uint64_t count) noexcept {
    if (offset + count < offset) return false;
    draw_until(offset + count);
    return offset + count <= size_;
}

std::size_t ByteSource::read(std::uint64_t offset, std::span<std::byte> bytes) noexcept {
    if (!has(offset, bytes.size())) bytes = bytes.first(offset < size_ ? size_ - offset : 0);
    if (bytes.empty()) return 0;
    if (!file_) return memory_.copy(reinterpret_cast<char*>(bytes.data()), bytes.size(), offset);
    const auto count = piped_ ? piped_->read(offset, bytes) : read_at(file_->get(), start_ + offset, bytes);
    if (!count) failure_ = last_error();
    return count.value_or(0);
}

std::string ByteSource::part(std::uint64_t offset, std::size_t count) {
    if (!has(offset, count)) count = offset < size_ ? size_ - offset : 0;
    std::string bytes(count, '\0');
    bytes.resize(read(offset, std::as_writable_bytes(std::span(bytes))));
    return bytes;
}

std::string ByteSource::whole() {
    constexpr std::uint64_t too_many = std::numeric_limits<int>::max();  // stb counts bytes in an int
    if (has(0, too_many)) throw CodecError("a file of this format must be under 2 GiB");
    return part(0, size_);
}

void SourceCursor::refill() noexcept {
    waiting_ = {buffer_.data(), source_.read(next_, std::as_writable_bytes(std::span(buffer_)))};
    next_ += waiting_.size();
}

void SourceCursor::skip(std::uint64_t count) noexcept {
    const std::size_t buffered = std::min<std::uint64_t>(count, waiting_.size());
    waiting_.remove_prefix(buffered);
    next_ += count - buffered;
}

bool SourceCursor::read(std::span<std::byte> bytes) noexcept {
    while (!bytes.empty()) {
        const std::size_t count = waiting_.empty() && bytes.size() >= buffer_.size()
                                      ? source_.read(next_, bytes)
                                      : peek().copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
        if (count == 0) return false;
        skip(count);
        bytes = bytes.subspan(count);
    }
    return true;
}

std::string name_of_input(const std::filesystem::path& path) {
    return path == standard_stream ? "standard input" : fmt::format("'{}'", path.string());
}

}  // namespace pixvet
