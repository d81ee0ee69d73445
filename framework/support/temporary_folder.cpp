#include "support/temporary_folder.hpp"

#include <cstdlib>
#include <pixvet/error.hpp>

#include "support/descriptor.hpp"
#include "support/files.hpp"

namespace pixvet {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder(const fs::path& within) {
    std::string name = fs::absolute(within / "pixvet-XXXXXX");
    if (mkdtemp(name.data()) == nullptr)
        throw SystemError("cannot make a temporary folder in '" + within.string() + "': " + last_error());
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::write(std::string_view name, std::string_view bytes) const {
    fs::path file = path_ / name;
    make_folders_for(file);
    write_file(file, bytes);
    return file;
}

}  // namespace pixvet
