#include "generator.hpp"

#include <fmt/core.h>

#include "generated_calls.hpp"

namespace pixvet::testing {
namespace {

constexpr const char* kernel_helpers = R"(
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
constant float table[8] = {0.5f, 0.125f, 1, 0.75f, 0, 0.25f, 0.875f, 0.625f};
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
int mirror(int i, int n) {
    if (i < 0) i = -i - 1;
    if (i >= n) i = 2 * n - i - 1;
    return clamp(i, 0, n - 1);
}
int wrap(int i, int n) { return i >= 0 && i < n ? i : clamp((i % n + n) % n, 0, n - 1); }
)";

/// What the kernels of a batch share.
struct Ports {
    explicit Ports(int number) {
        // Twelve batches in a row have every format.
        const int batch = number / batch_size;
        input = {{}, static_cast<Layout>((batch + 3) % 4), static_cast<Depth>((batch + batch / 4) % 3)};
        if (input.depth != Depth::f32 && batch % 5 % 3 == 1) texel = batch % 2 == 0 ? "i" : "ui";
        has_second = batch % 7 == 2;
    }

    /// The macros PARAMETERS and ARGUMENTS, and the helpers.
    std::string preamble() const {
        return fmt::format(
            "{}{}#define PARAMETERS read_only image2d_t src, read_only image2d_t twin, write_only image2d_t "
            "dst, {}\\\n"
            "    int width, int height, int radius, int side, int shift, int mode, short bias, int4 box, "
            "float gain, \\\n"
            "    constant float* weights, global const int2* steps, sampler_t given\n"
            "#define ARGUMENTS src, twin, dst, {}width, height, radius, side, shift, mode, bias, box, gain, "
            "weights, "
            "steps, given\n",
            kernel_helpers, call_helpers, has_second ? "write_only image2d_t second, " : "",
            has_second ? "second, " : "");
    }

    ImageInfo input;
    std::string texel = "f";
    bool has_second = false;
};

/// How the work-items, which are at `id`, share out the output's pixels. No two have the same.
struct Shape {
    const char* code;
    const char* options = "";
    bool is_partial = false;
};

const std::vector<Shape> own_pixel_shapes{
    {"$pixel(id);"},
    {"if (any(id >= get_image_dim(dst))) return; $pixel(id);"},
    {"if (get_global_id(0) >= width || get_global_id(1) > height - 1) return; $pixel(id);"},
    {"if ((uint)id.x < (uint)get_image_width(dst) && id.y < height) $pixel(id);"},
    {"if (id.x >= width || id.y >= height) return; $pixel(id);", ":global=ow*2xoh*2"},
    {"if (id.x >= width || id.y >= height) return; $pixel(id);", ":global=iw/2xih", true}};

const std::vector<Shape> other_shapes{
    {"if (id.x >= width * height) return; $pixel((int2)(id.x % width, id.x / width));", ":global=ow*oh"},
    {"if (id.x < width * height) $pixel((int2)(id.x / height, id.x % height));", ":global=ow*oh"},
    {"const int r = $margin; if (any(id < r) || any(id - r >= get_image_dim(dst))) return; $pixel(id - r);",
     ":global=ow*2xoh*2", true},
    {"const int2 p = id + (int2)($margin, $margin); if (all(p >= 0 && p < get_image_dim(dst))) $pixel(p);",
     ":global=iwxih", true},
    {"if (id.y >= height) return; for (int i = 0; i < side; ++i) if (id.x * side + i < width) "
     "$pixel((int2)(id.x * side + i, id.y));"},
    {"if (id.y >= height) return; for (int x = id.x; x < width; x += get_global_size(0)) $pixel((int2)(x, "
     "id.y));",
     ":global=ow/3xoh"},
    {"if (id.x < height) for (int x = 0; x < width; ++x) $pixel((int2)(x, id.x));", ":global=oh"},
    {"if (id.x < width && id.y < height) $pixel((int2)(width - 1 - id.x, id.y));"},
    {"if (id.y < width && id.x < height) $pixel(id.yx);", ":global=ohxow"}};

/// Statements that set `v`, which starts as 0, from the pixels around `p`.
const Texts loop_reads{
    R"(for (int dy = -radius; dy <= radius; ++dy) for (int dx = -radius; dx <= radius; ++dx) v += $tap;
       v /= 25;)",
    "for (int dy = 0; dy < side; ++dy) { const int dx = $margin - dy; v += $tap; } v /= 5;",
    "for (int i = 0; i < side; ++i) { const int dx = i - side / 2, dy = shift; v += $tap; } v /= 5;",
    R"(for (int y = max(p.y - 1, 0); y <= min(p.y + 1, size.y - 1); ++y) for (int x = p.x - radius;
       x <= p.x + radius; ++x) { const int dx = x - p.x, dy = y - p.y; if (x >= 0) v += $tap; } v /= 15;)",
    "for (int dx = 0, dy = 1; dx < (p.x & 3); ++dx) v += $tap; v /= 3;",
    "for (int dy = -10; dy <= 10; dy += 10) for (int dx = -12; dx <= 12; ++dx) v += $tap; v /= 75;",
    "for (int dx = -side, dy = 0; dx <= side; dx += 2) { if ($test) continue; v += $tap; } v /= 6;",
    "for (int dx = 0, dy = -1; dx < side; ++dx) { v += $tap; if (n.x < 9 * dx) break; } v /= 5;",
    "for (int dx = 0, dy = 0; dx * dx < n.x % 17; ++dx) v += $tap; v /= 4;",
    "int dx = 0, dy = 1; for (; dx < 30; ++dx) if (dx * 7 > n.y % 20) break; v = $tap;",
    R"(if ($test) for (int dy = 0; dy * dy <= n.z % 5; ++dy) for (int dx = -1; dx < 25; ++dx) { if (dx > n.x % 3)
       goto done; if (dx + dy == n.y % 4) break; v += $tap; } done: v /= 12;)",
    R"(for (int dy = 0; dy < 19 + gain; ++dy) { if (dy > 1) break; if (n.x % 2 == dy) continue; int dx = n.y % 4;
       do v += $tap; while (--dx > 0); } v /= 6;)",
    "for (int i = 0; i <= radius; ++i) { const int dx = steps[i].x, dy = steps[i].y; v += $tap; } v /= 3;",
    R"(for (int i = 0; i < side; ++i) { const int2 q = p + (int2)(i - $margin, i & 1); v += $bordered;
       } v /= 5;)",
};

const Texts array_reads{
    "$V a[3]; for (int dx = 0, dy = 0; dx < 3; ++dx) a[dx] = $tap; v = a[$index % 3];",
    R"($V a[5] = {0}; for (int dy = 0, dx = -1; dy < side; ++dy) a[dy] = $tap;
       v = (a[$index & 3] + a[side - 1]) / 2;)",
    R"($V a[4] = {0}; for (int dx = 0, dy = 1; dx < 3; ++dx) a[($index + dx * dx) & 3] += $tap;
       v = (a[0] + a[mode]) / 6;)",
    R"($V a[3]; for (int dx = -1, dy = 0; dx < 2; ++dx) a[dx + 1] = $tap; for (int i = 0; i < 2; ++i)
       for (int j = 0; j < 2 - i; ++j) { const $V low = min(a[j], a[j + 1]);
       a[j + 1] = max(a[j], a[j + 1]); a[j] = low; } v = a[1];)",
    "const int ways[4] = {-2, 0, 1, 3}; const int dx = ways[$index & 3], dy = ways[mode]; v = $tap;",
    R"(uchar counts[4] = {0}; ++counts[n.x & 3]; ++counts[n.y >> 4];
       const int dx = counts[$index & 3], dy = 0; v = $tap;)",
};

const Texts single_reads{
    "const int2 q = p + $step; v = $bordered;",
    "const int2 q = p + (int2)(shift, $margin); v = $bordered;",
    "const int2 q = p - box.xy; v = $bordered;",
    "const int2 q = $far; v = $bordered;",
    "const int2 q = (int2)(size.x - 1 - p.x + box.x, p.y); v = $bordered;",
    R"(const int2 q = $far; v = all(q >= 0) && q.x + 1 < size.x && q.y < size.y ?
       ($read(src, q) + $read(src, q + (int2)(1, 0))) / 2 : ($V)1;)",
    R"(int2 q = p; switch ($index & 3) { case 0: q.x -= 2; case 1: ++q.y; break; case 3: q += shift;
       } v = $bordered;)",
    "if ($test) { const int2 q = p + $step; v = $bordered; }",
};

class Generator {
public:
    explicit Generator(int number) : number_(number), ports_(number), dice_(number) {
        made_ = {.input = ports_.input,
                 .outputs = ports_.has_second ? 2 : 1,
                 .is_exact = ports_.texel != "f",
                 .is_pointwise = number % 4 == 3};
        add_place_rules();
        add_value_rules();
    }

    /// Its source is just the function `item` with the kernel's number, and what only that uses.
    Generated make() {
        const bool is_own = made_.is_pointwise || dice_.number(1, 5) <= 3;
        const std::vector<Shape>& shapes = is_own ? own_pixel_shapes : other_shapes;
        const Shape& shape = shapes[dice_.number(0, static_cast<int>(shapes.size()) - 1)];
        is_partial_ = shape.is_partial;
        const std::string pixel = pixel_function();
        const std::string item =
            dice_.expand(fmt::format("void item{}(PARAMETERS) {{\n    const int2 id = "
                                     "(int2)(get_global_id(0), get_global_id(1));\n    {}\n    {}\n}}\n",
                                     number_, dice_.chance(2) ? "if ($never) return;" : "", shape.code));
        made_.source = fmt::format("{0}{1}#define PIXEL{2}(p) pixel{2}(ARGUMENTS, p)\n{3}", samplers_, pixel,
                                   number_, item);
        made_.options = shape.options + options();
        return made_;
    }

private:
    void add_number_rule(const std::string& name, int least, int most) {
        dice_.rule(name, [this, least, most] { return std::to_string(dice_.number(least, most)); });
    }

    void add_place_rules() {
        const std::string& texel = ports_.texel;
        dice_.rule("V", Texts{texel == "f" ? "float4" : texel == "i" ? "int4" : "uint4"});
        dice_.rule("read", Texts{"read_image" + texel});
        dice_.rule("write", Texts{"write_image" + texel});
        dice_.rule("pixel", Texts{fmt::format("PIXEL{}", number_)});
        add_number_rule("near", -4, 4);
        dice_.rule("step", Texts{"(int2)($near, $near)"});
        dice_.rule("margin", Texts{"radius", "(radius - 1)", "(2 - radius)", "(side / 2)", "((side - 1) / 2)",
                                   "(side - 1)", "shift"});
        dice_.rule("index", Texts{"p.x", "p.y", "n.x", "n.z", "mode", "(p.x + n.y)"});
        dice_.rule("far",
                   Texts{"size - 1 - p", "(int2)(p.x * 2 - 3, p.y / 2)", "p.yx", "p * side / 3",
                         "p + n.xy % 7 - 3", "(int2)(5 * p.x - 2 * p.y + 9, p.x + 6 * p.y - 20) >> 2",
                         "(int2)(shift, p.y)", "convert_int2(convert_float2(p) * 0.75f + 0.125f * p.y) - 2"});
        // Drivers differ on the alpha of a gray image's border.
        dice_.rule("alpha", Texts{"$read(src, edge, p).w"});
        dice_.rule("bordered",
                   Texts{"($V)($read(src, given, q).xyz, $alpha)", "$read(src, edge, q)",
                         "$read(src, clamp(q, (int2)0, size - 1))",
                         "$read(src, (int2)(min(max(0, q.x), size.x - 1), max(min(q.y, size.y - 1), 0)))",
                         "$read(src, (int2)(mirror(q.x, size.x), mirror(q.y, size.y)))",
                         "$read(src, (int2)(wrap(q.x, size.x), wrap(q.y, size.y)))",
                         "(q.x < 0 || q.y < 0 || q.x >= size.x || q.y >= size.y ? ($V)1 : $read(src, q))",
                         "((uint)q.x < size.x && (uint)q.y < size.y ? $read(src, q) : ($V)0)"});
        dice_.rule("weight", made_.is_exact ? Texts{""} : Texts{"", "weights[(dx + 2 * dy) & 3] * "});
        dice_.rule("tap", Texts{"$weight($V)($read(src, given, p + (int2)(dx, dy)).xyz, $alpha)",
                                "$weight$read(src, edge, p + (int2)(dx, dy))"});
        dice_.rule("test", Texts{"p.x < 9", "p.y == 0", "p.x == width - 1", "p.y >= height - $margin",
                                 "mode == 2", "mode != 1", "(p.x + p.y) % 3 == 0", "p.x > p.y && p.y > 2",
                                 "n.x > 30 || n.y < 9", "p.x % side == 1", "p.x + bias < 0",
                                 "p.x > shift * 9", "get_global_size(0) > p.x * 2",
                                 "get_work_dim() + get_global_offset(0) + get_global_id(2) > p.y"});
        // For some other value of a parameter, it holds.
        dice_.rule("never", Texts{"side % 2 == 0", "side < 1", "side > 5 || (side & 1) == 0", "radius < 0",
                                  "radius > side + 1", "mode == 7", "gain > 2"});
    }

    /// `$name` is then one of `forms`, down to the depth at which each `$name` in them is one of `leaves`.
    void add_expression_rule(const std::string& name, const Texts& forms, const Texts& leaves) {
        dice_.rule(name, [this, forms, leaves] {
            if (depth_ == 2) return dice_.one_of(leaves);
            ++depth_;
            const std::string text = dice_.expand(dice_.one_of(forms));
            --depth_;
            return '(' + text + ')';
        });
    }

    void add_value_rules() {
        // From 0 to 1.
        add_expression_rule(
            "f",
            {"mix($f, $f, gain)", "$f * $f", "fmax($f, $f)", "min($f, $f)", "fabs($f - $f)", "1 - $f",
             "$test ? $f : $f", "exp(-$f)", "sqrt($f * 0.5f + 0.5f)", "$f.zxyw", "(float4)dot($f, $f) / 4",
             "(float4)(length($f) / 2)", "clamp($f + $f - 0.5f, 0.0f, 1.0f)", "$f / (1 + $f)",
             "fabs(normalize($f + 1))", "select($f, $f, (int4)(p, p) % 2 == 1)",
             "convert_float4(convert_double4($f) * 0.3 + gain / 2.0)"},
            {"v0", "v1", "v0", "v1", "((float4)table[$index & 7])",
             "((float4)weights[($index + mode) & 3])"});
        add_expression_rule("w",
                            {"$w + $w",
                             "$w - $w",
                             "$w * $w",
                             "$w ^ $w",
                             "$w | $w",
                             "$w << $w",
                             "$w >> 3",
                             "$w / 7u",
                             "$w / ($w | 1)",
                             "$w % ($w / 2 + 1)",
                             "$test ? $w : $w",
                             "as_uint4(as_int4($w) >> 2)",
                             "as_uint4(as_int4($w) / 5)",
                             "as_uint4(convert_int4(convert_short4($w)))",
                             "$w < $w ? $w : $w",
                             "$w.wzyx",
                             "convert_uint4(convert_ulong4($w) * 99991 >> 20)",
                             "(uint4)(any($w > $w) ? 77u : 3u)",
                             "convert_uint4(as_uchar4($w.y))",
                             "(uint4)(n.x != 0 ? 999 / n.x : 1)"},
                            {"as_uint4(v0)", "as_uint4(v1)", "((uint4)p.x)", "((uint4)(p.y * mode + bias))"});
    }

    /// A quarter of a pixel from where a nearest read would change.
    std::string read_at_floats() {
        const int mode = dice_.number(0, 3);
        const bool is_normalized = mode >= 2 || dice_.chance(2);
        const bool is_linear = !made_.is_exact && dice_.chance(2);
        made_.interpolates = made_.interpolates || is_linear;
        const std::string name = fmt::format("sampler{}_{}", number_, samplers_.size());
        samplers_ += fmt::format(
            "constant sampler_t {} = CLK_NORMALIZED_COORDS_{} | CLK_ADDRESS_{} | CLK_FILTER_{};\n", name,
            is_normalized ? "TRUE" : "FALSE",
            Texts{"CLAMP", "CLAMP_TO_EDGE", "REPEAT", "MIRRORED_REPEAT"}[mode],
            is_linear ? "LINEAR" : "NEAREST");
        return fmt::format(
            "v = ($V)($read({}, {}, (convert_float2(p + $step) + (float2)(0.25f, 0.75f)){}).xyz, $alpha);",
            is_normalized ? "twin" : "src", name, is_normalized ? " / convert_float2(size)" : "");
    }

    std::string read(bool is_first) {
        const int way = dice_.number(0, 9);
        if (made_.is_pointwise || (!is_first && way < 3)) return "v = $read(src, edge, p);";
        if (way < (is_first ? 6 : 4)) return dice_.one_of(loop_reads);
        if (way == 6) return read_at_floats();
        return dice_.one_of(way == 7 ? array_reads : single_reads);
    }

    /// Statements that add three built-ins' results to `calls`. Turns in a row go through them all.
    std::string calls(int turn) {
        std::string text;
        for (int i = 0; i < 3; ++i) {
            const bool is_integer = made_.is_exact || i == 2;
            const std::string call = made_.is_exact ? integer_call(dice_, 3 * turn + i)
                                     : is_integer   ? integer_call(dice_, turn)
                                                    : float_call(dice_, 2 * turn + i);
            // The first channel is all that a gray output keeps.
            text +=
                fmt::format("        {{ {} result; {} calls.x{} += {}; }}\n", is_integer ? "uint" : "float",
                            call, "yzw"[i], is_integer && !made_.is_exact ? "result / 256.0f" : "result");
        }
        return text;
    }

    /// Statements that set `value`, which may lie a little beyond black and white.
    std::string value() {
        // A channel that is only copied or complemented stays an integer, and one that meets no step is
        // scaled roughly.
        if (!made_.is_pointwise && dice_.chance(6))
            return made_.is_exact
                       ? "    const $V value = v0.zyxw;\n"
                       : "    const $V value = " + dice_.one_of({"v0", "1 - v0", "($f + v0) / 2"}) + ";\n";
        std::string text = made_.is_exact ? "    uint4 calls = 0;\n" : "    float4 calls = 0;\n";
        // A point kernel is sure to be vectorised, so it has most of the calls, in rows that take turns.
        for (int row = 0; row < 4 && made_.is_pointwise; ++row)
            text += fmt::format("    if (p.y % 4 == {}) {{\n{}    }}\n", row, calls(number_ - 3 + row));
        if (!made_.is_pointwise && dice_.chance(3)) text += calls(dice_.number(0, 9999));
        return text +
               (made_.is_exact
                    ? fmt::format("    const $V value = as_$V(($w + calls + as_uint4(v0 + v1)) % 300u){};\n",
                                  ports_.texel == "i" ? " - 20" : "")
                    : "    const $V value = ($f + v0 + v1) * 0.25f + calls * 0.125f;\n");
    }

    std::string pixel_function() {
        std::string text = fmt::format("void pixel{}(PARAMETERS, int2 p) {{\n", number_);
        if (dice_.chance(4)) {
            text += "    if (any(p < box.xy) || any(p >= box.zw)) return;\n";
            is_partial_ = true;
        }
        // 64 times a code value's share of white is never within a few ulps of an integer, but for 0 and
        // white.
        text += fmt::format(
            "    const int2 size = get_image_dim(src);\n    const int4 n = {};\n",
            made_.is_exact ? "as_int4($read(src, edge, p)) & 63"
                           : "clamp(convert_int4(read_imagef(src, edge, p) * 64), (int4)0, (int4)63) & 63");
        for (int i = 0; i < 2; ++i)
            text +=
                dice_.expand(fmt::format("    $V v{0}; {{ $V v = 0; {1} v{0} = v; }}\n", i, read(i == 0)));
        if (dice_.chance(6)) {
            text += "    if ($test) return;\n";
            is_partial_ = true;
        }
        text += value();
        text += "    " +
                dice_.one_of({"$write(dst, p, value);", "$write(dst, p, value);",
                              "if ($test) $write(dst, p, v1); else $write(dst, p, value);",
                              "$write(dst, p, v1); if (!($test)) $write(dst, p, value);"}) +
                '\n';
        if (ports_.has_second) {
            text += "    if (all(p < get_image_dim(second)) && !($test)) $write(second, p, v0);\n";
            is_partial_ = true;
        }
        return dice_.expand(text + "}\n");
    }

    std::string options() {
        add_number_rule("digit", 1, 9);
        add_number_rule("radius", 0, 2);
        add_number_rule("mode", 0, 3);
        dice_.rule("side", Texts{"1", "3", "3", "5", "5"});
        dice_.rule("given", Texts{"clamp", "clamp-to-edge"});
        dice_.rule("size", Texts{"iw/2xih/2", "ihxiw", "iw*2xih", "iw*2/3xih*3/2", "77x19"});
        dice_.rule("depth", made_.is_exact ? Texts{""} : Texts{"8", "16", "32f", "32f"});
        dice_.rule("layout", Texts{"r", "rgb", "rgba"});
        const int left = dice_.number(0, 50);
        const int top = dice_.number(0, 3);
        const int right = left + dice_.number(20, 110);
        std::string text = fmt::format(
            ":radius=$radius:side=$side:shift=$near:mode=$mode:bias=-$digit:gain=0.$digit:weights=0.25|0.5|0."
            "125|1"
            ":steps=$near|$near|$near|$near|$near|$near:given=$given:box={}|{}|{}|{}",
            left, top, right, dice_.number(15, 40));
        if (is_partial_) text += ":partial=1";
        if (dice_.chance(2)) text += ":widen=0";
        if (dice_.chance(3)) text += ":format=$layout$depth";
        if (!made_.is_pointwise && dice_.chance(4)) text += ":size=$size";
        if (ports_.has_second && dice_.chance(2)) text += ":second.size=$size:second.format=$layout$depth";
        return dice_.expand(text);
    }

    int number_;
    Ports ports_;
    Dice dice_;
    Generated made_;
    bool is_partial_ = false;
    int depth_ = 0;
    std::string samplers_;
};

}  // namespace

Generated generate_kernel(int number) {
    Generated made = Generator(number).make();
    made.source = fmt::format("{}{}kernel void k(PARAMETERS) {{ item{}(ARGUMENTS); }}\n",
                              Ports(number).preamble(), made.source, number);
    return made;
}

std::string generate_batch(int number) {
    std::string functions;
    std::string calls;
    for (int i = 0; i < batch_size; ++i) {
        const int one = number - number % batch_size + i;
        functions += Generator(one).make().source;
        calls += fmt::format("    if (which == {0}) item{0}(ARGUMENTS);\n", one);
    }
    return fmt::format("{}{}kernel void k(PARAMETERS, int which) {{\n{}}}\n", Ports(number).preamble(),
                       functions, calls);
}

}  // namespace pixvet::testing
