#include "device/transfer.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>

namespace pixvet {
namespace {

using Triple = cl::array<cl::size_type, 3>;
using Visit = std::function<void(const StoredRows&)>;

/// One end of a transfer. It owns what it names, so a call that is given up on may keep a copy.
struct DeviceEnd {
    const char* what() const { return way == Way::to_device ? "an upload" : "a download"; }
    cl::Buffer buffer() const { return cl::Buffer(memory->get(), true); }
    cl::Image2D image() const { return cl::Image2D(memory->get(), true); }

    /// A buffer's padding travels with it: a driver is fastest with one run of bytes.
    std::size_t pitch() const {
        return storage.kind == Storage::image ? storage.row_bytes() : storage.pitch();
    }

    Triple region(int rows) const {
        return {static_cast<std::size_t>(storage.size.width), static_cast<std::size_t>(rows), 1};
    }

    /// Waits for the queue.
    StoredRows map(const cl::CommandQueue& queue) const {
        const cl_map_flags use = way == Way::to_device ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
        StoredRows rows{.pitch = pitch(), .count = storage.size.height};
        rows.data =
            static_cast<std::byte*>(storage.kind != Storage::image
                                        ? queue.enqueueMapBuffer(buffer(), CL_TRUE, use, 0, storage.bytes())
                                        : queue.enqueueMapImage(image(), CL_TRUE, use, Triple{},
                                                                region(rows.count), &rows.pitch, nullptr));
        return rows;
    }

    /// Does not wait. `host` has the first pixel of `part`.
    void copy(const cl::CommandQueue& queue, const Rect& part, std::byte* host, std::size_t stride,
              cl::Event* done) const {
        const bool is_upload = way == Way::to_device;
        const std::size_t unit = storage.kind == Storage::image ? 1 : storage.pixel_bytes();
        const Triple at{part.left * unit, static_cast<std::size_t>(part.top), 0};
        const Triple size{part.size().width * unit, static_cast<std::size_t>(part.size().height), 1};
        if (storage.kind == Storage::image && is_upload)
            queue.enqueueWriteImage(image(), CL_FALSE, at, size, stride, 0, host, nullptr, done);
        else if (storage.kind == Storage::image)
            queue.enqueueReadImage(image(), CL_FALSE, at, size, stride, 0, host, nullptr, done);
        else if (size[0] == stride && stride == pitch())
            copy_run(queue, {host, stride, static_cast<int>(part.top), part.size().height}, done);
        else if (is_upload)
            queue.enqueueWriteBufferRect(buffer(), CL_FALSE, at, Triple{}, size, pitch(), 0, stride, 0, host,
                                         nullptr, done);
        else
            queue.enqueueReadBufferRect(buffer(), CL_FALSE, at, Triple{}, size, pitch(), 0, stride, 0, host,
                                        nullptr, done);
    }

    /// The same for whole rows.
    void copy_run(const cl::CommandQueue& queue, const StoredRows& rows, cl::Event* done) const {
        const std::size_t offset = rows.top * rows.pitch;
        const std::size_t bytes = rows.count * rows.pitch;
        if (storage.kind == Storage::image)
            copy(queue, {0, rows.top, storage.size.width, rows.top + rows.count}, rows.data, rows.pitch,
                 done);
        else if (way == Way::to_device)
            queue.enqueueWriteBuffer(buffer(), CL_FALSE, offset, bytes, rows.data, nullptr, done);
        else
            queue.enqueueReadBuffer(buffer(), CL_FALSE, offset, bytes, rows.data, nullptr, done);
    }

    SharedMemory memory;
    Storage storage;
    Way way;
};

/// Divides rows into strips, which take turns in some slots of memory.
struct Strips {
    Strips(const StoredRows& whole, int most_slots)
        : all(whole),
          rows(static_cast<int>(std::clamp<std::size_t>(strip_bytes / all.pitch, 1, all.count))),
          count((all.count + rows - 1) / rows),
          slots(std::min(count, most_slots)) {}

    StoredRows operator[](int i) const {
        return {all.row(i % slots * rows), all.pitch, i * rows, std::min(rows, all.count - i * rows)};
    }

    StoredRows all;
    int rows;
    int count;
    int slots;
};

void transfer_in_place(Device& device, const DeviceEnd& end, const Visit& visit) {
    const Strips strips(
        device.watch(end.what(), [end](const cl::CommandQueue& queue) { return end.map(queue); }),
        end.storage.size.height);
    device.copiers().run(strips.count, [&](int i) { visit(strips[i]); });
    device.post(end.what(), [memory = end.memory, data = strips.all.data](const cl::CommandQueue& queue) {
        queue.enqueueUnmapMemObject(*memory, data);
    });
}

/// Hands strips between the threads that copy them and the one that calls the driver.
class Relay {
public:
    Relay(const Strips& strips, Way way)
        : strips_(strips), is_upload_(way == Way::to_device), copied_(strips.count) {}

    void copy(int strip, const Visit& visit) {
        if (!await([&] { return moved_ > (is_upload_ ? strip - strips_.slots : strip); })) return;
        visit(strips_[strip]);
        change([&] { copied_[strip] = true; });
    }

    /// When it returns or throws, no strip is travelling.
    void move_all(const DeviceEnd& end, const cl::CommandQueue& queue) {
        const auto most_travelling = static_cast<std::size_t>(std::min(strips_.slots - 1, 4));
        std::deque<cl::Event> travelling;
        const auto land = [&] {
            travelling.front().wait();
            travelling.pop_front();
            change([&] { ++moved_; });
        };
        try {
            for (int strip = 0; strip < strips_.count; ++strip) {
                const int awaited = is_upload_ ? strip : strip - strips_.slots;
                if (!await([&] { return awaited < 0 || copied_[awaited]; })) break;
                end.copy_run(queue, strips_[strip], &travelling.emplace_back());
                queue.flush();
                if (travelling.size() > most_travelling) land();
            }
            while (!travelling.empty()) land();
        } catch (const cl::Error&) {
            for (const cl::Event& event : travelling)
                if (event() != nullptr) clWaitForEvents(1, &event());
            throw;
        }
    }

    void cancel() {
        change([&] { is_cancelled_ = true; });
    }

private:
    template <class Condition>
    bool await(Condition condition) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return is_cancelled_ || condition(); });
        return !is_cancelled_;
    }

    template <class Change>
    void change(Change make) {
        {
            const std::lock_guard lock(mutex_);
            make();
        }
        changed_.notify_all();
    }

    Strips strips_;
    bool is_upload_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<bool> copied_;
    int moved_ = 0;  // from the first strip on
    bool is_cancelled_ = false;
};

void transfer_in_strips(Device& device, const DeviceEnd& end, const Visit& visit) {
    constexpr int most_slots = 16;
    Strips strips({.pitch = end.pitch(), .count = end.storage.size.height}, most_slots);
    strips.all.data = device.staging(std::size_t{1} * strips.slots * strips.rows * end.pitch());
    const auto relay = std::make_shared<Relay>(strips, end.way);
    const auto move_all = [&] {
        try {
            device.watch(end.what(),
                         [relay, end](const cl::CommandQueue& queue) { relay->move_all(end, queue); });
        } catch (...) {
            relay->cancel();
            throw;
        }
    };
    const auto copy = [&](int strip) { relay->copy(strip, visit); };
    if (strips.count > 1) return device.copiers().run(strips.count, copy, move_all);
    if (end.way == Way::to_device) copy(0);
    move_all();
    if (end.way == Way::to_host) copy(0);
}

}  // namespace

void transfer(Device& device, const SharedMemory& memory, const Storage& storage, Way way,
              const Visit& visit) {
    if (device.has_launched()) device.finish();  // so that a kernel that hangs is not taken for the transfer
    const auto method = device.info().shares_memory ? transfer_in_place : transfer_in_strips;
    method(device, {memory, storage, way}, visit);
}

void post_transfer(Device& device, const SharedMemory& memory, const Storage& storage, Way way,
                   const Rect& part, const std::shared_ptr<std::byte>& first, std::size_t stride) {
    const DeviceEnd end{memory, storage, way};
    device.keep(first);
    device.post(end.what(), [end, part, host = first.get(), stride](const cl::CommandQueue& queue) {
        end.copy(queue, part, host, stride, nullptr);
    });
}

}  // namespace pixvet
