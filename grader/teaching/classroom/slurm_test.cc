#include "teaching/classroom/slurm.h"

#include "support/text.h"
#include "testing/catch.h"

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

}  // namespace
}  // namespace warpschool::classroom
