#include "jobs/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/conversions.hpp"
#include "graph/filter_call.hpp"
#include "image/names.hpp"
#include "jobs/inspection.hpp"
#include "support/parallel.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

/// An estimate: the decoded input, every image of the chain on the device, and each output, plain and
/// encoded. The images that fusion saves stand in for the filters' temporaries.
std::int64_t bytes_for(const RunTask& task, const RasterInfo& input,
                       const std::map<std::string, ImageInfo>& images) {
    std::int64_t bytes = input.bytes();
    for (const auto& [label, info] : images) {
        const RasterInfo stored{info.size, info.layout == Layout::gray ? Layout::gray : Layout::rgba,
                                info.depth};
        bytes += stored.bytes();
        if (task.options.verify) bytes += 2 * RasterInfo(info.size, stored.bands, SampleType::f32).bytes();
    }
    for (const std::string& label : outputs_of(task.chain)) bytes += 2 * RasterInfo(images.at(label)).bytes();
    return bytes;
}

RowSource rows_from(const Image& image) {
    return [left = image.bytes()](std::span<std::byte> rows) mutable {
        std::ranges::copy(left.first(rows.size()), rows.begin());
        left = left.subspan(rows.size());
    };
}

/// One page of the input, on its way to the outputs that take it.
class PageFlow {
public:
    PageFlow(BatchContext& context, const Job& job, JobLog& log, FileReader* file, std::size_t page,
             std::deque<OutputFile>& outputs)
        : context_(context),
          task_(context.task),
          options_(task_.options),
          job_(job),
          log_(log),
          file_(file),
          page_(page),
          outputs_(outputs) {}

    void run() {
        open();
        const std::int64_t stored = source_->carries_indices() ? file_->header().info.bytes() : 0;
        const MemoryBudget::Reservation reservation(context_.memory,
                                                    bytes_for(task_, info_, infos_) + stored);
        // The cores go to as many jobs as the memory has room for.
        const double share = std::max(reservation.share(), 1.0 / context_.threads);
        limit_parallel_threads(static_cast<int>(std::ceil(share * usable_cores())));
        TileSettings tiles{options_.tile};
        if (!task_.inspects_stages() && !source_->carries_indices() &&
            is_worth_streaming(task_.chain, task_.infos_with(info_)))
            tiles.held_pixels = options_.read.max_loaded_pixels();
        else
            decode();

        Workers::Loan worker = context_.workers.get()->borrow();
        if (options_.detailed) log_.report["device_index"] = worker->device().index;
        Pipeline* pipeline = nullptr;
        try {
            if (const auto tiled = naming([&] { return worker->prepare_tiles(info_, tiles, log_); }))
                return run_tiled(*worker, *tiled, tiles);
            pipeline = naming([&] { return &worker->prepare(info_, source_->sides(), log_); });
            decode();
            filter(*worker, *pipeline);
        } catch (const OutOfMemory& failure) {
            return run_in_less_memory(*worker, tiles, failure);
        }
        save_whole(std::move(worker), *pipeline, reservation.share());
    }

    std::vector<std::string> notes() const { return source_->notes(); }

private:
    /// Does `work`, and puts the job's input before an error that would not name it.
    template <class Unnamed = InputError, class Work>
    std::invoke_result_t<Work> naming(Work work) const {
        const auto named = [&](const Error& error) {
            return fmt::format("'{}': {}", job_.input, error.what());
        };
        try {
            return work();
        } catch (const RefusedError& error) {
            if (job_.input.empty()) throw;
            throw RefusedError(named(error), error);
        } catch (const Unnamed& error) {
            if (!context_.is_batch) throw;
            throw InputError(named(error));
        }
    }

    bool takes_page(std::size_t output) const { return page_ < outputs_[output].pages(); }

    /// Whatever the formats cannot hold is refused before any pixel is read.
    void open() {
        const auto holds_stored = [&](const OutputFile& output) {
            return codec_to_write(output.path(), options_.write)
                .can_hold(file_->header().info, options_.write);
        };
        const auto is_straight = [&](const OutputFile& output) {
            return stores_straight_alpha(output.path(), options_.write);
        };
        const PageInput::Settings settings{
            .may_carry_indices = file_ != nullptr && options_.dump_stages.empty() &&
                                 std::ranges::all_of(outputs_, holds_stored),
            .may_round_doubles = std::ranges::none_of(outputs_, &OutputFile::is_in_place),
            .keeps_annotations = options_.keep_metadata,
            .stores_straight_alpha = std::ranges::all_of(outputs_, is_straight)};
        naming<FilterDeclined>([&] { source_.emplace(task_.chain, file_, task_.sides, settings); });
        info_ = source_->info();
        is_undecoded_ = file_ != nullptr;
        infos_ = naming([&] { return images_of(task_.chain, task_.infos_with(info_)); });
        const std::vector<std::string> labels = outputs_of(task_.chain);
        for (std::size_t i = 0; i < outputs_.size(); ++i)
            if (takes_page(i)) outputs_[i].plan(page_, *source_, infos_.at(labels[i]));
    }

    void run_in_less_memory(Worker& worker, TileSettings tiles, OutOfMemory failure) {
        for (;;) {
            if (!rewind()) throw OutOfMemory(failure);
            const auto tiled = worker.prepare_smaller_tiles(info_, tiles, failure, log_);
            try {
                return run_tiled(worker, *tiled, tiles);
            } catch (const OutOfMemory& again) {
                failure = again;
            }
        }
    }

    /// Returns whether the page can begin again, which it cannot once it has used up a pipe or joined others.
    bool rewind() {
        if (has_begun_for_good_) return false;
        if (file_ == nullptr || input_ || (is_undecoded_ && !has_read_rows_)) return true;
        const ImageInfo before = info_;
        file_->seek(file_->picture());
        open();
        if (info_ != before) return false;
        has_read_rows_ = false;
        if (task_.inspects_stages() || source_->carries_indices()) decode();
        return true;
    }

    void save_whole(Workers::Loan worker, Pipeline& pipeline, double share_of_memory) {
        if (context_.is_long) context_.workers.get()->grow_if_short(worker->device());

        std::map<std::size_t, Image> images;
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            if (!takes_page(i)) continue;
            if (context_.threads == 1)
                pipeline.read(i, [&](const ImageRows& image) { save(i, image); });
            else
                images.emplace(i, pipeline.download(i));
        }
        // What idle workers keep is outside the budget.
        if (share_of_memory * context_.threads > 1) worker->clear();
        worker.reset();
        for (const auto& [i, image] : images) save(i, rows_of(image));
    }

    void save(std::size_t output, const ImageRows& image) {
        outputs_[output].begin();
        outputs_[output].write(image);
    }

    void decode() {
        if (std::exchange(is_undecoded_, false)) input_ = source_->load();
    }

    /// Leaves the outputs on the device.
    void filter(const Worker& worker, Pipeline& pipeline) {
        pipeline.set_frame(job_.frame);
        if (!task_.runs_in_stages()) {
            for (std::size_t i = 0; i < task_.sides.size(); ++i)
                if (!task_.sides[i]) pipeline.upload(*input_, i);
            // On a CPU, its pages then serve the output. Another device may yet run out of memory.
            if (worker.device().kind == DeviceInfo::cpu) input_.reset();
            pipeline.enqueue();
            naming([&] { pipeline.finish(); });
            return input_.reset();
        }
        Inspection inspection(task_, pipeline.schedule(), dump_folder());
        naming([&] { inspection.run(pipeline, images()); });
        conclude(worker, inspection);
    }

    void run_tiled(Worker& worker, TiledPipeline& tiled, const TileSettings& tiles) {
        const Schedule& schedule = tiled.schedule();
        Inspection inspection(task_, schedule, dump_folder());
        naming([&] {
            inspection.run({worker.runner(), schedule, task_.settings(), tiles, job_.frame}, images());
        });

        std::vector<RowSource> sources;
        for (const Image* image : images()) {
            if (image != nullptr)
                sources.push_back(rows_from(*image));
            else
                sources.emplace_back([this](std::span<std::byte> rows) {
                    has_read_rows_ = true;
                    source_->read(rows);
                });
        }
        std::vector<RowSink> sinks(outputs_.size(), [](std::span<const std::byte>) {});
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            if (!takes_page(i)) continue;
            OutputFile& output = outputs_[i];
            std::error_code ignored;
            has_begun_for_good_ = has_begun_for_good_ || page_ > 0 || fs::is_fifo(output.path(), ignored);
            output.begin();
            sinks[i] = [&output](std::span<const std::byte> rows) { output.write(rows); };
        }
        tiled.set_frame(job_.frame);
        if (task_.runs_in_stages()) tiled.start_timing();
        try {
            tiled.stream(sources, sinks);
        } catch (const RefusedError&) {
            naming([] { throw; });  // a file's errors have its name already
        }
        if (task_.runs_in_stages()) {
            inspection.add_times(tiled);
            conclude(worker, inspection);
        }
    }

    std::vector<const Image*> images() const {
        return images_with(source_->sides(), input_ ? &*input_ : nullptr);
    }

    void conclude(const Worker& worker, const Inspection& inspection) {
        if (!options_.detailed && (options_.verify || options_.explain))
            log_.results += fmt::format(
                "{} {}\n",
                job_.input.empty() ? "On"
                                   : fmt::format("{}{}, {}, on", job_.input,
                                                 page_ > 0 ? fmt::format(", page {}", page_ + 1) : "",
                                                 to_string(source_->restored(info_))),
                worker.device().name);
        inspection.write_to(log_);
        if (const auto difference = inspection.difference())
            throw RefusedError(fmt::format("'{}' is not written, since {}", job_.outputs[0], *difference));
    }

    fs::path dump_folder() const {
        const fs::path folder = dump_folder_of_job();
        return page_ > 0 ? folder / fmt::format("page-{}", page_ + 1) : folder;
    }

    fs::path dump_folder_of_job() const {
        fs::path folder = options_.dump_stages;
        const std::string& pattern = task_.patterns[0];
        if (!context_.is_batch) return folder;
        const bool stems_differ =
            pattern.find("{dir}") == std::string::npos && pattern.find("{ext}") == std::string::npos;
        return folder / (stems_differ ? fs::path(job_.input).stem()
                                      : fs::path(job_.outputs[0]).lexically_proximate(fixed_folder(pattern)));
    }

    BatchContext& context_;
    const RunTask& task_;
    const RunOptions& options_;
    const Job& job_;
    JobLog& log_;
    FileReader* file_;
    std::size_t page_;
    std::deque<OutputFile>& outputs_;
    std::optional<PageInput> source_;
    std::optional<Image> input_;
    ImageInfo info_;
    std::map<std::string, ImageInfo> infos_;  // of the chain's images, by label
    bool is_undecoded_ = false;
    bool has_read_rows_ = false;
    bool has_begun_for_good_ = false;
};

}  // namespace

void run_page(BatchContext& context, const Job& job, JobLog& log, FileReader* file, std::size_t page,
              std::deque<OutputFile>& outputs) {
    PageFlow flow(context, job, log, file, page, outputs);
    flow.run();
    log.add_notes(job.input, flow.notes());
}

}  // namespace pixvet
