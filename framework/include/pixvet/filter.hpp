#pragma once

#include <array>
#include <bit>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <pixvet/image.hpp>
#include <set>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace cv {
class _InputArray;   // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)
class _OutputArray;  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)
}  // namespace cv

namespace pixvet {

class Filter;
class Plan;
class Reference;
class Stage;
struct WriteOnlyArray;

/// Nothing in this namespace is for filters' own use, and all of it may change.
namespace detail {
struct Inside;
}

/// An image that a filter reads or writes, bound to the kernel's parameter of the same name. A kernel sees
/// RGB as (r, g, b, 1), gray as (v, 0, 0, 1) and gray with alpha as (v, 0, 0, a), whatever a plugin wrote.
struct Port {
    std::string name;
};

struct PIXVET_API ReadOnlyImage : Port {
    /// The runner converts an image that is otherwise. `same_colours` is colour if another such input has it,
    /// and `same_format` also has the alpha and the greatest depth of the other such inputs. Their alpha is
    /// premultiplied if that of one is.
    enum Needs { anything, gray, colour, same_colours, same_format };

    ReadOnlyImage(Filter* owner, std::string port_name, Needs needed = anything);

    Needs needs;
};

/// Gives an output's size, format and kind of alpha from the inputs, the parameters and the outputs before
/// it. It throws InputError for inputs or values that the filter does not take.
using OutputRule = std::function<ImageInfo(const Stage&)>;

PIXVET_API OutputRule like(const ReadOnlyImage& input);

struct PIXVET_API WriteOnlyImage : Port {
    /// A launch that is certain to leave pixels unwritten is refused, unless the output is `partial`.
    /// Then they are zero.
    enum Coverage { whole, partial };

    WriteOnlyImage(Filter* owner, std::string port_name, OutputRule output_rule, Coverage covers = whole);

    OutputRule rule;
    Coverage coverage;
    const WriteOnlyArray* as_array = nullptr;
};

/// An array of the shape (), (count) or (rows, columns). T is an integer, a float or a double.
template <class T, class... Sides>
    requires(std::is_arithmetic_v<T> && sizeof...(Sides) <= 2)
ImageInfo array_of(Sides... sides) {
    using enum SampleType;
    constexpr int width = std::countr_zero(sizeof(T));
    const SampleType type = std::is_floating_point_v<T> ? (sizeof(T) == 4 ? f32 : f64)
                            : std::is_signed_v<T>       ? std::array{i8, i16, i32, i64}[width]
                                                        : std::array{u8, u16, u32, u64}[width];
    const std::array<int, sizeof...(Sides) + 2> all{1, 1, sides...};
    return {{all.back(), all[sizeof...(Sides)]},
            Layout::gray,
            Depth::f32,
            Alpha::data,
            ArrayForm{type, sizeof...(Sides)}};
}

/// Numbers that a filter measures. A kernel takes them as a global pointer, with no padding, and they are all
/// zero when the stage begins. They are an output of a chain only if it gives them a label.
struct PIXVET_API WriteOnlyArray : WriteOnlyImage {
    struct Options {
        /// A single integer that is declared before this. Only so many rows are among the stage's values.
        const WriteOnlyArray* rows = nullptr;
        bool is_printed = true;  ///< by `pixvet run` in plain text; the JSON has it anyway
    };

    /// The rule gives an array_of().
    WriteOnlyArray(Filter* owner, std::string port_name, OutputRule output_rule, Options chosen);
    WriteOnlyArray(Filter* owner, std::string port_name, OutputRule output_rule);
    WriteOnlyArray(Filter* owner, std::string port_name, const ImageInfo& fixed);

    Options options;
};

/// The values that a parameter takes, besides its default.
struct Limits {
    double least = 0;
    double most = 0;
    bool odd = false;
};

/// Red, green, blue and alpha, with white at 1.
using Colour = std::array<double, 4>;

namespace detail {

using ParamValue = std::variant<double, std::string, std::vector<double>>;

struct PIXVET_API ParamBase {
    enum Kind { integer, real, choice, text, list, colour, file };

    std::string name;
    Kind kind = real;
    ParamValue default_value;
    Limits limits;
    std::string help;
    std::vector<std::string> choices;
    std::string variable{};  ///< of a LengthParam: what expressions call it

protected:
    void declare(Filter* owner) const;
};

}  // namespace detail

/// A value that the user gives in a chain, by name or in the order of declaration. A number or a choice is
/// passed to a kernel that has a parameter of its name.
///
/// T is int, float, std::string, std::vector<double>, Colour, std::filesystem::path, or an enum whose values
/// count from 0, which a kernel gets as an int.
template <class T>
struct Param : detail::ParamBase {
    Param(Filter* owner, std::string param_name, T initial, Limits range, std::string meaning)
        requires std::is_same_v<T, int> || std::is_same_v<T, float>
        : ParamBase{std::move(param_name),        std::is_same_v<T, int> ? integer : real,
                    static_cast<double>(initial), range,
                    std::move(meaning),           {}} {
        declare(owner);
    }

    Param(Filter* owner, std::string param_name, std::string initial, std::string meaning)
        requires std::is_same_v<T, std::string>
        : ParamBase{std::move(param_name), text, std::move(initial), {}, std::move(meaning), {}} {
        declare(owner);
    }

    /// `range` is that of each item.
    Param(Filter* owner, std::string param_name, std::vector<double> initial, Limits range,
          std::string meaning)
        requires std::is_same_v<T, std::vector<double>>
        : ParamBase{std::move(param_name), list, std::move(initial), range, std::move(meaning), {}} {
        declare(owner);
    }

    Param(Filter* owner, std::string param_name, Colour initial, std::string meaning)
        requires std::is_same_v<T, Colour>
        : ParamBase{std::move(param_name), colour, std::vector(initial.begin(), initial.end()), {0, 1},
                    std::move(meaning),    {}} {
        declare(owner);
    }

    /// A file to read, which is empty by default. It starts from the folder of a suite or a graph file.
    Param(Filter* owner, std::string param_name, std::string meaning)
        requires std::is_same_v<T, std::filesystem::path>
        : ParamBase{std::move(param_name), file, std::string(), {}, std::move(meaning), {}} {
        declare(owner);
    }

    /// `names` are those of the enum's values, in order.
    Param(Filter* owner, std::string param_name, T initial, std::vector<std::string> names,
          std::string meaning)
        requires std::is_enum_v<T>
        : ParamBase{std::move(param_name), choice,          static_cast<double>(initial), {},
                    std::move(meaning),    std::move(names)} {
        declare(owner);
    }
};

/// An OpenCL C kernel: its file, as embedded, and its name if the file has several.
struct PIXVET_API Kernel {
    Kernel(Filter* owner, std::string kernel_file, std::string kernel_name = {});

    std::string file;
    std::string name;
};

/// Arguments as a chain would give them, such as "sigma=2". Help shows them, and `pixvet verify` tries each,
/// and varies the first. `pixvet bench --all` times the last.
struct PIXVET_API Examples {
    Examples(Filter* owner, std::vector<std::string> arguments);
};

/// What exactly the filter computes, in whole sentences, for help to show.
struct PIXVET_API Definition {
    Definition(Filter* owner, std::string text);
};

/// How far a result may be from the reference, over and above the rounding to an 8- or 16-bit code value.
struct Tolerance {
    /// As a fraction of white, or of the largest input value where that is larger.
    double arithmetic = 0;
};

/// For a filter that only picks input values.
constexpr Tolerance exact;

/// The error of `count` float operations on values up to white, each off by half a unit in the last place.
constexpr Tolerance roundings(double count) {
    return {count * 0x1p-24};
}

/// One use of a filter: its parameters' values and its images' sizes and formats.
class PIXVET_API Stage {
public:
    template <class T>
    T operator[](const Param<T>& param) const {
        if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::filesystem::path>)
            return std::get<std::string>(values_.at(&param));
        else if constexpr (std::is_same_v<T, std::vector<double>>)
            return std::get<T>(values_.at(&param));
        else if constexpr (std::is_same_v<T, Colour>)
            return colour(param);
        else if constexpr (std::is_enum_v<T>)
            return static_cast<T>(static_cast<int>(value(param)));
        else
            return static_cast<T>(value(param));
    }

    /// A number as it was given, before it is rounded to a float.
    double value(const detail::ParamBase& param) const { return std::get<double>(values_.at(&param)); }
    /// Whether the chain has a value for it, which may equal the default.
    bool is_given(const detail::ParamBase& param) const { return given_.contains(&param); }
    const ImageInfo& info(const Port& port) const { return images_.at(&port); }

private:
    friend struct detail::Inside;
    Stage() = default;

    Colour colour(const detail::ParamBase& param) const;

    std::map<const detail::ParamBase*, detail::ParamValue> values_;
    std::set<const detail::ParamBase*> given_;
    std::map<const Port*, ImageInfo> images_;
    std::vector<ImageInfo> inputs_;
};

namespace detail {

/// In the order of their declaration.
struct FilterMembers {
    std::vector<const ReadOnlyImage*> inputs;
    std::vector<const WriteOnlyImage*> outputs;
    std::vector<const ParamBase*> params;
    std::vector<const Kernel*> kernels;
    std::vector<std::string> examples;
    std::string definition;
};

}  // namespace detail

/// The base of a filter's declaration, whose members are its ports, parameters and kernels. It holds no
/// values: one object serves every use, from any thread. An exception from one of its functions becomes an
/// InputError that names the filter.
class PIXVET_API Filter {
public:
    Filter() = default;
    Filter(const Filter&) = delete;
    Filter& operator=(const Filter&) = delete;
    virtual ~Filter() = default;

    /// Chooses the launches; see <pixvet/plan.hpp>. By default, the first kernel runs once for each pixel
    /// of the first output.
    virtual void plan(Plan& plan) const;

    /// Computes the right outputs with OpenCV, and shares no code with the kernels; see
    /// <pixvet/reference.hpp>.
    virtual void reference(Reference& reference) const = 0;

    virtual Tolerance tolerance(const Stage& stage) const = 0;

    /// Does the job as an OpenCV user would, at the image's own depth, for `pixvet bench` to time.
    /// Returns false if OpenCV has no such call. It is asked only of a filter with one output, and `input`
    /// stands for each of its inputs.
    virtual bool call_opencv(const Stage& stage, const cv::_InputArray& input,
                             const cv::_OutputArray& output) const;

private:
    friend struct ReadOnlyImage;
    friend struct WriteOnlyImage;
    friend struct detail::ParamBase;
    friend struct Kernel;
    friend struct Examples;
    friend struct Definition;
    friend struct detail::Inside;
    detail::FilterMembers members_;
};

namespace detail {

/// The text of each kernel file and include, by path.
using KernelFiles = std::map<std::string, std::string>;

/// Those that the build embedded in this program or plugin.
PIXVET_LOCAL const KernelFiles& kernel_files();

/// A link in the list of the filters of one program or plugin. Making it calls nothing in pixvet, so that a
/// plugin can be loaded, and turned down, whatever it was built for.
struct PIXVET_LOCAL Declaration {
    static inline const Declaration* last = nullptr;

    Declaration(const char* filter_name, const char* filter_summary, Filter* (*maker)()) noexcept
        : name(filter_name), summary(filter_summary), make(maker), previous(last) {
        last = this;
    }

    const char* name;
    const char* summary;
    Filter* (*make)();
    const KernelFiles& (*files)() = kernel_files;
    const Declaration* previous;
};

template <class Type>
PIXVET_LOCAL Filter* make() {
    return new Type;
}

}  // namespace detail
}  // namespace pixvet

/// Makes the filter `Type` available under `name`, which is a lower-case identifier. `name` and `summary` are
/// string literals. Use it at namespace scope.
#define PIXVET_FILTER(Type, name, summary) \
    const ::pixvet::detail::Declaration pixvet_declared_##Type(name, summary, ::pixvet::detail::make<Type>)
