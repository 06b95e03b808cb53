// A study's folder: what is reused, what is refused, and the folders of earlier releases.
#include "study/store.hpp"
#include "study_fixture.hpp"

namespace hgl::test {
namespace {

const std::string small_study = "datasets: one.yaml\nmethods: [l2f, eq19]\nrepeats: 2\n";

TEST_CASE("a change reruns only what it affects") {
  const StudyFolder folder;
  const std::string start = "datasets: [one.yaml, two.yaml]\nmethods: {A: a.yaml, B: eq19}\n";
  folder.write("a.yaml", "hgl: 1\nmethod: {type: l2f}\n");
  CHECK_THAT(folder.study(start + "repeats: 2").out, says("8 runs done, 0 reused"));
  CHECK_THAT(folder.study(start + "repeats: 3").out, says("4 runs done, 8 reused"));

  folder.write("a.yaml", "# The default, spelled out.\nhgl: 1\nmethod: {k: 10, type: l2f}\n");
  CHECK_THAT(folder.study(start + "repeats: 3").out, says("0 runs done, 12 reused"));
  folder.write("a.yaml", "hgl: 1\nmethod: {type: l2f, k: 4}\n");
  CHECK_THAT(folder.study(start + "repeats: 3").out, says("6 runs done, 6 reused"));
  folder.write_data("two", 3);
  CHECK_THAT(folder.study(start + "repeats: 3").out, says("6 runs done, 6 reused"));
  CHECK_THAT(folder.study(start + "repeats: 3", "--seed 9").out, says("12 runs done, 0 reused"));

  const std::vector<std::string> before = folder.results();
  require_success(shell("for run in out/runs/*; do truncate -s 20 $run; done", folder.path()));
  CHECK_THAT(folder.study(start + "repeats: 3", "--seed 9").out, says("12 runs done, 0 reused"));
  CHECK(folder.results() == before);
}

TEST_CASE("a program needs --allow-code, and runs again once its file changes") {
  const StudyFolder folder;
  const std::string text =
      "datasets: one.yaml\nmethods: {A: {method: {type: command, run: [sh, mine.sh]}}, B: l2f}";
  folder.write("mine.sh", "cp $1/labels.csv $1/scores.csv\n");
  CHECK_THAT(folder.study(text).err, says("--allow-code"));
  require_success(folder.study(text, "--allow-code"));
  CHECK_THAT(folder.study(text, "--allow-code").out, says("0 runs done, 2 reused"));
  folder.write("mine.sh", "sed s/0/1/g $1/labels.csv >$1/scores.csv\n");
  CHECK_THAT(folder.study(text, "--allow-code").out, says("1 run done, 1 reused"));
}

TEST_CASE("every key of tune is part of a run's key") {
  const StudyFolder folder;
  const std::string start =
      "datasets: one.yaml\nmethods: {A: {method: {type: kernel_ridge}, "
      "tune: {grid: {method.width: [1, 4]}}}}\n";
  require_success(folder.study(start));
  for (const std::string change : {"margin: 50", "rows: 20", "folds: 2", "metric: micro_f1",
                                   "search: random", "trials: 1", "passes: 2"}) {
    INFO(change);
    CHECK_THAT(folder.study(start + "tune: {" + change + "}").out, says("1 run done, 0 reused"));
  }
  CHECK_THAT(folder.study(start + "tune: {margin: 0}").out, says("0 runs done, 1 reused"));
}

TEST_CASE("a run's file with a changed digit, or under another's name, is not reused") {
  const StudyFolder folder;
  require_success(folder.study(small_study));
  const std::vector<std::string> before = folder.results();
  require_success(shell(R"(set -- out/runs/*
sed -i 's/"f1":0/"f1":1/' $1; sed -i 's/"format":2/"format":1/' $2; cp $4 $3)",
                        folder.path()));
  CHECK_THAT(shell("hgl study out/study.json", folder.path()).err, says("3 unfinished or damaged"));
  const Exit again = folder.study(small_study);
  CHECK_THAT(again.out, says("3 runs done, 1 reused"));
  CHECK_THAT(again.err, says("3 stored runs were damaged"));
  CHECK(folder.results() == before);
}

TEST_CASE("a folder belongs to one study") {
  const StudyFolder folder;
  require_success(folder.study(small_study));
  const std::string results = folder.read("out/results.csv");
  folder.write("other.yaml", "hgl: 1\ndatasets: two.yaml\nmethods: l2f");
  require_success(shell("hgl study other.yaml", folder.path()));
  for (const std::string other : {"other.yaml", "other-results/study.json"}) {
    const Exit refused = shell("hgl study " + other + " --out out", folder.path());
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, says("holds another study"));
  }
  {
    const FolderLock running(folder / "out");
    running.start_work();
    const Exit edited = folder.study(small_study + "seed: 3");
    CHECK(edited.status == 2);
    CHECK_THAT(edited.err, says("is running in this folder"));
    require_success(folder.study(small_study, "--shard 1/2"));
  }
  CHECK(folder.read("out/results.csv") == results);

  folder.write("longer.yaml", "hgl: 1\ndatasets: one.yaml\nmethods: [l2f, eq19]\nrepeats: 3");
  CHECK_THAT(shell("hgl study longer.yaml --out out", folder.path()).out, says("4 reused"));
}

TEST_CASE("a closed standard output loses no result") {
  const StudyFolder folder;
  folder.write("study.yaml", "hgl: 1\n" + small_study);
  shell("hgl study study.yaml --out closed >&-", folder.path());
  CHECK(folder.results("closed").size() == 5);
  // The reader has gone before the program starts, and a note is due before the first run.
  shell(
      "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-\n"
      "PMI_SIZE=2 PMI_RANK=0 hgl study study.yaml --out gone >&4 2>&4\n"
      "PMI_SIZE=2 PMI_RANK=1 hgl study study.yaml --out gone >&4 2>&4",
      folder.path());
  CHECK(folder.results("gone") == folder.results("closed"));
}

TEST_CASE("under srun or another MPI's launcher, each process takes a shard") {
  const StudyFolder folder;
  folder.write("study.yaml", "hgl: 1\n" + small_study);
  const auto run = [&](const std::string& variables, const std::string& options) {
    return shell(variables + " hgl study study.yaml " + options, folder.path());
  };
  const Exit first = run("SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0", "--out out");
  CHECK_THAT(first.out, says("2 runs done") && says("Other shards have 2 runs left"));
  CHECK_THAT(first.err, says("shard 0/2"));
  CHECK_THAT(run("SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1", "--out out").out, says("2 runs done, 0"));
  CHECK(folder.results().size() == 5);

  CHECK_THAT(run("SLURM_NTASKS=8 SLURM_PROCID=0", "--out batch").out, says("4 runs done"));
  CHECK_THAT(run("PMI_SIZE=2 PMI_RANK=1", "--out own --shard 1/1").out, says("4 runs done"));
  const Exit unknown = run("PMIX_RANK=3", "--out none");
  CHECK(unknown.status == 2);
  CHECK_THAT(unknown.err, says("--shard"));
}

TEST_CASE("a study stored in any format opens without its data") {
  const Scratch folder;
  const Path stored = source_dir() / "tests/compat" / GENERATE("study-v1", "study-v2", "study-2.0");
  std::filesystem::copy(stored, folder / "old", std::filesystem::copy_options::recursive);
  require_success(shell("hgl study old/study.json --out new", folder.path()));
  // Later releases may add metrics, so only the columns that were there are compared.
  const auto old_lines = split_text(trim(folder.read("old/results.csv")), '\n');
  const auto new_lines = split_text(trim(folder.read("new/results.csv")), '\n');
  REQUIRE(new_lines.size() == old_lines.size());
  const std::vector<std::string> old_names = split_text(old_lines[0], ',');
  const std::vector<std::string> new_names = split_text(new_lines[0], ',');
  for (std::size_t line = 1; line < old_lines.size(); ++line) {
    for (std::size_t column = 0; column < old_names.size(); ++column) {
      const std::size_t moved =
          std::find(new_names.begin(), new_names.end(), old_names[column]) - new_names.begin();
      CHECK(split_text(new_lines[line] + ",end", ',').at(moved) ==
            split_text(old_lines[line] + ",end", ',')[column]);
    }
  }
  CHECK_THAT(folder.read("new/report.html"), says("By training ratio") && !says("unfinished"));

  require_success(
      shell(R"(sed -i 's/"format":[0-9]*/"format":99/' old/study.json)", folder.path()));
  const Exit newer = shell("hgl study old/study.json", folder.path());
  CHECK(newer.status == 2);
  CHECK_THAT(newer.err, says("format 99"));
  folder.write("old/study.json", R"({"format": 1})");
  CHECK(shell("hgl study old/study.json", folder.path()).status == 2);
}

TEST_CASE("a study of an earlier format resumes, and its runs are done again") {
  const StudyFolder folder;
  std::filesystem::copy(source_dir() / "tests/compat/study-v1-resumed", folder.path(),
                        std::filesystem::copy_options::recursive);
  CHECK_THAT(shell("hgl study frozen.yaml --out stored", folder.path()).out,
             says("6 runs done, 0 reused"));
  require_success(shell("hgl study frozen.yaml --out fresh", folder.path()));
  CHECK(folder.results("stored") == folder.results("fresh"));
}

}  // namespace
}  // namespace hgl::test
