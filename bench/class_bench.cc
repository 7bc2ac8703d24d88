// Class grading against a bare `nvcc -c` of the same files on the same cores, and its peak memory.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <chrono>

#include "support/cores.h"
#include "support/text.h"
#include "teaching/classroom/jobs.h"
#include "testing/classes/generated_class.h"
#include "testing/scratch_course.h"

namespace warpschool {
namespace {

double seconds_of(const testing::ScratchCourse& course, const std::string& command,
                  benchmark::State& state) {
  const auto start = std::chrono::steady_clock::now();
  const testing::ShellResult result = course.run(command);
  if (result.exit_code != 0) state.SkipWithError(result.err.c_str());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double cpu_seconds_of_children() {
  rusage used{};
  ::getrusage(RUSAGE_CHILDREN, &used);
  return static_cast<double>(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
         1e-6 * static_cast<double>(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
}

// The coordinating process is the only one that sees the whole class. Its high-water mark is read
// until it ends.
constexpr const char* kGradeAndWatch = R"(grader class grade class &
  while peak=$(grep VmHWM /proc/$!/status 2>/dev/null); do echo "${peak//[^0-9]/}" >peak; sleep 0.05; done; wait $!)";

double peak_megabytes(const testing::ScratchCourse& course) {
  return static_cast<double>(
             support::parse_integer(support::trim(course.read("peak"))).value_or(0)) /
         1024;
}

void class_throughput(benchmark::State& state) {
  const testing::ScratchCourse course({"01-fill", "02-vector-add", "03-tiles"});
  const classes::Cells due =
      classes::generate_class(course::Course(course.root()), course.root() / "class",
                              {static_cast<size_t>(state.range(0)), false});
  // Students' files differ in more than their comments, so none may share its device code's
  // compile.
  size_t files = 0;
  for (const fs::path& file : fs::recursive_directory_iterator(course.root() / "class")) {
    if (file.filename() == "kernel.cu")
      support::write_file(file, std::string(++files, '\n') + support::read_file(file));
  }
  // The few files with a syntax error fail here too, which is no failure of the benchmark.
  const std::string bare = fmt::format(
      "find class -name kernel.cu | xargs -P {} -I F sh -c 'nvcc -Ilessons/include -c F -o F.o || "
      "true'",
      support::usable_cores());
  for ([[maybe_unused]] auto iteration : state) {
    const double cpu_at_start = cpu_seconds_of_children();
    const double grading =
        seconds_of(course, "unset GRADER_CACHE_DIR; grader class grade class", state);
    const double grading_cpu = cpu_seconds_of_children() - cpu_at_start;
    if (classes::read_gradebook(course.root() / "class-graded") != due)
      state.SkipWithError("the marks are wrong");
    state.SetIterationTime(grading);
    state.counters["files_per_s"] = static_cast<double>(3 * due.size()) / grading;
    state.counters["share_of_nvcc"] = seconds_of(course, bare, state) / grading;
    state.counters["share_by_cpu"] =
        (cpu_seconds_of_children() - cpu_at_start - grading_cpu) / grading_cpu;
  }
}
BENCHMARK(class_throughput)->Arg(30)->Iterations(1)->UseManualTime()->Unit(benchmark::kSecond);

// Everyone hands in the same kernel, which is compiled once, with answers of their own.
void class_memory(benchmark::State& state) {
  const testing::ScratchCourse course({"01-fill"});
  const course::Lesson lesson = course::Course(course.root()).lesson("01");
  const std::string kernel = classes::solved(lesson, "").kernel;
  for (int64_t student = 0; student < state.range(0); ++student) {
    const std::string id = std::to_string(student);
    course.write("class/" + id + "/kernel.cu", kernel);
    course.write("class/" + id + "/answers.toml", classes::solved(lesson, id).answers);
  }
  for ([[maybe_unused]] auto iteration : state) {
    state.SetIterationTime(seconds_of(course, kGradeAndWatch, state));
    state.counters["peak_MB"] = peak_megabytes(course);
  }
}
BENCHMARK(class_memory)
    ->Arg(50)
    ->Arg(500)
    ->Iterations(1)
    ->UseManualTime()
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace warpschool
