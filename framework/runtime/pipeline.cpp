#include "runtime/pipeline.hpp"

#include <fmt/core.h>

#include "image/names.hpp"
#include "runtime/dispatch.hpp"
#include "runtime/schedule_memory.hpp"

namespace pixvet {
namespace {

cl::Image2D matching_image(cl_mem handle, const StoredImage& stored, const Device& device) {
    const Storage storage(Storage::image, stored.info);
    const cl::Memory memory(handle, true);
    if (handle == nullptr || memory.getInfo<CL_MEM_CONTEXT>()() != device.context()() ||
        !is_image_of(memory, storage.size, storage.format()))
        throw InputError(fmt::format("[{}] must be a 2D image of the engine's context that is {} {}",
                                     stored.label, to_string(storage.size), to_string(storage.format())));
    return cl::Image2D(handle, true);
}

}  // namespace

void require_match(const ImageView& image, const StoredImage& stored) {
    if (image.info != stored.info)
        throw InputError(fmt::format("[{}] is {}, but the chain was prepared for another size or format: {}",
                                     stored.label, to_string(image.info), to_string(stored.info)));
    if (image.data == nullptr)
        throw InputError(fmt::format("the view of [{}] points to nothing", stored.label));
    if (image.info.size.height > 1 &&
        static_cast<std::size_t>(std::abs(image.stride)) < image.info.row_bytes())
        throw InputError(fmt::format("the view of [{}] has a stride of {} bytes, but a row takes {}",
                                     stored.label, image.stride, image.info.row_bytes()));
}

struct Pipeline::Resources {
    using Command = std::variant<Conversion, Fill, Dispatch>;

    void prepare(Runner& runner, const Schedule& schedule) {
        memory.allocate(schedule);
        for (const ScheduledStage& stage : schedule.stages) {
            std::vector<Command>& commands = stages.emplace_back();
            for (const Step& step : stage.steps) {
                if (const auto* launch = std::get_if<CheckedLaunch>(&step))
                    commands.emplace_back(Dispatch(runner, *launch, memory.by_plan()));
                else if (const auto* fill = std::get_if<Fill>(&step))
                    commands.emplace_back(*fill);
                else
                    commands.emplace_back(std::get<Conversion>(step));
            }
        }
    }

    void enqueue(const Command& command, cl::Event* done) {
        if (const auto* conversion = std::get_if<Conversion>(&command))
            memory.enqueue(*conversion);
        else if (const auto* fill = std::get_if<Fill>(&command))
            memory.enqueue(*fill, marker);
        else
            std::get<Dispatch>(command).enqueue(done);
    }

    /// Does work that waits for the device, and keeps a refusal for each later wait for the same run.
    template <class Work>
    void waiting(Work work) {
        try {
            with_driver(work);
        } catch (const RefusedError& error) {
            failure = error;
            throw;
        }
    }

    /// Throws the first failure of the run. It takes all, so that none is left for the next run.
    void take_failures(const Schedule& schedule) {
        for (std::size_t i = 0; i < stages.size(); ++i) {
            for (Command& command : stages[i]) {
                auto* dispatch = std::get_if<Dispatch>(&command);
                const std::optional<RefusedError> error =
                    dispatch != nullptr
                        ? dispatch->take_failure(schedule.stages[i].use.entry->source != nullptr)
                        : std::nullopt;
                if (error && !failure) failure = error->in_stage(schedule.stages[i].use.text);
            }
        }
        if (failure) throw RefusedError(*failure);
    }

    Device& device;
    ScheduleMemory memory{device};
    std::vector<std::vector<Command>> stages;
    cl::Event timed;
    float marker = 0;
    std::optional<RefusedError> failure;  ///< of the last run
};

Pipeline::Pipeline(Runner& runner, const Chain& chain, const std::vector<ImageInfo>& inputs,
                   const RunSettings& settings)
    : schedule_(make_schedule(runner, chain, inputs, settings)),
      resources_(runner.device().hold(Resources{runner.device()})) {
    with_driver([&] { resources_->prepare(runner, schedule_); });
}

Pipeline::Pipeline(Runner& runner, const Chain& chain, const ImageInfo& input, bool optimize)
    : Pipeline(runner, chain, std::vector(inputs_of(chain).size(), input),
               {.optimize = optimize, .keeps_stages = true}) {}

Pipeline::~Pipeline() = default;

void Pipeline::upload(const ImageView& image, std::size_t input) {
    const StoredImage& stored = schedule_.inputs.at(input);
    require_match(image, stored);
    with_driver([&] { resources_->memory.image(stored.memory).upload(image); });
}

void Pipeline::copy_in(cl_mem image, std::size_t input) {
    const StoredImage& stored = schedule_.inputs.at(input);
    with_driver([&] {
        resources_->memory.image(stored.memory).copy_from(matching_image(image, stored, resources_->device));
    });
}

void Pipeline::set_frame(std::uint64_t frame) {
    for (auto& commands : resources_->stages)
        for (Resources::Command& command : commands)
            if (auto* dispatch = std::get_if<Dispatch>(&command))
                with_driver([&] { dispatch->set_frame(frame); });
}

void Pipeline::set_marker(float value) {
    resources_->marker = value;
}

void Pipeline::enqueue() {
    resources_->failure.reset();
    with_driver([&] {
        for (const auto& commands : resources_->stages)
            for (const Resources::Command& command : commands) resources_->enqueue(command, nullptr);
        resources_->device.submit();
    });
}

void Pipeline::finish() {
    resources_->waiting([&] {
        resources_->device.finish();
        resources_->take_failures(schedule_);
    });
}

void Pipeline::run(const std::vector<const Image*>& inputs) {
    for (std::size_t i = 0; i < inputs.size(); ++i) upload(*inputs[i], i);
    enqueue();
    finish();
}

std::vector<double> Pipeline::run_stage(std::size_t stage) {
    if (stage == 0) resources_->failure.reset();
    std::vector<double> times;
    resources_->waiting([&] {
        for (const Resources::Command& command : resources_->stages.at(stage))
            times.push_back(milliseconds_of(resources_->device, resources_->timed,
                                            [&](cl::Event* done) { resources_->enqueue(command, done); }));
        resources_->take_failures(schedule_);
    });
    return times;
}

std::vector<Image> Pipeline::download_stage(std::size_t stage) {
    std::vector<Image> images;
    for (const StoredImage& stored : schedule_.stages.at(stage).outputs) images.push_back(download(stored));
    return images;
}

Image Pipeline::download(std::size_t output) {
    return download(schedule_.outputs.at(output));
}

Image Pipeline::download(const StoredImage& stored) {
    finish();
    Image image(stored.info);
    with_driver([&] { resources_->memory.image(stored.memory).download(image); });
    return image;
}

void Pipeline::download(const MutableView& image, std::size_t output) {
    const StoredImage& stored = schedule_.outputs.at(output);
    finish();
    require_match(image, stored);
    with_driver([&] { resources_->memory.image(stored.memory).download(image); });
}

void Pipeline::read(std::size_t output, const std::function<void(const ImageRows&)>& use) {
    const StoredImage& stored = schedule_.outputs.at(output);
    finish();
    with_driver([&] { resources_->memory.image(stored.memory).read(stored.info, use); });
}

void Pipeline::copy_out(cl_mem image, std::size_t output) {
    const StoredImage& stored = schedule_.outputs.at(output);
    finish();
    with_driver([&] {
        resources_->memory.image(stored.memory).copy_to(matching_image(image, stored, resources_->device));
        resources_->device.finish();
    });
}

}  // namespace pixvet
