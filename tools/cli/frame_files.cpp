#include "frame_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "support/files.hpp"
#include "support/option_text.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

bool has_y4m_name(const std::string& file) {
    return lower_case(file).ends_with(".y4m");
}

/// It takes nothing from the input. No picture's format begins with a Y.
bool is_standard_input_y4m() {
    char first = 0;
    if (std::array<int, 2> ends{}; pread(STDIN_FILENO, &first, 1, lseek(STDIN_FILENO, 0, SEEK_CUR)) < 0 &&
                                   pipe2(ends.data(), O_CLOEXEC) == 0) {
        const Descriptor from(ends[0]);
        const Descriptor to(ends[1]);
        if (tee(STDIN_FILENO, to.get(), 1, 0) != 1 || read(from.get(), &first, 1) != 1) return false;
    }
    return first == 'Y';
}

/// A stream has one output, so its label says nothing.
std::string output_of(std::string given, const std::string& input) {
    if (given.ends_with("=-")) return standard_stream;
    if (given.starts_with("out=")) given.erase(0, given.find('=') + 1);
    const std::filesystem::path file = input;
    std::string output =
        fill_placeholders(given, {{"stem", file.stem().string()},
                                  {"ext", file.extension().string().substr(file.has_extension() ? 1 : 0)}});
    if (input == standard_stream && output != given)
        throw InputError(fmt::format("the standard input has no name to put into '{}'", given));
    return output;
}

void refuse_flags_of_pictures(const RunOptions& options) {
    for (const auto& [flag, is_given] : {std::pair{"--tile", options.tile.has_value()},
                                         {"--quality", options.write.quality.has_value()},
                                         {"--keep-metadata", options.keep_metadata},
                                         {"--resume", options.resume},
                                         {"--shard", options.shard.has_value()}})
        if (is_given) throw InputError(fmt::format("{} is for pictures, and not for frames", flag));
    // These also say how the pictures of --with are read.
    const ReadOptions& read = options.read;
    if (options.with.empty() && (read.page || !read.bands.empty() || read.range || read.to_srgb))
        throw InputError("--page, --bands, --range and --to-srgb are for pictures, and not for frames");
}

}  // namespace

bool is_of_frames(const RunFlags& flags) {
    const std::vector<std::string>& inputs = flags.options.inputs;
    return !flags.raw.empty() ||
           (inputs.size() == 1 &&
            (inputs[0] == standard_stream ? is_standard_input_y4m() : has_y4m_name(inputs[0])));
}

FrameFiles::FrameFiles(const RunFlags& flags)
    : stream_{{}, flags.raw.empty() ? "y4m" : flags.raw, flags.raw_output} {
    const RunOptions& options = flags.options;
    refuse_flags_of_pictures(options);
    if (options.outputs.empty())
        throw InputError("frames need an output\n  help: to measure them only, add -o - > /dev/null");
    if (options.inputs.size() != 1 || options.outputs.size() != 1)
        throw InputError(
            "frames come from one file and go to one: give - for the standard input, and -o - for the "
            "standard output");
    if (!lower_case(stream_.format).starts_with("y4m")) {
        const std::size_t colon = flags.raw.find(':');
        if (colon == std::string::npos)
            throw InputError(fmt::format(
                "--raw takes a size and a format, such as 1280x720:rgb24, and not '{}'", flags.raw));
        stream_.size = parse_size(flags.raw.substr(0, colon));
        stream_.format.erase(0, colon + 1);
    }
    const std::string& input = options.inputs[0];
    const std::string output = output_of(options.outputs[0], input);
    for (const std::string& file : {input, output})
        if (file != standard_stream && !has_y4m_name(file) && !lower_case(file).ends_with(".yuv") &&
            !lower_case(file).ends_with(".raw"))
            throw InputError(fmt::format(
                "frames come from and go to -, or a .y4m, .yuv or .raw file, and not '{}'", file));
    if (output == standard_stream && isatty(STDOUT_FILENO) != 0)
        throw InputError("the standard output is a terminal: send the frames to a program or a file");
    if (input != standard_stream) {
        if (!input_.emplace(open(input.c_str(), O_RDONLY | O_CLOEXEC)))
            throw InputError(fmt::format("cannot read '{}': {}", input, last_error()));
        stream_.input = input_->get();
    }
    if (output == standard_stream) return;
    stream_.output_format =
        (has_y4m_name(output) ? "y4m" : "raw") + (flags.raw_output.empty() ? "" : ":" + flags.raw_output);
    make_folders_for(output);
    stream_.output = output_.emplace(output).file().get();
}

void FrameFiles::commit() {
    if (output_) output_->commit();
}

}  // namespace pixvet::cli
