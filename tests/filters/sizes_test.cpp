// The sizes that chains give, and FFmpeg's ways of writing them.

#include <gmock/gmock.h>

#include "graph/conversions.hpp"
#include "image/names.hpp"

namespace pixvet {
namespace {

using ::testing::HasSubstr;

std::string size_after(const std::string& text) try {
    return to_string(images_of(parse_chain(text), {{{301, 200}}}).at("out").size);
} catch (const InputError& error) {
    return error.what();
}

TEST(Sizes, FollowExpressionsAndBoxes) {
    for (const auto& [chain, size] : std::vector<std::pair<std::string, std::string>>{
             {"resize=iw/2:ih/2", "150x100"},
             {"resize=-2:50", "76x50"},
             {"resize=w=oh*a:h=100", "150x100"},
             {"resize='min(iw,800)':-1", "301x200"},
             {"resize=iw/1000:0.29*100", "1x29"},
             {"resize='if(gt(a,1),100,-1)':'if(gt(a,1),-1,100)'", "100x66"},
             {"pad=ceil(iw/2)*2:ih:(ow-iw)/2", "302x200"},
             {"crop=ih:ih:(iw-ow)/2:0", "200x200"},
             {"fit=100", "100x66"},
             {"fit=1000:50", "75x50"},
             {"fit=1000", "301x200"},
             {"fit=100:-1", "100x66"},
             {"cover=400", "400x400"},
             {"rotate=90:expand=1", "200x301"},
             {"rotate=30:expand=1", "361x324"}})
        EXPECT_EQ(size_after(chain), size) << chain;
}

TEST(Sizes, ExplainWhatOnlyFfmpegWouldTake) {
    for (const auto& [chain, words] :
         std::vector<std::pair<std::string, std::string>>{{"scale=100:-1", "'resize'"},
                                                          {"unsharp=5:5:1.0", "unsharp=1:1"},
                                                          {"rotate=PI/4", "radians"},
                                                          {"median=radius=1", "median=3"},
                                                          {"resize=min(iw,800)", "quote"},
                                                          {"crop=iw-301:ih", "is 0 here"},
                                                          {"resize=iw-303", "is -2 here"},
                                                          {"crop=9:9:iw-302", "is -1 here"},
                                                          {"resize=iw/0", "'iw/0' is inf"},
                                                          {"resize=iv", "'iv' has no value"},
                                                          {"resize=iw/", "no number or expression"}})
        EXPECT_THAT(size_after(chain), HasSubstr(words)) << chain;
}

}  // namespace
}  // namespace pixvet
