#pragma once

#include <string>
#include <variant>
#include <vector>

#include "check/launch.hpp"
#include "check/program.hpp"

// What the layer in a watched process tells `pixvet watch`. Each request has a connection of its own, so the
// layer holds nothing that threads, a fork or an exec could spoil.

namespace pixvet::watch {

/// Names the folder that holds the socket and the counters.
constexpr const char* folder_variable = "PIXVET_WATCH";
constexpr const char* socket_name = "socket";
constexpr const char* counters_name = "counters";

/// The loader has taken the layer.
struct Hello {};

/// A source that is about to be built or compiled for one device. The reply has its id.
struct SeenUnit {
    std::string text;
    std::string options;
    std::string folder;                          ///< the process's working folder
    std::map<std::string, std::string> headers;  ///< as clCompileProgram gets them
    Dialect dialect;
};

/// What a program is made of, for one device.
struct SeenBuild {
    std::vector<int> units;
    std::string link_options;
    std::string obstacle;  ///< why it has no source; empty if it has
};

struct SeenDevice {
    DeviceLimits limits;
    bool shares_memory = false;
    bool has_uneven_groups = false;
    std::string obstacle;
};

/// A kernel that is about to be launched on a device for the first time. The reply has its id and readings.
struct SeenKernel {
    std::string name;
    SeenBuild build;
    SeenDevice device;
};

/// What the layer is to make of an argument's bytes.
enum class Reading { handle, value, size_only };

struct SeenArgument {
    enum Kind {
        unset,
        value,
        no_value,
        buffer,
        image,
        other_memory,
        sampler,
        shared_pointer,
        released,
        stranger
    };

    Kind kind = unset;
    std::int64_t bytes =
        0;  ///< of a value or a buffer; for `no_value`, the size that came with the null pointer
    std::string contents;  ///< of a value that matters
    Size size;
    PixelFormat format;
    Access allowed = Access::read_write;
    int first_use = 0;       ///< the first argument that has an image's storage, or overlaps a buffer
    std::int64_t start = 0;  ///< of a buffer: how far after that argument's first byte
    int host_address = 0;    ///< the low bits of the host's memory that a buffer uses
    Sampler traits;
    int axes = 2;  ///< of an image, as in Parameter
    bool has_layers = false;
    int depth = 1;

    bool operator==(const SeenArgument&) const = default;
};

/// It holds no handle, so launches on different objects of one shape are equal. The reply has a counter.
struct SeenLaunch {
    int kernel = 0;
    std::optional<NDRange> range;  ///< absent if the call's is malformed
    std::vector<SeenArgument> arguments;

    bool operator==(const SeenLaunch&) const = default;
};

/// What a launch that was to be recorded had and left, by argument.
struct SeenData {
    int ticket = 0;
    std::vector<std::string> before;  ///< the contents of an image or a buffer, or the bytes of a value
    std::vector<std::string> after;
    std::string obstacle;  ///< why it has none; empty if it has
};

/// The launches that were to have a guard's slot run without it.
struct GuardFailure {
    int slot = 0;
    std::string reason;
};

using Request = std::variant<Hello, SeenUnit, SeenKernel, SeenLaunch, SeenData, GuardFailure>;

/// The kernel that is to run in a launch's place, as compiler/client/guarded.hpp describes it.
struct GuardOrder {
    int slot = 0;  ///< among the counters' records
    std::string text;
    std::string options;
    std::vector<std::string> values;  ///< of the arguments after the record
};

enum class Saving { nothing, before, before_and_after };

struct RecordOrder {
    int ticket = 0;
    std::vector<Saving> savings;  ///< of images and buffers, by argument
};

struct Reply {
    /// Of a unit or a kernel. For a launch, the counter that its repeats add to, or -1 if each is to be told.
    int id = -1;
    bool is_checked = false;  ///< of a kernel: else its launches need no range and no arguments
    std::vector<Reading> readings;
    bool blocks = false;
    std::optional<GuardOrder> guard;    ///< also for the repeats
    std::optional<RecordOrder> record;  ///< only for this one
};

std::string encode(const Request& request);
std::string encode(const Reply& reply);

// These give nothing for bytes that encode() did not make.
std::optional<Request> decode_request(std::string_view bytes);
std::optional<Reply> decode_reply(std::string_view bytes);

}  // namespace pixvet::watch
