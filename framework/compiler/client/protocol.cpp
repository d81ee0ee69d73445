#include "compiler/client/protocol.hpp"

#include <pixvet/error.hpp>

#include "compiler/client/guarded.hpp"
#include "compiler/client/lowering.hpp"
#include "compiler/client/packing.hpp"

namespace pixvet {

PIXVET_PACKED(Type, bits, is_float)
PIXVET_PACKED(Term, op, type, operand_type, operands, number, loop)
PIXVET_PACKED(Range, lo, hi, zeros, low, high, nan)
PIXVET_PACKED(LoopVariable, term, first, next)
PIXVET_PACKED(Loop, parent, entered, again, variables)
PIXVET_PACKED(Terms, list, loops, tables)
PIXVET_PACKED(Formula, terms, ranges, goal)
PIXVET_PACKED(Solution, impossible, item, other)
PIXVET_PACKED(Location, file, line, column, text)
PIXVET_PACKED(Witness, global_id, coord)
PIXVET_PACKED(Diagnostic, rule, where, message, help, notes, witness, level, cause, is_doubt, fingerprint,
              is_in_baseline)
PIXVET_PACKED(NumberType, element, is_signed, lanes)
PIXVET_PACKED(Member, path, offset, type)
PIXVET_PACKED(Parameter, name, spelling, where, kind, access, space, type, element, is_restrict, axes,
              has_layers, members)
PIXVET_PACKED(Signature, name, where, parameters, required_group)
PIXVET_PACKED(Site, where, caller_line, reach, loop, after, order)
PIXVET_PACKED(ImageAccess, site, port, writes, texel, sampler, coord, image_text, coord_text, channels)
PIXVET_PACKED(MemoryObject, name, space, bytes, alignment, parameter, starts_unset)
PIXVET_PACKED(StoredValue, shape, keys, fills_cell)
PIXVET_PACKED(MemoryAccess, site, object, writes, offset, bytes, alignment, kind, has_gaps, stored, ticket,
              step, unset, is_guardable)
PIXVET_PACKED(Subscript, site, index, length)
PIXVET_PACKED(GroupCall, site, kind, arguments, event)
PIXVET_PACKED(UnsetUse, site, what, is_exploitable, from_variable, from_memory, origin)
PIXVET_PACKED(PartialOperation, site, rule, fails, result)
PIXVET_PACKED(Flow, from_term, to_term)
PIXVET_PACKED(Unmodelled, site, what, is_null_access)
PIXVET_PACKED(Contract, where, text, holds)
PIXVET_PACKED(Summary, signature, terms, image_accesses, objects, memory_accesses, subscripts, group_calls,
              unset_uses, partial_operations, flows, settings, loops, unmodelled, sub_group_calls,
              local_loads, contracts, local_bytes, asks_range, is_own, is_lowered, faults)
PIXVET_PACKED(HostBuild, relaxed_math, single_precision_constants, is_particular, math_options, is_repeated)
PIXVET_PACKED(GivenContract, kernel, text, where)
PIXVET_PACKED(Source, name, text, include_folders, defines, embedded, dialect, standard, kernel, host_build,
              linked, is_own, is_lowered, preludes, contracts)
PIXVET_PACKED(Dependency, path, hash)
PIXVET_PACKED(Suppression, file, line, rule)
PIXVET_PACKED(StructMember, name, spelling, plain_type, layout, extents, offset, bytes, is_anonymous)
PIXVET_PACKED(StructLayout, name, is_union, bytes, alignment, members)
PIXVET_PACKED(StructArgument, kernel, parameter, by_value, layout, spelling)
PIXVET_PACKED(Program, kernels, compiles, resolved, dependencies, suppressions, standard, structs,
              struct_arguments, may_be_other_text, has_no_kernel, host_build)
PIXVET_PACKED(RuntimeGuard, kind, index)
PIXVET_PACKED(RewriteRequest, source, guards, accesses, is_shifted, scales_coordinates, zeroes_local_memory)
PIXVET_PACKED(Rewritten, text, error)
PIXVET_PACKED(ArgumentFacts, image, sampler, constant, is_size)
PIXVET_PACKED(KernelPart, source, arguments, window_radius)
PIXVET_PACKED(LoweringRequest, parts, images, vector_lanes, has_ptx, has_permutes, audits_clamps, packed,
              rings, has_tiles, dumps_passes)
PIXVET_PACKED(Mode, parameter, cases)
PIXVET_PACKED(Survey, obstacle, loop_bounds, modes, writes_own_pixel, interpolates, operations, taps)
PIXVET_PACKED(Bound::Size, parameter, lane, factor)
PIXVET_PACKED(Bound, axis, is_upper, constant, terms)
PIXVET_PACKED(LoweredStage, interior, lanes, rows, gathers)
PIXVET_PACKED(PassDump, pass, code)
PIXVET_PACKED(Lowered, text, obstacle, stages, stores_whole_blocks, ring_planes, table_entries, dumps)

template <class T>
std::string pack(const T& value) {
    std::string bytes;
    nlohmann::json::to_msgpack(nlohmann::json(value), bytes);
    return bytes;
}

template <class T>
T unpack(std::string_view bytes) {
    try {
        return nlohmann::json::from_msgpack(bytes).get<T>();
    } catch (const nlohmann::json::exception& error) {
        throw SystemError(
            std::string(
                "pixvet and pixvet-helper do not understand each other; install both from one build: ") +
            error.what());
    }
}

template std::string pack(const Source&);
template std::string pack(const Program&);
template std::string pack(const std::vector<Formula>&);
template std::string pack(const std::vector<Solution>&);
template std::string pack(const RewriteRequest&);
template std::string pack(const Rewritten&);
template std::string pack(const LoweringRequest&);
template std::string pack(const Survey&);
template std::string pack(const Lowered&);
template LoweringRequest unpack(std::string_view);
template Survey unpack(std::string_view);
template Lowered unpack(std::string_view);
template RewriteRequest unpack(std::string_view);
template Rewritten unpack(std::string_view);
template Source unpack(std::string_view);
template Program unpack(std::string_view);
template std::vector<Formula> unpack(std::string_view);
template std::vector<Solution> unpack(std::string_view);

}  // namespace pixvet
