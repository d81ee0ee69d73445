#include "graph/kernel_file/options.hpp"

#include <algorithm>

namespace pixvet {
namespace {

std::vector<FileOption> with_shared_options(std::vector<FileOption> options) {
    options.insert(
        options.end(),
        {{"size", "WxH",
          "Of the output; the default is the first input's. A side may be such as 640, iw, ih*2 or iw/2. "
          "One side alone makes a buffer a list of numbers"},
         {"format", "FORMAT",
          "Of the output: r, ra, rgb or rgba, and then a depth such as 8, 16, 32f, 16f, 16i or 32ui"},
         {"define", "NAME[=VALUE]", "Defines a macro; may be repeated"},
         {"include", "FOLDER", "Looks for includes here too, besides the file's own folder; may be repeated"},
         {"std", "VERSION", "Of OpenCL C: CL1.1, CL1.2 (the default), CL2.0 or CL3.0"},
         {"global", "WxH",
          "The work-items; the default is one for each pixel of the first output, whose sides are ow and oh. "
          "One side alone, such as ow*oh, is a range of one dimension"},
         {"group", "WxH",
          "The work-group size to prefer; it shrinks to divide the range of a kernel that has no guard"},
         {"partial", "0|1", "With 1, the kernel may leave pixels unwritten, and they are zero"},
         {"widen", "0|1", "With 0, the kernel sees gray as (v, 0, 0, a), and not as (v, v, v, a)"},
         {"white", "N",
          "The value of white for read_imageui and its kin; the default is 255 or 65535, by the depth"},
         {"fix_samplers", "0|1",
          "With 1, reads of integers or at integer coordinates are nearest, and no address mode means "
          "clamp-to-edge"}});
    return options;
}

FileFilter kernel_filter() {
    return {
        .name = "kernel",
        .summary = "Runs an OpenCL kernel from a file",
        .options = with_shared_options(
            {{"file", "PATH", "The OpenCL C source"}, {"name", "KERNEL", "Needed if the file has several"}}),
        .positional = 2,
        .remarks =
            {"Each read_only image2d_t is an input, and each write_only one an output.",
             "So is a global pointer that is only read and has no value, and one that is written.",
             "PARAMETER=VALUE sets any other, and STRUCT.MEMBER=VALUE a member.",
             "Vectors, tables and samplers take lists: 1|0.5|0, or linear|clamp. A table may be a .npy file.",
             "A local pointer takes its count of elements.",
             "Sizes (width and height, w and h, cols and rows, IMAGE_width), pitches and 'frame' get values.",
             "OUTPUT.size and PORT.format set one port.",
             "Where a parameter and an option have one name, write arg.NAME or opt.NAME."},
        .examples = {"file=my.cl", "file=my.cl:name=tint:colour=1|0.8|0.6:strength=0.5",
                     "halve.cl:size=iw/2xih/2"}};
}

FileFilter ffmpeg_filter() {
    return {
        .name = "program_opencl",
        .summary = "Runs a kernel that was written for FFmpeg's filter of this name",
        .is_ffmpeg = true,
        .options = with_shared_options(
            {{"source", "PATH", "The OpenCL C source"},
             {"kernel", "KERNEL", "Needed if the file has several"},
             {"inputs", "N", "How many images the kernel reads; the default is as many as it takes"}}),
        .positional = 4,
        .remarks = {"The kernel takes its output, the frame index as an unsigned int, and then its inputs.",
                    "'s' stands for 'size', which also takes FFmpeg's names, such as hd720."},
        .examples = {"source=rotate.cl:kernel=rotate_image:fix_samplers=1",
                     "blend.cl:blend_images:2:640x480"}};
}

}  // namespace

const std::vector<FileFilter>& file_filters() {
    static const std::vector<FileFilter> all{kernel_filter(), ffmpeg_filter()};
    return all;
}

const FileFilter* find_file_filter(std::string_view name) {
    const auto at = std::ranges::find(file_filters(), name, &FileFilter::name);
    return at == file_filters().end() ? nullptr : &*at;
}

std::vector<std::string> with_file_filters(std::vector<std::string> names) {
    for (const FileFilter& filter : file_filters()) names.push_back(filter.name);
    std::ranges::sort(names);
    return names;
}

}  // namespace pixvet
