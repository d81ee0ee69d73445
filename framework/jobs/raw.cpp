#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "graph/conversions.hpp"
#include "image/convert.hpp"
#include "image/names.hpp"
#include "jobs/batch/frames.hpp"
#include "jobs/batch/memory_budget.hpp"
#include "jobs/inspection.hpp"
#include "jobs/raw_format.hpp"
#include "jobs/workers.hpp"
#include "support/parallel.hpp"

namespace pixvet {
namespace {

struct RawFrames {
    ImageInfo info;
    RawFormat format;

    std::size_t bytes() const { return info.row_bytes() * info.size.height; }

    template <class Byte>
    BasicView<Byte> view(std::span<Byte> frame) const {
        return {info, frame.data(), static_cast<std::ptrdiff_t>(info.row_bytes()), format.order};
    }
};

RawFrames parse_input(const FrameStream& stream, const RunOptions& options) {
    const Size size = stream.size;
    if (size.width < 1 || size.height < 1)
        throw InputError(fmt::format("a frame is {}, but its sides are at least 1", to_string(size)));
    if (const std::int64_t most = options.read.max_loaded_pixels();
        std::int64_t{size.width} * size.height > most)
        throw InputError(fmt::format("a frame of {} is over the limit of {} pixels, which --max-pixels sets",
                                     to_string(size), most));
    const RawFormat format = parse_raw_format(stream.format);
    return {format.info(size), format};
}

/// From RGB to BGR, or back.
void swap_colours(const ImageInfo& info, std::span<std::byte> pixels) {
    const std::size_t sample = channel_bytes(info.depth);
    for (std::byte* pixel = pixels.data(); pixel < pixels.data() + pixels.size();
         pixel += sample * channel_count(info.layout))
        std::swap_ranges(pixel, pixel + sample, pixel + 2 * sample);
}

class RawRun {
public:
    RawRun(const RunTask& task, const FrameStream& stream)
        : task_(task),
          stream_(stream),
          options_(task.options),
          in_(parse_input(stream, options_)),
          sides_(in_colour_space(task.chain, task.sides, {})),
          made_(images_of(task.chain, task.infos_with(in_.info)).at(outputs_of(task.chain)[0])),
          out_{{}, stream.output_format.empty() ? in_.format : parse_raw_format(stream.output_format)},
          workers_(task) {
        if (made_.array)
            throw InputError(fmt::format("the chain gives {}, which is no frame", to_string(made_)));
        out_.info = out_.format.info(made_.size);
        out_.info.alpha = made_.alpha;  // nothing in the stream says which it is
    }

    void run() {
        tell_of_output();
        // A refusal then comes before any frame is read.
        JobLog log;
        workers_.borrow()->prepare(in_.info, {}, log);
        for (const Note& note : add_notices(notices_, log.notices)) task_.notify.note(note);

        const std::int64_t memory = options_.memory > 0 ? options_.memory : default_memory_budget();
        const int wanted = options_.jobs > 0 ? options_.jobs : 3 + workers_.device_count();
        const auto room = memory / static_cast<std::int64_t>(in_.bytes() + out_.bytes());
        const int threads =
            task_.inspects_stages() ? 1 : static_cast<int>(std::clamp<std::int64_t>(room, 1, wanted));
        pump_frames(
            {stream_.input, in_.bytes()}, {stream_.output, out_.bytes()}, threads,
            [&](std::size_t index, std::span<const std::byte> in, std::span<std::byte> out) {
                limit_parallel_threads(std::max(1, usable_cores() / threads));
                try {
                    filter(index, in, out);
                } catch (const RefusedError& error) {
                    throw RefusedError(fmt::format("frame {}: {}", index, error.what()), error);
                }
            },
            [&](std::size_t written) { task_.notify.progress(written, 0); });
    }

private:
    /// Nothing in the stream tells the next program.
    void tell_of_output() const {
        if (made_.size != in_.info.size)
            task_.notify.note(
                {fmt::format("the frames come out as {} {}", to_string(made_.size), out_.format.name)});
        const bool loses = is_deeper(made_.depth, out_.info.depth) ||
                           has_alpha(made_.layout) > has_alpha(out_.info.layout) ||
                           has_colour(made_.layout) > has_colour(out_.info.layout);
        if (loses)
            task_.notify.note({fmt::format(
                "the chain gives {}, of which {} loses some; --raw-output chooses another format",
                to_string(PixelType{made_.layout, made_.depth}), out_.format.name)});
    }

    void run_chain(Worker& worker, std::size_t index, std::span<const std::byte> in,
                   const MutableView& made) {
        JobLog log;
        Pipeline& pipeline = worker.prepare(in_.info, {}, log);
        pipeline.set_frame(index);
        Inspection inspection(task_, pipeline,
                              std::filesystem::path(options_.dump_stages) / std::to_string(index));
        if (task_.inspects_stages() && inspect(inspection, in))
            pipeline.download(made);
        else
            worker.run(sides_, in_.view(in), std::array<OutputEnd, 1>{made});
        if (!worker.device().shares_memory) workers_.grow_if_short(worker);
        inspection.write_to(log, fmt::format("frame {}: ", index));
        if (task_.reports_stages() && !log.results.empty())
            log.results.insert(
                0, fmt::format("frame {}, {}, on {}\n", index, to_string(in_.info), worker.device().name));
        if (!log.results.empty()) task_.notify.result({.values = log.values, .explanation = log.results});
        if (const auto difference = inspection.difference(options_.save)) throw RefusedError(*difference);
    }

    void filter(std::size_t index, std::span<const std::byte> in, std::span<std::byte> out) {
        std::optional<Image> made;
        if (made_ != out_.info) made.emplace(made_);
        Workers::Loan worker = workers_.borrow();
        run_chain(*worker, index, in, made ? MutableView(*made) : out_.view(out));
        if (!made) return;
        worker.reset();
        const std::size_t row_bytes = out_.info.row_bytes();
        for (int y = 0; y < made_.size.height; ++y)
            convert_row(made_, made->row(y), out_.info, out.subspan(y * row_bytes, row_bytes));
        if (out_.format.order == Order::bgr) swap_colours(out_.info, out);
    }

    bool inspect(Inspection& inspection, std::span<const std::byte> in) const {
        Image image(in_.info);
        std::ranges::copy(in, image.bytes().begin());
        if (in_.format.order == Order::bgr) swap_colours(in_.info, image.bytes());
        return inspection.inspect(images_with(sides_, &image));
    }

    const RunTask& task_;
    const FrameStream& stream_;
    const RunOptions& options_;
    RawFrames in_;
    SideInputs sides_;
    ImageInfo made_;  // by the chain
    RawFrames out_;
    Workers workers_;
    std::vector<Notice> notices_;  // that have been told
};

}  // namespace

void run_frames(const FrameStream& stream, const RunOptions& options, const Listener<JobResult>& listener) {
    if (!options.inputs.empty() || !options.lists.empty() || !options.outputs.empty())
        throw InputError("frames come from a descriptor and go to one, so leave the inputs and outputs out");
    if (options.tile || options.resume || options.shard || options.detailed)
        throw InputError("tile, resume, shard and detailed are for files, and not for frames");
    for (const int descriptor : {stream.input, stream.output})
        if (fcntl(descriptor, F_GETFD) < 0)
            throw InputError(fmt::format("the descriptor {} is not open", descriptor));
    RunOptions streamed = options;
    streamed.inputs = streamed.outputs = {standard_stream};
    const RunTask task(streamed, listener);
    RawRun(task, stream).run();
}

}  // namespace pixvet
