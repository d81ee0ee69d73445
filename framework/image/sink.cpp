#include "image/sink.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <limits>
#include <pixvet/error.hpp>

#include "support/files.hpp"
#include "support/option_text.hpp"

namespace pixvet {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{128} << 10;

}  // namespace

Sink::Sink(const std::filesystem::path& path) : name_(name_of_output(path)) {
    if (path == standard_stream)
        require_sink(path);
    else
        atomic_file_.emplace(path);
    if (!atomic_file_ || atomic_file_->is_direct()) spool_.emplace();
    buffer_.reserve(buffer_bytes);
}

Sink::Sink() : name_("an image"), spool_(std::in_place, std::numeric_limits<std::size_t>::max()) {}

void Sink::write(std::string_view bytes) noexcept {
    if (buffer_.size() + bytes.size() > buffer_.capacity()) flush();
    if (bytes.size() > buffer_.capacity())
        store(bytes);
    else
        buffer_ += bytes;
}

std::size_t Sink::read(std::uint64_t offset, std::span<std::byte> bytes) noexcept {
    flush();
    const auto count =
        spool_ ? spool_->read(offset, bytes) : read_at(atomic_file_->file().get(), offset, bytes);
    if (!count && failure_.empty()) failure_ = last_error();
    return count.value_or(0);
}

void Sink::seek(std::uint64_t offset) noexcept {
    if (offset == this->offset()) return;
    flush();
    start_ = offset;
}

void Sink::flush() noexcept {
    if (!buffer_.empty()) store(buffer_);
    buffer_.clear();
}

void Sink::store(std::string_view bytes) noexcept {
    const std::uint64_t at = start_;
    start_ += bytes.size();
    size_ = std::max(size_, start_);
    if (!failure_.empty()) return;
    if (spool_) {
        if (!spool_->write(at, bytes)) failure_ = errno == ENOMEM ? last_error() : spool_error();
        return;
    }
    if (!write_at(atomic_file_->file().get(), at, bytes)) failure_ = last_error();

    // The disk works while the rest is encoded, so that the commit has little to wait for.
    constexpr std::uint64_t sync_bytes = std::uint64_t{16} << 20;
    unsynced_ += bytes.size();
    if (unsynced_ < sync_bytes) return;
    unsynced_ = 0;
    sync_file_range(atomic_file_->file().get(), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void Sink::check() const {
    if (!failure_.empty()) throw SystemError(fmt::format("cannot write {}: {}", name_, failure_));
}

void Sink::pour_into(int pipe) {
    buffer_.resize(buffer_bytes);
    for (std::uint64_t done = 0; done < size_; done += buffer_bytes) {
        const auto count = spool_->read(done, std::as_writable_bytes(std::span(buffer_)));
        if (!count || !write_all(pipe, {buffer_.data(), *count})) failure_ = last_error();
        check();
    }
}

void Sink::commit() {
    flush();
    check();
    if (spool_) pour_into(atomic_file_ ? atomic_file_->file().get() : STDOUT_FILENO);
    if (atomic_file_) atomic_file_->commit();
}

std::string Sink::take() {
    flush();
    check();
    return spool_->take();
}

std::string name_of_output(const std::filesystem::path& path) {
    return path == standard_stream ? "standard output" : fmt::format("'{}'", path.string());
}

void require_sink(const std::filesystem::path& path) {
    if (path != standard_stream) return require_writable(path);
    if (isatty(STDOUT_FILENO) != 0)
        throw InputError("cannot write standard output: it is a terminal; send it to a file or a pipe");
}

}  // namespace pixvet
