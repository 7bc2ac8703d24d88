#include <fmt/format.h>

#include "cli/context.h"
#include "cli/tool_context.h"
#include "grading/code_check.h"
#include "report/listing_printer.h"
#include "study/tools/listing.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::cli {
namespace {

struct Target {
  toolchain::Source source;
  toolchain::CodeOptions options;
  fs::path cache;
};

bool names_a_file(const Arguments& arguments) {
  return arguments.words.size() == 1 &&
         (arguments.words[0].ends_with(".cu") || fs::is_regular_file(arguments.words[0]));
}

Target lesson_target(const Arguments& arguments) {
  const course::Course course = course_of(arguments);
  const course::Lesson lesson = lesson_of(course, arguments);
  const tools::Subject subject = arguments.has("solution")
                                     ? tools::solution_subject(lesson)
                                     : tools::file_subject(lesson.paths.kernel());
  return {subject.source, grading::code_options(lesson), course.cache_dir()};
}

// A file may include its neighbours and, inside a course, the supplied headers.
Target file_target(const Arguments& arguments, const fs::path& spare_cache) {
  if (arguments.has("solution")) throw support::UsageError("--solution goes with a lesson");
  const fs::path file = fs::absolute(arguments.words.front());
  Target target{
      tools::file_subject(file).source, {.include_folders = {file.parent_path()}}, spare_cache};
  try {
    const course::Course course = course_of(arguments);
    target.cache = course.cache_dir();
    const fs::path supplied = course::LessonPaths{course.root()}.include_dir();
    if (fs::is_directory(supplied)) target.options.include_folders.push_back(supplied);
  } catch (const support::UsageError&) {
    if (arguments.has("course")) throw;
  }
  return target;
}

void keep_kernels(std::vector<results::KernelListing>& kernels, const std::string& part) {
  std::vector<std::string> names;
  names.reserve(kernels.size());
  for (const results::KernelListing& kernel : kernels) names.push_back(kernel.name);
  std::erase_if(kernels, [&](const results::KernelListing& kernel) {
    return kernel.name.find(part) == std::string::npos;
  });
  if (!kernels.empty()) return;
  throw support::UsageError(
      names.empty() ? "the file has no kernel; a template becomes one only where it is launched"
                    : fmt::format("no kernel has `{}` in its name; there are: {}", part,
                                  support::join(names, ", ")));
}

ExitCode run(const Arguments& arguments) {
  const support::ScratchFolder spare_cache;
  Target target = names_a_file(arguments) ? file_target(arguments, spare_cache.path())
                                          : lesson_target(arguments);
  const auto capability = arguments.integer("arch", gpu::kOldestCapability);
  if (capability) target.options.gpu = static_cast<int>(*capability);
  const toolchain::Toolchain toolchain(target.cache);
  const toolchain::Compiled compiled = toolchain.cubin(target.source, target.options).finish();
  if (!compiled.succeeded()) {
    fmt::print("{}", remarks_text(compiled.findings, {}, target.source));
    return ExitCode::kNotPassed;
  }

  results::Listing listing{
      target.source.name, target.options.gpu.value_or(target.options.arch->capability),
      toolchain.toolkit().version, tools::list_kernels(target.source, compiled)};
  keep_kernels(listing.kernels, arguments.value("kernel").value_or(""));
  if (arguments.has("sass")) {
    tools::add_sass(listing.kernels, tools::disassemble(toolchain.toolkit(), compiled.file),
                    target.source, compiled);
  }
  fmt::print("{}", arguments.has("summary") ? report::listing_summary(listing)
                                            : report::listing_text(listing, study::output_style()));
  return ExitCode::kPassed;
}

const Registration kPtx({
    .name = "ptx",
    .audience = Audience::kTools,
    .words = "[LESSON | FILE]",
    .summary = "Show the instructions that each line of a kernel became",
    .options = {{"solution", "", "Show the lesson's solution instead"},
                {"sass", "", "Show the machine code too; needs nvdisasm or cuobjdump"},
                {"kernel", "TEXT", "Only the kernels with this in their name"},
                {"summary", "", "Only the widths, registers and spills"},
                {"arch", "N", "Compile for sm_N instead of the simulated architecture"}},
    .examples = {"ptx 09", "ptx 10 --summary", "ptx saxpy.cu --sass --arch 90"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
