#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "graph/conversions.hpp"
#include "graph/measured.hpp"
#include "image/convert.hpp"
#include "image/names.hpp"
#include "jobs/batch/frames.hpp"
#include "jobs/batch/jobs.hpp"
#include "jobs/batch/memory_budget.hpp"
#include "jobs/frame_ends.hpp"
#include "jobs/inspection.hpp"
#include "jobs/workers.hpp"
#include "support/parallel.hpp"

namespace pixvet {
namespace {

/// From RGB to BGR, or back.
void swap_colours(const ImageInfo& info, std::span<std::byte> pixels) {
    const std::size_t sample = channel_bytes(info.depth);
    for (std::byte* pixel = pixels.data(); pixel < pixels.data() + pixels.size();
         pixel += sample * channel_count(info.layout))
        std::swap_ranges(pixel, pixel + sample, pixel + 2 * sample);
}

class RawRun {
public:
    RawRun(const RunTask& task, const FrameStream& stream, const FrameEnds& ends)
        : task_(task),
          stream_(stream),
          options_(task.options),
          ends_(ends),
          planes_in_(ends.in.planes(ends.size)),
          planes_out_(ends.out.planes(ends.made.size)),
          workers_(task) {
        auto plane = planes_in_.begin();
        for (const auto& side : task.sides) inputs_.push_back(side ? side->image.info() : *plane++);
        first_made_ = images_of(task.chain, inputs_).at(outputs_of(task.chain)[0]);
        planes_out_[0].alpha = first_made_.alpha;  // nothing in the stream says which it is
    }

    void run() {
        tell_of_output();
        // A refusal then comes before any frame is read.
        JobLog log;
        workers_.borrow()->prepare(task_.chain, inputs_, {}, log);
        const FrameEnd from{stream_.input, ends_.in.bytes(ends_.size), ends_.in.is_y4m};
        const FrameEnd to{stream_.output, ends_.out.bytes(ends_.made.size), ends_.out.is_y4m};
        if (to.is_y4m) {
            const std::string line = ends_.header.line_for(ends_.made.size, ends_.out);
            write_to_stream(to.descriptor, std::as_bytes(std::span(line)));
        }
        for (const Note& note : add_notices(notices_, log.notices)) task_.notify.note(note);

        const std::int64_t memory = options_.memory > 0 ? options_.memory : default_memory_budget();
        const int wanted = options_.jobs > 0 ? options_.jobs : 3 + workers_.device_count();
        const auto room = memory / static_cast<std::int64_t>(from.frame_bytes + to.frame_bytes);
        const int threads =
            task_.inspects_stages() ? 1 : static_cast<int>(std::clamp<std::int64_t>(room, 1, wanted));
        pump_frames(
            from, to, threads,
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
        const ImageInfo& made = ends_.made;
        const RawFormat& out = ends_.out;
        if (made.size != ends_.size && !out.is_y4m)
            task_.notify.note({fmt::format("the frames come out as {} {}", to_string(made.size), out.name)});
        if (is_deeper(made.depth, out.depth) || has_alpha(made.layout) > has_alpha(out.layout) ||
            has_colour(made.layout) > has_colour(out.layout))
            task_.notify.note({fmt::format(
                "the chain gives {}, of which {} loses some; --raw-output chooses another format",
                to_string(PixelType{made.layout, made.depth}), out.name)});
    }

    void run_chain(Worker& worker, std::size_t index, const std::vector<ImageView>& in,
                   const std::vector<MutableView>& made) {
        JobLog log;
        Pipeline& pipeline = worker.prepare(task_.chain, inputs_, {}, log);
        pipeline.set_frame(index);
        Inspection inspection(task_, pipeline,
                              std::filesystem::path(options_.dump_stages) / std::to_string(index));
        if (task_.inspects_stages() && inspect(inspection, in)) {
            for (std::size_t i = 0; i < made.size(); ++i) pipeline.download(made[i], i);
        } else {
            worker.run(task_.sides, in, std::vector<OutputEnd>(made.begin(), made.end()));
        }
        if (!worker.device().shares_memory) workers_.grow_if_short(worker);
        inspection.write_to(log, fmt::format("frame {}: ", index));
        if (task_.reports_stages() && !log.results.empty())
            log.results.insert(0, fmt::format("frame {}, {}, on {}\n", index, to_string(planes_in_[0]),
                                              worker.device().name));
        if (!log.results.empty() || !log.values.empty())
            task_.notify.result(
                {.values = log.values,
                 .explanation = log.results,
                 .details = text_of(Json{{"frame", index}, {"values", json_of(log.values)}})});
        if (const auto difference = inspection.difference(options_.save)) throw RefusedError(*difference);
    }

    void filter(std::size_t index, std::span<const std::byte> in, std::span<std::byte> out) {
        const ImageInfo& wanted = planes_out_[0];
        std::optional<Image> made;
        if (first_made_ != wanted) made.emplace(first_made_);
        Workers::Loan worker = workers_.borrow();
        run_chain(*worker, index, ends_.in.views(planes_in_, in),
                  made ? std::vector{MutableView(*made)} : ends_.out.views(planes_out_, out));
        if (!made) return;
        worker.reset();
        for (int y = 0; y < wanted.size.height; ++y)
            convert_row(first_made_, made->row(y), wanted,
                        out.subspan(y * wanted.row_bytes(), wanted.row_bytes()));
        if (ends_.out.order == Order::bgr) swap_colours(wanted, out);
    }

    bool inspect(Inspection& inspection, const std::vector<ImageView>& in) const {
        std::deque<Image> planes;
        std::vector<const Image*> images;
        for (const auto& side : task_.sides) {
            if (!side) {
                const ImageView& view = in.at(planes.size());
                const std::span<std::byte> bytes = planes.emplace_back(view.info).bytes();
                std::copy_n(view.row(0), bytes.size(), bytes.begin());
                if (view.order == Order::bgr) swap_colours(view.info, bytes);
            }
            images.push_back(side ? &side->image : &planes.back());
        }
        return inspection.inspect(images);
    }

    const RunTask& task_;
    const FrameStream& stream_;
    const RunOptions& options_;
    const FrameEnds& ends_;
    std::vector<ImageInfo> planes_in_;
    std::vector<ImageInfo> planes_out_;
    std::vector<ImageInfo> inputs_;  // of the chain
    ImageInfo first_made_;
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
    if (std::ranges::any_of(options.with, is_pattern))
        throw InputError("--with takes a pattern for files, and not for frames");
    RunTask task(streamed, listener);
    const FrameEnds ends(stream, task);
    RawRun(task, stream, ends).run();
}

}  // namespace pixvet
