#include "check/footprint.hpp"

#include "device/memory.hpp"
#include "fixture.hpp"
#include "runtime/dispatch.hpp"

namespace pixvet::testing {
namespace {

class FootprintProof : public TileTest {
protected:
    /// Of a launch on 200x96 pixels, in groups of 8x4.
    Footprints footprints_of(const std::string& body, const std::string& more = "",
                             const std::string& options = "") {
        schedule = make_schedule(runner(), parse_chain(kernel(more, body) + ":group=8x4" + options),
                                 {{{200, 96}, Layout::rgba}}, settings());
        return {schedule.stages.at(0).launches.at(0).checked, {}, Footprints::Normalized::none};
    }

    Schedule schedule;
};
PIXVET_FOR_FORMS(FootprintProof, KernelForm::as_written);

constexpr int source = 0;
constexpr int target = 1;
const std::string mirrored = R"(
    const int2 q = p + (int2)(-9, 2);
    write_imagef(dst, p, read_imagef(src, s, (int2)(q.x < 0 ? -q.x : q.x, q.y)));)";

TEST_P(FootprintProof, FollowsAMirroredBorderAndEndsAtTheEdge) {
    const Footprints footprints = footprints_of(mirrored);
    EXPECT_EQ(footprints.reads({40, 8, 56, 16})[source], (Rect{31, 10, 47, 18}));
    EXPECT_EQ(footprints.reads({0, 92, 16, 96})[source], (Rect{0, 94, 10, 96}));
    EXPECT_EQ(footprints.writes({40, 8, 56, 16})[target], (Rect{40, 8, 56, 16}));
    EXPECT_EQ(footprints.writers(target, {3, 4, 50, 60}), (Rect{3, 4, 50, 60}));
}

TEST_P(FootprintProof, NoTileIsAdmittedThatCouldLeaveARegion) {
    const Footprints footprints = footprints_of(mirrored);
    const Rect items{40, 8, 56, 16};
    const std::vector<Rect> least{{31, 10, 47, 18}, items};
    EXPECT_EQ(footprints.admit(items, least).regions(), least);
    for (const int port : {source, target}) {
        for (const int axis : {0, 1}) {
            std::vector<Rect> late = least;
            std::vector<Rect> early = least;
            ++late[port].start(axis);
            --early[port].end(axis);
            EXPECT_THROW(footprints.admit(items, late), std::logic_error);
            EXPECT_THROW(footprints.admit(items, early), std::logic_error);
        }
    }
    const std::vector<Rect> whole(2, Rect::of({200, 96}));
    EXPECT_THROW(footprints.admit({41, 8, 49, 16}, whole), std::logic_error) << "a part of a group";
    EXPECT_THROW(footprints.admit({200, 8, 208, 16}, whole), std::logic_error) << "beyond the range";
    EXPECT_THROW(footprints.admit(items, {{-1, 10, 47, 18}, items}), std::logic_error) << "beyond the image";
}

TEST_P(FootprintProof, ATileIsNotDispatchedOnMemoryOfAnotherSize) {
    const Footprints footprints = footprints_of(mirrored);
    std::vector<cl::Memory> memory;
    while (memory.size() < schedule.allocation_of.size())
        memory.push_back(DeviceImage(runner().device(), std::get<Storage>(schedule.memory[0])).memory());
    const Rect items{40, 8, 56, 16};
    const CheckedTile small = footprints.admit(items, {{31, 10, 47, 18}, items});
    EXPECT_THROW(Dispatch(runner(), small, memory), std::logic_error);
    Dispatch dispatch(runner(), footprints.admit(items, std::vector(2, Rect::of({200, 96}))), memory);
    EXPECT_THROW(dispatch.move_to(small), std::logic_error);
}

}  // namespace
}  // namespace pixvet::testing
