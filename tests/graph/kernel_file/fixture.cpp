#include "fixture.hpp"

#include <cmath>
#include <cstring>

#include "image/names.hpp"
#include "image/noise.hpp"

namespace pixvet::testing {
namespace {

Words command_for(const std::string& chain, const Words& flags) {
    Words command{"run", "in.png", "-f", chain, "-o", "out.png"};
    command.insert(command.end(), flags.begin(), flags.end());
    return command;
}

}  // namespace

void KernelFileTest::set_input(Layout layout, Depth depth, Size size) {
    input = make_noise({size, layout, depth}, 1);
    save_image(folder / "in.png", input);
}

void KernelFileTest::write_kernel(const std::string& more, const std::string& body) const {
    folder.write("k.cl",
                 "constant sampler_t s = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
                 "kernel void k(read_only image2d_t src, write_only image2d_t dst" +
                     (more.empty() ? "" : ", " + more) +
                     ") {\n    const int2 p = (int2)(get_global_id(0), get_global_id(1));\n    " + body +
                     "\n}\n");
}

Image KernelFileTest::result_of(const std::string& chain, const Words& flags) const {
    std::filesystem::remove(folder / "out.png");
    output_of(command_for(chain, flags));
    return load_image(folder / "out.png");
}

std::vector<double> KernelFileTest::first_pixel(const std::string& chain) const {
    const Image image = result_of(chain);
    std::vector<double> values(channel_count(image.info().layout));
    for (int channel = 0; channel < std::ssize(values); ++channel)
        values[channel] = value_at(image, 0, 0, channel);
    return values;
}

Json KernelFileTest::launches_of(const std::string& chain, const Words& flags) const {
    return json_of(command_for(chain, flags)).at("images").at(0).at("stages").at(0).at("launches");
}

std::string KernelFileTest::refusal_of(const std::string& chain, const Words& flags) const {
    std::filesystem::remove(folder / "out.png");
    const ProcessResult result = pixvet(command_for(chain, flags));
    EXPECT_EQ(result.status, 1) << chain << '\n' << result.errors;
    EXPECT_FALSE(std::filesystem::exists(folder / "out.png"));
    return result.errors;
}

std::string KernelFileTest::mistake_in(const std::string& chain) const {
    return complaint(command_for(chain, {}));
}

double KernelFileTest::in(int x, int y, int channel) const {
    return value_at(input, x, y, channel);
}

double value_at(const Image& image, int x, int y, int channel) {
    const std::size_t bytes = channel_bytes(image.info().depth);
    std::uint16_t value = 0;
    std::memcpy(&value, &image.row(y)[(x * channel_count(image.info().layout) + channel) * bytes],
                std::min(bytes, sizeof value));
    return value;
}

::testing::AssertionResult has_pixels(const Image& image, const ImageInfo& info, const Expected& expected,
                                      double tolerance) {
    if (image.info() != info)
        return ::testing::AssertionFailure()
               << "it is " << to_string(image.info()) << ", not " << to_string(info);
    for (int y = 0; y < info.size.height; ++y)
        for (int x = 0; x < info.size.width; ++x)
            for (int c = 0; c < channel_count(info.layout); ++c)
                if (std::abs(value_at(image, x, y, c) - expected(x, y, c)) > tolerance)
                    return ::testing::AssertionFailure()
                           << "channel " << c << " of (" << x << ", " << y << ") is "
                           << value_at(image, x, y, c) << ", not " << expected(x, y, c);
    return ::testing::AssertionSuccess();
}

}  // namespace pixvet::testing
