#include <gtest/gtest.h>

#include "count/record.hpp"
#include "loop/options.hpp"
#include "support/problems.hpp"
#include "support/process.hpp"

namespace ktour::test {
namespace {

/// Files that released programs wrote. They never change, and every build must finish them.
std::string stored(const std::string& name, int format = 1) {
    return read_file(KTOUR_DATA "/format-" + std::to_string(format) + "/" + name);
}

struct Peeked : CountRecord {
    bool is_in_hand;
};

Peeked peek(const std::filesystem::path& path) {
    Runtime runtime({});
    Checkpoint checkpoint({.checkpoint = path});
    checkpoint.open(runtime);
    const CountRecord record = count_record_from(checkpoint.units().at(name_of_count("")).state);
    return {record, checkpoint.find(name_of_term("", record.finished.size())) != nullptr};
}

void expect_refusal(const Job& job, const std::string& cause) {
    const std::string before = read_file(job.options.checkpoint);
    try {
        (void)run_job(job);
        ADD_FAILURE() << "no refusal for: " << cause;
    } catch (const Error& error) {
        EXPECT_TRUE(contains(error.what(), cause)) << error.what();
    }
    EXPECT_TRUE(read_file(job.options.checkpoint) == before);
}

void expect_stored_files_to_finish(int format, const std::map<std::string, std::string>& counts) {
    const Folder folder;
    for (const auto& [name, count] : counts) {
        write_file(folder / name, stored(name, format));
        const Peeked checkpoint = peek(folder / name);
        EXPECT_EQ(checkpoint.is_in_hand, name != "finished.checkpoint") << name;
        Job job{checkpoint.problem, {.checkpoint = folder / name}, {.halt_at_first_poll = true}};
        if (!is_search(checkpoint.method)) job.options.time_limit = Seconds(0);
        EXPECT_EQ(run_job(job).answer.has_value(), !checkpoint.is_in_hand) << name;
        if (slow_build && checkpoint.wall > Seconds(1)) continue;
        const Report report = run_job({checkpoint.problem, {.checkpoint = folder / name}});
        EXPECT_EQ(report.answer.value().count.get_str(), count) << name;
        EXPECT_EQ(report.numbering, checkpoint.numbering);
        EXPECT_GE(report.wall, checkpoint.wall);
    }
}

TEST(Checkpoint, StoredFilesOfFormatOneResume) {
    expect_stored_files_to_finish(1, {{"search.checkpoint", "55488142"},
                                      {"search-deep.checkpoint", "779938932"},
                                      {"naive.checkpoint", "1728"},
                                      {"clues.checkpoint", "218892"},
                                      {"sweep.checkpoint", "534852062807466925252"},
                                      {"sweep-even.checkpoint", "239187240144"},
                                      {"by-start.checkpoint", "36122108"},
                                      {"finished.checkpoint", "1245"}});
}

TEST(Checkpoint, StoredFilesOfFormatTwoResume) {
    expect_stored_files_to_finish(2, {{"search.checkpoint", "36122108"},
                                      {"one-task.checkpoint", "55488142"},
                                      {"naive.checkpoint", "1728"},
                                      {"clues.checkpoint", "218892"},
                                      {"sweep.checkpoint", "239187240144"},
                                      {"halves-base.checkpoint", "239187240144"},
                                      {"halves-slices.checkpoint", "55488142"},
                                      {"numbering-1.checkpoint", "55488142"}});
}

TEST(Checkpoint, StoredFilesOfFormatThreeResume) {
    expect_stored_files_to_finish(3, {{"search.checkpoint", "36122108"},
                                      {"search-offshoots.checkpoint", "36122108"},
                                      {"sweep.checkpoint", "55488142"},
                                      {"halves-base.checkpoint", "55488142"},
                                      {"halves-slice.checkpoint", "55488142"},
                                      {"halves-join.checkpoint", "55488142"}});
}

// Every saved layer is put in twice. Only a run that goes on from them counts each tour twice.
TEST(Checkpoint, StoredWorkIsUsedAndNotDoneAgain) {
    const Folder folder;
    for (const auto& [format, name] :
         std::vector<std::pair<int, std::string>>{{1, "sweep.checkpoint"},
                                                  {1, "sweep-even.checkpoint"},
                                                  {2, "sweep.checkpoint"},
                                                  {2, "halves-base.checkpoint"},
                                                  {3, "sweep.checkpoint"},
                                                  {3, "halves-base.checkpoint"}}) {
        write_file(folder / "saved", stored(name, format));
        const Problem problem = peek(folder / "saved").problem;
        Runtime runtime({});
        {
            Checkpoint checkpoint({.checkpoint = folder / "saved"});
            checkpoint.open(runtime);
            SavedUnit term = checkpoint.units().at(name_of_term("", 0));
            for (const SavedLayer& layer : std::vector(term.layers)) term.layers.push_back(layer);
            checkpoint.save({{name_of_term("", 0), term}}, runtime.arena);
        }
        // Both halves start from the base.
        const int times = contains(name, "halves") ? 4 : 2;
        EXPECT_EQ(run_job({problem, {.checkpoint = folder / "saved"}}).answer.value().count,
                  times * count_by(problem, Method::sweep))
            << format << name;
    }
}

TEST(Checkpoint, ALinkLeadsToItsTargetEvenIfThatIsMissing) {
    const Folder folder;
    std::filesystem::create_symlink("target", folder / "link");
    EXPECT_EQ(count({Board(5, 5)}, {.checkpoint = folder / "link"}).count, "1728");
    EXPECT_TRUE(std::filesystem::is_symlink(folder / "link"));
    EXPECT_EQ(peek(folder / "target").finished.size(), 1U);
    std::filesystem::create_symlink("loop", folder / "loop");
    EXPECT_THROW((void)count({Board(5, 5)}, {.checkpoint = folder / "loop"}), Error);
}

/// Stops each run as soon as it has got anywhere, and goes on with other threads and memory.
Report in_many_runs(Job job, int& runs) {
    Random random(11);
    for (runs = 1;; ++runs) {
        class Stopper final : public Observer {
        public:
            void progress(const Status& status) override {
                if (status.phase != Status::Phase::planning && ++ticks > patience)
                    source.request_stop();
            }
            int ticks = 0;
            int patience = 0;
            std::stop_source source;
        } stopper;
        stopper.patience = slow_build ? 4 * (runs - 1) * runs : runs / 2;
        job.options.stop = stopper.source.get_token();
        job.options.threads = between(random, 1, 6);
        job.options.memory = Bytes{32} << between(random, 20, 23);
        job.options.observer = &stopper;
        Report report = run_job(job);
        if (report.outcome == Outcome::complete) return report;
        EXPECT_FALSE(report.answer);
    }
}

TEST(Checkpoint, ResumedCountsAndTriesAreThoseOfOneRun) {
    Problem distinct = closed_tours(6, 12);
    distinct.convention = Convention::distinct;
    for (Job job : std::vector<Job>{
             {{Board(5, 8)}, {.method = Method::search}},
             {closed_tours(6, slow_build ? 7 : 8), {.split_depth = 16}},
             {by_start({Board(6, 6)}), {.method = Method::search}},
             {{Board(6, 8)}, {.method = Method::sweep}},
             {distinct, {.method = Method::sweep}},
             {distinct, {.method = Method::halves}},
             {{.board = Board(6, 8), .from = Square{0, 0}}, {.method = Method::halves}}}) {
        SCOPED_TRACE(trace(job.problem));
        const Report whole = run_job(job);
        const Folder folder;
        job.options.checkpoint = folder / "saved";
        int runs = 0;
        const Report pieced = in_many_runs(job, runs);
        EXPECT_GT(runs, 1);
        EXPECT_EQ(pieced.answer.value().count, whole.answer.value().count);
        EXPECT_EQ(pieced.answer->by_start, whole.answer->by_start);
        EXPECT_EQ(pieced.tries, whole.tries);
        EXPECT_EQ(pieced.tasks, whole.tasks);

        const std::string finished = read_file(folder / "saved");
        job.options.time_limit = Seconds(0);
        EXPECT_EQ(run_job(job).answer.value().count, whole.answer->count);
        EXPECT_EQ(read_file(folder / "saved"), finished);
    }
}

TEST(Checkpoint, EveryCutAndFlippedByteIsRefused) {
    const Folder folder;
    Random random(12);
    for (const auto& [format, name] :
         {std::pair(1, "search-deep.checkpoint"), std::pair(1, "sweep.checkpoint"),
          std::pair(1, "finished.checkpoint"), std::pair(3, "sweep.checkpoint")}) {
        const std::string good = stored(name, format);
        write_file(folder / name, good);
        const Job job{peek(folder / name).problem, {.threads = 1, .checkpoint = folder / name}};
        for (std::size_t at = 0; at < good.size();
             at += at < 700 || at + 1000 > good.size() ? (slow_build ? 7 : 1) : 499) {
            write_file(folder / name, good.substr(0, at));
            expect_refusal(job, name);
            std::string flipped = good;
            flipped[at] = static_cast<char>(flipped[at] ^ 1 << random.below(8));
            write_file(folder / name, flipped);
            expect_refusal(job, name);
        }
    }
}

TEST(Checkpoint, ForeignFilesAreNamedAndLeftAlone) {
    const Folder folder;
    const Job job{closed_tours(6, 8), {.checkpoint = folder / "saved"}};
    write_file(folder / "saved", "Dear diary,\n");
    expect_refusal(job, "not a ktour checkpoint");
    write_file(folder / "saved", "ktour checkpoint 4\nwhatever comes\n");
    expect_refusal(job, "newer");

    write_file(folder / "saved", stored("search.checkpoint"));
    const auto changed = [&](auto change) {
        Job other = job;
        change(other);
        return other;
    };
    expect_refusal(changed([](Job& other) { other.problem.closure = Closure::open; }),
                   "another problem");
    expect_refusal(changed([](Job& other) { other.problem.board.add_hole({2, 2}); }),
                   "another problem");
    expect_refusal(changed([](Job& other) { other.options.shard = {1, 2}; }), "shard 1/2");
    expect_refusal(changed([](Job& other) { other.options.method = Method::sweep; }),
                   "another method");
    expect_refusal(changed([](Job& other) { other.options.split_depth = 19; }),
                   "another split depth");
    expect_refusal(changed([](Job& other) { other.options.numbering = Numbering::second; }),
                   "another numbering");
    expect_refusal(changed([&](Job& other) { other.options.checkpoint = folder / "no/such"; }),
                   "cannot write");
    const CheckpointFile held(folder / "saved");
    expect_refusal(job, "in use");
}

}  // namespace
}  // namespace ktour::test
