#include "graph/expression.hpp"

#include <fmt/core.h>
#include <muParser.h>

#include <cmath>
#include <numbers>
#include <pixvet/error.hpp>

#include "support/text.hpp"

namespace pixvet {
namespace {

double truth(bool holds) {
    return holds ? 1 : 0;
}

/// Those that muParser lacks.
void add_ffmpeg_functions(mu::Parser& parser) {
    parser.DefineConst("PI", std::numbers::pi);
    parser.DefineConst("E", std::numbers::e);
    parser.DefineConst("PHI", std::numbers::phi);
    parser.DefineFun(
        "floor", +[](double x) { return std::floor(x); });
    parser.DefineFun(
        "ceil", +[](double x) { return std::ceil(x); });
    parser.DefineFun(
        "trunc", +[](double x) { return std::trunc(x); });
    parser.DefineFun(
        "round", +[](double x) { return std::round(x); });
    parser.DefineFun(
        "not", +[](double x) { return truth(x == 0); });
    parser.DefineFun(
        "mod", +[](double x, double y) { return x - y * std::floor(x / y); });
    parser.DefineFun(
        "pow", +[](double x, double y) { return std::pow(x, y); });
    parser.DefineFun(
        "hypot", +[](double x, double y) { return std::hypot(x, y); });
    parser.DefineFun(
        "eq", +[](double x, double y) { return truth(x == y); });
    parser.DefineFun(
        "gt", +[](double x, double y) { return truth(x > y); });
    parser.DefineFun(
        "gte", +[](double x, double y) { return truth(x >= y); });
    parser.DefineFun(
        "lt", +[](double x, double y) { return truth(x < y); });
    parser.DefineFun(
        "lte", +[](double x, double y) { return truth(x <= y); });
    parser.DefineFun(
        "between", +[](double x, double low, double high) { return truth(x >= low && x <= high); });
    parser.DefineFun(
        "clip", +[](double x, double low, double high) { return std::fmin(std::fmax(x, low), high); });
    parser.DefineFun(
        "if", +[](const double* values, int count) {
            if (count < 2 || count > 3) throw mu::ParserError("if takes two values or three");
            return values[0] != 0 ? values[1] : count == 3 ? values[2] : 0.0;
        });
}

}  // namespace

double evaluate_expression(const std::string& text, Variables variables) try {
    mu::Parser parser;
    add_ffmpeg_functions(parser);
    for (auto& [name, value] : variables) parser.DefineVar(name, &value);
    parser.SetExpr(text);
    for (const auto& [name, place] : parser.GetUsedVar()) {
        if (variables.contains(name)) continue;
        std::vector<std::string> names;
        for (const auto& [known, value] : variables) names.push_back(known);
        throw InputError(fmt::format("'{}' has no value here: {}", name, suggest(name, names, "variables")));
    }
    const double value = parser.Eval();
    if (parser.GetNumResults() != 1) throw InputError(fmt::format("'{}' is more than one expression", text));
    return value;
} catch (const mu::ParserError& error) {
    throw InputError(fmt::format("'{}' is no number or expression: {}", text, error.GetMsg()));
}

}  // namespace pixvet
