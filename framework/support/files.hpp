#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace pixvet {

/// The file's bytes. Throws InputError if it cannot be read or holds more than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// The same as text_of_file() gives it, with each line ended by a line feed alone.
std::string read_text(const std::filesystem::path& path, std::size_t limit);

/// Throws the InputError that write_file() would for a path that cannot be written, and creates nothing.
void require_writable(const std::filesystem::path& path);

/// Whether writing the path would replace a file, and not add to a pipe, a device or an open descriptor.
bool is_stored_file(const std::filesystem::path& path);

/// Makes those above the file that are missing. A failure shows when the file is written.
void make_folders_for(const std::filesystem::path& file);

/// Replaces the file as an AtomicFile does.
/// Throws InputError for an unusable path and SystemError if writing fails.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace pixvet
