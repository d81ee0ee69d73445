#include <algorithm>
#include <ranges>

#include "jobs/batch/thread_pool.hpp"
#include "jobs/job.hpp"
#include "jobs/plan.hpp"
#include "jobs/recipe.hpp"
#include "support/atomic_file.hpp"
#include "support/parallel.hpp"

namespace pixvet {
namespace {

int threads_for(const RunOptions& options, std::size_t jobs) {
    // The dumps of kernels share their names.
    if (!options.dump_kernels.empty()) return 1;
    // The spare one works while another waits for a disk or a device.
    const int wanted = options.jobs > 0 ? options.jobs : usable_cores() + 1;
    return static_cast<int>(std::clamp<std::size_t>(jobs, 1, wanted));
}

void remove_leftovers(const std::vector<Job>& jobs) {
    std::vector<std::string> outputs;
    for (const Job& job : jobs) outputs.insert(outputs.end(), job.outputs.begin(), job.outputs.end());
    remove_leftovers_of(outputs);
}

/// Whether the next image would fail too: the cause is neither its launch nor its file.
bool stops_a_batch(const std::exception& error) {
    return dynamic_cast<const RefusedError*>(&error) == nullptr &&
           dynamic_cast<const InputError*>(&error) == nullptr;
}

class Batch {
public:
    Batch(const RunTask& task, BatchPlan plan)
        : task_(task),
          options_(task.options),
          journal_(plan.is_batch || options_.resume ? journal_for(task) : nullptr),
          jobs_(unfinished(std::move(plan.jobs))),
          context_{task,
                   std::async(std::launch::deferred, [&task] { return std::make_unique<Workers>(task); }),
                   MemoryBudget(options_.memory > 0 ? options_.memory : default_memory_budget()),
                   threads_for(options_, jobs_.size()),
                   plan.is_batch,
                   jobs_.size() >= 16} {}

    RunResult run() && {
        if (options_.on_start)
            options_.on_start(
                {.images = jobs_.size(),
                 .is_batch = context_.is_batch,
                 .can_resume = context_.is_batch && std::ranges::none_of(jobs_, &Job::is_in_place),
                 .writes_standard_output = task_.writes_standard_output()});
        // Reading a pipe may never end, and a run whose device fails must not wait for that.
        const auto is_no_file = [](const Job& job) { return !stamp_of(job.input); };
        if (std::ranges::any_of(
                jobs_ | std::views::take(std::max(context_.threads, ThreadPool::most_threads)), is_no_file))
            context_.workers.get();
        {
            ThreadPool pool(jobs_.size(), context_.threads,
                            [this](std::size_t index) { return work(jobs_[index]); });
            if (!jobs_.empty()) context_.workers.get();
            context_.has_workers = true;
            pool.wait([&](std::size_t ended) { task_.notify.progress(ended, jobs_.size()); });
        }
        if (!is_recorded_ && options_.resume)
            task_.notify.note(
                {"the cache cannot be written, so --resume will do these again", Severity::warning});

        result_.passed = result_.failed == 0;
        if (!jobs_.empty() || options_.detailed) result_.device = context_.workers.get()->names();
        result_.not_begun = jobs_.size() - result_.written - result_.failed;
        for (auto& [frame, image] : kept_) result_.images.push_back(std::move(image));
        return std::move(result_);
    }

private:
    std::vector<Job> unfinished(std::vector<Job> jobs) {
        if (!options_.resume) return jobs;
        remove_leftovers(jobs);
        const std::vector<Job> done = journal_->take_done(jobs);
        result_.skipped = done.size();
        if (options_.detailed)
            for (const Job& job : done)
                kept_[job.frame] = {.input = job.input, .output = job.outputs[0], .skipped = true};
        return jobs;
    }

    /// On one of the pool's threads. The rest of this class is the first thread's.
    ThreadPool::Completion work(const Job& job) {
        const auto log = std::make_shared<JobLog>();
        try {
            const std::optional<std::string> input = stamp_of_inputs(job);
            run_job(context_, job, *log);
            if (journal_ && !job.is_in_place && !journal_->record(job, input)) is_recorded_ = false;
            return [this, &job, log] { report_job(job, *log, nullptr, ""); };
        } catch (const std::exception& error) {
            ThreadPool::Completion failed = [this, &job, log, thrown = std::current_exception(),
                                             message = std::string(error.what())] {
                report_job(job, *log, thrown, message);
            };
            if (stops_a_batch(error)) throw ThreadPool::Stop{failed};
            return failed;
        }
    }

    void report_job(const Job& job, const JobLog& log, const std::exception_ptr& thrown,
                    const std::string& message) {
        JobResult image{.input = job.input,
                        .output = log.outputs.empty() ? "" : job.outputs[0],
                        .outputs = log.outputs,
                        .pages = log.pages,
                        .exception = thrown,
                        .message = message,
                        .explanation = log.results,
                        .details = options_.detailed ? text_of(log.report) : ""};
        image.values = log.values;
        image.page_values = log.page_values;
        for (const auto& [file, text] : log.notes) image.notes.push_back({.message = text, .file = file});
        ++(thrown ? result_.failed : result_.written);
        for (const Note& note : add_notices(notices_, log.notices)) task_.notify.note(note);
        task_.notify.result(image);
        if (thrown || options_.detailed) kept_[job.frame] = std::move(image);
    }

    const RunTask& task_;
    const RunOptions& options_;
    RunResult result_;
    std::map<std::size_t, JobResult> kept_;  // by the job's place
    std::vector<Notice> notices_;            // that have been told
    std::unique_ptr<Journal> journal_;
    std::atomic<bool> is_recorded_ = true;
    std::vector<Job> jobs_;
    BatchContext context_;
};

}  // namespace

RunResult run_files(const RunOptions& options, const Listener<JobResult>& listener) {
    const RunTask task(options, listener);
    return Batch(task, plan_batch(task)).run();
}

}  // namespace pixvet
