#pragma once

#include <memory>
#include <unordered_map>

#include "layer.hpp"

namespace pixvet::layer {

/// The records of one kind of OpenCL object, for as long as the program holds a reference. A driver gives a
/// freed handle out again, so a record goes before the driver hears of the last release.
///
/// A Record has `void on_last_release()`, which is called without the lock.
template <class Handle, class Record>
class Registry {
public:
    static void add(Handle handle, std::shared_ptr<Record> record) {
        const auto held = lock();
        everlasting<Entries>()[handle] = {std::move(record)};
    }

    /// Null if there is none.
    static std::shared_ptr<Record> find(Handle handle) {
        const auto held = lock();
        const auto entry = everlasting<Entries>().find(handle);
        return entry == everlasting<Entries>().end() ? nullptr : entry->second.record;
    }

    /// Returns whether the handle is known.
    static bool retain(Handle handle) {
        const auto held = lock();
        const auto entry = everlasting<Entries>().find(handle);
        if (entry != everlasting<Entries>().end()) ++entry->second.references;
        return entry != everlasting<Entries>().end();
    }

    static void release(Handle handle) {
        auto held = lock();
        const auto entry = everlasting<Entries>().find(handle);
        if (entry == everlasting<Entries>().end() || --entry->second.references > 0) return;
        const std::shared_ptr<Record> record = std::move(entry->second.record);
        everlasting<Entries>().erase(entry);
        held.unlock();
        record->on_last_release();
    }

    /// Follows the program's calls of these two members of the table.
    template <auto Retain, auto Release>
    static void hook(cl_icd_dispatch& table) {
        table.*Retain = [](auto handle) {
            retain(handle);
            return (driver().*Retain)(handle);
        };
        table.*Release = [](auto handle) {
            release(handle);
            return (driver().*Release)(handle);
        };
    }

private:
    struct Entry {
        std::shared_ptr<Record> record;
        std::int64_t references = 1;
    };
    using Entries = std::unordered_map<Handle, Entry>;
};

/// Has `Note` see each object that these members of the table create.
template <auto Note, auto... Creators>
void hook_creation(cl_icd_dispatch& table) {
    const auto hook = [&]<auto Create>() {
        table.*Create = [](auto... arguments) {
            const auto handle = (driver().*Create)(arguments...);
            if (handle != nullptr) quietly([&] { Note(handle); });
            return handle;
        };
    };
    (hook.template operator()<Creators>(), ...);
}

}  // namespace pixvet::layer
