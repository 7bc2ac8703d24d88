#include "study/tools/recording.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "execution/sessions/sim_session.h"
#include "execution/sessions/worker.h"
#include "grading/code_check.h"
#include "results/arguments.h"
#include "results/json.h"
#include "simulator/checks/request_recorder.h"
#include "study/tools/listing.h"
#include "study/tools/triton_listing.h"

namespace warpschool::tools {
namespace {

using results::FindingKind;
using results::RecordedLaunch;
using sessions::TritonKernel;

constexpr size_t kMostLaunches = 16;  // Those of the findings' cases are kept in any event.
constexpr uint64_t kStepsOfEndlessCall = 2'000'000;

struct WantedCase {
  results::Params params;
  bool is_told_of = false;
  std::vector<results::Dim3> blocks;  // That its findings name.
};

// The findings' cases, the case that the check shows, and then the others that ran.
std::vector<WantedCase> cases_to_record(const course::Lesson& lesson,
                                        const results::Scorecard& card) {
  std::vector<WantedCase> cases;
  const auto add = [&](const results::Params& params, bool is_told_of) -> WantedCase& {
    const auto found = std::ranges::find(cases, params, &WantedCase::params);
    return found != cases.end() ? *found : cases.emplace_back(WantedCase{params, is_told_of});
  };
  for (const results::Finding& finding : card.code.findings) {
    const results::Params params = results::case_of(finding);
    if (params.empty()) continue;
    std::vector<results::Dim3>& blocks = add(params, true).blocks;
    if (finding.block) blocks.push_back(*finding.block);
    for (const results::Phrase& side : results::race_sides(finding))
      blocks.push_back(results::value_of_index(results::argument<results::Phrase>(side, "block")));
  }
  // None is shown if a ban stopped the first case.
  if (!card.code.shown_case.empty()) add(card.code.shown_case, true);
  const std::vector<course::Case> all = grading::cases_for(lesson, {.seed = card.seed});
  for (const results::CaseResult& test : card.code.cases) {
    const auto own = std::ranges::find(all, test.params, &course::Case::params);
    if (test.ran && test.fault != FindingKind::kTimeout && own != all.end() && !own->costly)
      add(test.params, false);
  }
  return cases;
}

class Rerun {
 public:
  Rerun(const Workbench& workbench, const results::Scorecard& card,
        const toolchain::Compiled& library, const fs::path& plugin)
      : card_(card),
        plugin_(plugin),
        options_{.library = library.file,
                 .source_name = workbench.subject.source.name,
                 .source_text = workbench.subject.source.text,
                 .instruction_limit = results::has_error(card.code.findings, FindingKind::kTimeout)
                                          ? kStepsOfEndlessCall
                                          : workbench.lesson.instruction_limit,
                 .record_accesses = true,
                 .observer = &recorder_,
                 .python = workbench.python,
                 .arch = workbench.lesson.arch,
                 .on_kernel = [this](const TritonKernel& kernel) {
                   compiled_[kernel.symbol] = kernel;
                 }} {}

  void record(const WantedCase& test) {
    if (!session_ || !session_->usable()) {
      session_.reset();
      session_ = sessions::open_sim_session(options_);
    }
    recorder_ = checks::RequestRecorder(test.blocks);
    const std::vector<results::Launch> counted =
        grading::run_case(plugin_, *session_, {test.params, card_.seed}).execution.launches;
    for (RecordedLaunch& recorded : recorder_.launches()) {
      if (recorded.number < counted.size() &&
          counted[recorded.number].symbol == recorded.launch.symbol) {
        recorded.launch = counted[recorded.number];
      }
      recorded.params = test.params;
      keep(std::move(recorded), test.is_told_of);
    }
  }

  std::string data() const {
    return results::dump({{"launches", results::recording_data(launches_)}, {"kernels", kernels_}});
  }

 private:
  // Triton numbers its kernels anew in each session, and compiles one for each kind of size.
  void keep(RecordedLaunch recorded, bool in_any_event) {
    const auto triton = compiled_.find(recorded.launch.symbol);
    if (triton != compiled_.end())
      recorded.launch.symbol = triton->second.name + " " + triton->second.settings;
    const size_t before = seen_.size();
    seen_.merge(checks::sights_of(recorded));
    if (!in_any_event && (seen_.size() == before || launches_.size() >= kMostLaunches)) return;
    if (triton != compiled_.end()) {
      const TritonKernel& kernel = triton->second;
      recorded.launch.symbol = std::to_string(kernels_.size());
      kernels_.push_back({kernel.name, kernel.settings, kernel.shared_bytes, kernel.ptx});
    }
    launches_.push_back(std::move(recorded));
  }

  const results::Scorecard& card_;
  grading::Plugin plugin_;
  checks::RequestRecorder recorder_;
  sessions::SimSessionOptions options_;
  std::unique_ptr<sessions::Session> session_;
  std::map<std::string, TritonKernel> compiled_;  // By symbol.
  std::set<std::string> seen_;
  std::vector<RecordedLaunch> launches_;
  nlohmann::json kernels_ = nlohmann::json::array();
};

}  // namespace

Recording record_run(const Workbench& workbench, const results::Scorecard& card) {
  const toolchain::Compiled library =
      workbench.python ? toolchain::Compiled() : workbench.compile_for_simulator().finish();
  const fs::path plugin = workbench.build_plugin();
  const nlohmann::json data = nlohmann::json::parse(sessions::run_in_worker([&] {
    Rerun rerun(workbench, card, library, plugin);
    for (const WantedCase& test : cases_to_record(workbench.lesson, card)) rerun.record(test);
    return rerun.data();
  }));
  const toolchain::Source shown{card.file, card.source};
  Recording recording{results::recording_from_json(data.at("launches"))};
  if (!workbench.python) recording.kernels = list_kernels(shown, library);
  for (const nlohmann::json& item : data.at("kernels")) {
    TritonKernel kernel;
    item.at(0).get_to(kernel.name);
    item.at(1).get_to(kernel.settings);
    item.at(2).get_to(kernel.shared_bytes);
    item.at(3).get_to(kernel.ptx);
    recording.kernels.push_back(list_triton_kernel(kernel, workbench.python.value(), shown));
    recording.kernels.back().symbol = std::to_string(recording.kernels.size() - 1);
  }
  return recording;
}

}  // namespace warpschool::tools
