#pragma once

#include <functional>
#include <memory>
#include <string>

#include "image/rows.hpp"

namespace pixvet {

/// Stands for a later picture whose header cannot be read, so that it can be skipped.
class DamagedPicture : public RowReader {
public:
    DamagedPicture(const CodecError& error, std::function<std::unique_ptr<RowReader>()> next_picture)
        : next_(std::move(next_picture)) {
        header.damage = error.what();
    }

    void start() override { throw CodecError(header.damage); }
    void read(std::span<std::byte> /*row*/) override { start(); }
    std::unique_ptr<RowReader> next() override { return next_(); }

private:
    std::function<std::unique_ptr<RowReader>()> next_;
};

}  // namespace pixvet
