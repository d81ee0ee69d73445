#pragma once

#include <pixvet/files.hpp>
#include <pixvet/image.hpp>
#include <string_view>

// The values of options, as users type them in flags, chains and suites. Each parser throws InputError.

namespace pixvet {

std::string to_string(Compression compression);

/// Sets the method and the level from such as "lzw", "9" or "zstd:3".
void parse_compression(std::string_view text, WriteOptions& options);

/// From one to four numbers, counted from 1, such as "4,3,2".
std::vector<int> parse_bands(std::string_view text);

/// Such as "-160:240".
std::pair<double, double> parse_range(std::string_view text);

/// Such as "1000000", "500M" or "2G", in powers of 1000, or "none".
std::int64_t parse_pixel_limit(std::string_view text);

/// Such as "640x480".
Size parse_size(std::string_view text);

/// A whole number from 0 up.
std::int64_t parse_count(std::string_view text);

/// Such as "16,8" or "16x8".
std::vector<std::int64_t> parse_axes(std::string_view text);

/// NAME=VALUE.
std::pair<std::string, std::string> parse_named_value(std::string_view text);

/// Such as "512M" or "4G", in powers of 1024. A plain number is in MiB, as for Slurm.
std::int64_t parse_memory(std::string_view text);

/// "K/N", or "auto" for this task of a Slurm job array.
Shard parse_shard(std::string_view text);
/// Throws InputError unless its index is below its count.
void require_shard(const Shard& shard);

}  // namespace pixvet
