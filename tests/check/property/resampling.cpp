#include <fmt/core.h>

#include <cmath>

#include "families.hpp"
#include "idioms.hpp"
#include "interpreter.hpp"

namespace pixvet::property {
namespace {

/// A float expression. Its meaning is exact but for the rounding of doubles.
struct Real {
    std::string text;
    std::function<double(Item&)> value;
    bool is_exact = true;  ///< floats compute it without rounding
};

Real real(const Expr& whole) {
    return {"(float)" + whole.text, [of = whole.value](Item& item) { return static_cast<double>(of(item)); }};
}

/// A multiple of 1/8.
Real eighths(int count) {
    return {fmt::format("({:.3f}f)", count / 8.0), [count](Item&) { return count / 8.0; }};
}

Real binary(const Real& a, char sign, const Real& b) {
    return {fmt::format("({} {} {})", a.text, sign, b.text),
            [sign, x = a.value, y = b.value](Item& item) {
                return sign == '+' ? x(item) + y(item) : sign == '*' ? x(item) * y(item) : x(item) / y(item);
            },
            a.is_exact && b.is_exact && sign != '/'};
}

Real kept_within(const Real& a, const Real& low, const Real& high, bool by_name) {
    return {fmt::format(fmt::runtime(by_name ? "clamp({}, {}, {})" : "fmin(fmax({}, {}), {})"), a.text,
                        low.text, high.text),
            [x = a.value, from = low.value, to = high.value](Item& item) {
                return std::min(std::max(x(item), from(item)), to(item));
            },
            a.is_exact};
}

/// The pixel that holds a position. There is no one answer if rounding could carry it over an edge of the
/// image.
std::int64_t pixel_of(double position, bool is_exact, std::int64_t size) {
    for (const std::int64_t edge : {std::int64_t{0}, size})
        if (!is_exact && std::abs(position - static_cast<double>(edge)) < 1e-3) throw Undefined();
    return static_cast<std::int64_t>(std::floor(position));
}

/// Where an output pixel's centre lies in the input, in pixels.
Real position_in_input(KernelBuilder& builder, const Expr& id, const Expr& from, const Expr& to,
                       bool is_linear) {
    const Real centre = binary(real(id), '+', eighths(builder.slips() ? 12 : 4));
    if (!is_linear && builder.one_in(2)) return binary(binary(centre, '*', real(from)), '/', real(to));
    const Real moved =
        binary(binary(centre, '*', eighths(builder.between(3, 30))), '+', eighths(builder.between(-30, 10)));
    const int margin = is_linear ? 4 : 0;
    const Real low = eighths(builder.slips() ? margin - 1 : margin + builder.between(0, 1));
    const Real high = binary(real(from), '+', eighths(builder.slips() ? -margin : -margin - 1));
    return kept_within(moved, low, high, builder.one_in(2));
}

}  // namespace

void resampling(KernelBuilder& builder) {
    const Pair from{builder.between(3, 45), builder.between(3, 45)};
    const Pair to{builder.between(3, 45), builder.between(3, 45)};
    const int src = builder.add(Object::input_image, from);
    const Surface dst = surface(builder, Object::output_image, to);
    builder.launch(to, {builder.pick({1, 4, 8}), builder.pick({1, 2, 8})});
    const bool is_linear = builder.one_in(2);
    const bool is_normalized = builder.one_in(3);

    Block block;
    const std::array<Expr, 2> ids{to_int(position(builder, block, 0)), to_int(position(builder, block, 1))};
    std::vector<Real> places;
    std::vector<std::string> coords;
    for (const int axis : {0, 1}) {
        const Expr size = builder.image_size(src, axis);
        Real& place = places.emplace_back(position_in_input(
            builder, ids[axis], size, to_int(axis == 0 ? dst.width : dst.height), is_linear));
        coords.push_back(is_normalized ? binary(place, '/', real(size)).text : place.text);
        place.is_exact = place.is_exact && !is_normalized;
    }
    const std::string call =
        fmt::format("read_imagef({}, {}{}, (float2)({}, {}))", builder.kernel.objects[src].name,
                    is_normalized ? "unit_" : "", is_linear ? "smooth" : "unchecked", coords[0], coords[1]);
    const Statement read = builder.sample(call, src, [=](Item& item) {
        std::array<Pair, 2> pixels{};
        for (const int last : {0, 1})
            for (const int axis : {0, 1})
                pixels[last][axis] = pixel_of(places[axis].value(item) + (is_linear ? last - 0.5 : 0),
                                              places[axis].is_exact, from[axis]);
        return pixels;
    });
    builder.kernel.body =
        block + guard(builder, {ids[0], dst.width}, {ids[1], dst.height}, {read, dst.access(ids[0], ids[1])});
}

}  // namespace pixvet::property
