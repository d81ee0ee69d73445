#include "jobs/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "graph/conversions.hpp"
#include "graph/filter_call.hpp"
#include "graph/measured.hpp"
#include "image/names.hpp"
#include "jobs/batch/thread_pool.hpp"
#include "jobs/inspection.hpp"
#include "jobs/thumbnail.hpp"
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
    PageFlow(BatchContext& context, const Job& job, JobLog& log, FileReader* file, const SideInputs& sides,
             std::size_t page, std::deque<OutputFile>& outputs)
        : context_(context),
          task_(context.task),
          options_(task_.options),
          job_(job),
          log_(log),
          file_(file),
          sides_(sides),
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
            std::ranges::any_of(std::views::values(infos_), is_worth_streaming))
            tiles.held_pixels = options_.read.max_loaded_pixels();

        Workers::Loan worker;
        Pipeline* pipeline = nullptr;
        const auto prepare = [&] {
            worker = context_.workers.get()->borrow();
            if (options_.detailed) log_.report["device_index"] = worker->device().index;
            pipeline =
                naming([&] { return &worker->prepare(chain_, infos_with(sides_, info_), tiles, log_); });
        };
        if (tiles.held_pixels) {
            prepare();
        } else if (context_.threads == 1) {
            while_decoding(prepare);
        } else {
            decode();
            // Opening a GPU takes as long as decoding a hundred photographs.
            if (options_.jobs == 0 && !context_.has_workers) ThreadPool::hand_over();
            prepare();
        }

        pipeline->set_frame(job_.frame);
        Inspection inspection(task_, *pipeline, dump_folder());
        const bool has_run = naming([&] { return inspection.inspect(images()); });
        if (pipeline->tiling()) {
            stream(*pipeline);
            conclude(*worker, inspection);
            return worker->clear();
        }
        const std::vector<Image> made = filter(*worker, *pipeline, has_run);
        conclude(*worker, inspection);
        if (context_.is_long) context_.workers.get()->grow_if_short(*worker);
        // What idle workers keep is outside the budget.
        if (reservation.share() * context_.threads > 1) worker->clear();
        worker.reset();
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            if (!outputs_[i].list_name().empty()) {
                outputs_[i].write(log_.values.at(outputs_[i].list_name()));
            } else if (takes_page(i)) {
                outputs_[i].begin();
                outputs_[i].write(rows_of(made[i]));
            }
        }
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
        naming<FilterDeclined>([&] {
            chain_ = file_ != nullptr
                         ? with_codes_of(file_->header(), shrink_while_decoding(task_, *file_, outputs_))
                         : task_.chain;
            source_.emplace(chain_, file_, sides_, settings);
        });
        info_ = source_->info();
        is_undecoded_ = file_ != nullptr;
        infos_ = naming([&] { return images_of(chain_, infos_with(sides_, info_)); });
        const std::vector<std::string> labels = outputs_of(task_.chain);
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            if (const std::optional<ValuePort> value = value_labelled(chain_, labels[i]);
                value && value->is_list)
                naming([&] { outputs_[i].plan_list(value->name); });
            else if (takes_page(i))
                outputs_[i].plan(page_, *source_, infos_.at(labels[i]));
        }
    }

    void decode() {
        if (std::exchange(is_undecoded_, false)) input_ = source_->load();
    }

    /// A fault in the file comes before one of `work`'s.
    void while_decoding(const std::function<void()>& work) {
        std::future<void> decoding = start_thread([this] { decode(); });
        try {
            work();
        } catch (...) {
            decoding.get();
            throw;
        }
        decoding.get();
    }

    std::vector<Image> filter(Worker& worker, Pipeline& pipeline, bool has_run) {
        decode();
        std::vector<Image> made;
        std::vector<OutputEnd> outputs;
        for (const StoredImage& output : pipeline.schedule().outputs)
            outputs.emplace_back(MutableView(has_run ? made.emplace_back(pipeline.download(made.size()))
                                                     : made.emplace_back(output.info)));
        if (!has_run)
            naming([&] {
                worker.run(source_->sides(), std::array{input_ ? ImageView(*input_) : ImageView{}}, outputs);
            });
        input_.reset();
        return made;
    }

    void stream(Pipeline& pipeline) {
        std::vector<RowSource> sources;
        for (const Image* image : images())
            sources.push_back(image != nullptr ? rows_from(*image)
                                               : [this](std::span<std::byte> rows) { source_->read(rows); });
        std::vector<RowSink> sinks(outputs_.size(), [](std::span<const std::byte>) {});
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            if (!takes_page(i)) continue;
            outputs_[i].begin();
            sinks[i] = [&output = outputs_[i]](std::span<const std::byte> rows) { output.write(rows); };
        }
        try {
            pipeline.stream(sources, sinks);
        } catch (const RefusedError&) {
            naming([] { throw; });  // a file's errors have its name already
        }
    }

    std::vector<const Image*> images() const {
        return images_with(source_->sides(), input_ ? &*input_ : nullptr);
    }

    void conclude(const Worker& worker, Inspection& inspection) {
        if (!options_.detailed && (options_.verify || options_.explain))
            log_.results += fmt::format("{} {}\n",
                                        job_.input.empty() ? "On"
                                                           : fmt::format("{}, {}, on", name_of_page(),
                                                                         to_string(source_->restored(info_))),
                                        worker.device().name);
        inspection.write_to(log_, context_.is_batch || page_ > 0 ? name_of_page() + ": " : "");
        if (const auto difference = inspection.difference(options_.save))
            throw RefusedError(job_.outputs.empty() ? fmt::format("'{}': {}", job_.input, *difference)
                                                    : fmt::format("'{}' is not written, since {}",
                                                                  job_.outputs[0], *difference));
    }

    std::string name_of_page() const {
        return page_ > 0 ? fmt::format("{}, page {}", job_.input, page_ + 1) : job_.input;
    }

    fs::path dump_folder() const {
        const fs::path folder = dump_folder_of_job();
        return page_ > 0 ? folder / fmt::format("page-{}", page_ + 1) : folder;
    }

    fs::path dump_folder_of_job() const {
        fs::path folder = options_.dump_stages;
        if (!context_.is_batch) return folder;
        if (task_.patterns.empty())
            return folder / fmt::format("{}-{}", job_.frame + 1, fs::path(job_.input).stem().string());
        const std::string& pattern = task_.patterns[0];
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
    const SideInputs& sides_;
    std::size_t page_;
    std::deque<OutputFile>& outputs_;
    Chain chain_;
    std::optional<PageInput> source_;
    std::optional<Image> input_;
    ImageInfo info_;
    std::map<std::string, ImageInfo> infos_;  // of the chain's images, by label
    bool is_undecoded_ = false;
};

}  // namespace

void run_page(BatchContext& context, const Job& job, JobLog& log, FileReader* file, const SideInputs& sides,
              std::size_t page, std::deque<OutputFile>& outputs) {
    PageFlow flow(context, job, log, file, sides, page, outputs);
    flow.run();
    log.add_notes(job.input, flow.notes());
}

}  // namespace pixvet
