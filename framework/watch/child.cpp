#include "watch/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <map>
#include <pixvet/error.hpp>

#include "support/process.hpp"
#include "watch/protocol.hpp"

namespace pixvet::watch {
namespace {

int divert_signals(sigset_t& before) {
    sigset_t taken;
    sigemptyset(&taken);
    for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
        sigaddset(&taken, signal);
    std::signal(SIGCHLD, SIG_DFL);  // where it is ignored, a child's status is lost
    sigset_t blocked = taken;
    sigaddset(&blocked, SIGPIPE);  // a finding that cannot be printed still counts
    sigprocmask(SIG_BLOCK, &blocked, &before);
    return signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK);
}

std::map<std::string, std::string> variables_for(const std::string& watch_folder) {
    // The first layer is nearest to the driver. ocl-icd also cuts the list down to that one for child
    // processes.
    const std::string others = environment("OPENCL_LAYERS");
    std::map<std::string, std::string> added{
        {"OPENCL_LAYERS", layer_file().string() + (others.empty() ? "" : ":" + others)},
        {folder_variable, watch_folder}};
    // These libraries would load their programs as binaries, from a cache of their own.
    for (const auto& [name, value] :
         {std::pair{"OPENCV_OPENCL_CACHE_ENABLE", "0"}, {"PYOPENCL_NO_CACHE", "1"}})
        if (std::getenv(name) == nullptr) added[name] = value;
    return added;
}

}  // namespace

Child::Signals::Signals() : file(divert_signals(before)) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

Child::Signals::~Signals() {
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    sigaddset(&before, SIGPIPE);
    sigprocmask(SIG_SETMASK, &before, nullptr);
}

Child::Child(const std::vector<std::string>& command, const std::string& watch_folder, bool quiet) {
    if (!signals_.file) throw SystemError("cannot take signals: " + last_error());
    SpawnSettings settings{.variables = variables_for(watch_folder), .blocked_signals = signals_.before};
    sigdelset(&*settings.blocked_signals, SIGPIPE);
    const Descriptor null(open("/dev/null", O_RDWR | O_CLOEXEC));
    if (quiet) settings.streams = {null.get(), null.get(), null.get()};
    const std::optional<pid_t> started = spawn(command, settings);
    if (!started) throw InputError(fmt::format("cannot start '{}': {}", command[0], last_error()));
    id_ = *started;
}

void Child::take_signals() {
    for (signalfd_siginfo signal{}; read(descriptor(), &signal, sizeof(signal)) > 0;) {
        const auto number = static_cast<int>(signal.ssi_signo);
        if (number == SIGCHLD) continue;
        was_asked_to_stop_ |= number != SIGUSR1 && number != SIGUSR2;
        // The terminal's keys reach the command by themselves.
        const bool is_key = signal.ssi_code == SI_KERNEL && number != SIGHUP;
        if (!status_ && !is_key) kill(id_, number);
    }
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0)
        if (ended == id_) status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    has_descendants_ = ended == 0;
}

}  // namespace pixvet::watch
