#include "jobs/files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "jobs/batch/thread_pool.hpp"
#include "jobs/interrupt.hpp"
#include "jobs/job.hpp"
#include "jobs/plan.hpp"
#include "jobs/progress_printer.hpp"
#include "jobs/recipe.hpp"
#include "support/atomic_file.hpp"
#include "support/parallel.hpp"

namespace pixvet {
namespace {

int threads_for(const RunOptions& options, std::size_t jobs) {
    // Times are to be a job's own, and the dumps of kernels share their names.
    if (options.explain || !options.dump_kernels.empty()) return 1;
    // The spare ones work while others wait for a disk or a device.
    const int wanted = options.jobs > 0 ? options.jobs : usable_cores() + 2;
    return static_cast<int>(std::clamp<std::size_t>(jobs, 1, wanted));
}

void remove_leftovers(const std::vector<Job>& jobs) {
    std::vector<std::string> outputs;
    for (const Job& job : jobs) outputs.insert(outputs.end(), job.outputs.begin(), job.outputs.end());
    remove_leftovers_of(outputs);
}

class Batch {
public:
    Batch(const RunTask& task, BatchPlan plan)
        : options_(task.options),
          journal_(plan.is_batch || options_.resume ? journal_for(task) : nullptr),
          jobs_(unfinished(std::move(plan.jobs))),
          context_{task,
                   std::async(std::launch::deferred, [&task] { return std::make_unique<Workers>(task); }),
                   MemoryBudget(options_.memory > 0 ? options_.memory : default_memory_budget()),
                   threads_for(options_, jobs_.size()),
                   plan.is_batch,
                   jobs_.size() >= 16},
          progress_(task, jobs_.size(), "images") {}

    Status run() {
        const bool can_resume = context_.is_batch && std::ranges::none_of(jobs_, &Job::is_in_place);
        const std::string hint = can_resume ? "; the same command with --resume carries on" : "";
        end_cleanly_on_signals("pixvet: interrupted" + hint + "\n");
        // Reading a pipe may never end, and a run whose device fails must not wait for that.
        if (jobs_.size() > 1 || (jobs_.size() == 1 && !stamp_of(jobs_[0].input))) context_.workers.get();
        {
            ThreadPool pool(jobs_.size(), context_.threads,
                            [this](std::size_t index) { return work(jobs_[index]); });
            if (!jobs_.empty()) context_.workers.get();
            pool.wait([&](std::size_t ended) { progress_.show_progress(ended); });
        }
        progress_.finish();
        if (!is_recorded_ && options_.resume)
            fmt::print(stderr,
                       "pixvet: warning: the cache cannot be written, so --resume will do these again\n");
        if (options_.json())
            print_report();
        else if (context_.is_batch || skipped_ > 0)
            fmt::print(stderr, "pixvet: {}{}\n", summary(), status_ == system_failure ? hint : "");
        return status_;
    }

private:
    std::vector<Job> unfinished(std::vector<Job> jobs) {
        if (!options_.resume) return jobs;
        remove_leftovers(jobs);
        const std::vector<Job> done = journal_->take_done(jobs);
        skipped_ = done.size();
        if (options_.json())
            for (const Job& job : done)
                reports_[job.frame] = {{"input", job.input}, {"output", job.outputs[0]}, {"skipped", true}};
        return jobs;
    }

    /// On one of the pool's threads. The rest of this class is the first thread's.
    ThreadPool::Completion work(const Job& job) {
        const auto log = std::make_shared<JobLog>();
        if (options_.json()) log->report["input"] = job.input;
        try {
            const std::optional<std::string> input = stamp_of(job.input);
            run_job(context_, job, *log);
            if (journal_ && !job.is_in_place && !journal_->record(job, input)) is_recorded_ = false;
            return [this, &job, log] { report_job(job, *log, nullptr); };
        } catch (const std::exception& error) {
            ThreadPool::Completion failed = [this, &job, log, thrown = std::current_exception()] {
                report_job(job, *log, thrown);
            };
            if (status_of(error) == system_failure) throw ThreadPool::Stop{failed};
            return failed;
        }
    }

    void report_job(const Job& job, JobLog& log, const std::exception_ptr& thrown) {
        progress_.print(log);
        try {
            if (thrown) std::rethrow_exception(thrown);
            ++written_;
        } catch (const std::exception& error) {
            ++failed_;
            progress_.bar().wipe();
            log.report["message"] = error.what();
            status_ = worse(status_, report_error(error));
        }
        if (options_.json()) reports_[job.frame] = std::move(log.report);
    }

    std::size_t not_begun() const { return jobs_.size() - written_ - failed_; }

    std::string summary() {
        std::string text = fmt::format("{} written", written_);
        for (const auto& [count, what] :
             {std::pair{skipped_, "done before"}, {failed_, "failed"}, {not_begun(), "not begun"}})
            if (count > 0) text += fmt::format(", {} {}", count, what);
        if (const Shard shard = options_.shard.value_or(Shard{}); shard.count > 1)
            text = fmt::format("shard {}/{}: {}", shard.index, shard.count, text);
        return fmt::format("{}, in {:.1f} s", text, progress_.bar().seconds());
    }

    void print_report() {
        Json images = Json::array();
        for (auto& [frame, report] : reports_) images.push_back(std::move(report));
        print_json({{"passed", status_ == fine},
                    {"device", context_.workers.get()->names()},
                    {"counts",
                     {{"written", written_},
                      {"skipped", skipped_},
                      {"failed", failed_},
                      {"not_begun", not_begun()}}},
                    {"images", std::move(images)}});
    }

    const RunOptions& options_;
    std::map<std::size_t, Json> reports_;  // by the job's place
    std::size_t written_ = 0;
    std::size_t skipped_ = 0;
    std::size_t failed_ = 0;
    Status status_ = fine;
    std::unique_ptr<Journal> journal_;
    std::atomic<bool> is_recorded_ = true;
    std::vector<Job> jobs_;
    BatchContext context_;
    ProgressPrinter progress_;
};

}  // namespace

Status run_files(const RunTask& task) {
    return Batch(task, plan_batch(task)).run();
}

}  // namespace pixvet
