#include "statement.hpp"

#include <fmt/core.h>

#include <sstream>

#include "interpreter.hpp"

namespace pixvet::property {
namespace {

constexpr int most_iterations = 5000;

std::function<Flow(Item&)> looping(const Variable& counter, const Expr& first, const Expr& condition,
                                   const Expr& next, const Block& body, bool tests_first) {
    return [=, start = assign(counter, first).run, step = assign(counter, next).run](Item& item) {
        start(item);
        for (int count = 0; (count == 0 && !tests_first) || condition.value(item) != 0; ++count) {
            if (count == most_iterations) throw Undefined();
            const Flow flow = run(body, item);
            if (flow == Flow::return_from_kernel) return flow;
            if (flow == Flow::break_loop) break;
            step(item);
        }
        return Flow::onward;
    };
}

}  // namespace

Variable::Variable(IntType declared, int index)
    : Expr(fmt::format("v{}", index), declared, [index](Item& item) { return item.variables[index]; }),
      slot(index) {}

Statement declare(const Variable& variable, const Expr& value) {
    const Statement assignment = assign(variable, value);
    return {fmt::format("{} {}", variable.type.name, assignment.text), assignment.run};
}

Statement assign(const Variable& variable, const Expr& value) {
    return {fmt::format("{} = {};\n", variable.text, value.text),
            [slot = variable.slot, converted = cast(variable.type, value).value](Item& item) {
                item.variables[slot] = converted(item);
                return Flow::onward;
            }};
}

Statement when(const Expr& condition, const Block& yes, const Block& no) {
    return {fmt::format("if ({}) {{\n{}{}}}\n", condition.text, indented(yes),
                        no.empty() ? "" : "} else {\n" + indented(no)),
            [=](Item& item) { return run(condition.value(item) != 0 ? yes : no, item); }};
}

Statement jump(Flow where) {
    constexpr std::array words{";\n", "continue;\n", "break;\n", "return;\n"};
    return {words[static_cast<int>(where)], [where](Item&) { return where; }};
}

Statement for_loop(const Variable& counter, const Expr& first, const Expr& condition, const Expr& next,
                   const Block& body) {
    return {fmt::format("for ({0} {1} = {2}; {3}; {1} = {4}) {{\n{5}}}\n", counter.type.name, counter.text,
                        first.text, condition.text, next.text, indented(body)),
            looping(counter, first, condition, next, body, true)};
}

Statement do_loop(const Variable& counter, const Expr& first, const Expr& condition, const Expr& next,
                  const Block& body) {
    return {fmt::format("{}do {{\n{}}} while ({} = {}, {});\n", declare(counter, first).text, indented(body),
                        counter.text, next.text, condition.text),
            looping(counter, first, condition, next, body, false)};
}

Block operator+(Block first, const Block& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::string indented(const Block& block) {
    std::string text;
    for (const Statement& statement : block) {
        std::istringstream lines(statement.text);
        for (std::string line; std::getline(lines, line);) text += "    " + line + "\n";
    }
    return text;
}

Flow run(const Block& block, Item& item) {
    for (const Statement& statement : block)
        if (const Flow flow = statement.run(item); flow != Flow::onward) return flow;
    return Flow::onward;
}

}  // namespace pixvet::property
