#include "watch/protocol.hpp"

#include "compiler/client/packing.hpp"

namespace pixvet {

PIXVET_PACKED(Size, width, height)
PIXVET_PACKED(Sampler, normalized, address, linear)
PIXVET_PACKED(NDRange, dimensions, global, local, offset)
PIXVET_PACKED(DeviceLimits, name, group_items, group_extent, local_bytes, constant_bytes, constant_arguments,
              allocation_bytes, image_size, readable, writable, item_private_bytes, group_private_bytes,
              read_images, write_images, samplers)

}  // namespace pixvet

namespace pixvet::watch {

PIXVET_PACKED(SeenUnit, text, options, folder, headers, dialect)
PIXVET_PACKED(SeenBuild, units, link_options, obstacle)
PIXVET_PACKED(SeenDevice, limits, shares_memory, has_uneven_groups, obstacle)
PIXVET_PACKED(SeenKernel, name, build, device)
PIXVET_PACKED(SeenArgument, kind, bytes, contents, size, format, allowed, first_use, start, host_address,
              traits, axes, has_layers, depth)
PIXVET_PACKED(SeenLaunch, kernel, range, arguments)
PIXVET_PACKED(SeenData, ticket, before, after, obstacle)
PIXVET_PACKED(GuardFailure, slot, reason)
PIXVET_PACKED(GuardOrder, slot, text, options, values)
PIXVET_PACKED(RecordOrder, ticket, savings)
PIXVET_PACKED(Reply, id, is_checked, readings, blocks, guard, record)

static void to_json(nlohmann::json& to, const Hello& /*hello*/) {
    to = nullptr;
}

namespace {

std::string bytes_of(const nlohmann::json& json) {
    std::string bytes;
    nlohmann::json::to_msgpack(json, bytes);
    return bytes;
}

}  // namespace

std::string encode(const Request& request) {
    return bytes_of(nlohmann::json::array(
        {request.index(), std::visit([](const auto& one) { return nlohmann::json(one); }, request)}));
}

std::string encode(const Reply& reply) {
    return bytes_of(reply);
}

std::optional<Request> decode_request(std::string_view bytes) try {
    const nlohmann::json json = nlohmann::json::from_msgpack(bytes);
    switch (json.at(0).get<int>()) {
        case 0: return Hello{};
        case 1: return json.at(1).get<SeenUnit>();
        case 2: return json.at(1).get<SeenKernel>();
        case 3: return json.at(1).get<SeenLaunch>();
        case 4: return json.at(1).get<SeenData>();
        default: return json.at(1).get<GuardFailure>();
    }
} catch (const nlohmann::json::exception&) {
    return std::nullopt;
}

std::optional<Reply> decode_reply(std::string_view bytes) try {
    return nlohmann::json::from_msgpack(bytes).get<Reply>();
} catch (const nlohmann::json::exception&) {
    return std::nullopt;
}

}  // namespace pixvet::watch
