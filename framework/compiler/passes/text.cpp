#include "compiler/passes/text.hpp"

#include <fmt/format.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/backend/writer.hpp"
#include "compiler/passes/geometric.hpp"
#include "compiler/passes/ptx.hpp"
#include "compiler/passes/vectorise.hpp"
#include "compiler/passes/windows.hpp"

namespace pixvet::lower {
namespace {

Signature named(Signature signature, std::string name) {
    signature.name = std::move(name);
    return signature;
}

/// Keeps vectors whole, which a CPU's compiler would not put together again.
class FunctionWriter : public Writer {
public:
    FunctionWriter(Function& function, const Signature& signature, const std::string& prefix, bool is_for_gpu)
        : Writer(function, signature, prefix),
          returns_boolean_(!function.getReturnType()->isVoidTy()),
          is_for_gpu_(is_for_gpu) {}

private:
    std::string head() override {
        return fmt::format("static __attribute__((always_inline)) {} {}(PARAMETERS, int x, int y)",
                           returns_boolean_ ? "bool" : "void", signature().name);
    }

    std::string with_sign(Value value, bool is_signed) {
        return is_signed ? fmt::format("as_{}({})", c_type(value->getType(), true), text(value))
                         : text(value);
    }

    void convert(const Instruction& result, const std::string& from, bool is_signed) {
        const llvm::Type* type = result.getType();
        assign(&result, fmt::format("as_{}(convert_{}({}))", c_type(type), c_type(type, is_signed), from));
    }

    std::string mask(const llvm::CmpInst& test) {
        const std::string a = with_sign(test.getOperand(0), test.isSigned());
        return compared(test.getPredicate(), a, with_sign(test.getOperand(1), test.isSigned()));
    }

    /// In one piece, although it lies less well than its type would.
    bool write_loose_access(const Instruction& instruction) {
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
        const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
        if (store == nullptr && load == nullptr) return false;
        const Value value = store != nullptr ? store->getValueOperand() : load;
        const std::uint64_t alignment = (store != nullptr ? store->getAlign() : load->getAlign()).value();
        if (8 * alignment >= value->getType()->getPrimitiveSizeInBits()) return false;
        const std::string type = c_type(value->getType());
        const std::string alias = listing().name(fmt::format("{}_at{}", type, alignment));
        listing().define(
            fmt::format("typedef {} __attribute__((may_alias, aligned({}))) {};", type, alignment, alias));
        const std::string place = '*' + address(llvm::getLoadStorePointerOperand(&instruction)).to(alias);
        listing().line(store != nullptr ? fmt::format("{} = {};", place, text(value))
                                        : fmt::format("{} = {};", text(value), place));
        return true;
    }

    void write_assembly(const llvm::CallInst& made, std::string_view instruction) {
        std::string places = "%0";
        for (unsigned i = 1; i <= made.arg_size(); ++i) places += fmt::format(", %{}", i);
        write_ptx(made, fmt::format("{} {};", instruction, places));
    }

    /// PoCL gets the small angles of a vector wrong if another is large, so the two kinds go apart.
    bool write_circular_function(const llvm::CallInst& made) {
        const llvm::StringRef name = made.getCalledOperand()->getName().split('(').first;
        if (!made.getType()->isVectorTy() ||
            !llvm::is_contained(std::array{"sin", "cos", "tan"}, name.substr(name.find('_') + 1)))
            return false;
        const std::string type = c_type(made.getType());
        const std::string own = listing().name(fmt::format("{}_{}", name.str(), type));
        listing().define(
            fmt::format("static {0} {1}({0} a) {{\n"
                        "    const {0} limit = 0x1p23f;\n"
                        "    const {0} if_small = {2}(fabs(a) < limit ? a : ({0})0);\n"
                        "    if (all(fabs(a) < limit)) return if_small;\n"
                        "    return fabs(a) < limit ? if_small : {2}(fabs(a) < limit ? limit : a);\n"
                        "}}",
                        type, own, name.str()));
        assign(&made, fmt::format("{}({})", own, text(made.getArgOperand(0))));
        return true;
    }

    bool write_own_call(const llvm::CallInst& made) {
        if (write_circular_function(made)) return true;
        if (made.getCalledOperand()->getName() == marker::prefetch) {
            listing().line(fmt::format("prefetch({}, 1);", address(made.getArgOperand(0)).to("uchar")));
            return true;
        }
        if (made.getCalledOperand()->getName() == marker::audit) {
            listing().line(fmt::format("if (!{}) atomic_inc((global uint*){});", text(made.getArgOperand(0)),
                                       clamp_record));
            return true;
        }
        if (llvm::StringRef name = made.getCalledOperand()->getName(); name.consume_front(ptx_prefix)) {
            write_assembly(made, name);
            return true;
        }
        const bool makes_vector = made.getCalledOperand()->getName().starts_with(vector_maker);
        if (!makes_vector && (!is_for_gpu_ || made.getIntrinsicID() != llvm::Intrinsic::fmuladd))
            return false;
        std::vector<std::string> arguments;
        for (const Value argument : made.args()) arguments.push_back(text(argument));
        assign(&made, fmt::format("{}({})", makes_vector ? '(' + c_type(made.getType()) + ')' : "fma",
                                  fmt::join(arguments, ", ")));
        return true;
    }

    bool write_vector_arithmetic(const Instruction& instruction) {
        if (!instruction.getType()->isVectorTy() || llvm::isa<llvm::CallInst>(instruction)) return false;
        const Value first = instruction.getOperand(0);
        const auto write_signed = [&](std::string_view sign) {
            const std::string a = with_sign(first, true);
            assign(&instruction, fmt::format("as_{}({} {} {})", c_type(instruction.getType()), a, sign,
                                             with_sign(instruction.getOperand(1), true)));
        };
        switch (instruction.getOpcode()) {
            case Instruction::ICmp:
            case Instruction::FCmp: break;  // with its sign extension
            case Instruction::SExt:
                convert(instruction,
                        llvm::isa<llvm::CmpInst>(first) ? mask(*llvm::cast<llvm::CmpInst>(first))
                                                        : with_sign(first, true),
                        true);
                break;
            case Instruction::SIToFP: convert(instruction, with_sign(first, true), false); break;
            case Instruction::FPToSI: convert(instruction, text(first), true); break;
            case Instruction::Trunc:
            case Instruction::ZExt:
            case Instruction::UIToFP:
            case Instruction::FPToUI:
            case Instruction::FPExt:
            case Instruction::FPTrunc: convert(instruction, text(first), false); break;
            case Instruction::FNeg: assign(&instruction, '-' + text(first)); break;
            case Instruction::AShr: write_signed(">>"); break;
            case Instruction::SDiv: write_signed("/"); break;
            case Instruction::SRem: write_signed("%"); break;
            default: return false;
        }
        return true;
    }

    void write_instruction(const Instruction& instruction) override {
        const auto* made = llvm::dyn_cast<llvm::CallInst>(&instruction);
        if ((made != nullptr && write_own_call(*made)) || write_loose_access(instruction) ||
            write_vector_arithmetic(instruction))
            return;
        Writer::write_instruction(instruction);
    }

    bool returns_boolean_;
    bool is_for_gpu_;
};

std::string declaration(const Parameter& parameter) {
    if (parameter.kind == Parameter::number)
        return fmt::format("{} {}", to_string(parameter.type), parameter.name);
    if (parameter.space == Space::private_memory) return "private uchar* " + parameter.name;
    if (parameter.space == Space::local) return "local uchar* " + parameter.name;
    const char* kind = parameter.space == Space::constant      ? "constant"
                       : parameter.access == Access::read_only ? "global const"
                                                               : "global";
    return fmt::format("{} uchar* restrict {}", kind, parameter.name);
}

std::string macros_for_parameters(const Unit& unit) {
    std::vector<std::string> declarations;
    std::vector<std::string> names;
    for (const Parameter& parameter : llvm::ArrayRef(unit.signature().parameters).drop_back(2)) {
        declarations.push_back(declaration(parameter));
        names.push_back(parameter.name);
    }
    const auto own = declarations.end() - (unit.signature().find(planes_parameter) != nullptr ? 2 : 0);
    std::string text = fmt::format("#define KERNEL_PARAMETERS {}\n#define PARAMETERS KERNEL_PARAMETERS",
                                   fmt::join(declarations.begin(), own, ", \\\n    "));
    for (const std::string& one : llvm::make_range(own, declarations.end())) text += ", " + one;
    return text + fmt::format("\n#define ARGUMENTS {}\n", fmt::join(names, ", "));
}

}  // namespace

std::string write_program(const Unit& unit, const std::vector<Stage>& stages, const Lowered& lowered) {
    std::string functions;
    int count = 0;
    const auto write = [&](Function& function, const std::string& name) {
        const Signature signature = named(unit.signature(), name);
        try {
            functions +=
                '\n' +
                FunctionWriter(function, signature, fmt::format("f{}_", count++), unit.is_for_gpu()).write();
        } catch (const InputError& unwritable) {
            give_up(unwritable.what());
        }
    };
    std::string tables;
    std::string rings;
    std::string interiors;
    std::string windows;
    std::size_t i = 0;  // among those that are no window
    for (const auto& [pixel, filled, block, window] : stages) {
        if (window) {
            const WindowText own = write_window(unit, *window);
            windows += own.functions;
            rings += own.stage;
            continue;
        }
        const std::string suffix = i + 1 < lowered.stages.size() ? std::to_string(i) : "";
        write(*pixel.function, "pixel" + suffix);
        write(*block.function, "block" + suffix);
        if (block.wider != nullptr)
            write(*block.wider, "wide" + suffix);
        else if (!unit.is_for_gpu())
            functions +=
                fmt::format("\nstatic bool wide{}(PARAMETERS, int x, int y) {{ return false; }}\n", suffix);
        for (const TableFill& table : block.tables) {
            const std::string name = fmt::format("table{}", count);
            write(*table.function, name);
            tables += fmt::format(" TABLE({}, {}, {})", name, widest_block, table.entries);
        }
        interiors += fmt::format("int4 {}, ", lowered_interior(lowered, i));
        if (!filled.empty())
            rings += fmt::format(" RING_STAGE({}, {}, {}, {})", i, block.shape.lanes, block.shape.rows,
                                 lowered_image(filled[0]));
        ++i;
    }
    const LoweredStage& last = lowered.stages.back();
    std::string text = fmt::format("#define NAME {}\n#define LANES {}\n{}", lowered_name(unit.request()),
                                   last.lanes, macros_for_parameters(unit));
    text += fmt::format("#define INTERIORS {}\n#define RING_STAGES{}\n", interiors, rings);
    // Or a GPU's compiler might join a product and a sum when kernels are fused, and not when they are apart.
    if (unit.is_for_gpu())
        return fmt::format(
            "#pragma OPENCL FP_CONTRACT OFF\n{}#define ROWS {}\n#define LOCAL_BYTES {}\n{}\n{}\n{}", text,
            last.rows, local_tile_bytes, functions, kernel_text("gpu_edges.cl"),
            kernel_text(unit.has_local_tiles() ? "gpu_tiles.cl" : "gpu.cl"));
    text += fmt::format("#define PLANE_WORDS {}\n", std::max(unit.plane_words(), 1));
    text +=
        fmt::format("#define WIDE {}\n#define STEP {}\n#define RING_COLUMNS {}\n#define WIDEST_REACH {}\n",
                    wide_vectors * widest_block, step_of(unit.request()), ring_columns, widest_reach);
    return fmt::format("{}{}#define TABLES{}\n{}\n{}", windows, text, tables, functions,
                       kernel_text("cpu.cl"));
}

}  // namespace pixvet::lower
