#pragma once

#include <memory>

#include "image/image_rows.hpp"
#include "runtime/schedule.hpp"

struct _cl_mem;  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)

namespace pixvet {

/// Throws InputError unless the view is sound, and has the size and the format of `stored`.
void require_match(const ImageView& image, const StoredImage& stored);

/// A chain that is ready to run on images of given sizes and formats: checked, built and allocated.
/// Intermediate images stay on the device. A failure of the device is a SystemError, and so is a wait
/// that outlasts the runner's timeout. The runner must outlive it.
///
/// Once a guard has caught a bad access, or the driver has cut a loop short, each function that waits for the
/// run throws RefusedError, until the next run begins. `input` and `output` count as in the schedule.
class Pipeline {
public:
    /// Throws as make_schedule() does, before any of the chain is allocated or enqueued.
    Pipeline(Runner& runner, const Chain& chain, const std::vector<ImageInfo>& inputs,
             const RunSettings& settings);
    /// For inputs that are all alike. It keeps the stages.
    Pipeline(Runner& runner, const Chain& chain, const ImageInfo& input, bool optimize);
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;
    ~Pipeline();

    const Schedule& schedule() const { return schedule_; }

    /// The image stays on the device for any number of runs. Throws as require_match() does,
    /// and so do the other functions that take an image.
    void upload(const ImageView& image, std::size_t input = 0);
    /// Enqueues a copy of a 2D image of the runner's context.
    void copy_in(_cl_mem* image, std::size_t input);

    /// What kernels get for a FrameIndex; 0 at first.
    void set_frame(std::uint64_t frame);
    /// See RunSettings::marks_outputs. White is 1.
    void set_marker(float value);

    /// Enqueues every stage, and does not wait.
    void enqueue();
    void finish();

    /// Uploads all the inputs, runs every stage and waits.
    void run(const std::vector<const Image*>& inputs);

    /// Runs one stage, right after the one before it, and waits. Returns the milliseconds of each of its
    /// steps.
    std::vector<double> run_stage(std::size_t stage);
    /// The outputs of the stage that run_stage() has just run. The settings keep the stages.
    std::vector<Image> download_stage(std::size_t stage);

    // These wait for the run first.
    Image download(std::size_t output = 0);
    void download(const MutableView& image, std::size_t output = 0);
    /// Lends `use` the rows, with no copy of the whole image where the device shares the host's memory.
    void read(std::size_t output, const std::function<void(const ImageRows&)>& use);
    void copy_out(_cl_mem* image, std::size_t output);

private:
    struct Resources;

    Image download(const StoredImage& stored);

    Schedule schedule_;
    std::shared_ptr<Resources> resources_;
};

}  // namespace pixvet
