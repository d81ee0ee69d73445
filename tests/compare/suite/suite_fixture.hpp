#pragma once

#include "support/files.hpp"
#include "testing/program.hpp"

namespace pixvet::testing {

/// Has the suite "s/suite.toml", with the picture "s/in.png" beside it.
class SuiteTest : public ProgramTest {
protected:
    SuiteTest() {
        make_folders_for(folder / "s/in.png");
        std::filesystem::rename(folder / "in.png", folder / "s/in.png");
    }

    static std::string entry(const std::string& name, const std::string& chain, const std::string& reference,
                             const std::string& more = "") {
        return "[[case]]\nname = '" + name + "'\ninput = 'in.png'\nchain = '" + chain + "'\nreference = '" +
               reference + "'\n" + more + "\n";
    }

    /// The command that runs such a suite.
    Words suite(const std::string& text, Words flags = {}) const {
        folder.write("s/suite.toml", text);
        flags.insert(flags.begin(), {"test", "s/suite.toml"});
        return flags;
    }

    /// "NAME OUTCOME" for each case.
    Words outcomes(const Words& command, int status) const {
        const Json json = json_of(command, status);
        Words found;
        for (const Json& item : json.at("cases"))
            found.push_back(item.at("name").get<std::string>() + " " + item.at("outcome").get<std::string>());
        return found;
    }

    /// Whose body has `p` for its position and `v` for its pixel.
    void write_kernel(const std::string& name, const std::string& body) const {
        folder.write(
            "s/" + name,
            "kernel void k(read_only image2d_t src, write_only image2d_t dst, constant float* t) {\n"
            "int2 p = (int2)(get_global_id(0), get_global_id(1)); float4 v = read_imagef(src, p);\n" +
                body + "}");
    }
};

}  // namespace pixvet::testing
