#include <fcntl.h>

#include <csignal>
#include <pixvet/jobs.hpp>

#include "scratch.hpp"

namespace pixvet::testing {
namespace {

class Jobs : public LibraryTest {
protected:
    Jobs() {
        fs::create_directory("in");
        for (const int i : {0, 1, 2}) save_image("in/" + std::to_string(i) + ".png", ramp(i));
    }

    RunOptions one{.chain = "invert", .inputs = {"in/0.png"}, .outputs = {"out.png"}};
    RunOptions batch{.chain = "invert", .inputs = {"in"}, .outputs = {"out/{stem}.png"}};
};

TEST_F(Jobs, StreamAFileInTilesAndInstallNoHandler) {
    const Engine started;  // a driver may install its own
    const auto handlers = [] {
        std::vector<void (*)(int)> found;
        for (const int signal : {SIGINT, SIGTERM, SIGSEGV, SIGXFSZ}) {
            struct sigaction action {};
            sigaction(signal, nullptr, &action);
            found.push_back(action.sa_handler);
        }
        return found;
    };
    const auto before = handlers();
    one.tile = Size{8, 4};
    one.detailed = true;
    const RunResult result = run_files(one);
    EXPECT_EQ(handlers(), before);
    EXPECT_EQ(result.device, started.device_name());
    EXPECT_EQ(result.images.at(0).outputs.at("out"), "out.png");
    EXPECT_EQ(nlohmann::json::parse(result.images.at(0).details)["tiles"]["columns"], 2);
    EXPECT_EQ(load_image("out.png"), negative(ramp()));
}

TEST_F(Jobs, TellOfABatchInOrderAndGoOnAfterABadFile) {
    write("in/1.png", "no picture");
    write("in/notes.txt", "");
    std::vector<std::string> told;
    Progress last;
    batch.on_start = [&](const RunOutline& outline) { told.push_back(std::to_string(outline.images)); };
    const RunResult result =
        run_files(batch, {.on_note = [&](const Note& note) { told.push_back(to_text(note)); },
                          .on_progress = [&](const Progress& now) { last = now; },
                          .on_result = [&](const JobResult& image) { told.push_back(image.output); }});
    EXPECT_THAT(told, ElementsAre(HasSubstr("note: passed over 1 file"), "3", "out/0.png", "", "out/2.png"));
    EXPECT_EQ(std::tuple(result.passed, result.written, result.failed, last.done),
              std::tuple(false, 2, 1, 3));
    ASSERT_EQ(result.images.size(), 1);
    EXPECT_THAT(thrown_as<InputError>(result.images[0].exception).what(), HasSubstr("in/1.png"));
    EXPECT_EQ(load_image("out/2.png"), negative(ramp(2)));
}

TEST_F(Jobs, CanBeCancelledAndResumed) {
    batch.resume = true;
    EXPECT_THROW(std::ignore = run_files(batch, {.on_result = [](const JobResult&) { throw Cancelled(); }}),
                 Cancelled);
    const RunResult rest = run_files(batch);
    EXPECT_GE(rest.skipped, 1);
    EXPECT_EQ(rest.skipped + rest.written, 3);
}

TEST_F(Jobs, KeepARefusalAsData) {
    write("shift.cl", shifted_copy);
    one.chain = "kernel=shift.cl";
    const RunResult result = run_files(one);
    const auto error = thrown_as<RefusedError>(result.images.at(0).exception);
    EXPECT_EQ(error.diagnostics().at(0).rule, Rule::write_out_of_bounds);
    const auto refusal = nlohmann::json::parse(to_json(error));
    EXPECT_EQ(refusal["stage"], "kernel=shift.cl");
    EXPECT_EQ(nlohmann::json::parse(to_json(result))["images"][0]["refusal"], refusal);
    EXPECT_FALSE(fs::exists("out.png"));
}

TEST_F(Jobs, RefuseBadOptionsAndWriteNothing) {
    for (RunOptions options : std::vector<RunOptions>{{.with = {"other=in/1.png"}},
                                                      {.engine = {.device = "no such device"}},
                                                      {.engine = {.timeout_seconds = 0}},
                                                      {.tile = Size{0, 4}},
                                                      {.read = {.bands = {-1}}},
                                                      {.read = {.range = std::pair(1.0, 1.0)}},
                                                      {.read = {.page = -1}},
                                                      {.write = {.quality = 101}},
                                                      {.write = {.level = 0}},
                                                      {.write = {.format = "doc"}},
                                                      {.shard = Shard{0, 0}},
                                                      {.jobs = -1},
                                                      {.memory = -1}}) {
        std::tie(options.chain, options.inputs, options.outputs) =
            std::tie(one.chain, one.inputs, one.outputs);
        EXPECT_THROW(std::ignore = run_files(options), InputError);
    }
    EXPECT_FALSE(fs::exists("out.png"));
}

class Frames : public LibraryTest {
protected:
    ~Frames() override {
        close(stream.input);
        close(stream.output);
    }

    void feed(const std::string& bytes) {
        write("in.raw", bytes);
        stream.input = open("in.raw", O_RDONLY);
        stream.output = creat("out.raw", 0600);
    }

    FrameStream stream{{2, 1}, "gray", "", -1, -1};
};

TEST_F(Frames, BeforeAShortOneAreWritten) {
    feed("\x01\x02\x03\x04\x05");
    std::int64_t written = 0;
    EXPECT_THAT(
        [&] {
            run_frames(stream, {"invert"}, {.on_progress = [&](const Progress& now) { written = now.done; }});
        },
        ThrowsMessage<InputError>(HasSubstr("the stream ends within frame 2")));
    EXPECT_EQ(contents("out.raw"), "\xFE\xFD\xFC\xFB");
    EXPECT_EQ(written, 2);
}

TEST_F(Frames, EndAtOneThatAGuardStops) {
    write("jump.cl",
          "kernel void jump(read_only image2d_t src, write_only image2d_t dst) {\n"
          "    const int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
          "    const int x = (int)(255.5f * read_imagef(src, p).x);\n"
          "    write_imagef(dst, p, read_imagef(src, (int2)(x, 0)));\n}\n");
    feed("\x01\x01\x01\x09");
    try {
        run_frames(stream, {.chain = "kernel=jump.cl", .engine = {.device = "cpu"}});
        FAIL() << "no guard stopped it";
    } catch (const RefusedError& error) {
        EXPECT_THAT(error.what(), ::testing::StartsWith("frame 1: kernel=jump.cl: a guard stopped"));
        EXPECT_EQ(error.kernel(), "jump");
        EXPECT_EQ(error.diagnostics().at(0).rule, Rule::read_out_of_bounds);
        EXPECT_THAT(error.diagnostics().at(0).witness.value().coord, ElementsAre(9, 0));
    }
    EXPECT_EQ(contents("out.raw"), "\x01\x01");
}

TEST_F(Frames, NeedOpenDescriptorsASizeAndAFormat) {
    EXPECT_THAT([&] { run_frames(stream, {"invert"}); }, ThrowsMessage<InputError>(HasSubstr("not open")));
    feed("");
    EXPECT_THROW(run_frames(stream, {"invert", {"in.png"}}), InputError);
    EXPECT_THROW(run_frames({{0, 1}, "gray", "", stream.input, stream.output}, {"invert"}), InputError);
    EXPECT_THROW(run_frames({{2, 1}, "nv99", "", stream.input, stream.output}, {"invert"}), InputError);
}

}  // namespace
}  // namespace pixvet::testing
