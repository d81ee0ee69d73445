#pragma once

#include <string>

namespace pixvet::cli {

/// From now on SIGINT, SIGTERM and SIGHUP remove the files that are being written, print `last_words`, and
/// then end the process as they would have. One that is ignored stays so. A file's size limit becomes an
/// error in writing. It may be called once.
void end_cleanly_on_signals(std::string last_words);

}  // namespace pixvet::cli
