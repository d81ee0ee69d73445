#include "jobs/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "graph/conversions.hpp"
#include "image/names.hpp"
#include "image/writer.hpp"
#include "jobs/batch/journal.hpp"
#include "jobs/inspection.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

std::int64_t bytes_of(const ImageInfo& info) {
    return static_cast<std::int64_t>(info.row_bytes()) * info.size.height;
}

/// An estimate: the decoded input, every image of the chain on the device, and each output, plain and
/// encoded. The images that fusion saves stand in for the filters' temporaries.
std::int64_t bytes_for(const RunTask& task, const ImageInfo& input) {
    const std::map<std::string, ImageInfo> images = images_of(task.chain, task.infos_with(input));
    std::int64_t bytes = bytes_of(input);
    for (const auto& [label, info] : images) {
        const ImageInfo stored{info.size, info.layout == Layout::gray ? Layout::gray : Layout::rgba,
                               info.depth};
        bytes += bytes_of(stored);
        if (task.options.verify) bytes += 2 * bytes_of({info.size, stored.layout, Depth::f32});
    }
    for (const std::string& label : outputs_of(task.chain)) bytes += 2 * bytes_of(images.at(label));
    return bytes;
}

RowSource rows_from(const Image& image) {
    return [left = image.bytes()](std::span<std::byte> rows) mutable {
        std::ranges::copy(left.first(rows.size()), rows.begin());
        left = left.subspan(rows.size());
    };
}

class JobFlow {
public:
    JobFlow(BatchContext& context, const Job& job, JobLog& log)
        : context_(context), task_(context.task), options_(task_.options), job_(job), log_(log) {}

    void run() {
        if (!job_.input.empty()) {
            const ImageHeader& header = reader_.emplace(file_.emplace(job_.input, options_.read)).header();
            info_ = header.info;
            metadata_ = header.metadata;
            log_.add_notes(job_.input, header.notes);
        }
        const MemoryBudget::Reservation reservation(context_.memory,
                                                    naming([&] { return bytes_for(task_, info_); }));
        // The cores go to as many jobs as the memory has room for.
        const double share = std::max(reservation.share(), 1.0 / context_.threads);
        limit_parallel_threads(static_cast<int>(std::ceil(share * usable_cores())));
        TileSettings tiles{options_.tile};
        if (!task_.inspects_stages() && is_worth_streaming(task_.chain, task_.infos_with(info_)))
            tiles.held_pixels = options_.read.max_loaded_pixels();
        else
            decode();

        Workers::Loan worker = context_.workers.get()->borrow();
        if (options_.json()) log_.report["device_index"] = worker->device().index;
        Pipeline* pipeline = nullptr;
        try {
            if (const auto tiled = naming([&] { return worker->prepare_tiles(info_, tiles, log_); }))
                return run_tiled(*worker, *tiled, tiles);
            pipeline = naming([&] { return &worker->prepare(info_, log_); });
            decode();
            filter(*worker, *pipeline);
        } catch (const OutOfMemory& failure) {
            return run_in_less_memory(*worker, tiles, failure);
        }
        save_whole(std::move(worker), *pipeline, reservation.share());
    }

private:
    /// Does `work`, and puts the job's input before an error that would not name it.
    template <class Work>
    std::invoke_result_t<Work> naming(Work work) const {
        const auto named = [&](const Error& error) {
            return fmt::format("'{}': {}", job_.input, error.what());
        };
        try {
            return work();
        } catch (const RefusedError& error) {
            if (job_.input.empty()) throw;
            throw RefusedError(named(error));
        } catch (const InputError& error) {
            if (!context_.is_batch) throw;
            throw InputError(named(error));
        }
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

    /// Returns whether the job can begin again, which it cannot once it has used up a pipe.
    bool rewind() {
        if (has_piped_output_) return false;
        if (job_.input.empty() || input_ || (reader_ && !has_read_rows_)) return true;
        if (!stamp_of(job_.input) ||
            reader_.emplace(file_.emplace(job_.input, options_.read)).header().info != info_)
            return false;
        has_read_rows_ = false;
        if (task_.inspects_stages()) decode();
        return true;
    }

    void save_whole(Workers::Loan worker, Pipeline& pipeline, double share_of_memory) {
        if (context_.is_long) context_.workers.get()->grow_if_short(worker->device());

        std::vector<Image> outputs;
        for (std::size_t i = 0; i < job_.outputs.size(); ++i) {
            if (context_.threads == 1)
                pipeline.read(i, [&](const ImageRows& image) { save(i, image); });
            else
                outputs.push_back(pipeline.download(i));
        }
        // What idle workers keep is outside the budget.
        if (share_of_memory * context_.threads > 1) worker->clear();
        worker.reset();
        for (std::size_t i = 0; i < outputs.size(); ++i) save(i, rows_of(outputs[i]));
    }

    void decode() {
        if (reader_) input_ = reader_->load();
        reader_.reset();
    }

    /// Leaves the outputs on the device.
    void filter(const Worker& worker, Pipeline& pipeline) {
        pipeline.set_frame(job_.frame);
        if (!task_.runs_in_stages()) {
            for (std::size_t i = 0; i < task_.extras.size(); ++i)
                if (!task_.extras[i]) pipeline.upload(*input_, i);
            // On a CPU, its pages then serve the output. Another device may yet run out of memory.
            if (worker.device().kind == DeviceInfo::cpu) input_.reset();
            pipeline.enqueue();
            naming([&] { pipeline.finish(); });
            return input_.reset();
        }
        Inspection inspection(task_, pipeline.schedule(), dump_folder());
        naming([&] { inspection.run(pipeline, decoded()); });
        conclude(worker, inspection);
    }

    void run_tiled(Worker& worker, TiledPipeline& tiled, const TileSettings& tiles) {
        const Schedule& schedule = tiled.schedule();
        Inspection inspection(task_, schedule, dump_folder());
        naming([&] {
            inspection.run({worker.runner(), schedule, task_.settings(), tiles, job_.frame}, decoded());
        });

        std::vector<RowSource> sources;
        for (const Image* image : task_.images_with(decoded())) {
            if (image != nullptr)
                sources.push_back(rows_from(*image));
            else
                sources.emplace_back([this](std::span<std::byte> rows) {
                    has_read_rows_ = true;
                    reader_->read(rows);
                });
        }
        std::deque<ImageWriter> writers;
        std::vector<RowSink> sinks;
        for (const std::string& file : job_.outputs) {
            const ImageInfo& info = schedule.outputs[sinks.size()].info;
            require_room_for(file, info.size);
            make_folders_for(file);
            std::error_code ignored;
            has_piped_output_ = has_piped_output_ || fs::is_fifo(file, ignored);
            ImageWriter& writer = writers.emplace_back(file);
            writer.begin({file, info, metadata_, options_.write});
            sinks.emplace_back([&writer](std::span<const std::byte> rows) { writer.write(rows); });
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
        for (std::size_t i = 0; i < writers.size(); ++i) {
            writers[i].finish();
            note_saved(
                i, Encoding(job_.outputs[i], schedule.outputs[i].info, metadata_, options_.write).notes());
        }
    }

    void require_room_for(const std::string& file, Size size) const {
        const std::int64_t most = options_.read.max_loaded_pixels();
        if (const Codec& codec = codec_to_write(file, options_.write);
            codec.is_encoded_whole && Rect::of(size).area() > most)
            throw InputError(
                fmt::format("cannot write '{}': {}, and {} is over the limit of {} pixels in memory\n  help: "
                            "write TIFF or PNG, or raise --max-pixels",
                            file, codec.name + " is encoded whole", to_string(size), most));
    }

    const Image* decoded() const { return input_ ? &*input_ : nullptr; }

    void conclude(const Worker& worker, const Inspection& inspection) {
        if (!options_.json() && (options_.verify || options_.explain))
            log_.results = fmt::format(
                "{} {}\n",
                job_.input.empty() ? "On" : fmt::format("{}, {}, on", job_.input, to_string(info_)),
                worker.device().name);
        inspection.write_to(log_);
        if (const auto difference = inspection.difference())
            throw RefusedError(fmt::format("'{}' is not written, since {}", job_.outputs[0], *difference));
    }

    fs::path dump_folder() const {
        fs::path folder = options_.dump_stages;
        const std::string& pattern = task_.patterns[0];
        if (!context_.is_batch) return folder;
        const bool stems_differ =
            pattern.find("{dir}") == std::string::npos && pattern.find("{ext}") == std::string::npos;
        return folder / (stems_differ ? fs::path(job_.input).stem()
                                      : fs::path(job_.outputs[0]).lexically_proximate(fixed_folder(pattern)));
    }

    void save(std::size_t output, const ImageRows& image) {
        const std::string& file = job_.outputs[output];
        make_folders_for(file);
        note_saved(output, save_file(file, image, metadata_, options_.write));
    }

    void note_saved(std::size_t output, const std::vector<std::string>& notes) {
        const std::string& file = job_.outputs[output];
        log_.add_notes(file, notes);
        if (!options_.json()) return;
        if (output == 0) log_.report["output"] = file;
        log_.report["outputs"][outputs_of(task_.chain)[output]] = file;
    }

    BatchContext& context_;
    const RunTask& task_;
    const RunOptions& options_;
    const Job& job_;
    JobLog& log_;
    std::optional<FileReader> file_;
    std::optional<ImageReader> reader_;  // until INPUT is decoded, if the chain has one
    std::optional<Image> input_;
    ImageInfo info_;
    Metadata metadata_;
    bool has_read_rows_ = false;
    bool has_piped_output_ = false;
};

}  // namespace

void run_job(BatchContext& context, const Job& job, JobLog& log) {
    JobFlow(context, job, log).run();
}

}  // namespace pixvet
