#include "runtime/api/samples.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "graph/meaning.hpp"
#include "image/convert.hpp"
#include "support/parallel.hpp"

namespace pixvet {
namespace {

template <class End>
std::optional<SampleType> type_in(const End& end) {
    return end.index() == 0 ? std::get<0>(end).type : std::nullopt;
}

void convert_view(const ImageView& from, const MutableView& to) {
    const int height = from.info.size.height;
    const int rows = static_cast<int>((std::size_t{1} << 20) / from.info.row_bytes()) + 1;
    in_parallel((height + rows - 1) / rows, [&](int band) {
        for (int y = band * rows; y < height && y - band * rows < rows; ++y)
            convert_samples(from.type.value_or(SampleType::f32), {from.row(y), stored_row_bytes(from)},
                            to.type.value_or(SampleType::f32), {to.row(y), stored_row_bytes(to)});
    });
}

std::optional<long double> find_inexact_in(const ImageView& view) {
    for (int y = 0; y < view.info.size.height; ++y)
        if (const auto value = find_inexact(*view.type, {view.row(y), stored_row_bytes(view)})) return value;
    return std::nullopt;
}

/// Calls `visit` with the two bytes at `offset` of each sample, and with the float that stands for them.
template <class Byte, class Visit>
void each_piece(const BasicView<Byte>& view, int offset, Image& floats, Visit visit) {
    const int size = sample_bytes(*view.type);
    for (int y = 0; y < view.info.size.height; ++y)
        for (std::size_t i = 0; i < view.info.row_bytes() / sizeof(float); ++i)
            visit(view.row(y) + i * size + offset, &floats.row(y)[i * sizeof(float)]);
}

}  // namespace

std::vector<std::optional<SampleType>> types_of_outputs(
    const Chain& chain, const Schedule& schedule, const std::vector<std::optional<SampleType>>& inputs) {
    std::vector<ImageInfo> infos;
    std::vector<Metadata> known(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        infos.push_back(schedule.inputs[i].info);
        if (inputs[i] != type_of(infos[i].depth)) known[i].type = inputs[i];
    }
    std::vector<std::optional<SampleType>> types;
    try {
        std::ranges::transform(metadata_of_outputs(chain, infos, known), std::back_inserter(types),
                               &Metadata::type);
    } catch (const InputError& error) {
        const std::string_view text = error.what();  // its help is for the command line
        throw InputError(fmt::format("{}\n  help: scale the values to floats in which white is 1",
                                     text.substr(0, text.find("\n  help:"))));
    }
    return types;
}

MutableView SampleConverter::floats_for(std::size_t end, const ImageView& view) {
    Image& image = floats_.try_emplace(end, view.info).first->second;
    if (image.info() != view.info) image = Image(view.info);
    MutableView floats = image;
    floats.order = view.order;
    return floats;
}

/// A float holds any 16 bits, so the chain moves that many of each sample at a time.
void SampleConverter::move_exactly(Pipeline& pipeline, const ImageView& input,
                                   const std::vector<OutputEnd>& outputs) {
    std::vector<std::vector<Image>> pieces;  // by offset, and by output
    const MutableView from = floats_for(0, input);
    for (int offset = 0; offset < sample_bytes(*input.type); offset += 2) {
        each_piece(input, offset, floats_.at(0), [](const std::byte* stored, std::byte* held) {
            const auto value =
                static_cast<float>(std::to_integer<int>(stored[0]) | std::to_integer<int>(stored[1]) << 8);
            std::memcpy(held, &value, sizeof value);
        });
        std::vector<Image>& made = pieces.emplace_back();
        std::vector<OutputEnd> to;
        for (const OutputEnd& output : outputs) {
            MutableView view = made.emplace_back(std::get<MutableView>(output).info);
            view.order = std::get<MutableView>(output).order;
            to.emplace_back(view);
        }
        pipeline.run(std::array<InputEnd, 1>{ImageView(from)}, to);
    }
    for (int piece = 0; piece < std::ssize(pieces); ++piece)
        for (std::size_t i = 0; i < outputs.size(); ++i)
            each_piece(std::get<MutableView>(outputs[i]), 2 * piece, pieces[piece][i],
                       [](std::byte* stored, const std::byte* held) {
                           float value = 0;
                           std::memcpy(&value, held, sizeof value);
                           stored[0] = static_cast<std::byte>(static_cast<int>(value) & 0xFF);
                           stored[1] = static_cast<std::byte>(static_cast<int>(value) >> 8);
                       });
}

void SampleConverter::run(Pipeline& pipeline, const Chain& chain, std::vector<InputEnd> inputs,
                          std::vector<OutputEnd> outputs) {
    std::vector<std::optional<SampleType>> types;
    std::ranges::transform(inputs, std::back_inserter(types), type_in<InputEnd>);
    const auto has_any = [](const auto& all) {
        return std::ranges::any_of(all, &std::optional<SampleType>::has_value);
    };
    const bool is_exact = has_any(types) && has_any(types_of_outputs(chain, pipeline.schedule(), types));
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (!types[i]) continue;
        const ImageView given = std::get<ImageView>(inputs[i]);
        if (const std::optional<long double> value = is_exact ? find_inexact_in(given) : std::nullopt) {
            const auto is_alike = [&](const OutputEnd& output) { return type_in(output) == types[i]; };
            if (only_moves_pixels(chain) && std::ranges::all_of(outputs, is_alike))
                return move_exactly(pipeline, given, outputs);
            throw InputError(fmt::format("[{}]: {}", pipeline.schedule().inputs[i].label,
                                         describe_inexact(*types[i], *value)));
        }
        const MutableView floats = floats_for(i, given);
        convert_view(given, floats);
        inputs[i] = ImageView(floats);
    }
    const std::vector<OutputEnd> wanted = outputs;
    for (std::size_t i = 0; i < outputs.size(); ++i)
        if (type_in(wanted[i])) outputs[i] = floats_for(inputs.size() + i, std::get<MutableView>(wanted[i]));
    pipeline.run(inputs, outputs);
    for (std::size_t i = 0; i < outputs.size(); ++i)
        if (type_in(wanted[i]))
            convert_view(std::get<MutableView>(outputs[i]), std::get<MutableView>(wanted[i]));
}

}  // namespace pixvet
