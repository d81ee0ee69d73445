#include "runtime/lowered_launch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "runtime/local_tiles.hpp"
#include "runtime/lowered_range.hpp"
#include "runtime/memory_plan.hpp"
#include "runtime/optimiser_failures.hpp"
#include "runtime/part_facts.hpp"

namespace pixvet {
namespace {

MemoryId buffer_id(MemoryId id) {
    return memory_id(number_of(id), Storage::buffer);
}

Storage lowered_storage(const LoweredImage& image) {
    const PixelLayout pixel(image.format);
    const Depth depth = pixel.bits == 8 ? Depth::u8 : pixel.bits == 16 ? Depth::u16 : Depth::f32;
    return {kind_of(image.memory),
            {image.stored.size(), pixel.channels == 1 ? Layout::gray : Layout::rgba, depth}};
}

NumberArgument word(std::int64_t value) {
    return {{.is_signed = false}, {static_cast<std::uint32_t>(value)}};
}

std::string unusable(const RefusedError& error) {
    return fmt::format("its lowered form cannot be used: {}", error.what());
}

}  // namespace

Part survey_launch(Runner& runner, const CheckedLaunch& checked) {
    Part part{&checked};
    const FusedLaunch alone({&part});
    LoweringRequest request{{facts_of(checked, runner.device_info(), alone.images)}};
    for (const LoweredImage& image : alone.images) {
        request.images.push_back(image.format);
        part.images.push_back(image.memory);
    }
    part.survey = runner.analyser().survey(request);
    if (part.survey.interpolates && runner.device_info().kind == DeviceInfo::gpu)
        part.survey.obstacle = "it samples linearly, which the texture unit does for nothing";
    return part;
}

int kept_rows(const Ring& ring, int step) {
    return static_cast<int>(std::bit_ceil<unsigned>(ring.rows + step - 1));
}

FusedLaunch::FusedLaunch(const std::vector<const Part*>& parts) {
    Size written;
    for (const Part* part : parts) {
        parts_.push_back(*part);
        written = {};
        for (std::size_t i = 0; part->window && i < part->images.size(); ++i) {
            const Storage image(Storage::image, part->window->image);
            written = image.size;
            if (std::ranges::count(images, buffer_id(part->images[i]), &LoweredImage::memory) == 0)
                images.push_back(
                    {image.size, image.format(), buffer_id(part->images[i]), i == 1, Rect::of(image.size)});
        }
        for (const Parameter& parameter : part->checked->signature().parameters) {
            const auto* image = part->checked->launch().find<ImageArgument>(parameter.name);
            if (image == nullptr) continue;
            const auto [width, height] = *image->size;
            const bool writes = parameter.access != Access::read_only;
            if (writes) written = {std::max(written.width, width), std::max(written.height, height)};
            if (std::ranges::count(images, buffer_id(*image->memory), &LoweredImage::memory) == 0)
                images.push_back(
                    {*image->size, *image->format, buffer_id(*image->memory), writes, {0, 0, width, height}});
        }
    }
    const Extent& range = parts_.back().checked->launch().range->global;
    items = {0, 0, range[0], range[1]};
    // The others have nothing to write.
    if (parts_.back().survey.writes_own_pixel)
        items = {0, 0, std::min<std::int64_t>(range[0], written.width),
                 std::min<std::int64_t>(range[1], written.height)};
    if (parts_.back().window) items = Rect::of(written);
}

bool FusedLaunch::fits_one_launch() const {
    return items.area() <= NDRange::most_items && std::ranges::all_of(images, is_countable, lowered_storage);
}

LoweringRequest FusedLaunch::request(const DeviceInfo& device) const {
    LoweringRequest request{.vector_lanes = device.kind == DeviceInfo::gpu ? 0
                                            : device.vector_bytes >= 64    ? 16
                                                                           : 8};
    request.has_ptx = device.kind == DeviceInfo::gpu && device.nvidia_capability > 0;
    request.has_permutes = is_pocl(device) && request.vector_lanes == widest_block;
    request.audits_clamps = audits_clamps;
    request.has_tiles = gets_tiles(device);
    for (const Ring& ring : rings) request.rings.push_back(place_among(images, ring.image));
    for (const LoweredImage& image : images) {
        if (kind_of(image.memory) == Storage::packed) request.packed.push_back(std::ssize(request.images));
        request.images.push_back(image.format);
    }
    for (const Part& part : parts_) {
        if (part.window) {
            request.parts.push_back(facts_of_window(part, device, images));
            continue;
        }
        request.parts.push_back(facts_of(*part.checked, device, images));
        add_constants(*part.checked, part.survey, request.parts.back());
    }
    return request;
}

Launch FusedLaunch::arguments(const Signature& signature) const {
    Launch launch;
    const auto give = [&](const std::string& name, const Argument& argument) {
        if (signature.find(name) != nullptr) launch.arguments[name] = argument;
    };
    for (int part = 0; part < std::ssize(parts_); ++part) {
        const CheckedLaunch& checked = *parts_[part].checked;
        give(lowered_range(part),
             integers({checked.launch().range->global[0], checked.launch().range->global[1]}));
        int index = 0;
        for (const Parameter& parameter : checked.signature().parameters) {
            const std::string name = lowered_argument(part, index++, parameter);
            const Argument& argument = checked.launch().arguments.at(parameter.name);
            give(name, argument);
            if (const auto* buffer = std::get_if<BufferArgument>(&argument))
                give(name + "_bytes", word(buffer->bytes));
        }
    }
    for (int i = 0; i < std::ssize(images); ++i) {
        const auto& [size, format, memory, is_written, stored] = images[i];
        const Storage buffer = lowered_storage(images[i]);
        const auto pitch = static_cast<std::int64_t>(buffer.pitch()) / counted_bytes(buffer);
        give(lowered_image(i),
             BufferArgument{static_cast<std::int64_t>(buffer.bytes()), !is_written, memory});
        give(lowered_image(i, "_size"), integers({size.width, size.height}));
        give(lowered_image(i, "_pitch"), word(pitch));
        give(lowered_image(i, "_start"),
             word(stored.top * pitch + stored.left * buffer.pixel_bytes() / counted_bytes(buffer)));
        give(lowered_image(i, "_count"), word(pitch * buffer.size.height));
    }
    give(bgr_flag, NumberArgument{{.is_signed = false}});
    give(clamp_record, BufferArgument{sizeof(std::uint32_t)});
    return launch;
}

LoweredKernel FusedLaunch::lower(Runner& runner) const {
    const LoweringRequest wanted = request(runner.device_info());
    LoweredKernel kernel{runner.analyser().lower(wanted)};
    if (!kernel.shape.obstacle.empty()) throw Unsupported(kernel.shape.obstacle);
    const std::string name = lowered_name(wanted);
    try {
        const ReadyKernel& analysed = runner.analysed({.name = fmt::format("<pixvet>/{}.cl", name),
                                                       .text = kernel.shape.text,
                                                       .is_own = true,
                                                       .is_lowered = true},
                                                      name);
        require_analysed(analysed);
        kernel.program = analysed.program;
        kernel.summary = &analysed.checker->summary();
    } catch (const RefusedError& error) {
        throw SystemError(unusable(error));
    }
    return kernel;
}

LoweredKernel FusedLaunch::build(Runner& runner) const {
    LoweredKernel kernel = lower(runner);
    kernel.limits = runner.ready(runner.kernel_of(kernel.program, *kernel.summary)).limits;
    return kernel;
}

Launch FusedLaunch::launch(const LoweredKernel& kernel, const DeviceInfo& device) const {
    Launch launch = arguments(kernel.summary->signature);
    launch.device = kernel.limits;
    for (const LoweredImage& image : images) make_room(*launch.device, lowered_storage(image));
    for (const Ring& ring : rings) {
        const auto& [left, top, right, bottom] = ring.reach;
        launch.arguments[lowered_image(place_among(images, ring.image), "_reach")] =
            integers({left, top, right, bottom});
    }
    const bool has_local_tiles = device.kind == DeviceInfo::gpu && !rings.empty();
    const RingShape shape = has_local_tiles ? place_local_tiles(launch) : place_rings(launch, kernel.shape);
    set_lowered_range(launch, kernel.shape, items, shape, device);
    return launch;
}

RingShape FusedLaunch::place_rings(Launch& launch, const Lowered& lowered) const {
    const int step = std::ranges::any_of(parts_, [](const Part& part) { return part.window.has_value(); })
                         ? window_step
                         : 1;
    RingShape shape;
    for (std::size_t i = 0; i < rings.size(); ++i) {
        const int image = place_among(images, rings[i].image);
        launch.arguments[lowered_image(image, "_mask")] = word(kept_rows(rings[i], step) - 1);
        launch.arguments[lowered_image(image, "_first")] = word(std::int64_t{shape.rows} * ring_pitch);
        shape = {images[image].size, shape.rows + kept_rows(rings[i], step) * lowered.ring_planes.at(i),
                 std::max(shape.lead, rings[i].reach.top + rings[i].reach.bottom)};
    }
    if (shape.rows > ring_capacity) throw Unsupported("its rings would be too large");
    return shape;
}

RingShape FusedLaunch::place_local_tiles(Launch& launch) const {
    const LocalTiles tiles = lay_out_local_tiles(rings).value();
    for (std::size_t i = 0; i < rings.size(); ++i)
        launch.arguments[lowered_image(place_among(images, rings[i].image), "_first")] =
            word(tiles.corners[i]);
    return {.size = images[place_among(images, rings[0].image)].size,
            .lead = tiles.frame.height - tiles.tile.height,
            .tile = tiles.tile};
}

std::int64_t FusedLaunch::first_block_row(const LoweredKernel& kernel, const DeviceInfo& device) const {
    FusedLaunch small = *this;  // the images may be too large for a launch
    for (LoweredImage& image : small.images) image.stored = Rect::of({1, 1});
    return static_cast<std::int64_t>(small.launch(kernel, device).find<NumberArgument>("inner")->lanes[1]);
}

std::vector<std::string> FusedLaunch::moving_arguments(const Launch& launch) const {
    std::vector<std::string> names{"whole", "inner", "tile", "edge_rows"};
    for (int i = 0; i < std::ssize(images); ++i) names.push_back(lowered_image(i, "_start"));
    std::erase_if(names, [&](const std::string& name) { return !launch.arguments.contains(name); });
    return names;
}

std::int64_t counted_bytes(const Storage& buffer) {
    return buffer.kind == Storage::packed ? channel_bytes(buffer.depth) : buffer.pixel_bytes();
}

bool is_countable(const Storage& buffer) {
    return buffer.bytes() / counted_bytes(buffer) <= std::numeric_limits<std::uint32_t>::max();
}

CheckedLaunch admit_lowered(Runner& runner, const LoweredKernel& kernel, const Launch& launch) {
    const Checker& checker = *runner.kernel_of(kernel.program, *kernel.summary).checker;
    try {
        CheckedLaunch checked = checker.admit(launch);
        if (!checked.guards().empty()) throw refusal(checked.report());
        return checked;
    } catch (const RefusedError& error) {
        if (checker.check(launch).has(Rule::device_limit)) throw Unsupported(unusable(error));
        throw SystemError(unusable(error));
    }
}

}  // namespace pixvet
