#include "jobs/thumbnail.hpp"

#include <algorithm>

#include "graph/measured.hpp"

namespace pixvet {

Chain shrink_while_decoding(const RunTask& task, FileReader& file, const std::deque<OutputFile>& outputs) {
    constexpr int best_quality = 95;
    const RunOptions& options = task.options;
    const StoredHeader& header = file.header();
    const auto is_lossy = [&](const OutputFile& output) {
        const Codec& codec = codec_to_write(output.path(), options.write);
        return (options.write.quality ? codec.storage(header.info.image(), options.write).uses_quality
                                      : codec.name == "JPEG") &&
               options.write.quality.value_or(0) <= best_quality;
    };
    Chain chain = task.chain;
    const auto* first = dynamic_cast<const MakesThumbnails*>(&chain[0].filter());
    if (first == nullptr || !header.info.is_image() || !options.engine.optimize || task.inspects_stages() ||
        outputs.empty() || !std::ranges::all_of(outputs, is_lossy) || !value_ports(chain).empty())
        return chain;
    if (chain[0].inputs.at(0) != task.main_label || count_readers(chain, task.main_label) > 1) return chain;

    const Stage stage = chain[0].stage({header.info.image()});
    for (const int factor : {8, 4, 2}) {
        // A turn would bring the partial pixels to the first row or column.
        const bool is_whole = header.info.size.width % factor == 0 && header.info.size.height % factor == 0;
        const std::string text = first->for_shrunk_input(stage, factor);
        if (text.empty() || (!is_whole && header.orientation != Orientation::upright) || !file.shrink(factor))
            continue;
        chain[0] = linked_use(text, chain[0].inputs, chain[0].outputs);
        break;
    }
    return chain;
}

}  // namespace pixvet
