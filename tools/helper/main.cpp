// pixvet-helper: runs Clang and Z3 for pixvet, in a process of their own. See compiler/client/protocol.hpp.

#include <unistd.h>

#include <cstdio>
#include <limits>
#include <map>
#include <pixvet/error.hpp>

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
    act_as_helper();
    std::string request;
    if (!Descriptor(STDIN_FILENO).read_all(request, std::numeric_limits<int>::max()))
        throw SystemError(last_error());
    if (!Descriptor(STDOUT_FILENO).write_all(jobs.at(job)(request))) throw SystemError(last_error());
}

}  // namespace
}  // namespace pixvet

int main(int argc, char** argv) {
    try {
        pixvet::serve(argc == 2 ? argv[1] : "");
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
