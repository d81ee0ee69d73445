#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace pixvet {

/// Values that are slow to make. Any thread may ask: those that want the same key wait for one of them to
/// make it, and others go on.
template <class Value>
class Memo {
public:
    /// Calls `make` unless there is a value that `is_current`. If that throws, nothing is kept.
    template <class Make, class IsCurrent>
    Value get(const std::string& key, const Make& make, const IsCurrent& is_current) {
        Entry& entry = entry_for(key);
        const std::lock_guard lock(entry.mutex);
        if (!entry.value || !is_current(*entry.value)) entry.value = make();
        return *entry.value;
    }

    template <class Make>
    Value get(const std::string& key, const Make& make) {
        return get(key, make, [](const Value&) { return true; });
    }

    /// Whether it has been asked for.
    bool has(const std::string& key) {
        const std::lock_guard lock(mutex_);
        return entries_.contains(key);
    }

private:
    struct Entry {
        std::mutex mutex;
        std::optional<Value> value;
    };

    Entry& entry_for(const std::string& key) {
        const std::lock_guard lock(mutex_);
        return entries_[key];
    }

    std::mutex mutex_;
    std::map<std::string, Entry> entries_;
};

}  // namespace pixvet
