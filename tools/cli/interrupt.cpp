#include "interrupt.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include "support/atomic_file.hpp"

namespace pixvet::cli {
namespace {

// A handler may take no lock, so it only wakes a thread.
sem_t alarm_bell;
std::atomic<int> caught = 0;

void on_signal(int signal) {
    caught = signal;
    sem_post(&alarm_bell);
}

}  // namespace

void end_cleanly_on_signals(std::string last_words) {
    if (isatty(STDERR_FILENO) != 0) last_words.insert(0, "\r\33[K");  // over the progress bar
    sem_init(&alarm_bell, 0, 0);
    std::thread([words = std::move(last_words)] {
        while (sem_wait(&alarm_bell) != 0) continue;
        abandon_unfinished_files();
        alarm(2);  // in case nobody reads the standard error
        flockfile(stderr);
        std::fputs(words.c_str(), stderr);
        std::signal(caught, SIG_DFL);
        std::raise(caught);
    }).detach();

    std::signal(SIGXFSZ, SIG_IGN);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) continue;
        action.sa_handler = on_signal;
        action.sa_flags = SA_RESTART | SA_RESETHAND;  // a second one ends the process at once
        sigaction(signal, &action, nullptr);
    }
}

}  // namespace pixvet::cli
