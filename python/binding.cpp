// The public library for pixvet/__init__.py. Results cross as the JSON that the library writes.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <pixvet/check.hpp>
#include <pixvet/compare.hpp>
#include <pixvet/engine.hpp>
#include <pixvet/plugin.hpp>
#include <pixvet/verify.hpp>
#include <utility>

namespace pixvet {
namespace {

namespace nb = nanobind;

using Input = nb::ndarray<nb::ro, nb::device::cpu>;
using Output = nb::ndarray<nb::device::cpu>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

struct NumberType {
    SampleType type;
    nb::dlpack::dtype dtype;
    const char* name;
};

constexpr std::array<NumberType, 11> number_types{
    {{SampleType::u8, nb::dtype<std::uint8_t>(), "uint8"},
     {SampleType::u16, nb::dtype<std::uint16_t>(), "uint16"},
     {SampleType::u32, nb::dtype<std::uint32_t>(), "uint32"},
     {SampleType::u64, nb::dtype<std::uint64_t>(), "uint64"},
     {SampleType::i8, nb::dtype<std::int8_t>(), "int8"},
     {SampleType::i16, nb::dtype<std::int16_t>(), "int16"},
     {SampleType::i32, nb::dtype<std::int32_t>(), "int32"},
     {SampleType::i64, nb::dtype<std::int64_t>(), "int64"},
     {SampleType::f16, {static_cast<std::uint8_t>(nb::dlpack::dtype_code::Float), 16, 1}, "float16"},
     {SampleType::f32, nb::dtype<float>(), "float32"},
     {SampleType::f64, nb::dtype<double>(), "float64"}}};

template <class Array>
SampleType type_of(const Array& array) {
    const auto* found = std::ranges::find(number_types, array.dtype(), &NumberType::dtype);
    if (found == number_types.end()) throw InputError("an image is an array of integers or of floats");
    return found->type;
}

template <class Array>
std::size_t channels_of(const Array& array) {
    return array.ndim() == 3 ? array.shape(2) : 1;
}

/// Whether the channels of a row lie side by side, in the order RGB or in reverse.
template <class Array>
bool has_packed_rows(const Array& array) {
    if (array.ndim() != 2 && array.ndim() != 3) return true;  // view_of() refuses it
    const auto channels = static_cast<std::int64_t>(channels_of(array));
    return (array.shape(1) <= 1 || array.stride(1) == channels) &&
           (channels == 1 || array.stride(2) == 1 || (channels == 3 && array.stride(2) == -1));
}

template <class Byte, class Array>
BasicView<Byte> view_of(const Array& array) {
    if ((array.ndim() != 2 && array.ndim() != 3) || array.size() == 0 || channels_of(array) > 4 ||
        std::max(array.shape(0), array.shape(1)) > INT_MAX)
        throw InputError(
            "an image is an array of the shape (height, width) or (height, width, channels), with 1 to 4 "
            "channels and at least one pixel");
    if (!has_packed_rows(array)) throw InputError("the pixels of each row of 'out' must lie side by side");
    const SampleType type = type_of(array);
    const std::size_t channels = channels_of(array);
    const auto sample = static_cast<std::ptrdiff_t>(array.itemsize());
    const bool is_reversed = channels == 3 && array.stride(2) == -1;
    const ImageInfo info{{static_cast<int>(array.shape(1)), static_cast<int>(array.shape(0))},
                         detail::layout_of(channels),
                         type == SampleType::u8    ? Depth::u8
                         : type == SampleType::u16 ? Depth::u16
                                                   : Depth::f32,
                         channels == 2 ? Alpha::data : Alpha::straight};
    const bool is_depth = info.depth != Depth::f32 || type == SampleType::f32;
    // NumPy leaves the stride of a single row open.
    const auto stride = static_cast<std::ptrdiff_t>(array.shape(0) == 1 ? array.size() : array.stride(0));
    return {info, static_cast<Byte*>(array.data()) - (is_reversed ? 2 * sample : 0), stride * sample,
            is_reversed ? Order::bgr : Order::rgb, is_depth ? std::nullopt : std::optional(type)};
}

ByLabel<ImageView> input_views(const ByLabel<Input>& arrays) {
    ByLabel<ImageView> views;
    for (const auto& [label, array] : arrays) views.emplace(label, view_of<const std::byte>(array));
    return views;
}

/// The array is contiguous. It is an image if it has the axes and the type of one, and else plain numbers.
Image image_of(const Input& array) {
    const auto side = [&](std::size_t axis) {
        return static_cast<int>(std::min<std::size_t>(array.shape(axis), INT_MAX));
    };
    ImageInfo info = array.ndim() >= 2 ? view_of<const std::byte>(array).info
                                       : ImageInfo{{array.ndim() == 1 ? side(0) : 1, 1}, Layout::gray};
    if (array.ndim() < 2 || view_of<const std::byte>(array).type)
        info.array = {type_of(array), static_cast<int>(std::min<std::size_t>(array.ndim(), 2))};
    Image image(info);
    std::memcpy(image.bytes().data(), array.data(), image.bytes().size());
    return image;
}

std::vector<std::size_t> shape_of(const ImageInfo& info) {
    std::vector<std::size_t> shape{static_cast<std::size_t>(info.size.height),
                                   static_cast<std::size_t>(info.size.width)};
    if (info.array) shape.erase(shape.begin(), shape.end() - info.array->axes);
    if (info.layout != Layout::gray) shape.push_back(channel_count(info.layout));
    return shape;
}

const char* name_of(SampleType type) {
    return std::ranges::find(number_types, type, &NumberType::type)->name;
}

MutableView array_view(const Output& array, const ImageInfo& info) {
    std::int64_t step = 1;
    bool is_like =
        std::ranges::equal(shape_of(info), std::span(array.shape_ptr(), array.ndim()),
                           [](std::size_t one, std::int64_t other) { return std::cmp_equal(one, other); });
    for (std::size_t axis = array.ndim(); axis-- > 0; step *= static_cast<std::int64_t>(array.shape(axis)))
        is_like = is_like && (array.shape(axis) == 1 || array.stride(axis) == step);
    if (!is_like || type_of(array) != info.array->type)
        throw InputError("an array in 'out' must be contiguous, and have the output's shape and type");
    return {info, static_cast<std::byte*>(array.data()), static_cast<std::ptrdiff_t>(info.row_bytes())};
}

ByLabel<MutableView> output_views(const PreparedChain& chain, const ByLabel<Output>& arrays) {
    const ByLabel<ImageInfo> infos = chain.outputs();
    ByLabel<MutableView> views;
    for (const auto& [label, array] : arrays)
        views.emplace(label, infos.contains(label) && infos.at(label).array
                                 ? array_view(array, infos.at(label))
                                 : view_of<std::byte>(array));
    return views;
}

nb::dict values_of(const PreparedChain& chain) {
    ByLabel<Value> values;
    {
        const nb::gil_scoped_release released;
        values = chain.values();
    }
    nb::dict all;
    for (const auto& [name, value] : values)
        all[name.c_str()] = nb::make_tuple(nb::bytes(value.bytes.data(), value.bytes.size()),
                                           name_of(value.type), value.shape);
    return all;
}

/// The shape and the type of each output, for inputs of the type of `like`.
ByLabel<std::pair<std::vector<std::size_t>, const char*>> outputs_for(const PreparedChain& chain,
                                                                      const std::optional<Input>& like) {
    ByLabel<std::pair<std::vector<std::size_t>, const char*>> outputs;
    for (const auto& [label, info] : chain.outputs()) {
        SampleType type = info.depth == Depth::u8    ? SampleType::u8
                          : info.depth == Depth::u16 ? SampleType::u16
                                                     : SampleType::f32;
        if (info.array)
            type = info.array->type;
        else if (like && info.depth == Depth::f32 && view_of<const std::byte>(*like).type)
            type = chain.output_type(type_of(*like));
        outputs[label] = {shape_of(info), name_of(type)};
    }
    return outputs;
}

/// It is called without the GIL. The function must outlive it.
ReferenceFunction reference_by(const nb::handle& function) {
    return [function](const std::vector<Image>& inputs) {
        const nb::gil_scoped_acquire gil;
        nb::list arrays;
        for (const Image& input : inputs) {
            const std::vector<std::size_t> shape = shape_of(input.info());
            auto* pixels = const_cast<std::byte*>(input.bytes().data());
            arrays.append(
                nb::ndarray<nb::numpy, float>(pixels, shape.size(), shape.data()).cast(nb::rv_policy::copy));
        }
        std::vector<Image> outputs;
        for (const Input& output : nb::cast<std::vector<Input>>(function(*arrays)))
            outputs.push_back(image_of(output));
        return outputs;
    };
}

/// Raises the exception of that name in pixvet/__init__.py.
template <class... Details>
void set_error(const char* name, const Error& error, const Details&... details) {
    const nb::object type = nb::module_::import_("pixvet").attr(name);
    const nb::object message = nb::steal(PyUnicode_DecodeFSDefault(error.what()));
    PyErr_SetObject(type.ptr(), type(message, details...).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) try {
    std::rethrow_exception(thrown);
} catch (const RefusedError& error) {
    const KernelResult kernel{.name = error.kernel(), .diagnostics = error.diagnostics()};
    set_error("RefusedError", error, nb::bytes(error.stage().c_str()),
              to_json(CheckResult{.kernels = {kernel}}));
} catch (const InputError& error) {
    set_error("InputError", error);
} catch (const Error& error) {
    set_error("DeviceError", error);
}

void bind_runs(nb::module_& module) {
    module.def("has_packed_rows", &has_packed_rows<Input>);
    nb::class_<PreparedChain>(module, "PreparedChain")
        .def("outputs_for", &outputs_for, nb::arg("like").none())
        .def(
            "run",
            [](PreparedChain& chain, const ByLabel<Input>& inputs, const ByLabel<Output>& outputs) {
                const auto read = input_views(inputs);
                const auto written = output_views(chain, outputs);
                const nb::gil_scoped_release released;
                chain.run(read, written);
            },
            nb::arg("inputs"), nb::arg("outputs").noconvert())
        .def("values", &values_of)
        .def("set",
             nb::overload_cast<std::string_view, std::string_view, std::string_view>(&PreparedChain::set),
             WithoutGil());
    nb::class_<Engine>(module, "Engine")
        .def(
            "__init__",
            [](Engine* self, const std::string& device, bool optimize) {
                new (self) Engine({.device = device, .optimize = optimize});
            },
            WithoutGil())
        .def("device_name", &Engine::device_name)
        .def("prepare", [](const Engine& engine, std::string_view chain, const ByLabel<Input>& inputs) {
            ByLabel<ImageInfo> infos;
            for (const auto& [label, view] : input_views(inputs)) infos[label] = view.info;
            const nb::gil_scoped_release released;
            return engine.prepare_graph(chain, infos);
        });
}

std::string check(const std::vector<std::string>& files, const std::string& kernel,
                  std::optional<std::array<int, 2>> size, const std::string& pixel,
                  const std::vector<std::int64_t>& global, const std::vector<std::int64_t>& local,
                  const std::array<NamedValues, 4>& named, const std::vector<std::string>& options,
                  bool strict) {
    const auto& [images, args, buffers, samplers] = named;
    LaunchOptions launch{.pixel = pixel,
                         .global = global,
                         .local = local,
                         .images = images,
                         .args = args,
                         .buffers = buffers,
                         .samplers = samplers};
    if (size) launch.size = Size{(*size)[0], (*size)[1]};
    const CheckResult result =
        check_files(files, {.kernel = kernel, .launch = launch, .build_options = options, .strict = strict});
    if (!result.errors.empty()) std::rethrow_exception(result.errors[0].exception);
    return to_json(result);
}

std::string verify(const std::string& chain, const std::string& against, nb::handle function,
                   std::optional<double> tolerance, const std::string& device, bool full, unsigned seed,
                   const std::optional<std::filesystem::path>& save) {
    VerifyOptions options{.engine = {.device = device},
                          .full = full,
                          .seed = seed,
                          .save = save.value_or(""),
                          .against = against};
    if (!function.is_none()) options.reference = reference_by(function);
    if (tolerance) options.tolerance = *tolerance;
    Listener<FilterVerification> listener;
    listener.on_progress = [](const Progress& /*progress*/) {
        const nb::gil_scoped_acquire gil;
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
    };
    const nb::gil_scoped_release released;
    return to_json(verify_filters({chain}, options, listener));
}

std::pair<std::string, std::string> compare(const Input& expected, const Input& actual,
                                            const std::map<std::string, nb::object>& limits) {
    Thresholds thresholds;
    for (const auto& [name, limit] : limits) {
        const auto known = std::ranges::find(all_thresholds(), name, &ThresholdDescription::name);
        if (known == all_thresholds().end())
            throw nb::type_error(("there is no limit '" + name + "'").c_str());
        thresholds.*known->value = static_cast<double>(nb::float_(limit));
    }
    const nb::gil_scoped_release released;
    const Comparison comparison = compare_images(image_of(expected), image_of(actual), thresholds);
    return {to_json(comparison), to_text(comparison)};
}

}  // namespace

NB_MODULE(_binding, module) {  // NOLINT(performance-unnecessary-value-param)
    nb::register_exception_translator(translate);
    bind_runs(module);
    module.def("check", &check, WithoutGil());
    module.def("verify", &verify, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg(),
               nb::arg(), nb::arg(), nb::arg().none());
    module.def("compare", &compare);
    module.def(
        "load_plugin", [](const std::filesystem::path& file) { load_plugin(file); }, WithoutGil());
}

}  // namespace pixvet
