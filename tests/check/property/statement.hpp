#pragma once

#include "kernel.hpp"

namespace pixvet::property {

struct Variable : Expr {
    Variable(IntType declared, int index);
    int slot;
};

Statement declare(const Variable& variable, const Expr& value);
Statement assign(const Variable& variable, const Expr& value);
Statement when(const Expr& condition, const Block& yes, const Block& no = {});
Statement jump(Flow where);

/// These declare the counter. `next` is its value in the following iteration.
Statement for_loop(const Variable& counter, const Expr& first, const Expr& condition, const Expr& next,
                   const Block& body);
Statement do_loop(const Variable& counter, const Expr& first, const Expr& condition, const Expr& next,
                  const Block& body);

Block operator+(Block first, const Block& second);
std::string indented(const Block& block);
Flow run(const Block& block, Item& item);

}  // namespace pixvet::property
