#pragma once

#include "graph/page_input.hpp"
#include "image/array_file.hpp"
#include "image/writer.hpp"
#include "jobs/options.hpp"

namespace pixvet {

/// One of a job's outputs, which takes the input's pages in turn. Throws as an ImageWriter does.
class OutputFile {
public:
    /// `index` counts the chain's outputs, and `pages` the input's. If it replaces one of `inputs`, whose
    /// last is the main one, it keeps that file's annotations, and throws InputError if anything else in it
    /// would be lost.
    OutputFile(std::string path, std::size_t index, const RunOptions& options, std::size_t pages,
               const std::vector<std::string>& inputs);

    const std::string& path() const { return path_; }
    bool is_in_place() const { return replaced_ != nullptr; }
    /// All of the input's if its format holds pages, and else the first.
    std::size_t pages() const { return pages_; }

    /// Throws if the format cannot take the page, and writes nothing. `input` must outlive the page.
    void plan(std::size_t page, const PageInput& input, const ImageInfo& info);

    /// In place of all that follows, for a value whose length is known only after the run.
    void plan_list(const std::string& name);
    void write(const Value& list) { list_ = encode_array(list); }
    const std::string& list_name() const { return list_name_; }

    void begin();
    void write(std::span<const std::byte> rows);
    void write(const ImageRows& image);

    /// Gives the notes of all pages, each once.
    std::vector<std::string> finish();

private:
    void require_room(Size size) const;

    std::string path_;
    std::size_t index_;
    const RunOptions& options_;
    std::size_t pages_;
    std::unique_ptr<FileReader> replaced_;
    bool replaces_side_ = false;
    std::size_t page_ = 0;
    const PageInput* input_ = nullptr;
    std::optional<Encoding> encoding_;
    std::unique_ptr<ImageWriter> writer_;
    std::vector<std::byte> restored_;
    std::string list_name_;
    std::string list_;  // the whole file
    std::vector<std::string> notes_;
};

}  // namespace pixvet
