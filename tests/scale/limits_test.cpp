#include <fmt/format.h>

#include <cmath>

#include "support/catch.hpp"
#include "support/places.hpp"
#include "support/system/memory.hpp"

namespace hgl::test {
namespace {

TEST_CASE("the memory check heeds every cgroup above the process") {
  const Scratch root;
  const auto room = [&] { return room_in_cgroups(root.path().string()); };
  CHECK(std::isinf(room()));

  SECTION("of version 2") {
    root.write("proc/self/cgroup", "0::/slurm/job_7/step_0\n");
    root.write("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
    CHECK(std::isinf(room()));
    root.write("sys/fs/cgroup/slurm/job_7/memory.max", "5000\n");
    root.write("sys/fs/cgroup/slurm/job_7/memory.stat", "anon 1000\nfile 3000\n");
    root.write("sys/fs/cgroup/slurm/memory.max", "9000\n");
    CHECK(room() == 4000);
  }
  SECTION("of version 1") {
    root.write("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/slurm/uid_1/job_7\n0::/\n");
    root.write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n");
    root.write("sys/fs/cgroup/memory/slurm/uid_1/job_7/memory.limit_in_bytes",
               "9223372036854771712\n");
    root.write("sys/fs/cgroup/memory/slurm/uid_1/memory.limit_in_bytes", "5000\n");
    root.write("sys/fs/cgroup/memory/slurm/uid_1/memory.stat", "rss 1\ntotal_rss 2000\n");
    CHECK(room() == 3000);
  }
  SECTION("in a container, which sees only its own") {
    root.write("proc/self/cgroup", "4:memory:/docker/abc\n");
    root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
    CHECK(room() == 5000);
  }
}

// The sanitizers reserve more address space than any cap would leave.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("under a limit on address space, a small run finishes or is refused") {
  const Scratch scratch;
  const std::string limit = GENERATE("-v 230000", "-v 350000", "-v 500000", "-d 100000");
  // Newer OpenBLAS takes its buffers as it loads, and ends the process before hgl has a say.
  const Exit loaded = shell(
      fmt::format("ulimit {}; OPENBLAS_NUM_THREADS=2 timeout -s KILL 60 hgl --version", limit),
      scratch.path());
  if (loaded.status == 1 && limit != "-v 500000") {
    CHECK(loaded.err.starts_with("OpenBLAS error: Memory allocation"));
    return;
  }
  const Exit exit =
      shell(fmt::format("ulimit {}; OPENBLAS_NUM_THREADS=2 timeout -s KILL 60 hgl run auto "
                        "--set tune=null --threads 4 --data '{}'",
                        limit, (source_dir() / "examples/demo/patients.yaml").string()),
            scratch.path());
  CAPTURE(limit, exit.status, exit.err);
  const bool refused = exit.status == 2 && exit.err.find("ulimit") != std::string::npos;
  CHECK((exit.status == 0 || (refused && limit != "-v 500000")));
}
#endif

TEST_CASE("the OpenMP build of OpenBLAS leaves hgl its threads") {
  const Scratch scratch;
  if (!available(shell("ls /usr/lib/*/openblas-openmp", scratch.path()).status == 0,
                 "Debian's libopenblas0-openmp")) {
    return;
  }
  const Exit exit =
      shell(fmt::format("LD_LIBRARY_PATH=$(echo /usr/lib/*/openblas-openmp) OMP_NUM_THREADS=3 "
                        "OMP_DISPLAY_AFFINITY=true OMP_AFFINITY_FORMAT='team of %N' "
                        "hgl run l2f --data '{}' 2>&1",
                        (source_dir() / "examples/demo/patients.yaml").string()),
            scratch.path());
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, says("team of 3"));
}

TEST_CASE("a signal ends work that never looks at the cancellation") {
  const Scratch scratch;
  // The spec never comes. Opening the pipe to write waits until hgl has opened it to read.
  const Exit exit = shell(fmt::format("mkfifo spec.yaml\n"
                                      "timeout -s KILL 30 bash -c 'echo $$ > pid; "
                                      "exec hgl run spec.yaml --data none.csv' &\n"
                                      "timeout 30 bash -c 'exec 3> spec.yaml; kill -{} $(cat pid); "
                                      "tail --pid $(cat pid) -s 0.1 -f /dev/null'\n"
                                      "wait $!",
                                      GENERATE("INT", "TERM")),
                          scratch.path());
  CHECK(exit.status == 1);
  CHECK(exit.err == "hgl: error: interrupted\n");
}

}  // namespace
}  // namespace hgl::test
