#include "generator.hpp"

#include <fmt/core.h>

#include <vector>

namespace pixvet::testing {
namespace {

using Texts = std::vector<std::string>;

constexpr const char* helpers = R"(
constant float table[8] = {0.5f, 0.125f, 1, 0.75f, 0, 0.25f, 0.875f, 0.625f};
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
int mirror(int i, int n) {
    if (i < 0) i = -i - 1;
    if (i >= n) i = 2 * n - i - 1;
    return clamp(i, 0, n - 1);
}
int wrap(int i, int n) { return i >= 0 && i < n ? i : clamp((i % n + n) % n, 0, n - 1); }
)";

class Generator {
public:
    Generator(std::mt19937& random, int turn, Reach reach) : random_(random), turn_(turn), reach_(reach) {}

    Generated make(Depth depth) {
        made_.is_exact = depth != Depth::f32 && turn_ % 3 == 2;
        kind_ = !made_.is_exact ? "f" : one_of({"ui", "i"});
        type_ = kind_ == "f" ? "float4" : kind_ == "i" ? "int4" : "uint4";
        for (int i = 0; i < reads; ++i) {
            const std::string value = read(reads * turn_ + i);
            body_ += fmt::format("    const {} v{} = {};\n", type_, i, value);
        }
        const std::string value = made_.is_exact ? integer(3) : real(3);
        const std::string writes = write(fmt::format("({})({})", type_, value));
        made_.source = fmt::format(
            "{}{}kernel void k(read_only image2d_t src, read_only image2d_t twin, write_only image2d_t dst, "
            "int width,\n"
            "              int height, int radius, int mode, float gain, constant float* weights, sampler_t "
            "given) {{\n"
            "{}    const int2 size = get_image_dim(src);\n{}{}}}\n",
            helpers, samplers_, start(), body_, writes);
        made_.options +=
            fmt::format(":radius={}:mode={}:gain=0.{}:weights=0.25|0.5|0.125|1:given={}", number(0, 2),
                        number(0, 3), number(1, 9), one_of({"clamp", "clamp-to-edge"}));
        if (chance(2)) made_.options += ":widen=0";
        if (chance(3))
            made_.options += ":format=" + one_of({"r", "rgba", "rgb"}) +
                             (made_.is_exact ? "" : one_of({"8", "16", "32f"}));
        if (reach_ == Reach::anywhere && chance(4))
            made_.options += ":size=" + one_of({"iw/2xih/2", "ihxiw", "iw*2xih"});
        return made_;
    }

private:
    static constexpr int reads = 3;

    int number(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }
    bool chance(int one_in) { return number(1, one_in) == 1; }
    std::string one_of(const Texts& texts) { return texts[random_() % texts.size()]; }

    std::string step() {
        const int x = number(-4, 4);
        return fmt::format("(int2)({}, {})", x, number(-3, 3));
    }

    std::string start() {
        const std::string place = "    const int2 p = (int2)(get_global_id(0), get_global_id(1));\n";
        return one_of(
            {place + "    if (any(p >= get_image_dim(dst))) return;\n",
             place + "    if (p.x >= width || p.y >= height) return;\n",
             "    if (get_global_id(0) >= width || get_global_id(1) > height - 1) return;\n" + place,
             place + "    if ((uint)p.x >= (uint)get_image_width(dst) || !(p.y < height)) return;\n"});
    }

    /// Drivers differ on the alpha of a gray image's border.
    std::string sampled(const std::string& sampler, const std::string& place,
                        const char* image = "src") const {
        return fmt::format("({})(read_image{}({}, {}, {}).xyz, read_image{}(src, edge, p).w)", type_, kind_,
                           image, sampler, place, kind_);
    }

    std::string at(const std::string& place) const {
        return fmt::format("read_image{}(src, {})", kind_, place);
    }

    /// A quarter of a pixel from where a nearest read would change.
    std::string read_at_floats(int way) {
        const Texts modes{"CLAMP", "CLAMP_TO_EDGE", "REPEAT", "MIRRORED_REPEAT"};
        const bool is_normalized = way % 4 >= 2 || chance(2);
        const bool is_linear = way >= 4 && !made_.is_exact;
        made_.interpolates = made_.interpolates || is_linear;
        samplers_ += fmt::format(
            "constant sampler_t s{} = CLK_NORMALIZED_COORDS_{} | CLK_ADDRESS_{} | CLK_FILTER_{};\n", way,
            is_normalized ? "TRUE" : "FALSE", modes[way % 4], is_linear ? "LINEAR" : "NEAREST");
        const std::string place = fmt::format("(convert_float2(p + {}) + (float2)(0.25f, 0.75f))", step());
        return sampled(fmt::format("s{}", way), is_normalized ? place + " / convert_float2(size)" : place,
                       is_normalized ? "twin" : "src");
    }

    std::string stencil(int way) {
        const std::string sum = fmt::format("sum{}", way);
        const std::string tap = made_.is_exact ? "" : "weights[(dx + 2 * dy) & 3] * ";
        const Texts loops{
            "for (int dy = -radius; dy <= radius; ++dy) for (int dx = -radius; dx <= radius; ++dx) {0} += "
            "{1}{2};",
            "for (int y = max(p.y - 1, 0); y <= min(p.y + 1, size.y - 1); ++y) for (int x = p.x - radius; "
            "x <= p.x + radius; ++x) {{ const int dx = x - p.x, dy = y - p.y; if (x >= 0) {0} += {1}{2}; }}",
            "for (int dx = 0, dy = 1; dx < (p.x & 3); ++dx) {0} += {1}{2};",
            "for (int dy = -10; dy <= 10; dy += 10) for (int dx = -12; dx <= 12; ++dx) {0} += {1}{2};"};
        body_ += fmt::format("    {} {} = 0;\n    ", type_, sum) +
                 fmt::format(fmt::runtime(loops[way]), sum, tap, sampled("given", "p + (int2)(dx, dy)")) +
                 '\n';
        return sum + (way == 3 ? " / 75" : " / 25");
    }

    std::string read(int turn) {
        if (reach_ == Reach::own_pixel) return fmt::format("read_image{}(src, edge, p)", kind_);
        // 7 and the count of ways have no common factor.
        const int way = 7 * turn % 22;
        if (way < 8) return read_at_floats(way);
        if (way < 12) return stencil(way - 8);
        const std::string q = fmt::format("q{}", way);
        body_ += fmt::format(
            "    const int2 {} = {};\n", q,
            way < 18 ? "p + " + step()
                     : Texts{"size - 1 - p", "(int2)(p.x * 2 - 3, p.y / 2)",
                             "(int2)(5 * p.x - 2 * p.y + 9, p.x + 6 * p.y - 20) >> 2",
                             fmt::format("p + convert_int2(read_image{}(src, edge, p).xy{}) % 7 - 3", kind_,
                                         made_.is_exact ? "" : " * 100.1f")}[way - 18]);
        const Texts ways{
            sampled("given", q),
            at(fmt::format("clamp({}, (int2)0, size - 1)", q)),
            at(fmt::format("(int2)(min(max(0, {0}.x), size.x - 1), max(min({0}.y, size.y - 1), 0))", q)),
            at(fmt::format("(int2)(mirror({0}.x, size.x), mirror({0}.y, size.y))", q)),
            at(fmt::format("(int2)(wrap({0}.x, size.x), wrap({0}.y, size.y))", q)),
            fmt::format("{0}.x < 0 || {0}.y < 0 || {0}.x >= size.x || {0}.y >= size.y ? ({1})1 : {2}", q,
                        type_, at(q))};
        return way < 18 ? ways[way - 12] : way == 20 ? ways.back() : one_of(ways);
    }

    std::string test() {
        return one_of({"p.x < 9", "p.y == 0", "p.x == width - 1", "mode == 2", "mode != 1",
                       "(p.x + p.y) % 3 == 0", "p.x > p.y && p.y > 2",
                       made_.is_exact ? "v0.x > 100 || v1.y < 50" : "read_imagef(src, edge, p).x > 0.5003f"});
    }

    /// `forms` take up to three operands and a test.
    std::string expression(const Texts& forms, const Texts& leaves, int depth) {
        if (depth == 0) return one_of(leaves);
        const std::string form = one_of(forms);
        Texts operands;
        for (int i = 0; i < 3; ++i) operands.push_back(expression(forms, leaves, depth - 1));
        return '(' + fmt::format(fmt::runtime(form), operands[0], operands[1], operands[2], test()) + ')';
    }

    /// From 0 to 1.
    std::string real(int depth) {
        const std::string value = expression(
            {"mix({0}, {1}, gain)", "{0} * {1}", "fmax({0}, {1})", "min({0}, {1})", "fabs({0} - {1})",
             "1 - {0}", "{3} ? {0} : {1}", "exp(-{0})", "sqrt({0} * 0.5f + 0.5f)", "{0}.zxyw",
             "(float4)dot({0}, {1}) / 4", "(float4)(length({0}) / 2)", "clamp({0} + {1} - 0.5f, 0.0f, 1.0f)",
             "{0} / (1 + {1})", "smoothstep(-1.0f, 2.0f, {0})", "fabs(normalize({0} + 1))",
             "mad({0}, (float4)0.5f, {1} / 2)", "select({0}, {1}, (int4)(p, p) % 2 == 1)", "sin({0})"},
            {"v0", "v1", "v2", "((float4)table[p.x & 7])", "((float4)weights[(p.y + mode) & 3])"}, depth);
        return fmt::format("({} + v0 + v1 + v2) * 0.3f - 0.1f", value);
    }

    std::string integer(int depth) {
        const std::string value = expression(
            {"{0} + {1}",
             "{0} - {1}",
             "{0} * {1}",
             "{0} ^ {1}",
             "{0} | {1}",
             "{0} << {1}",
             "{0} >> 3",
             "{0} / 7u",
             "{0} / ({1} | 1)",
             "{0} % ({1} / 2 + 1)",
             "max({0}, {1})",
             "abs_diff({0}, {1})",
             "{3} ? {0} : {1}",
             "as_uint4(as_int4({0}) >> 2)",
             "as_uint4(as_int4({0}) / 5)",
             "convert_uint4(convert_uchar4_sat({0}))",
             "as_uint4(convert_int4(convert_short4({0})))",
             "add_sat({0}, {1})",
             "popcount({0})",
             "{0} < {1} ? {2} : {0}",
             "convert_uint4(convert_ulong4({0}) * 99991 >> 20)",
             "{0}.wzyx",
             "(uint4)(any({0} > {1}) ? 77u : 3u)"},
            {"as_uint4(v0)", "as_uint4(v1)", "as_uint4(v2)", "((uint4)p.x)", "((uint4)(p.y * mode))"}, depth);
        return fmt::format("as_{}(({} + as_uint4(v0 + v1 + v2)) % 300u){}", type_, value,
                           kind_ == "i" ? " - 20" : "");
    }

    std::string write(const std::string& value) {
        const auto put = [&](const std::string& place, const std::string& what) {
            return fmt::format("write_image{}(dst, {}, {});", kind_, place, what);
        };
        const int way = number(0, reach_ == Reach::anywhere ? 5 : 4);
        if (way == 4) made_.options += ":partial=1";
        const std::string condition = test();
        return "    " +
               (way < 3    ? put("p", value)
                : way == 3 ? fmt::format("if ({}) {} else {}", condition, put("p", "v1"), put("p", value))
                : way == 4 ? fmt::format("if ({} || p.x == 0) {}", condition, put("p", value))
                           : put("(int2)(width - 1 - p.x, p.y)", value)) +
               '\n';
    }

    std::mt19937& random_;
    int turn_;
    Reach reach_;
    Generated made_;
    std::string kind_;
    std::string type_;
    std::string samplers_;
    std::string body_;
};

}  // namespace

Generated generate_kernel(std::mt19937& random, int turn, Reach reach, Depth depth) {
    return Generator(random, turn, reach).make(depth);
}

}  // namespace pixvet::testing
