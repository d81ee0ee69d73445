#pragma once

#include <pixvet/files.hpp>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace pixvet::cli {

// The options are set as the command line is parsed, so they must outlive that.

/// --max-pixels
void add_read_flags(CLI::App& command, std::optional<std::int64_t>& max_pixels);

/// --page, --bands, --range and --to-srgb
void add_input_flags(CLI::App& command, ReadOptions& options);

/// --quality, --compression and --output-format
void add_write_flags(CLI::App& command, WriteOptions& options);

}  // namespace pixvet::cli
