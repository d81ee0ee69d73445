#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputPart.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <deque>
#include <map>

#include "../stored_picture.hpp"
#include "image/cicp.hpp"
#include "image/writer.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Imf::Header exr_header(Size size, const std::map<std::string, Imf::Channel>& channels) {
    Imf::Header header(size.width, size.height);
    header.setType(Imf::SCANLINEIMAGE);
    for (const auto& [name, channel] : channels) header.channels().insert(name, channel);
    return header;
}

/// Each channel counts up from its last letter's code. Integers count from 2^31 more, and a level from 100
/// more than the one before.
Imf::FrameBuffer counting(const Imf::Header& header, const Imath::Box2i& window, int level,
                          std::deque<std::vector<std::uint32_t>>& planes) {
    Imf::FrameBuffer frame;
    for (auto at = header.channels().begin(); at != header.channels().end(); ++at) {
        const Imf::Channel& channel = at.channel();
        const int width = (window.size().x + 1) / channel.xSampling;
        auto& plane = planes.emplace_back(width * (window.size().y + 1));
        std::uint32_t value = std::string_view(at.name()).back() + 100 * level;
        for (std::uint32_t& sample : plane) {
            const auto number = static_cast<float>(value++);
            sample = channel.type == Imf::UINT    ? value - 1 + (1U << 31)
                     : channel.type == Imf::FLOAT ? std::bit_cast<std::uint32_t>(number)
                                                  : Imath::half(number).bits();
        }
        frame.insert(at.name(), Imf::Slice::Make(channel.type, plane.data(), window, 4, 4 * width,
                                                 channel.xSampling, channel.ySampling));
    }
    return frame;
}

std::string exr_file(std::vector<Imf::Header> headers) {
    Imf::StdOSStream stream;
    std::deque<std::vector<std::uint32_t>> planes;
    for (std::size_t i = 0; headers.size() > 1 && i < headers.size(); ++i)
        headers[i].setName(std::to_string(i));
    {
        Imf::MultiPartOutputFile file(stream, headers.data(), static_cast<int>(headers.size()));
        for (int i = 0; i < file.parts(); ++i) {
            const Imf::Header& header = headers[i];
            if (header.type() == Imf::SCANLINEIMAGE) {
                Imf::OutputPart part(file, i);
                part.setFrameBuffer(counting(header, header.dataWindow(), 0, planes));
                part.writePixels(header.dataWindow().size().y + 1);
            }
            if (header.type() != Imf::TILEDIMAGE) continue;
            Imf::TiledOutputPart part(file, i);
            for (int level = 0; level < part.numLevels(); ++level) {
                part.setFrameBuffer(counting(header, part.dataWindowForLevel(level), level, planes));
                part.writeTiles(0, part.numXTiles(level) - 1, 0, part.numYTiles(level) - 1, level);
            }
        }
    }
    return stream.str();
}

Imf::Header tiled(Imf::Header header, Imf::LevelMode mode) {
    header.setType(Imf::TILEDIMAGE);
    header.setTileDescription({2, 2, mode});
    return header;
}

Imf::Header header_in(const std::string& file) {
    Imf::StdISStream stream;
    stream.str(file);
    return Imf::InputFile(stream).header();
}

/// All of the file's pages, with their annotations, through pixvet's writer.
std::string rewritten_exr(const std::string& file, const WriteOptions& options = {}) {
    FileReader reader(file, "sample", {});
    ImageWriter writer(static_cast<int>(reader.roles().size()));
    for (std::size_t page = 0; page < reader.roles().size(); ++page) {
        reader.seek(page);
        Metadata metadata = reader.header().metadata;
        metadata.annotations = reader.annotations();
        writer.begin({"a.exr", reader.header().info, metadata, options});
        writer.write(reader.load().bytes());
    }
    return writer.take();
}

const Imf::Channel halves(Imf::HALF);
const Imf::Channel floats(Imf::FLOAT);
const Imf::Channel integers(Imf::UINT);

TEST(Exr, KeepsEveryBitOfFloats) {
    for (const Layout layout : {Layout::gray, Layout::gray_alpha, Layout::rgb, Layout::rgba}) {
        const Image image = image_of<float>({{2, 40}, layout, Depth::f32, Alpha::premultiplied},
                                            {NAN, -INFINITY, -0.0f, 0, 1e-42f, 3e38f, 0.1f, 7});
        EXPECT_EQ(decoded(encoded(image, ".exr")), image);
    }
}

TEST(Exr, MultipliesByStraightAlphaButNotByData) {
    const auto stored = [](Alpha alpha) {
        return StoredPicture(
            encoded(image_of<float>({{1, 1}, Layout::gray_alpha, Depth::f32, alpha}, {3, 0.5}), ".exr"));
    };
    EXPECT_THAT(stored(Alpha::straight).values, ElementsAre(1.5, 0.5));
    EXPECT_EQ(stored(Alpha::straight).header.info.alpha, Alpha::premultiplied);
    EXPECT_THAT(stored(Alpha::data).values, ElementsAre(3, 0.5));
    EXPECT_EQ(stored(Alpha::data).header.info.alpha, Alpha::data);
}

TEST(Exr, PutsColourFirstAndNamesOtherChannels) {
    using Names = std::vector<std::string>;
    for (const auto& [names, alpha] : std::vector<std::pair<Names, Alpha>>{
             {{"Z"}, Alpha::data},
             {{"R", "G", "B", "Z"}, Alpha::data},
             {{"N.X", "N.Y", "N.Z"}, Alpha::data},
             {{"view.R", "view.G", "view.B", "view.A"}, Alpha::premultiplied},
             {{"R", "G", "B", "A", "Z", "diffuse.R", "diffuse.B"}, Alpha::premultiplied}}) {
        std::map<std::string, Imf::Channel> channels;
        std::vector<double> values;
        for (const std::string& name : names) {
            channels[name] = halves;
            values.push_back(name.back());
        }
        const std::string file = exr_file({exr_header({1, 1}, channels)});
        for (const StoredPicture& picture : {StoredPicture(file), StoredPicture(rewritten_exr(file))}) {
            EXPECT_EQ(picture.header.metadata.band_names, names);
            EXPECT_EQ(picture.values, values);
            EXPECT_EQ(picture.header.info.type, SampleType::f16);
            EXPECT_EQ(picture.header.info.alpha, alpha);
            EXPECT_THAT(picture.unwritable, IsEmpty());
        }
    }
}

TEST(Exr, KeepsTheOrderOfBandsWhoseNamesWouldChangeIt) {
    const std::vector<std::uint32_t> samples{1, 2, 3, 4, 5, 0xFFFFFFFF};
    for (const auto& names : {std::vector<std::string>{}, {"z", "y", "x.b", "B", "B", ""}}) {
        ImageWriter writer;
        writer.begin({"a.exr", {{1, 1}, 6, SampleType::u32}, {.band_names = names}});
        writer.write(std::as_bytes(std::span(samples)));
        EXPECT_THAT(StoredPicture(writer.take()).values, ElementsAre(1, 2, 3, 4, 5, 0xFFFFFFFF));
    }
}

TEST(Exr, WidensMixedTypesWithoutLoss) {
    const StoredPicture depth(exr_file({exr_header({1, 1}, {{"Y", halves}, {"Z", floats}})}));
    EXPECT_EQ(depth.header.info.type, SampleType::f32);
    EXPECT_THAT(depth.values, ElementsAre('Y', 'Z'));
    const StoredPicture labels(exr_file({exr_header({2, 1}, {{"Y", halves}, {"id", integers}})}));
    EXPECT_THAT(labels.values, ElementsAre('Y', 0x1p31 + 'd', 'Z', 0x1p31 + 'e'));
    EXPECT_THAT(labels.unwritable, ElementsAre("its channels' different types"));
}

TEST(Exr, ReadsTilesAndEveryCompressionAndLineOrderAlike) {
    Imf::Header header = exr_header({5, 35}, {{"R", floats}, {"G", floats}, {"B", floats}});
    const std::vector<double> values = StoredPicture(exr_file({header})).values;
    EXPECT_EQ(values.back(), 'B' + 5 * 35 - 1);
    header.lineOrder() = Imf::DECREASING_Y;
    for (const Imf::Compression method : {Imf::NO_COMPRESSION, Imf::RLE_COMPRESSION, Imf::PIZ_COMPRESSION}) {
        header.compression() = method;
        EXPECT_EQ(StoredPicture(exr_file({header})).values, values);
        EXPECT_EQ(StoredPicture(exr_file({tiled(header, Imf::ONE_LEVEL)})).values, values);
    }
}

TEST(Exr, CoversBothWindows) {
    Imf::Header header = exr_header({3, 2}, {{"A", halves}});
    header.dataWindow() = {{1, 1}, {2, 1}};
    const StoredPicture cropped(exr_file({header}));
    EXPECT_THAT(cropped.values, ElementsAre(0, 0, 0, 0, 65, 66));
    EXPECT_THAT(cropped.unwritable, ElementsAre("its data and display windows"));
    header.dataWindow() = {{-1, -1}, {0, 0}};
    for (const Imf::Header& overscan : {header, tiled(header, Imf::ONE_LEVEL)})
        EXPECT_THAT(StoredPicture(exr_file({overscan})).values,
                    ElementsAre(65, 66, 0, 0, 67, 68, 0, 0, 0, 0, 0, 0));
}

TEST(Exr, HasPartsAsPagesAndLevelsAsPreviews) {
    const std::string file = exr_file({tiled(exr_header({4, 2}, {{"A", halves}}), Imf::MIPMAP_LEVELS),
                                       exr_header({4, 2}, {{"Z", floats}})});
    EXPECT_THAT(StoredPicture(file).roles, ElementsAre(Role::page, Role::preview, Role::preview, Role::page));
    EXPECT_THAT(StoredPicture(file, 1).values, ElementsAre(165, 166));
    EXPECT_THAT(StoredPicture(file, 2).values, ElementsAre(265));
    EXPECT_EQ(StoredPicture(file, 3).values[7], 'Z' + 7);
}

TEST(Exr, WritesPagesAsParts) {
    const std::string file = exr_file(
        {exr_header({3, 20}, {{"Y", halves}}), exr_header({3, 20}, {{"id", integers}, {"n", integers}})});
    for (const std::size_t page : {0, 1}) {
        const StoredPicture copy(rewritten_exr(file), page);
        EXPECT_EQ(copy.values, StoredPicture(file, page).values);
        EXPECT_EQ(copy.annotations, StoredPicture(file, page).annotations);
    }
}

TEST(Exr, RefusesOnlyTheDeepPart) {
    Imf::Header deep = exr_header({1, 1}, {{"Z", floats}});
    deep.setType(Imf::DEEPSCANLINE);
    deep.compression() = Imf::NO_COMPRESSION;
    const std::string file = exr_file({deep, exr_header({1, 1}, {{"Y", halves}})});
    EXPECT_THAT(picture_refusal(file, 0), HasSubstr("it is a deep image"));
    EXPECT_THAT(StoredPicture(file, 1).values, ElementsAre('Y'));
}

TEST(Exr, RepeatsSubsampledChannels) {
    const StoredPicture picture(exr_file({exr_header({4, 2}, {{"A", {Imf::HALF, 2, 2}}})}));
    EXPECT_THAT(picture.values, ElementsAre(65, 65, 66, 66, 65, 65, 66, 66));
    EXPECT_THAT(picture.unwritable, ElementsAre("its subsampled channels"));
}

TEST(Exr, ConvertsLuminanceAndChromaUnlessAskedNotTo) {
    Imf::StdOSStream stream;
    {
        const Imf::Rgba colour(1, 0.5, 0.25, 0.75);
        Imf::RgbaOutputFile writer(stream, Imf::Header(4, 4), Imf::WRITE_YCA);
        writer.setFrameBuffer(&colour, 0, 0);
        writer.writePixels(4);
    }
    const std::string file = stream.str();
    const std::vector<double> values = StoredPicture(file).values;
    constexpr double step = 1.0 / 32;  // the library rounds chroma to 5 bits
    EXPECT_THAT(std::vector(values.end() - 4, values.end()),
                ElementsAre(DoubleNear(1, step), DoubleNear(0.5, step), DoubleNear(0.25, step), 0.75));

    FileReader reader(file, "sample", {});
    reader.leave_unconverted();
    EXPECT_THAT(reader.header().metadata.band_names, ElementsAre("Y", "A", "BY", "RY"));
    EXPECT_EQ(reader.load().info().alpha, Alpha::data);
}

TEST(Exr, KeepsChromaticitiesResolutionAndOtherAttributes) {
    Imf::Header header = exr_header({1, 1}, {{"Y", halves}});
    const StoredPicture plain(exr_file({header}));
    EXPECT_EQ(plain.header.metadata, Metadata{});
    EXPECT_EQ(plain.annotations, Annotations{});

    const Imf::Chromaticities wide({0.75, 0.25}, {0, 1}, {0, -0.125}, {0.3125, 0.375});
    Imf::addChromaticities(header, wide);
    Imf::addXDensity(header, 100);
    Imf::addOwner(header, "someone");
    header.pixelAspectRatio() = 2;
    const std::string file = exr_file({header});
    const Metadata metadata = StoredPicture(file).header.metadata;
    EXPECT_EQ(metadata.colour,
              (ColourSpace{.gamma = 1, .chromaticities = {{0.3125, 0.375, 0.75, 0.25, 0, 1, 0, -0.125}}}));
    EXPECT_EQ(metadata.resolution, (Resolution{100, 200}));

    const Imf::Header copy = header_in(rewritten_exr(file));
    EXPECT_TRUE(Imf::chromaticities(copy) == wide);
    EXPECT_EQ(Imf::xDensity(copy), 100);
    EXPECT_EQ(Imf::owner(copy), "someone");
    EXPECT_EQ(copy.pixelAspectRatio(), 2);
}

TEST(Exr, StatesLinearLight) {
    const Image image = noise({{1, 1}, Layout::rgb, Depth::f32});
    for (const ColourSpace& linear : {ColourSpace{.gamma = 1}, {.cicp = CodePoints{9, 8, 0, 1}}})
        EXPECT_TRUE(is_same_space(
            loaded(encode_file("a.exr", rows_of(image), {.colour = linear})).metadata.colour, linear));
}

TEST(Exr, TakesTheCompressionsThatItHas) {
    const std::string file = exr_file({exr_header({1, 1}, {{"Y", halves}})});
    const auto method = [&](Compression asked) {
        return header_in(rewritten_exr(file, {.compression = asked})).compression();
    };
    EXPECT_EQ(method(Compression::usual), Imf::ZIP_COMPRESSION);
    EXPECT_EQ(method(Compression::none), Imf::NO_COMPRESSION);
    EXPECT_EQ(method(Compression::packbits), Imf::RLE_COMPRESSION);
    EXPECT_THAT(Encoding("a.exr", {{1, 1}, Layout::rgb}, {}, {.compression = Compression::jpeg}).notes(),
                ElementsAre("OpenEXR ignores the compression 'jpeg'"));
}

TEST(Exr, RefusesCutAndDamagedFiles) {
    const Imf::Header header = exr_header({30, 18}, {{"Y", halves}});
    std::string file = exr_file({header});
    expect_cut_picture_refused(file);
    expect_cut_picture_refused(exr_file({tiled(exr_header({3, 3}, {{"Y", halves}}), Imf::ONE_LEVEL)}));
    file.back() ^= 1;
    EXPECT_THAT(refusal(file), HasSubstr("as OpenEXR: "));
}

TEST(Exr, RefusesHugeClaimsCheaply) {
    const auto claiming = [](int side) {
        std::string file = exr_file({exr_header({1, 1}, {{"Y", floats}})});
        const std::array corner{side - 1, side - 1};
        std::memcpy(&file[file.find("dataWindow") + 29], corner.data(), sizeof corner);
        return file + std::string(side, '\1');
    };
    expect_cheap_refusal(claiming(1).substr(0, 8) + std::string("a\0string\0\0\0\0\x7F", 13),
                         "it ends early");
    expect_cheap_refusal(claiming(16000), "as OpenEXR: ");
    expect_cheap_refusal(claiming(100000), "over the limit");
}

}  // namespace
}  // namespace pixvet
