#include "compiler/passes/lower.hpp"

#include <llvm/IR/Verifier.h>

#include <pixvet/error.hpp>

#include "compiler/passes/audit.hpp"
#include "compiler/passes/block.hpp"
#include "compiler/passes/clamps.hpp"
#include "compiler/passes/inline_math.hpp"
#include "compiler/passes/narrow.hpp"
#include "compiler/passes/prefetch.hpp"
#include "compiler/passes/rings.hpp"
#include "compiler/passes/tabulate.hpp"
#include "compiler/passes/text.hpp"

namespace pixvet {
namespace lower {
namespace {

/// Runs the passes. docs/internals/compiler.md explains each.
class Lowering {
    auto pixel_stages() {
        return llvm::make_filter_range(stages_, [](const Stage& stage) { return !stage.window; });
    }

public:
    explicit Lowering(const LoweringRequest& request) : unit_(request) {}

    Lowered run() && {
        const LoweringRequest& request = unit_.request();
        for (int part = 0; part < std::ssize(request.parts); ++part)
            stages_.push_back(request.parts[part].window_radius
                                  ? Stage{.rings = rings_of(part), .window = part}
                                  : Stage{make_pixel_function(unit_, part)});
        dump_stages("lower-images");
        if (stages_.size() > 1) {
            inline_stages();
            dump_stages("inline");
        }
        if (!request.rings.empty()) {
            fold_storage(unit_, stages_);
            dump_stages("fold-storage");
        }
        if (!unit_.is_for_gpu()) {
            for (const Stage& stage : pixel_stages()) inline_math(*stage.pixel.function);
            dump_stages("inline-math");
        }
        for (Stage& stage : pixel_stages()) {
            make_block(stage);
            finish_pixel_function(*stage.pixel.function);
            lowered_.stages.push_back(stage.block.shape);
            for (const TableFill& table : stage.block.tables) lowered_.table_entries += table.entries;
        }
        for (const int ring : request.rings)
            lowered_.ring_planes.push_back(unit_.words_of_planes(ring) / ring_pitch);
        lowered_.stores_whole_blocks = stages_.back().pixel.writes_own_pixel;
        lowered_.text = write_program(unit_, stages_, lowered_);
        return std::move(lowered_);
    }

private:
    void run_block_passes(Stage& stage) {
        Block& block = stage.block;
        const auto pass = [&](const char* name, bool applies, const auto& run) {
            if (!applies) return;
            run(unit_, stage);
            std::vector functions{block.function};
            for (Function* other : {block.fallback, block.wider})
                if (other != nullptr) functions.push_back(other);
            for (const TableFill& table : block.tables) functions.push_back(table.function);
            note_pass(name, functions);
        };
        const bool writes_own_pixel = stage.pixel.writes_own_pixel;
        pass("partition-borders", true, partition_borders);
        pass("make-speculable", true, make_speculable);
        pass("if-convert", writes_own_pixel && !unit_.is_for_gpu(), flatten_branches);
        const bool has_long_runs = block.is_flat && unit_.request().has_tiles;
        const bool is_main = has_long_runs && block.kind == Block::main;
        ValueSet& same = block.row_facts.same_outcome;
        pass("tabulate", is_main,
             [&](Unit& unit, Stage&) { block.tables = tabulate(unit, *block.function); });
        pass("narrow", block.is_flat,
             [&](Unit&, Stage&) { narrow(*block.function, varying_values(*block.function, same)); });
        pass("prefetch", has_long_runs && block.kind != Block::exterior,
             [&](Unit& unit, Stage&) { add_prefetches(unit, *block.function, same, block.run()); });
        pass("vectorise", block.is_flat, vectorise_block);
        pass("unroll-and-jam", writes_own_pixel && unit_.is_for_gpu(), unroll_and_jam);
        pass("lower-markers", true, [&](Unit& unit, Stage&) {
            lower_markers(unit, *block.function);
            for (const TableFill& table : block.tables) lower_markers(unit, *table.function);
        });
        pass("add-exterior", is_main && block.interior->has_computed_positions(),
             [&](Unit&, Stage&) { add_exterior(stage); });
        pass("add-verdict", true, add_verdict);
        pass("add-wide-block", is_main && block.is_light,
             [&](Unit&, Stage&) { block.wider = other_block(stage, Block::wide).function; });
    }

    /// The same passes make it, and leave no dumps.
    Block other_block(const Stage& stage, Block::Kind kind) {
        Stage other{stage.pixel, stage.rings, {.unroll_limit = stage.block.unroll_limit, .kind = kind}};
        const std::size_t dumps = lowered_.dumps.size();
        run_block_passes(other);
        lowered_.dumps.resize(dumps);
        require_sound(*other.block.function);
        return std::move(other.block);
    }

    void add_exterior(Stage& stage) {
        if (Interior(unit_, stage.pixel, stage.block.unroll_limit, true).always_declines()) return;
        const Block exterior = other_block(stage, Block::exterior);
        if (!exterior.is_flat) return;
        stage.block.fallback = exterior.function;
        llvm::append_range(stage.block.shape.interior, exterior.shape.interior);
    }

    void make_block(Stage& stage) {
        const int images = unit_.image_count();
        const std::size_t dumps = lowered_.dumps.size();
        for (run_block_passes(stage); is_unrolled_too_far(unit_, stage.block); run_block_passes(stage)) {
            stage.block = {.unroll_limit = stage.block.unroll_limit / 2};
            unit_.keep_images(images);
            lowered_.dumps.resize(dumps);
        }
        require_sound(*stage.block.function);
        for (const TableFill& table : stage.block.tables) require_sound(*table.function);
    }

    void finish_pixel_function(Function& function) {
        clamp_accesses(unit_, function);
        audit_loads(unit_, function);
        lower_markers(unit_, function);
        note_pass("lower-border", {&function});
        require_sound(function);
    }

    /// Leaves the last part, and those that write rings.
    void inline_stages() {
        for (std::size_t part = stages_.size() - 1; part-- > 0;) {
            Stage& writer = stages_[part];
            if (writer.window) continue;
            if (!writer.pixel.writes_own_pixel)
                give_up("a kernel that it would fuse writes other pixels than its own");
            writer.rings = rings_of(static_cast<int>(part));
            if (!writer.rings.empty()) continue;
            for (const Stage& reader : llvm::drop_begin(stages_, part + 1))
                if (!reader.window) inline_writer(*writer.pixel.function, *reader.pixel.function);
            stages_.erase(stages_.begin() + static_cast<std::ptrdiff_t>(part));
        }
    }

    std::vector<int> rings_of(int part) const {
        std::vector<int> rings;
        const std::vector<Parameter>& parameters = unit_.signature(part).parameters;
        for (const int ring : unit_.request().rings)
            for (std::size_t i = 0; i < parameters.size(); ++i)
                if (unit_.request().parts[part].arguments[i].image == ring &&
                    parameters[i].access != Access::read_only)
                    rings.push_back(ring);
        return rings;
    }

    void dump_stages(const char* pass) {
        std::vector<Function*> functions;
        functions.reserve(stages_.size());
        for (const Stage& stage : pixel_stages()) functions.push_back(stage.pixel.function);
        note_pass(pass, functions);
    }

    void note_pass(const char* pass, const std::vector<Function*>& functions) {
        if (!unit_.request().dumps_passes) return;
        llvm::raw_string_ostream stream(lowered_.dumps.emplace_back(PassDump{pass}).code);
        for (const Function* function : functions) function->print(stream);
    }

    static void require_sound(const Function& function) {
        std::string faults;
        llvm::raw_string_ostream stream(faults);
        if (llvm::verifyFunction(function, &stream))
            throw SystemError("lowering made unsound code: " + faults);
    }

    Unit unit_;
    std::vector<Stage> stages_;
    Lowered lowered_;
};

}  // namespace
}  // namespace lower

Lowered lower_kernel(const LoweringRequest& request) {
    try {
        return lower::Lowering(request).run();
    } catch (const Unsupported& error) {
        return {.obstacle = error.what()};
    }
}

}  // namespace pixvet
