#include "testing/corpus_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "results/json.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/marks.h"
#include "testing/paths.h"

namespace warpschool::testing {

using results::Finding;
using results::FindingKind;

fs::path programs() { return source_dir() / "grader/testing/corpus"; }

Run run(const std::string& arguments, const fs::path& folder) {
  const support::ScratchFolder scratch;
  const fs::path report = scratch.path() / "report.json";
  return {
      run_shell(fmt::format("grader run --report {} {}", support::shell_word(report), arguments),
                folder),
      results::execution_from_json(support::read_file(report))};
}

Run run_on_any_cores(const std::string& arguments) {
  const Run alone = run("--jobs 1 " + arguments);
  Run together = run("--jobs 3 " + arguments);
  CHECK(together.exit_code == alone.exit_code);
  CHECK(together.out == alone.out);
  CHECK((together.execution.findings == alone.execution.findings));
  CHECK((together.execution.launches == alone.execution.launches));
  return together;
}

void for_each_program(const std::string& group, const std::vector<std::string>& prefixes,
                      const std::function<void(const fs::path&, const Run&)>& check) {
  size_t count = 0;
  for (const fs::path& file : fs::directory_iterator(programs() / group)) {
    const std::string name = file.filename();
    if (std::ranges::none_of(prefixes,
                             [&](const auto& start) { return name.starts_with(start); })) {
      continue;
    }
    INFO(name);
    const std::string path = fmt::format("{}/{}", group, name);
    // A script takes seconds to start.
    check(file, file.extension() == ".py" ? run(path) : run_on_any_cores(path));
    ++count;
  }
  CHECK(count > 0);
}

void check_correct(const fs::path& /*file*/, const Run& result) {
  INFO(result.err);
  CHECK(result.exit_code == 0);
  CHECK(result.out.ends_with("ok\n"));
}

void check_mistake(const fs::path& file, const Run& result) {
  const std::string name = file.filename();
  if (file.stem().extension() == ".good") return check_correct(file, result);
  INFO(result.err);
  const FindingKind kind = results::finding_kind_named(name.substr(0, name.find("__"))).value();
  const std::string source = support::read_file(file);
  const auto is_marked = [&](const Finding& finding, std::string_view mark) {
    const int slack = finding.kind == FindingKind::kTimeout ? 2 : 0;
    return std::ranges::any_of(marked_lines(source, mark),
                               [&](int line) { return std::abs(line - finding.line) <= slack; });
  };
  CHECK(result.exit_code == 1);
  bool found = false;
  for (const Finding& finding : result.execution.findings) {
    if (!finding.is_error()) continue;
    INFO(name_of(finding.kind) << " at line " << finding.line);
    const bool is_the_mistake = finding.kind == kind && is_marked(finding, "here");
    CHECK((is_the_mistake || is_marked(finding, name_of(finding.kind))));
    found |= is_the_mistake;
  }
  CHECK(found);
}

}  // namespace warpschool::testing
