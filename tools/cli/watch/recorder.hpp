#pragma once

#include <filesystem>

#include "compare/suite/recording.hpp"
#include "watch/ledger.hpp"
#include "watch/working_tree.hpp"

namespace pixvet::cli {

struct RecordingResult {
    std::string suite;  ///< empty if nothing was recorded
    int cases = 0;
    std::int64_t bytes = 0;
    std::set<std::pair<std::string, std::string>> left_out;  ///< each kernel, with a reason
};

/// Makes a suite of the launches of a watched command. It is whole after each one.
class Recorder : public watch::DataSink {
public:
    /// `kernels` are names with * and ?; none stand for all. Throws InputError if the folder has a suite.
    Recorder(std::filesystem::path folder, std::vector<std::string> kernels, std::int64_t most_bytes);

    std::optional<watch::RecordOrder> choose(const watch::WatchedKernel& kernel, const Launch& launch,
                                             Verdict verdict) override;
    void take(const watch::SeenData& data) override;

    /// `seen` are all the kernels that the command has launched.
    RecordingResult result(const std::vector<watch::KernelRecord>& seen) const;

private:
    struct Ticket {
        const watch::WatchedKernel* kernel = nullptr;
        Launch launch;
        std::vector<watch::Saving> savings;
    };

    bool is_chosen(const std::string& kernel) const;
    std::string save_source(const Source& given);
    void save(Ticket& ticket, const watch::SeenData& data);

    std::filesystem::path folder_;
    std::vector<std::string> kernels_;
    std::int64_t most_bytes_;
    std::map<int, Ticket> tickets_;  // whose data is to come
    int issued_ = 0;
    std::map<std::string, int> counts_;  // of the cases, by their kernel's name
    std::set<std::string> saved_;        // the files of sources and of data
    std::string suite_;
    RecordingResult result_;
    watch::WorkingTree tree_;
};

}  // namespace pixvet::cli
