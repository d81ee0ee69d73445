#pragma once

#include <memory>

#include "check/checker.hpp"
#include "compiler/client/analyser.hpp"
#include "watch/protocol.hpp"

namespace pixvet::watch {

/// One kernel of a watched program, as built for one device. It turns what the layer saw into a Launch.
class WatchedKernel {
public:
    /// `analyser` must outlive this. Throws Error, with the reason, if the kernel cannot be checked.
    WatchedKernel(Source source, SeenDevice device, Analyser& analyser);

    /// Its `kernel` is this one.
    const Source& source() const { return source_; }
    const Summary& summary() const { return checker_->summary(); }
    const Signature& signature() const { return summary().signature; }
    const std::shared_ptr<const Program>& program() const { return program_; }

    std::vector<Reading> readings() const;

    /// Throws InputError, with the reason, if no Launch describes it.
    Launch launch_of(const SeenLaunch& seen) const;
    Report check(const Launch& launch) const { return checker_->check(launch); }

    std::vector<RuntimeGuard> guards_for(const Launch& launch) const { return checker_->guards_for(launch); }
    /// With no slot. Throws Error, with the reason, if the kernel cannot be written again.
    GuardOrder guarded(const Launch& launch, const std::vector<RuntimeGuard>& guards,
                       Analyser& analyser) const;

private:
    std::optional<Argument> argument_of(const SeenArgument& seen, int index) const;
    void require_alignment(const SeenArgument& seen, int index) const;

    Source source_;
    SeenDevice device_;
    std::shared_ptr<const Program> program_;
    std::unique_ptr<Checker> checker_;
};

/// Such as "the range 112x80 in groups of 16x16, 'src' 100x70 rgba8, 'table' 1024 bytes".
std::string describe(const Launch& launch, const Signature& signature);

}  // namespace pixvet::watch
