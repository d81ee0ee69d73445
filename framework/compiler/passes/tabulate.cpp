#include "compiler/passes/tabulate.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/passes/built_in_table.hpp"

namespace pixvet::lower {
namespace {

/// Of all of a kernel's tables. Those of 8 bits are to stay in the first-level cache, and of 16 in the
/// second.
constexpr std::size_t most_tables(int bits) {
    return bits == 8 ? 24 : 3;
}

/// 8 or 16 for a value that can index a table, and else 0.
int code_bits(const Unit& unit, Instruction& value) {
    int bits = 0;
    if (const llvm::CallInst* encode = as_call(&value, marker::encode)) bits = number(*encode, 1);
    if (const llvm::CallInst* load = as_call(&value, marker::load); load != nullptr && number(*load, 3) >= 0)
        bits = PixelLayout(unit.format(number(*load, 0))).bits;
    if (llvm::isa<llvm::ZExtInst>(value) && value.getType()->isIntegerTy(32))
        bits = static_cast<int>(value.getOperand(0)->getType()->getIntegerBitWidth());
    return bits == 8 || bits == 16 ? bits : 0;
}

/// Whether it gives the same result wherever it is, for the same operands. The kernel's buffers do not
/// change.
bool can_be_moved(Instruction& step) {
    if (llvm::isa<llvm::PHINode, llvm::AllocaInst>(step) || step.getType()->isVoidTy()) return false;
    return as_call(&step, marker::load) == nullptr &&
           (llvm::isa<llvm::LoadInst>(step) || !step.mayReadOrWriteMemory());
}

class Tabulator {
public:
    Tabulator(Unit& unit, Function& function) : unit_(unit), function_(function) {
        for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<Function*>(&function))
            for (Instruction& step : *block) classify(step);
    }

    std::vector<TableFill> run() {
        std::vector<std::pair<Instruction*, int>> planes;
        for (const auto& [code, values] : dependants_) {
            const std::vector<Instruction*> roots = roots_of(*code, values);
            int saved = cost_of(roots, *code);
            for (Instruction* root : roots) saved -= look_up_cost(*root, *code);
            if (saved < 0) continue;
            for (Instruction* root : roots)
                if (const std::optional<int> plane = table_for(*root, *code))
                    planes.emplace_back(root, *plane);
        }
        llvm::SmallVector<llvm::WeakTrackingVH> unused;
        for (const auto& [root, plane] : planes) {
            Builder build(root);
            Value* word =
                call(build, build.getInt32Ty(), marker::load,
                     {build.getInt32(plane), codes_.at(root), build.getInt32(0), build.getInt32(0)});
            root->replaceAllUsesWith(build.CreateBitCast(word, root->getType()));
            unused.emplace_back(root);
        }
        llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
        return finished_fills();
    }

private:
    /// The function that computes the entries for one width of code.
    struct Fill {
        Function* function = nullptr;
        llvm::MapVector<Value*, int> planes;  // by the entry
    };

    bool is_uniform(const Value* value) const {
        if (llvm::isa<llvm::Argument>(value)) return value != x_of(function_) && value != y_of(function_);
        return !llvm::isa<Instruction>(value) || uniform_.contains(value);
    }

    void classify(Instruction& step) {
        Instruction* code = nullptr;
        bool is_determined = can_be_moved(step);
        for (const Value* operand : step.operands()) {
            if (is_uniform(operand)) continue;
            const auto known = codes_.find(operand);
            is_determined =
                is_determined && known != codes_.end() && (code == nullptr || code == known->second);
            if (is_determined) code = known->second;
        }
        if (is_determined && code == nullptr) {
            uniform_.insert(&step);
        } else if (is_determined) {
            codes_[&step] = code;
            dependants_[code].push_back(&step);
        } else if (code_bits(unit_, step) != 0) {
            codes_[&step] = &step;
        }
    }

    bool depends_on(const Value* value, const Instruction& code) const {
        const auto known = codes_.find(value);
        return value != &code && known != codes_.end() && known->second == &code;
    }

    bool has_bytes(Instruction& root, Instruction& code) const {
        return code_bits(unit_, code) == 8 && code_bits(unit_, root) == 8;
    }

    /// In instructions on vectors. A look-up takes as long as four for each lane. Of a large table, it also
    /// misses the first-level cache, and the filling counts.
    int look_up_cost(Instruction& root, Instruction& code) const {
        constexpr int of_permutes = 10;
        if (has_bytes(root, code) && unit_.request().has_permutes) return of_permutes;
        return unit_.request().vector_lanes * (code_bits(unit_, code) == 8 ? 4 : 12);
    }

    int cost_of(std::vector<Instruction*> pending, const Instruction& code) const {
        std::set<const Value*> seen(pending.begin(), pending.end());
        int cost = 0;
        while (!pending.empty()) {
            Instruction* step = pending.back();
            pending.pop_back();
            cost += llvm::isa<llvm::LoadInst>(step) ? 4 * unit_.request().vector_lanes : vector_cost(*step);
            for (Value* operand : step->operands())
                if (depends_on(operand, code) && seen.insert(operand).second)
                    pending.push_back(llvm::cast<Instruction>(operand));
        }
        return cost;
    }

    /// The last words that depend on the code alone, and each cost more than a look-up.
    std::vector<Instruction*> roots_of(Instruction& code, const std::vector<Instruction*>& values) const {
        std::set<const Value*> computed;
        std::vector<Instruction*> roots;
        for (Instruction* value : llvm::reverse(values)) {
            if (llvm::none_of(value->users(), [&](const Value* user) {
                    return !depends_on(user, code) || computed.contains(user);
                }))
                continue;
            if (!value->getType()->isFloatTy() && !value->getType()->isIntegerTy(32))
                computed.insert(value);
            else if (cost_of({value}, code) >= look_up_cost(*value, code))
                roots.push_back(value);
        }
        return roots;
    }

    /// Instructions that are alike get one copy, so that the channels of a pixel share a table.
    Value* copy_into(Function& fill, Value* value, const Instruction& code) {
        if (value == &code) return x_of(fill);
        if (const auto* argument = llvm::dyn_cast<llvm::Argument>(value))
            return fill.getArg(argument->getArgNo());
        const auto* step = llvm::dyn_cast<Instruction>(value);
        if (step == nullptr) return value;
        if (const auto known = copies_.find({&fill, step}); known != copies_.end()) return known->second;
        Instruction* copy = step->clone();
        for (llvm::Use& operand : copy->operands()) operand.set(copy_into(fill, operand, code));
        llvm::BasicBlock& body = fill.getEntryBlock();
        const auto twin =
            llvm::find_if(body, [&](const Instruction& other) { return other.isIdenticalTo(copy); });
        if (twin == body.end()) return copies_[{&fill, step}] = Builder(&body).Insert(copy);
        copy->deleteValue();
        return copies_[{&fill, step}] = &*twin;
    }

    /// Its plane, unless there are too many.
    std::optional<int> table_for(Instruction& root, Instruction& code) {
        const int bits = code_bits(unit_, code);
        Fill& fill = fills_[bits];
        if (fill.function == nullptr) fill.function = &unit_.new_function("table");
        Value* entry = copy_into(*fill.function, &root, code);
        if (fill.planes.count(entry) > 0) return fill.planes[entry];
        std::size_t tables = 0;
        for (int image = 0; image < unit_.image_count(); ++image)
            if (const Plane* plane = unit_.plane(image);
                plane != nullptr && !plane->ring && plane->words == 1 << bits)
                ++tables;
        if (tables >= most_tables(bits)) return std::nullopt;
        return fill.planes[entry] = unit_.add_plane({.words = 1 << bits, .has_bytes = has_bytes(root, code)});
    }

    std::vector<TableFill> finished_fills() {
        std::vector<TableFill> finished;
        for (const auto& [bits, fill] : fills_) {
            Builder build(&fill.function->getEntryBlock());
            for (const auto& [entry, plane] : fill.planes)
                store_own_pixel(build, plane, {build.CreateBitCast(entry, build.getInt32Ty())});
            build.CreateRetVoid();
            if (!fill.planes.empty()) finished.push_back({fill.function, 1 << bits});
        }
        return finished;
    }

    Unit& unit_;
    Function& function_;
    std::set<const Value*> uniform_;
    std::map<const Value*, Instruction*> codes_;  // by each value that one determines, itself included
    llvm::MapVector<Instruction*, std::vector<Instruction*>> dependants_;  // by code, in order
    std::map<std::pair<const Function*, const Instruction*>, Value*> copies_;
    std::map<int, Fill> fills_;  // by the bits of the code
};

}  // namespace

std::vector<TableFill> tabulate(Unit& unit, Function& function) {
    return Tabulator(unit, function).run();
}

}  // namespace pixvet::lower
