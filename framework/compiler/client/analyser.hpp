#pragma once

#include <atomic>
#include <filesystem>
#include <memory>

#include "check/program.hpp"
#include "check/proof/prover.hpp"
#include "compiler/client/failure.hpp"
#include "compiler/client/guarded.hpp"
#include "compiler/client/lowering.hpp"
#include "support/cache.hpp"
#include "support/memo.hpp"

namespace pixvet {

/// Has the helper program analyse sources and solve formulas, unless the cache knows the result. Copies share
/// what they have learnt, and any thread may call them.
class Analyser {
public:
    /// The helper is the one beside this program.
    explicit Analyser(Cache cache = Cache::of_user());
    Analyser(Cache cache, std::filesystem::path helper);

    /// A source that does not compile gives a Program too. So does one whose analysis passes the helper's
    /// limits: its kernels are unproven. Throws ToolFailure if Clang crashes or passes them by itself.
    std::shared_ptr<const Program> analyse(const Source& source);

    // The results of these are cached by the request alone, so its sources include no file on disk. They
    // throw ToolFailure if the helper crashes or passes its limits.
    Rewritten rewrite(const RewriteRequest& request);
    Survey survey(const LoweringRequest& request);
    Lowered lower(const LoweringRequest& request);

    /// Valid while this lives. A helper that dies or runs out of time has decided nothing.
    Solver solver();

    /// Texts that are kept like replies: for this build of the helper, and in memory if the cache cannot be
    /// written.
    std::optional<std::string> find_note(std::string_view subject) const;
    void store_note(std::string_view subject, const std::string& text);

    const Cache& cache() const { return cache_; }

    /// While one lives, its thread's jobs share a process, which saves a start for each.
    class OneHelper {
    public:
        explicit OneHelper(const Analyser& analyser);
        OneHelper(const OneHelper&) = delete;
        OneHelper& operator=(const OneHelper&) = delete;
        ~OneHelper();

    private:
        friend class Analyser;

        const Analyser& analyser_;
        Coprocess process_;
        OneHelper* outer_;
    };

    /// How many jobs the helper has had.
    int helper_runs() const { return known_->helper_runs; }

private:
    struct Known {
        Memo<std::string> replies;  // by the hash of their key
        Memo<std::optional<std::string>> notes;
        std::atomic<int> helper_runs = 0;
    };

    std::string key(std::string_view job, std::string_view request) const;
    ProcessResult run_job(const std::string& job, std::string_view request, const HelperLimits& limits);
    std::string ask(const std::string& job, const std::string& request, const Source& blamed);
    Program analyse_signatures(Source source, const std::string& excess);

    Cache cache_;
    std::filesystem::path helper_;
    std::shared_ptr<Known> known_ = std::make_shared<Known>();
};

/// What Dependency::hash holds for the file as it is now.
std::string hash_of_file(const std::filesystem::path& path);

/// Whether the files that it depends on are as they were.
bool is_current(const Program& program);

}  // namespace pixvet
