#include <fmt/format.h>

#include "cli/context.h"
#include "cli/names.h"
#include "cli/tool_context.h"
#include "grading/code_check.h"
#include "report/listing_printer.h"
#include "study/tools/listing.h"
#include "study/tools/triton_listing.h"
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
         (arguments.words[0].ends_with(".cu") || arguments.words[0].ends_with(".py") ||
          fs::is_regular_file(arguments.words[0]));
}

tools::Subject subject_of(const course::Lesson& lesson, const Arguments& arguments) {
  const study::WorkChoice choice = work_choice_of(arguments);
  if (choice.solution) return tools::solution_subject(lesson);
  return tools::file_subject(choice.kernel.value_or(lesson.paths.kernel()));
}

// A file may include its neighbours and, inside a course, the supplied headers.
Target file_target(const Arguments& arguments, const fs::path& spare_cache) {
  if (arguments.has("solution")) throw support::UsageError("--solution needs a lesson, not a file");
  if (arguments.has("file")) throw support::UsageError("--file needs a lesson, not a file");
  const fs::path file = fs::absolute(arguments.words.front());
  if (results::language_of(file.string()) == results::Language::kTriton ||
      arguments.has("triton")) {
    throw support::UsageError(fmt::format(
        "Triton compiles a kernel for the arguments of a launch, so name the lesson whose cases "
        "launch it:\n{} ptx LESSON --file kernel.py",
        study::program_name()));
  }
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
    return (kernel.name + " " + kernel.settings).find(part) == std::string::npos;
  });
  if (!kernels.empty()) return;
  throw support::UsageError(
      names.empty()
          ? "the file has no kernel; a template becomes a kernel only where it is launched"
          : fmt::format("no kernel has `{}` in its name; there are: {}", part,
                        support::join(names, ", ")));
}

void print_listing(const results::Listing& listing, const Arguments& arguments) {
  fmt::print("{}", arguments.has("summary") ? report::listing_summary(listing)
                                            : report::listing_text(listing, study::output_style()));
}

const target::Target* arch_numbered(int64_t capability) {
  for (const char* const suffix : {"", "a"}) {
    if (const target::Target* arch = target::find(fmt::format("sm_{}{}", capability, suffix)))
      return arch;
  }
  throw support::UsageError(
      "Triton compiles a kernel when the simulator launches it, so --arch takes the number of one "
      "of " +
      target::names());
}

ExitCode show_triton(const course::Course& course, course::Lesson lesson,
                     const Arguments& arguments) {
  if (arguments.has("sass"))
    throw support::UsageError("--sass is only for CUDA; in Triton, see --stage");
  if (const auto capability = arguments.integer("arch")) lesson.arch = arch_numbered(*capability);
  tools::TritonListingRequest request{.cases = tools::cases_to_list(lesson, params_of(arguments))};
  if (arguments.has("stage")) request.stages = tools::stages_named(names_in(arguments, "stage"));
  const tools::Subject subject = subject_of(lesson, arguments);
  offer_triton(course, arguments);
  const toolchain::Toolchain toolchain(course.cache_dir());
  const toolchain::Python python = toolchain::find_python(course.cache_dir());
  tools::TritonListing found = tools::list_triton_kernels(
      {.lesson = lesson, .toolchain = toolchain, .subject = subject, .python = python}, request);
  if (!found.kernels.empty()) {
    keep_kernels(found.kernels, arguments.value("kernel").value_or(""));
    print_listing({subject.source.name, lesson.arch->capability, python.triton_version,
                   found.kernels, "Triton"},
                  arguments);
  }
  const bool is_empty = found.kernels.empty() && found.findings.empty();
  fmt::print("{}", remarks_text(found.findings,
                                is_empty ? std::vector<std::string>{"No case launched a kernel."}
                                         : std::vector<std::string>(),
                                subject.source));
  return is_empty || !found.findings.empty() ? ExitCode::kNotPassed : ExitCode::kPassed;
}

ExitCode show_cuda(Target target, const Arguments& arguments) {
  if (arguments.has("stage") || arguments.has("param"))
    throw support::UsageError("--stage and --param are only for Triton");
  const auto capability = arguments.integer("arch", gpu::kOldestCapability);
  if (capability) target.options.gpu = static_cast<int>(*capability);
  if (capability == target::kHopper.capability) target.options.arch = &target::kHopper;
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
  print_listing(listing, arguments);
  return ExitCode::kPassed;
}

ExitCode run(const Arguments& arguments) {
  if (names_a_file(arguments)) {
    const support::ScratchFolder spare_cache;
    return show_cuda(file_target(arguments, spare_cache.path()), arguments);
  }
  const course::Course course = learners_course(arguments);
  const course::Lesson lesson = lesson_of(course, arguments);
  if (lesson.is_triton()) return show_triton(course, lesson, arguments);
  return show_cuda(
      {subject_of(lesson, arguments).source, grading::code_options(lesson), course.cache_dir()},
      arguments);
}

const Registration kPtx({
    .name = "ptx",
    .audience = Audience::kTools,
    .words = "[LESSON | FILE]",
    .summary = "Show the instructions that each line of a kernel became",
    .options = {{"solution", "", "Show the lesson's solution instead"},
                {"file", "F", "Show this kernel of the lesson instead"},
                {"stage", "A,B", "In Triton: ttir, ttgir, llir, ptx (the default) or all"},
                {"param", "NAME=N", "In Triton: compile for one case, of this size"},
                {"sass", "", "Show the machine code too; needs nvdisasm or cuobjdump"},
                {"kernel", "TEXT", "Only the kernels with this in their name or settings"},
                {"summary", "", "Only the widths, registers and spills"},
                {"arch", "N", "Compile for sm_N instead of the simulated architecture"}},
    .examples = {"ptx 09", "ptx 10 --summary", "ptx 10 --triton --stage ttgir",
                 "ptx saxpy.cu --sass --arch 90"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
