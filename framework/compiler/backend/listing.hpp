#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "check/signature.hpp"

namespace pixvet {

/// The text of one kernel and of what precedes it, while it is put together.
class Listing {
public:
    Listing(const Signature& signature, const std::string& prefix);

    /// An identifier that is not the kernel's or a parameter's.
    std::string name(std::string_view stem) const { return prefix_ + std::string(stem); }

    /// Adds a definition before the kernel, unless it is there.
    void define(const std::string& text);

    /// These declare at the start of the kernel, so that no jump passes a declaration. A variable may be
    /// declared again.
    void declare(const std::string& statement) { declarations_.push_back(statement); }
    void declare_variable(const std::string& type, const std::string& variable);
    const std::string& type_of(const std::string& variable) const { return types_.at(variable); }

    /// Adds a line to the body. One that ends in an opening brace or begins with a closing one sets the
    /// indent.
    void line(const std::string& text);

    /// Returns the statement that jumps to `label`.
    std::string jump(const std::string& label);
    /// A label that nothing jumps to is left out, and so is a jump to the very next line.
    void place(const std::string& label);

    /// `head` is all of the kernel before its body.
    std::string text(const std::string& head) const;

private:
    struct Line {
        int depth = 0;  ///< 0 for a label
        std::string text;
    };

    std::string prefix_;
    std::vector<std::string> definitions_;
    std::vector<std::string> declarations_;
    std::map<std::string, std::string> types_;                   // by variable
    std::map<std::string, std::vector<std::string>> variables_;  // by type
    std::vector<Line> lines_;
    std::map<std::string, int> jumps_;  // by label
    int depth_ = 1;
};

}  // namespace pixvet
