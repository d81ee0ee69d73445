#include "file_flags.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <pixvet/error.hpp>

#include "image/writer.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

/// A flag whose text `take` parses, throwing InputError.
void add_flag(CLI::App& command, const std::string& name, const std::string& type, const std::string& help,
              const std::function<void(const std::string&)>& take) {
    const auto parse = [=](const std::string& text) {
        try {
            take(text);
        } catch (const InputError& error) {
            throw CLI::ValidationError(name, error.what());
        }
    };
    command.add_option_function<std::string>(name, parse, help)->type_name(type);
}

}  // namespace

void add_read_flags(CLI::App& command, ReadOptions& options) {
    add_flag(command, "--max-pixels", "N",
             fmt::format("Refuse a file of more pixels, such as 500M or none (default {}, or {} if streamed)",
                         default_max_loaded_pixels, default_max_streamed_pixels),
             [&options](const std::string& text) { options.max_pixels = parse_pixel_limit(text); });
}

void add_write_flags(CLI::App& command, WriteOptions& options) {
    add_flag(command, "--quality", "1..100", "Of JPEG (default 95), and of WebP (default lossless)",
             [&options](const std::string& text) {
                 options.quality = parse_number<int>(trim(text));
                 if (!options.quality || *options.quality < 1 || *options.quality > 100)
                     throw InputError(fmt::format("'{}' is not a whole number from 1 to 100", text));
             });
    add_flag(command, "--compression", "METHOD[:LEVEL]",
             "none, deflate, lzw, packbits, zstd or jpeg, or only a level from 1, the fastest, to 9",
             [&options](const std::string& text) { parse_compression(text, options); });
    add_flag(command, "--output-format", "EXT",
             "The format, such as jpg, whatever OUTPUT's name (for -, png)",
             [&options](const std::string& text) {
                 options.format = text.substr(text.starts_with('.') ? 1 : 0);
                 require_known_extension(standard_stream, options);
             });
}

}  // namespace pixvet::cli
