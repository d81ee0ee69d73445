#pragma once

#include <mutex>
#include <pixvet/listener.hpp>

namespace pixvet {

/// Calls those of a listener's functions that are set, one at a time. The listener must outlive it.
template <class Result>
class Notifier {
public:
    explicit Notifier(const Listener<Result>& listener) : listener_(listener) {}

    void device(const DeviceDescription& device) const { call(listener_.on_device, device); }
    void note(const Note& note) const { call(listener_.on_note, note); }
    void progress(std::size_t done, std::size_t total, const std::string& subject = "") const {
        call(listener_.on_progress,
             Progress{static_cast<std::int64_t>(done), static_cast<std::int64_t>(total), subject});
    }
    void compiled(int done, int total) const { call(listener_.on_compile, Progress{done, total}); }
    void result(const Result& result) const { call(listener_.on_result, result); }

private:
    template <class Value>
    void call(const std::function<void(const Value&)>& function, const Value& value) const {
        const std::lock_guard lock(mutex_);
        if (function) function(value);
    }

    const Listener<Result>& listener_;
    mutable std::mutex mutex_;
};

}  // namespace pixvet
