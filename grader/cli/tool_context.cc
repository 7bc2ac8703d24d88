#include "cli/tool_context.h"

#include "cli/context.h"
#include "report/terminal.h"
#include "support/encoding.h"

namespace warpschool::cli {
namespace {

tools::Subject subject_of(const course::Lesson& lesson, const Arguments& arguments) {
  const study::WorkChoice choice = work_choice_of(arguments);
  if (choice.kernel) return tools::file_subject(*choice.kernel);
  return choice.solution ? tools::solution_subject(lesson) : tools::exercise_or_solution(lesson);
}

}  // namespace

ToolContext::ToolContext(const Arguments& arguments)
    : course_(learners_course(arguments)),
      lesson_(lesson_of(course_, arguments)),
      subject_(subject_of(lesson_, arguments)),
      toolchain_(course_.cache_dir()) {
  if (lesson_.is_triton()) offer_triton(course_, arguments);
  const grading::Backend backend = backend_of(arguments);
  needs_gpu_ = backend == grading::Backend::kGpu;
  if (needs_gpu_) search_.card = gpu::require_card();
  if (backend == grading::Backend::kAuto) search_ = gpu::find_card();
}

tools::Workbench ToolContext::workbench(const report::ProgressBar& bar) const {
  return {
      lesson_,
      toolchain_,
      subject_,
      search_.card,
      [&bar](size_t done, size_t total, const std::string& step) { bar.show(done, total, step); },
      grading::python_for(lesson_, course_.cache_dir())};
}

std::vector<std::string> ToolContext::notices() const {
  std::vector<std::string> notices;
  if (!subject_.notice.empty()) notices.push_back(subject_.notice);
  if (!search_.why_not.empty()) notices.push_back("Times need a GPU, and " + search_.why_not + ".");
  return notices;
}

ExitCode ToolContext::exit_code(const std::vector<results::Finding>& findings, bool timed) const {
  if (grading::only_unsupported(findings)) return ExitCode::kNotGraded;
  if (results::has_error(findings)) return ExitCode::kNotPassed;
  return needs_gpu_ && !timed ? ExitCode::kNotGraded : ExitCode::kPassed;
}

std::string remarks_text(const std::vector<results::Finding>& findings,
                         const std::vector<std::string>& notices, const toolchain::Source& source) {
  std::string text;
  for (const results::Finding& finding : findings) {
    const bool is_in_source = finding.file.empty() || finding.file == source.name;
    text += "\n" +
            report::render_finding(finding, is_in_source ? source.text : "", study::output_style());
  }
  if (!notices.empty()) text += "\n";
  for (const std::string& notice : notices)
    text += report::wrap(support::printable(notice), "note: ");
  return text;
}

}  // namespace warpschool::cli
