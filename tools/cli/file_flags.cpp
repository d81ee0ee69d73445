#include "file_flags.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "support/option_text.hpp"
#include "usage.hpp"

namespace pixvet::cli {

void add_read_flags(CLI::App& command, std::optional<std::int64_t>& max_pixels) {
    add_parsed(
        command, "--max-pixels", "N",
        fmt::format("Refuse a file of more pixels, such as 500M or none (default {}, or {} if streamed)",
                    default_max_loaded_pixels, default_max_streamed_pixels),
        [&max_pixels](const std::string& text) { max_pixels = parse_pixel_limit(text); });
}

void add_input_flags(CLI::App& command, ReadOptions& options) {
    add_parsed(command, "--page", "NUMBER",
               "Take only this page or frame, counted from 1, of a file that has several",
               [&options](const std::string& text) { options.page = parse_within(text, 1, 1 << 20) - 1; });
    add_parsed(command, "--bands", "LIST", "Filter these one to four bands, counted from 1, such as 4,3,2",
               [&options](const std::string& text) { options.bands = parse_bands(text); });
    add_parsed(command, "--range", "BLACK:WHITE", "Read these values as black and white, into floats",
               [&options](const std::string& text) { options.range = parse_range(text); });
    command.add_flag("--to-srgb", options.to_srgb, "Convert the colours to sRGB, by the file's profile");
}

void add_write_flags(CLI::App& command, WriteOptions& options) {
    add_parsed(command, "--quality", "1..100", "Of JPEG (default 95), and of WebP (default lossless)",
               [&options](const std::string& text) { options.quality = parse_within(text, 1, 100); });
    add_parsed(command, "--compression", "METHOD[:LEVEL]",
               "none, deflate, lzw, packbits, zstd or jpeg, or only a level from 1, the fastest, to 9",
               [&options](const std::string& text) { parse_compression(text, options); });
    add_parsed(
        command, "--output-format", "EXT", "The format, such as jpg, whatever OUTPUT's name (for -, png)",
        [&options](const std::string& text) { options.format = text.substr(text.starts_with('.') ? 1 : 0); });
}

}  // namespace pixvet::cli
