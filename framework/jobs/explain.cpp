#include "jobs/explain.hpp"

#include <fmt/format.h>

#include "graph/kernel_file/call.hpp"
#include "image/codec.hpp"
#include "image/names.hpp"
#include "support/files.hpp"

namespace pixvet {
namespace {

std::string_view name_of(WrittenLaunch::Fate fate) {
    switch (fate) {
        case WrittenLaunch::as_written: return "as-written";
        case WrittenLaunch::lowered: return "lowered";
        case WrittenLaunch::fused: return "fused";
    }
    return {};
}

std::string describe(const Schedule& schedule, const Fill& fill) {
    return std::holds_alternative<Storage>(schedule.memory[fill.memory]) ? "clear an image"
                                                                         : "clear a buffer";
}

std::string describe(const Schedule& schedule, const Conversion& conversion) {
    const auto name = [&](MemoryId id) {
        const Storage::Kind kind = std::get<Storage>(schedule.memory[id]).kind;
        return kind == Storage::image ? "an image" : kind == Storage::buffer ? "a buffer" : "three channels";
    };
    return fmt::format("copy from {} to {}", name(conversion.from), name(conversion.to));
}

std::string describe(const CheckedLaunch& checked) {
    const NDRange& range = *checked.launch().range;
    const std::size_t guards = checked.guards().size();
    return fmt::format(
        "kernel {}, range {} in groups of {}: {}{}", checked.signature().name,
        to_string(range.global, range.dimensions), to_string(*range.local, range.dimensions),
        to_string(checked.report().verdict()),
        guards == 0 ? "" : fmt::format(", guarded by {} test{}", guards, guards == 1 ? "" : "s"));
}

std::string describe_passes(Runner& runner, const FusedLaunch& fused) {
    LoweringRequest request = fused.request(runner.device_info());
    request.dumps_passes = true;
    std::string text;
    for (const auto& [pass, code] : runner.analyser().lower(request).dumps)
        text += fmt::format("; After {}\n{}\n", pass, code);
    return text;
}

/// A line of a stage's explanation.
struct Entry {
    const WrittenLaunch* written = nullptr;  ///< null for a copy or a fill
    const Step* step = nullptr;              ///< null for a launch that is fused
    double milliseconds = 0;
};

std::vector<Entry> entries_of(const ScheduledStage& stage, const StageTrace& trace) {
    std::vector<Entry> entries;
    auto written = stage.launches.begin();
    const auto add_fused = [&] {
        for (; written != stage.launches.end() && written->fate == WrittenLaunch::fused; ++written)
            entries.push_back({&*written});
    };
    for (std::size_t k = 0; k < stage.steps.size(); ++k) {
        add_fused();
        const bool is_launch = std::holds_alternative<CheckedLaunch>(stage.steps[k]);
        entries.push_back({is_launch ? &*written++ : nullptr, &stage.steps[k], trace.milliseconds[k]});
    }
    add_fused();
    return entries;
}

std::string describe(const Schedule& schedule, const Entry& entry) {
    const std::string time = fmt::format(", {:.3f} ms", entry.milliseconds);
    if (entry.written == nullptr) {
        const auto* fill = std::get_if<Fill>(entry.step);
        return (fill != nullptr ? describe(schedule, *fill)
                                : describe(schedule, std::get<Conversion>(*entry.step))) +
               time;
    }
    const auto& [checked, range, halo, tuned, window, fate, obstacle] = *entry.written;
    if (fate == WrittenLaunch::fused) return describe(checked) + "\n      fused into a later kernel";
    if (fate == WrittenLaunch::lowered)
        return fmt::format("{}\n      lowered to {}{}", describe(checked),
                           describe(std::get<CheckedLaunch>(*entry.step)), time);
    return describe(checked) + time + (obstacle.empty() ? "" : "\n      not lowered, since " + obstacle);
}

}  // namespace

std::string describe_stage(const Schedule& schedule, const ScheduledStage& stage, const StageTrace& trace,
                           bool explain) {
    std::string text;
    if (explain) {
        std::vector<std::string> outputs;
        outputs.reserve(stage.outputs.size());
        for (const StoredImage& output : stage.outputs) outputs.push_back(to_string(output.info));
        text += fmt::format("  {} -> {}\n", stage.use.text, fmt::join(outputs, ", "));
        if (!stage.use.converts_for.empty())
            text += fmt::format("    a conversion, which {} needs\n", stage.use.converts_for);
        std::vector<std::string> filled;
        for (const auto& [name, value] : filled_values(stage.use.filter(), stage.stage))
            filled.push_back(fmt::format("{}={}", name, value));
        if (!filled.empty()) text += fmt::format("    filled in: {}\n", fmt::join(filled, ", "));
        for (const Entry& entry : entries_of(stage, trace))
            text += fmt::format("    {}\n", describe(schedule, entry));
    }
    if (trace.agreement)
        text += fmt::format("  {} {}\n", explain ? " " : stage.use.text, to_text(*trace.agreement));
    return text;
}

std::string describe_tiling(const Tiling& tiling) {
    std::string text = fmt::format("  in {} tiles of {}", to_string(tiling.count), to_string(tiling.tile));
    for (std::size_t i = 0; i < tiling.regions.size(); ++i)
        text += (i == 0 ? ", from regions of " : " and ") + to_string(tiling.regions[i]);
    constexpr double mebibyte = 1 << 20;
    return text + fmt::format("; {:.1f} MiB on the device, and {:.1f} MiB of rows\n",
                              static_cast<double>(tiling.device_bytes) / mebibyte,
                              static_cast<double>(tiling.host_bytes) / mebibyte);
}

void dump_kernels(const Pipeline& pipeline, const std::filesystem::path& folder) {
    Runner& runner = pipeline.runner();
    int count = 0;
    for (const ScheduledStage& stage : pipeline.schedule().stages) {
        for (const Step& step : stage.steps) {
            const auto* checked = std::get_if<CheckedLaunch>(&step);
            if (checked == nullptr) continue;
            std::filesystem::path file =
                folder / fmt::format("{:02}-{}.cl", ++count, checked->signature().name);
            make_folders_for(file);
            write_file(file, runner.program_for(*checked).resolved);
            for (const auto& [index, lowered] : pipeline.plan()->lowered)
                if (lowered.kernel.summary == &checked->summary())
                    write_file(file.replace_extension(".ll"), describe_passes(runner, lowered.fused));
        }
    }
}

void dump_stage(const Schedule& schedule, std::size_t stage, const std::vector<Image>& outputs,
                const std::filesystem::path& folder) {
    const FilterUse& use = schedule.stages[stage].use;
    for (std::size_t port = 0; port < outputs.size(); ++port) {
        const ImageInfo& info = outputs[port].info();
        const std::filesystem::path file =
            folder / fmt::format("{:02}-{}{}.{}", stage + 1, use.entry->name,
                                 outputs.size() == 1 ? "" : "-" + use.members().outputs[port]->name,
                                 info.array                 ? "npy"
                                 : info.depth != Depth::f32 ? "png"
                                 : has_alpha(info.layout)   ? "tif"
                                                            : "pfm");
        make_folders_for(file);
        save_image(file, outputs[port]);
    }
}

Json json_of(const ScheduledStage& stage, const StageTrace& trace) {
    const ImageInfo& info = stage.outputs[0].info;
    Json json{{"filter", stage.use.text},
              {"size", to_string(info.size)},
              {"pixel", info.array ? to_string(info) : to_string(PixelType{info.layout, info.depth})},
              {"launches", Json::array()}};
    if (!stage.use.converts_for.empty()) json["converts_for"] = stage.use.converts_for;
    for (const auto& [written, step, milliseconds] : entries_of(stage, trace)) {
        if (written == nullptr) continue;
        const CheckedLaunch* checked = &written->checked;
        const NDRange& range = *checked->launch().range;
        Json launch = json_of(checked->report());
        launch["global"] = std::vector(range.global.begin(), range.global.begin() + range.dimensions);
        launch["local"] = std::vector(range.local->begin(), range.local->begin() + range.dimensions);
        launch["guards"] = checked->guards().size();
        launch["form"] = name_of(written->fate);
        if (!written->obstacle.empty()) launch["reason"] = written->obstacle;
        launch["ms"] = milliseconds;
        json["launches"].push_back(launch);
    }
    for (const auto& [name, value] : filled_values(stage.use.filter(), stage.stage))
        json["filled"][name] = value;
    if (trace.agreement) json["verify"] = json_of(*trace.agreement);
    return json;
}

Json json_of(const Tiling& tiling) {
    return {{"size", to_string(tiling.tile)}, {"columns", tiling.count.width}, {"rows", tiling.count.height}};
}

}  // namespace pixvet
