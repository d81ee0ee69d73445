// pixvet-helper: runs Clang and Z3 for pixvet, in a process of their own. See compiler/client/protocol.hpp.

#include <unistd.h>

#include <cstdio>
#include <limits>
#include <map>
#include <pixvet/error.hpp>
#include <utility>

#include "compiler/analyse.hpp"
#include "compiler/backend/rewrite.hpp"
#include "compiler/client/protocol.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/solver/solve.hpp"
#include "support/descriptor.hpp"
#include "support/process.hpp"

namespace pixvet {
namespace {

template <class Request, auto Job>
std::string answer(std::string_view request) {
    return pack(Job(unpack<Request>(request)));
}

void serve(std::string_view job) {
    const std::map<std::string_view, std::string (*)(std::string_view)> jobs{
        {"analyse", answer<Source, analyse>},
        {"rewrite", answer<RewriteRequest, rewrite>},
        {"survey", answer<LoweringRequest, survey>},
        {"lower", answer<LoweringRequest, lower_kernel>},
        {"solve", answer<std::vector<Formula>, solve>}};
    if (!jobs.contains(job)) throw InputError("this program is a part of pixvet, which starts it");
    std::string request;
    if (const Descriptor input(dup(STDIN_FILENO)); !input.read_all(request, std::numeric_limits<int>::max()))
        throw SystemError(last_error());
    if (!write_all(STDOUT_FILENO, jobs.at(job)(request))) throw SystemError(last_error());
}

/// As a Coprocess.
void serve_each() {
    std::string job;
    for (char letter = 0; read(Coprocess::channel, &letter, 1) == 1;) {
        if (letter != '\n') {
            job += letter;
            continue;
        }
        serve(std::exchange(job, {}));
        if (!write_all(Coprocess::channel, "\n")) return;
    }
}

}  // namespace
}  // namespace pixvet

int main(int argc, char** argv) {
    try {
        pixvet::act_as_helper();
        const std::string_view job = argc == 2 ? argv[1] : "";
        job == "each" ? pixvet::serve_each() : pixvet::serve(job);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
