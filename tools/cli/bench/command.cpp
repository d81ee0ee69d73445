#include <fmt/core.h>

#include <cmath>

#include "../commands.hpp"
#include "../crashes.hpp"
#include "../printing.hpp"
#include "graph/conversions.hpp"
#include "graph/filter_call.hpp"
#include "image/names.hpp"
#include "image/noise.hpp"
#include "image/rows.hpp"
#include "runtime/api/catalogue.hpp"
#include "runtime/runner.hpp"
#include "verify/bench/measure.hpp"

namespace pixvet::cli {
namespace {

struct Row {
    std::string text;
    Chain chain;
    PixelType pixel;
};

/// The filter's last example, or arguments that suit the size where an example's would make a tiny picture.
std::string typical_use(const FilterEntry& entry, Size size) {
    const auto scaled = [&](double factor) {
        return fmt::format("{}={:.0f}:{:.0f}", entry.name, std::ceil(factor * size.width),
                           std::ceil(factor * size.height));
    };
    if (entry.name == "resize") return scaled(0.625) + ":linear";
    if (entry.name == "crop") return scaled(0.75);
    if (entry.name == "pad") return scaled(1.125);
    const FilterMembers& members = members_of(*entry.filter);
    if (members.inputs.empty() && is_built_in(entry))
        return fmt::format("{}=width={}:height={}", entry.name, size.width, size.height);
    return members.examples.empty() ? entry.name : entry.name + "=" + members.examples.back();
}

std::vector<std::string> choose_chains(const BenchFlags& options, Size size) {
    std::vector<std::string> chains = options.chains;
    if (options.all)
        for (const std::string& name : Registry::global().names())
            chains.push_back(typical_use(Registry::global().at(name), size));
    if (!chains.empty()) return chains;
    return {"invert",   "gaussian=1:5", "gaussian=3:19", "median=3",           "median=5",
            "dilate=5", "sobel=x",      "rotate=17",     "bilateral=9:0.157:3"};
}

/// Those of rgba8 and r8 that the chain's first filter takes as they are.
std::vector<std::string> usual_pixels(const Chain& chain, const BenchFlags& options) {
    const FilterMembers& members = chain[0].members();
    if (members.inputs.empty() || members.inputs[0]->needs == ReadOnlyImage::colour) return {"rgba8"};
    // No peer has a bilateral filter of four channels.
    const bool is_bilateral = options.chains.empty() && chain[0].entry->name == "bilateral";
    if (is_bilateral || members.inputs[0]->needs == ReadOnlyImage::gray) return {"r8"};
    const auto takes = [&](const std::string& pixel) {
        try {
            const ImageInfo info{{64, 64}, parse_pixel_type(pixel).layout};
            return !needed_inputs(chain[0].filter(), std::vector(members.inputs.size(), info)).empty();
        } catch (const FilterDeclined&) {
            return false;
        }
    };
    if (takes("rgba8")) return {"rgba8", "r8"};
    return {takes("rgb8") ? "rgb8" : "r8"};
}

std::vector<Row> choose_rows(const BenchFlags& options, Size size) {
    std::vector<Row> rows;
    for (const std::string& text : choose_chains(options, size)) {
        const Chain chain = parse_chain(text);
        for (const std::string& pixel :
             options.pixels.empty() ? usual_pixels(chain, options) : options.pixels)
            rows.push_back({text, chain, parse_pixel_type(pixel)});
    }
    return rows;
}

/// No peer weighs by alpha, so it is data, unless the chain is about opacity.
ImageInfo input_for(const Row& row, Size size) {
    ImageInfo info{size, row.pixel.layout, row.pixel.depth, Alpha::data};
    try {
        images_of(row.chain, std::vector(inputs_of(row.chain).size(), info));
    } catch (const FilterDeclined&) {
        info.alpha = Alpha::straight;
    }
    if (row.chain[0].entry->name == "flatten") info.alpha = Alpha::straight;
    return info;
}

/// A chain that is too long for its column gets a line of its own.
void print_line(const std::array<std::string, 7>& cells) {
    constexpr std::size_t width = 22;
    const bool is_long = cells[0].size() > width;
    if (is_long) fmt::print("{}\n", cells[0]);
    fmt::print("{:<{}} {:<8}{:>10}{:>10}{:>12}{:>20}{:>20}\n", is_long ? "" : cells[0], width, cells[1],
               cells[2], cells[3], cells[4], cells[5], cells[6]);
    std::fflush(stdout);
}

void print_row(const Row& row, const Measurement& times) {
    const auto time = [](double ms) { return fmt::format("{:.3f}", ms); };
    const auto peer = [&](const std::string& name) {
        const auto ms = times.peers.find(name);
        return ms == times.peers.end() ? "-"
                                       : fmt::format("{:.3f} ({:.2f}x)", ms->second, ms->second / times.ms);
    };
    print_line({row.text, to_string(row.pixel), time(times.ms), time(times.copy_ms), time(times.plain_ms),
                peer("opencv"), peer("opencv-opencl")});
}

}  // namespace

Status bench(const BenchFlags& options) {
    const DeviceInfo device = choose_device(list_devices(), options.engine.device);
    const Size size = !options.size.empty()            ? parse_size(options.size)
                      : device.kind == DeviceInfo::gpu ? Size{8192, 8192}
                                                       : Size{3840, 2160};
    if (std::int64_t{size.width} * size.height > max_image_pixels)
        throw InputError(fmt::format("{} is over the limit of {} pixels", to_string(size), max_image_pixels));
    const std::vector<Row> rows = choose_rows(options, size);

    Runner runner(device);
    runner.set_timeout(Seconds(options.engine.timeout_seconds));
    report_crashes(description_of(device));
    if (!options.json()) {
        fmt::print("{}, {}, milliseconds. In brackets: how many times as fast pixvet is.\n", device.name,
                   to_string(size));
        print_line({"chain", "pixel", "pixvet", "copy", "plain", "OpenCV", "OpenCV OpenCL"});
    }
    Json json{{"device", device.name}};
    std::map<std::string, Image> pictures;  // by format
    for (const Row& row : rows) {
        const std::string format = to_string(row.pixel);
        const ImageInfo info = input_for(row, size);
        const std::string name = to_string(info);
        if (!pictures.contains(name)) pictures.emplace(name, make_noise(info, 1));
        const Measurement times = measure(runner, row.chain, pictures.at(name));
        json["rows"].push_back({{"chain", row.text},
                                {"pixel", format},
                                {"size", to_string(size)},
                                {"ms", times.ms},
                                {"plain_ms", times.plain_ms},
                                {"copy_ms", times.copy_ms},
                                {"peers", times.peers}});
        if (!options.json()) print_row(row, times);
    }
    if (options.json()) print_json(json);
    return fine;
}

}  // namespace pixvet::cli
