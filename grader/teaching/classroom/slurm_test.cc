#include "teaching/classroom/slurm.h"

#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/scoped.h"

namespace warpschool::classroom {
namespace {

using testing::has_text;

std::string command_for(const SlurmOptions& options) {
  return support::join(sbatch_command(4, "/logs", options), " ");
}

TEST_CASE("sbatch gets the array, the defaults, and then the instructor's flags") {
  CHECK_THAT(command_for({}), has_text("--mem=4G") && has_text("--array=0-3 ") && !has_text("gpu"));
  CHECK_THAT(
      command_for({2, {"--partition=teaching"}, true}),
      has_text("--array=0-3%2") && has_text("--gres=gpu:1 --partition=teaching /logs/task.sh"));
}

TEST_CASE("the tasks' shares hold each distinct job once") {
  ClassRecord record;
  for (const char* job : {"a", "b", "a", "", "c"})
    record.students.push_back({.work = {{"01", {.job = job}}}});
  std::string shares;
  for (size_t task = 0; task < 2; ++task) {
    for (const Job& job : share_of(record, task, 2)) shares += job.work.job;
    shares += ";";
  }
  CHECK(shares == "ac;b;");
}

TEST_CASE("a default gives way to the site's own way of asking") {
  CHECK_THAT(command_for({.sbatch_flags = {"--mem-per-cpu=2G", "-t30", "--gpus=1"}, .gpu = true}),
             !has_text("--mem=") && !has_text("--time=") && !has_text("--gres"));
  CHECK_THAT(command_for({.sbatch_flags = {"--mem-bind=local"}}), has_text("--mem=4G"));
  const testing::ScopedVariable site("SBATCH_MEM_PER_CPU", "2G");
  CHECK_THAT(command_for({}), !has_text("--mem="));
}

TEST_CASE("the job's id, why it waits, and its failure are told") {
  const support::ScratchFolder scratch;
  for (const auto& [name, script] :
       {std::pair{"scontrol", "true"},
        {"sbatch", "echo '4711;west'"},
        {"squeue",
         "[ -e \"$0.asked\" ] || echo 'PENDING|PartitionTimeLimit'; touch \"$0.asked\""}}) {
    support::write_file(scratch.path() / name, std::string("#!/bin/sh\n") + script + "\n");
    fs::permissions(scratch.path() / name, fs::perms::owner_all);
  }
  const testing::ScopedVariable path("PATH", scratch.path().string() + ":/usr/bin:/bin");
  std::string told;
  run_on_slurm(course::Course(testing::source_dir()),
               ClassFolder::create(scratch.path() / "graded"), {{"01", {.job = "a"}}}, {},
               {[](size_t /*done*/) {}, [&](const std::string& news) { told += news; }});
  CHECK_THAT(told, has_text("scancel --clusters=west 4711") &&
                       has_text("job 4711 is pending: PartitionTimeLimit") &&
                       has_text("--sbatch-flag=--time=") && has_text("job 4711 failed"));
}

}  // namespace
}  // namespace warpschool::classroom
