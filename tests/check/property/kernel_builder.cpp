#include "kernel_builder.hpp"

#include <fmt/core.h>

#include "interpreter.hpp"

namespace pixvet::property {
namespace {

Expr query(std::string_view name, int axis, std::int64_t (*answer)(const Item&, int)) {
    return {fmt::format("get_{}({})", name, axis), size_type, [=](Item& item) { return answer(item, axis); }};
}

}  // namespace

void KernelBuilder::launch(Pair items, Pair local) {
    kernel.local = local;
    for (const int axis : {0, 1})
        kernel.global[axis] = (items[axis] + local[axis] - 1) / local[axis] * local[axis];
}

Variable KernelBuilder::let(Block& block, IntType type, const Expr& value) {
    Variable result = variable(type);
    block.push_back(declare(result, value));
    return result;
}

Expr KernelBuilder::argument(std::int64_t value, IntType type) {
    const std::size_t index = kernel.scalars.size();
    kernel.scalars.push_back({fmt::format("n{}", index), type, type.wrap(value)});
    return {kernel.scalars[index].name, type,
            [index](Item& item) { return item.kernel.scalars[index].value; }};
}

Expr KernelBuilder::number(int value) {
    return one_in(2) ? Expr(value) : argument(value);
}

int KernelBuilder::add(Object::Kind kind, Pair size) {
    constexpr std::array names{"src", "dst", "in", "out", "data", "scratch", "tile", "window"};
    const int index = static_cast<int>(kernel.objects.size());
    kernel.objects.push_back({fmt::format("{}{}", names[kind], index), kind, size});
    return index;
}

Expr KernelBuilder::image_size(int image, int axis) {
    const std::string& name = kernel.objects[image].name;
    return {one_in(3) ? fmt::format("get_image_dim({}).{}", name, "xy"[axis])
                      : fmt::format("get_image_{}({})", axis == 0 ? "width" : "height", name),
            int_type, [=](Item& item) { return item.kernel.objects[image].size[axis]; }};
}

Statement KernelBuilder::access(const std::string& text, int object, bool writes, const Expr& x,
                                const Expr& y, bool is_flag) {
    const int site = ++sites_;
    return {text + site_marker(site) + "\n", [=](Item& item) {
                item.touches.push_back({site,
                                        object,
                                        writes,
                                        {x.value(item), y.value(item)},
                                        static_cast<int>(item.barriers.size()),
                                        item.global_fences,
                                        is_flag});
                return Flow::onward;
            }};
}

Statement KernelBuilder::access_pixel(int image, const Expr& x, const Expr& y) {
    const Object& object = kernel.objects[image];
    const bool writes = object.kind == Object::output_image;
    const std::string at = fmt::format("(int2)({}, {})", to_int(x).text, to_int(y).text);
    const std::string text =
        !writes
            ? fmt::format("sum += read_imagef({}, {}{}).x;", object.name, one_in(2) ? "unchecked, " : "", at)
        : one_in(4) ? fmt::format("put({}, {}, sum);", object.name, at)
                    : fmt::format("write_imagef({}, {}, (float4)(sum));", object.name, at);
    return access(text, image, writes, to_int(x), to_int(y));
}

std::string KernelBuilder::element(int array, const Expr& index) {
    const std::string& name = kernel.objects[array].name;
    return one_in(5) ? fmt::format("*({} + {})", name, index.text) : fmt::format("{}[{}]", name, index.text);
}

Statement KernelBuilder::read(int array, const Expr& index) {
    return access(fmt::format("sum += {};", element(array, index)), array, false, index, 0);
}

Statement KernelBuilder::write(int array, const Expr& index) {
    return access(fmt::format("{} = sum;", element(array, index)), array, true, index, 0);
}

Statement KernelBuilder::raise_flag(int array, const Expr& index) {
    return access(fmt::format("{} = 1;", element(array, index)), array, true, index, 0, true);
}

Expr KernelBuilder::datum() {
    constexpr int count = 61;
    const Expr index = (global_id(0) + global_id(1) * 7) % count;
    return {fmt::format("{}[{}]", kernel.objects[add(Object::data_buffer, {count, 1})].name, index.text),
            uint_type, [at = index.value](Item& item) { return item.world.datum(at(item)); }};
}

Statement KernelBuilder::sample(const std::string& call, int image,
                                const std::function<std::array<Pair, 2>(Item&)>& pixels) {
    const int site = ++sites_;
    return {fmt::format("sum += {}.x;{}\n", call, site_marker(site)), [=](Item& item) {
                for (const Pair& pixel : pixels(item)) item.touches.push_back({site, image, false, pixel});
                return Flow::onward;
            }};
}

Statement KernelBuilder::barrier(bool has_global_fence) {
    const int site = ++sites_;
    return {fmt::format("barrier(CLK_LOCAL_MEM_FENCE{});{}\n",
                        has_global_fence ? " | CLK_GLOBAL_MEM_FENCE" : "", site_marker(site)),
            [=](Item& item) {
                item.global_fences += has_global_fence ? 1 : 0;
                item.barriers.push_back(site);
                return Flow::onward;
            }};
}

Expr global_id(int axis) {
    return query("global_id", axis,
                 [](const Item& item, int i) { return item.index[i] + item.kernel.offset[i]; });
}

Expr local_id(int axis) {
    return query("local_id", axis,
                 [](const Item& item, int i) { return item.index[i] % item.kernel.local[i]; });
}

Expr group_id(int axis) {
    return query("group_id", axis,
                 [](const Item& item, int i) { return item.index[i] / item.kernel.local[i]; });
}

Expr global_size(int axis) {
    return query("global_size", axis, [](const Item& item, int i) { return item.kernel.global[i]; });
}

Expr local_size(int axis) {
    return query("local_size", axis, [](const Item& item, int i) { return item.kernel.local[i]; });
}

Expr num_groups(int axis) {
    return query("num_groups", axis,
                 [](const Item& item, int i) { return item.kernel.global[i] / item.kernel.local[i]; });
}

Expr global_offset(int axis) {
    return query("global_offset", axis, [](const Item& item, int i) { return item.kernel.offset[i]; });
}

}  // namespace pixvet::property
