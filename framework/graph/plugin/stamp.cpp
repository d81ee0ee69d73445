#include "graph/plugin/stamp.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <optional>
#include <pixvet/error.hpp>
#include <pixvet/plugin_entry.hpp>

#include "support/descriptor.hpp"

namespace pixvet {
namespace {

[[noreturn]] void refuse_as_no_plugin(const std::string& what) {
    throw InputError("it is no pixvet plugin, but " + what +
                     "\n  help: name the .so file that pixvet_add_plugin() builds; 'pixvet new NAME' makes "
                     "such a project");
}

class ElfFile {
public:
    // O_NONBLOCK: opening a pipe would wait for a writer.
    explicit ElfFile(const std::filesystem::path& path)
        : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
        struct stat status {};
        if (!file_ || fstat(file_.get(), &status) != 0) throw InputError(last_error());
        if (!S_ISREG(status.st_mode))
            refuse_as_no_plugin(S_ISDIR(status.st_mode) ? "a folder" : "a special file");
        bytes_ = status.st_size;
        if (bytes_ < SELFMAG || std::memcmp(read<std::array<char, SELFMAG>>(0).data(), ELFMAG, SELFMAG) != 0)
            refuse_as_no_plugin(bytes_ == 0 ? "an empty file" : "a file of some other kind");
    }

    void require(std::uint64_t offset, std::uint64_t bytes) const {
        if (offset > bytes_ || bytes > bytes_ - offset)
            throw InputError("the file is cut short or damaged\n  help: build or copy it again");
    }

    template <class T>
    T read(std::uint64_t offset) const {
        require(offset, sizeof(T));
        T value{};
        if (pread(file_.get(), &value, sizeof(T), static_cast<off_t>(offset)) != sizeof(T))
            throw InputError(last_error());
        return value;
    }

private:
    Descriptor file_;
    std::uint64_t bytes_ = 0;
};

std::optional<std::uint32_t> find_stamp(const ElfFile& file, const Elf64_Phdr& notes) {
    constexpr detail::PluginNote wanted;
    const std::uint64_t unit = notes.p_align == 8 ? 8 : 4;
    const auto padded = [&](std::uint64_t bytes) { return (bytes + unit - 1) / unit * unit; };
    for (std::uint64_t at = 0; at + sizeof(wanted) <= notes.p_filesz;) {
        const auto note = file.read<detail::PluginNote>(notes.p_offset + at);
        if (std::memcmp(&note, &wanted, offsetof(detail::PluginNote, interface)) == 0) return note.interface;
        at += padded(sizeof(Elf64_Nhdr) + note.owner_bytes) + padded(note.content_bytes);
    }
    return std::nullopt;
}

}  // namespace

std::uint32_t stamped_interface(const std::filesystem::path& path) {
    const ElfFile file(path);
    const auto header = file.read<Elf64_Ehdr>(0);
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB)
        refuse_as_no_plugin("code for another kind of processor");
    file.require(header.e_shoff, std::uint64_t{header.e_shnum} * header.e_shentsize);

    std::optional<std::uint32_t> interface;
    for (std::uint64_t i = 0; i < header.e_phnum; ++i) {
        const auto segment = file.read<Elf64_Phdr>(header.e_phoff + i * sizeof(Elf64_Phdr));
        file.require(segment.p_offset, segment.p_filesz);
        if (segment.p_type == PT_NOTE && !interface) interface = find_stamp(file, segment);
    }
    if (!interface) refuse_as_no_plugin("an ordinary library or program");
    return *interface;
}

}  // namespace pixvet
