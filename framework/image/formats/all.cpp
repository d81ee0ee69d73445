#include "image/formats/all.hpp"

namespace pixvet {

const std::vector<Codec>& codecs() {
    static const std::vector<Codec> all = [] {
        std::vector<Codec> list = {png_codec(), jpeg_codec(), tiff_codec(), webp_codec(), gif_codec(),
                                   bmp_codec(), hdr_codec(),  pfm_codec(),  npy_codec()};
        for (Codec& codec : pnm_codecs()) list.push_back(std::move(codec));
        list.insert(list.end(), {exr_codec(), avif_codec(), heic_codec(), jxl_codec()});
        list.push_back(tga_codec());  // which has no signature
        return list;
    }();
    return all;
}

}  // namespace pixvet
