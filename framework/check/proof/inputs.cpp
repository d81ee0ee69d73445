#include "check/proof/inputs.hpp"

#include "check/model/evaluate.hpp"

namespace pixvet {
namespace {

Range range_input(Input input, const Signature& signature, const std::optional<NDRange>& range) {
    const int axis = input.index;
    const std::int64_t most = range ? range->global[axis] : NDRange::most_items;
    switch (input.kind) {
        case Input::dimensions: return range ? Range::exactly(range->dimensions) : Range::between(1, 3);
        case Input::global_size: return Range::between(range ? most : 1, most);
        case Input::global_offset: return Range::exactly(range ? range->offset[axis] : 0);
        default:
            if (range && range->local) return Range::exactly((*range->local)[axis]);
            if (signature.required_group) return Range::exactly((*signature.required_group)[axis]);
            return Range::between(1, most);
    }
}

Range image_input(Input::Kind kind, const ImageArgument& image) {
    if (kind == Input::image_depth)
        return image.depth ? Range::exactly(*image.depth) : Range::between(1, NDRange::most_items);
    if (kind == Input::image_width || kind == Input::image_height) {
        if (!image.size) return Range::between(1, NDRange::most_items);
        return Range::exactly(kind == Input::image_width ? image.size->width : image.size->height);
    }
    if (!image.format) return Range::all(int32);
    return Range::exactly(kind == Input::channel_type ? static_cast<int>(image.format->type)
                                                      : static_cast<int>(image.format->order));
}

}  // namespace

Range input_range(Input input, Type type, const Signature& signature, const Launch& launch) {
    if (input.is_of_range()) return range_input(input, signature, launch.range);
    const Parameter& parameter = signature.parameters[input.index];
    switch (input.kind) {
        case Input::sampler: {
            const auto* sampler = launch.find<Sampler>(parameter.name);
            return sampler != nullptr
                       ? Range::exactly(flags_of(*sampler))
                       : Range::between(flags_of(Sampler{}),
                                        flags_of(Sampler{true, Sampler::mirrored_repeat, true}));
        }
        case Input::buffer_bytes: {
            const auto* buffer = launch.find<BufferArgument>(parameter.name);
            return buffer != nullptr ? Range::exactly(buffer->bytes) : Range::between(0, Range::all(type).hi);
        }
        case Input::scalar: {
            const auto* number = launch.find<NumberArgument>(parameter.name);
            const bool is_given = number != nullptr && input.lane < std::ssize(number->lanes);
            return is_given ? decode(number->lanes[input.lane], type) : Range::all(type);
        }
        case Input::member: {
            const auto* record = launch.find<StructValue>(parameter.name);
            if (record == nullptr || !record->is_known ||
                input.lane + type.bits / 8 > std::ssize(record->bytes))
                return Range::all(type);
            return decode(number_argument({type}, std::span(record->bytes).subspan(input.lane)).lanes[0],
                          type);
        }
        default: {
            const auto* image = launch.find<ImageArgument>(parameter.name);
            return image_input(input.kind, image != nullptr ? *image : ImageArgument{});
        }
    }
}

}  // namespace pixvet
