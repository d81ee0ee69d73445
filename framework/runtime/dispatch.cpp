#include "runtime/dispatch.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "compiler/client/lowering.hpp"
#include "device/memory.hpp"

namespace pixvet {
namespace {

bool is_as_checked(const cl::Memory& memory, const ImageArgument& checked) {
    return checked.size && checked.format &&
           is_image_of(memory, *checked.size, *checked.format, checked.depth);
}

bool is_as_checked(const cl::Memory& memory, const BufferArgument& checked) {
    return memory.getInfo<CL_MEM_TYPE>() == CL_MEM_OBJECT_BUFFER &&
           std::cmp_greater_equal(memory.getInfo<CL_MEM_SIZE>(), checked.bytes);
}

void narrow_to(const CheckedTile& tile, int parameter, ImageArgument& image) {
    image.size = tile.regions()[parameter].size();
}

void narrow_to(const CheckedTile& tile, int parameter, BufferArgument& buffer) {
    buffer.bytes = tile.bytes_in(parameter);
}

template <class Checked>
const cl::Memory& memory_for(const Checked& argument, std::span<const cl::Memory> memory,
                             const std::string& name) {
    const bool is_known = argument.memory && *argument.memory >= 0 && *argument.memory < std::ssize(memory);
    if (!is_known || !is_as_checked(memory[*argument.memory], argument))
        throw std::logic_error("'" + name + "' is not the memory that was checked");
    return memory[*argument.memory];
}

cl_int4 corner_and_size(const Rect& region, std::int64_t width, std::int64_t height) {
    return {{static_cast<cl_int>(region.left), static_cast<cl_int>(region.top), static_cast<cl_int>(width),
             static_cast<cl_int>(height)}};
}

cl::Sampler make_sampler(const cl::Context& context, const Sampler& sampler) {
    // The API numbers the address modes in the order of the language's flags.
    return {context, static_cast<cl_bool>(sampler.normalized),
            static_cast<cl_addressing_mode>(CL_ADDRESS_NONE + sampler.address / 2),
            static_cast<cl_filter_mode>(sampler.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST)};
}

std::vector<std::byte> bytes_of(const NumberArgument& number) {
    static_assert(std::endian::native == std::endian::little);
    const std::size_t lane_bytes = number.type.element.bits / 8;
    std::vector<std::byte> bytes(number.type.bytes());
    for (int i = 0; i < number.type.lanes && !number.lanes.empty(); ++i)
        std::memcpy(&bytes[i * lane_bytes], &number.lanes.at(i), lane_bytes);
    return bytes;
}

cl::NDRange to_opencl(const Extent& extent, int dimensions) {
    const auto at = [&](int axis) { return static_cast<std::size_t>(extent[axis]); };
    return dimensions == 1   ? cl::NDRange(at(0))
           : dimensions == 2 ? cl::NDRange(at(0), at(1))
                             : cl::NDRange(at(0), at(1), at(2));
}

}  // namespace

Dispatch::Dispatch(Runner& runner, const CheckedLaunch& checked, std::span<const cl::Memory> memory,
                   const CheckedTile* tile)
    : device_(runner.device()),
      signature_(checked.signature()),
      kernel_(device_.kernel(runner.program_for(checked, tile != nullptr), checked.signature().name)),
      range_(*checked.launch().range),
      summary_(&checked.summary()),
      is_written_back_(checked.needs_writing_back()),
      launch_(checked.launch()) {
    // Nothing may wait for an application's queue, which may itself be waiting for the caller, nor for a
    // launch that has been given up on.
    if (is_pocl(device_.info()) && device_.info().kind == DeviceInfo::cpu && !device_.is_adopted() &&
        !Device::has_any_been_abandoned())
        grids_ = &PoclGrids::of(runner.program_for(checked, tile != nullptr), signature_.name);
    cl_uint index = 0;
    for (const Parameter& parameter : checked.signature().parameters) {
        const auto set_memory = [&](auto argument) {
            if (tile != nullptr && !tile->regions().at(index).empty())
                narrow_to(*tile, static_cast<int>(index), argument);
            kernel_.setArg(index, memory_for(argument, memory, parameter.name));
        };
        const Argument& argument = checked.launch().arguments.at(parameter.name);
        if (const auto* image = std::get_if<ImageArgument>(&argument)) {
            set_memory(*image);
        } else if (ClampRecord::is_taken_by(parameter, argument)) {
            clamps_.emplace(device_, kernel_, index);
        } else if (const auto* buffer = std::get_if<BufferArgument>(&argument)) {
            if (parameter.space == Space::local)
                kernel_.setArg(index, cl::Local(buffer->bytes));
            else if (buffer->bytes == 0)
                kernel_.setArg(index, cl::Buffer());
            else
                set_memory(*buffer);
        } else if (const auto* sampler = std::get_if<Sampler>(&argument)) {
            kernel_.setArg(index, samplers_.emplace_back(make_sampler(device_.context(), *sampler)));
        } else if (const auto* record = std::get_if<StructValue>(&argument)) {
            kernel_.setArg(index, record->bytes.size(), record->bytes.data());
        } else {
            const auto& number = std::get<NumberArgument>(argument);
            if (checked.summary().is_own && parameter.name == bgr_flag)
                bgr_flag_ = index;
            else if (number.lanes.empty() && number.type.lanes == 1)
                open_numbers_.emplace_back(index, number.type.bytes());
            const std::vector<std::byte> bytes = bytes_of(number);
            kernel_.setArg(index, bytes.size(), bytes.data());
        }
        ++index;
    }
    if (&runner.program_for(checked, tile != nullptr) != &checked.program() && !checked.summary().is_own)
        for (const Parameter& parameter : signature_.parameters)
            if (is_local_buffer(parameter))
                kernel_.setArg(index++,
                               static_cast<cl_uint>(launch_.find<BufferArgument>(parameter.name)->bytes));
    if (!checked.guards().empty()) guards_.emplace(device_, checked, kernel_, index);
    if (tile == nullptr) return;
    first_of_tile_ = index;
    tile_ = *tile;
    move_to(*tile);
}

void Dispatch::rebind(const CheckedLaunch& checked, std::span<const cl::Memory> memory) {
    if (&checked.summary() != summary_ || checked.needs_writing_back() || is_written_back_ || tile_)
        throw std::logic_error("'" + signature_.name + "' is not the program that was checked");
    cl_uint index = 0;
    for (const Parameter& parameter : signature_.parameters) {
        const Argument& argument = checked.launch().arguments.at(parameter.name);
        const auto* buffer = std::get_if<BufferArgument>(&argument);
        const auto* number = std::get_if<NumberArgument>(&argument);
        if (buffer != nullptr && buffer->memory) {
            kernel_.setArg(index, memory_for(*buffer, memory, parameter.name));
        } else if (number != nullptr && !number->lanes.empty()) {
            const std::vector<std::byte> bytes = bytes_of(*number);
            kernel_.setArg(index, bytes.size(), bytes.data());
        } else if (argument != launch_.arguments.at(parameter.name)) {
            throw std::logic_error("'" + parameter.name + "' is not the argument that was checked");
        }
        ++index;
    }
    range_ = *checked.launch().range;
}

void Dispatch::move_to(const CheckedTile& tile) {
    if (!tile_ || &tile.whole() != &tile_->whole() ||
        !std::ranges::equal(tile.regions(), tile_->regions(), {}, &Rect::size, &Rect::size))
        throw std::logic_error("the regions of '" + signature_.name + "' are not those of its memory");
    tile_ = tile;
    const Size items = tile.items().size();
    range_.global = {items.width, items.height, 1};

    const std::vector<Parameter>& parameters = signature_.parameters;
    cl_uint index = first_of_tile_;
    kernel_.setArg(index++,
                   corner_and_size(tile.items(), launch_.range->global[0], launch_.range->global[1]));
    for (int i = 0; i < std::ssize(parameters); ++i) {
        if (const auto* image = launch_.find<ImageArgument>(parameters[i].name))
            kernel_.setArg(index++,
                           corner_and_size(tile.regions()[i], image->size->width, image->size->height));
        else if (parameters[i].kind == Parameter::buffer && parameters[i].space == Space::global)
            kernel_.setArg(index++, cl_long{tile.bytes_before(i)});
    }
}

void Dispatch::set_number(const std::string& parameter, const NumberArgument& number) {
    const auto* checked = launch_.find<NumberArgument>(parameter);
    if (checked == nullptr || !checked->lanes.empty() || checked->type != number.type)
        throw std::logic_error("'" + parameter + "' was not checked for any value");
    const std::vector<std::byte> bytes = bytes_of(number);
    kernel_.setArg(static_cast<cl_uint>(signature_.find(parameter) - signature_.parameters.data()),
                   bytes.size(), bytes.data());
}

void Dispatch::set_frame(std::uint64_t frame) {
    for (const auto& [index, bytes] : open_numbers_) kernel_.setArg(index, bytes, &frame);
}

void Dispatch::set_packing(Order order) {
    if (bgr_flag_) kernel_.setArg(*bgr_flag_, cl_uint{order == Order::bgr ? 1U : 0U});
}

void Dispatch::enqueue(cl::Event* done) const {
    device_.post(kernel_, signature_, std::bind_front(&Dispatch::launch, this), done);
}

void Dispatch::launch(const cl::CommandQueue& queue, cl::Event* done) const {
    const int dimensions = range_.dimensions;
    const auto enqueue = [&](cl::Event* event) {
        queue.enqueueNDRangeKernel(
            kernel_, to_opencl(range_.offset, dimensions), to_opencl(range_.global, dimensions),
            range_.local ? to_opencl(*range_.local, dimensions) : cl::NullRange, nullptr, event);
    };
    if (grids_ == nullptr) return enqueue(done);
    last_launch_ = grids_->launch(range_, [&] {
        cl::Event event;
        enqueue(&event);
        return event;
    });
    if (done != nullptr) *done = *last_launch_;
}

}  // namespace pixvet
