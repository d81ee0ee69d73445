#include "compiler/passes/interleaved.hpp"

namespace pixvet::lower {
namespace {

/// A byte shuffle works within this many, which hold four triples.
constexpr int shuffled_bytes = 16;

}  // namespace

Value* InterleavedAccesses::shuffle(const Lanes& vectors, int lanes, llvm::function_ref<int(int)> pick) {
    const auto each =
        static_cast<int>(llvm::cast<llvm::FixedVectorType>(vectors[0]->getType())->getNumElements());
    std::vector<int> of_two;
    std::vector<int> with_third;
    for (int lane = 0; lane < lanes; ++lane) {
        const int place = pick(lane);
        of_two.push_back(place < 2 * each ? place : 0);
        with_third.push_back(place < 2 * each ? lane : place - each);
    }
    Value* result = build_.CreateShuffleVector(vectors[0], vectors[vectors.size() > 1 ? 1 : 0], of_two);
    return vectors.size() > 2 ? build_.CreateShuffleVector(result, vectors[2], with_third) : result;
}

Value* InterleavedAccesses::load(const llvm::LoadInst& scalar, const RowAccess& row) {
    Value* words = row.is_triple   ? load_triples(row.pixel.pointer)
                   : row.in_values ? load_words(scalar, row, row.word, 1, 0)
                                   : load_words(scalar, row, 0, row.words, row.word);
    return row.is_reversed ? shuffle({words}, lanes_, [&](int lane) { return lanes_ - 1 - lane; }) : words;
}

/// Of the vectors from `first` on, as many as the pixel has words, every `count`th word from `word` on.
Value* InterleavedAccesses::load_words(const llvm::LoadInst& scalar, const RowAccess& row, int first,
                                       int count, int word) {
    Value*& shared = loaded_[{row.pixel.pointer, first, count, word}];
    if (shared != nullptr) return shared;
    llvm::Type* type = llvm::FixedVectorType::get(scalar.getType(), lanes_);
    if (count == 1)
        return shared = build_.CreateAlignedLoad(
                   type, build_.CreateConstGEP1_64(type, row.pixel.pointer, first), scalar.getAlign());
    const int ways = count == 3 ? 3 : 2;
    const int part = count / ways;
    Lanes parts;
    for (int i = 0; i < ways; ++i)
        parts.push_back(load_words(scalar, row, first + i * part, part, word % part));
    return shared = shuffle(parts, lanes_, [&](int lane) { return ways * lane + word / part; });
}

Lanes InterleavedAccesses::interleaved(const Lanes& words) {
    const int count = static_cast<int>(words.size());
    if (count == 1) return words;
    const int ways = count == 3 ? 3 : 2;
    std::vector<Lanes> parts(ways);
    for (int i = 0; i < count; ++i) parts[i % ways].push_back(words[i]);
    for (Lanes& part : parts) part = interleaved(part);
    Lanes all;
    for (int i = 0; i < count; ++i) {
        Lanes sources;
        for (const Lanes& part : parts) sources.push_back(part[i / ways]);
        all.push_back(shuffle(sources, lanes_, [&](int lane) {
            const int place = i % ways * lanes_ + lane;
            return place % ways * lanes_ + place / ways;
        }));
    }
    return all;
}

void InterleavedAccesses::store(const llvm::StoreInst& scalar, const RowAccess& row, Value* words) {
    if (row.is_triple) return store_triples(row.pixel.pointer, words);
    words_.push_back(words);
    if (row.word + 1 < row.words) return;
    int place = 0;
    const Lanes all = std::exchange(words_, {});
    for (Value* vector : row.in_values ? all : interleaved(all))
        build_.CreateAlignedStore(vector,
                                  build_.CreateConstGEP1_64(vector->getType(), row.pixel.pointer, place++),
                                  scalar.getAlign());
}

Value* InterleavedAccesses::load_triples(Value* pointer) {
    llvm::Type* bytes = llvm::FixedVectorType::get(build_.getInt8Ty(), shuffled_bytes);
    Lanes parts;
    for (int start = 0; start < 3 * lanes_; start += 12) {
        const int from = std::min(start, 3 * lanes_ - shuffled_bytes);
        Value* loaded = build_.CreateAlignedLoad(
            bytes, build_.CreateConstGEP1_64(build_.getInt8Ty(), pointer, from), llvm::Align(1));
        Value* spread = shuffle({loaded}, shuffled_bytes, [&](int byte) {
            return start - from + byte / 4 * 3 + std::min(byte % 4, 2);
        });
        parts.push_back(build_.CreateBitCast(spread, llvm::FixedVectorType::get(build_.getInt32Ty(), 4)));
    }
    for (int lanes = 8; parts.size() > 1; lanes *= 2) {
        for (std::size_t i = 0; i < parts.size() / 2; ++i)
            parts[i] = shuffle({parts[2 * i], parts[2 * i + 1]}, lanes, [](int lane) { return lane; });
        parts.resize(parts.size() / 2);
    }
    return parts[0];
}

/// Each store but the last leaves four bytes for the next to overwrite.
void InterleavedAccesses::store_triples(Value* pointer, Value* words) {
    llvm::Type* bytes = llvm::FixedVectorType::get(build_.getInt8Ty(), shuffled_bytes);
    const auto four_from = [&](int pixel) {
        return build_.CreateBitCast(shuffle({words}, 4, [&](int lane) { return pixel + lane; }), bytes);
    };
    for (int pixel = 0; pixel < lanes_; pixel += 4) {
        const bool is_last = pixel + 4 == lanes_;
        const int to = is_last ? 3 * lanes_ - shuffled_bytes : 3 * pixel;
        const int first = is_last ? pixel - 4 : pixel;
        Lanes sources{four_from(first)};
        if (is_last) sources.push_back(four_from(pixel));
        Value* dense = shuffle(sources, shuffled_bytes, [&](int byte) {
            const int place = std::min(to + byte, 3 * pixel + 11) - 3 * first;
            return place / 3 * 4 + place % 3;
        });
        build_.CreateAlignedStore(dense, build_.CreateConstGEP1_64(build_.getInt8Ty(), pointer, to),
                                  llvm::Align(1));
    }
}

}  // namespace pixvet::lower
