#include "course/run_records.h"

#include <nlohmann/json.hpp>

#include "course/state_file.h"
#include "support/errors.h"

namespace warpschool::course {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunRecord, lesson, gpu, size, median_ms, gb_per_s, tflops)

namespace {

constexpr int kRunSchema = 1;

std::vector<RunRecord> records_in(const nlohmann::json& json) { return json.at("runs"); }

}  // namespace

fs::path run_records_path(const fs::path& state_dir) { return state_dir / "runs.json"; }

void add_run_records(const fs::path& state_dir, const std::vector<RunRecord>& records) {
  if (records.empty()) return;
  update_state_file(run_records_path(state_dir), kRunSchema, records_in, [&](nlohmann::json& json) {
    for (const RunRecord& record : records) json["runs"].push_back(record);
  });
}

std::vector<RunRecord> load_run_records(const fs::path& state_dir) {
  std::vector<RunRecord> records;
  read_state_file(run_records_path(state_dir), kRunSchema,
                  [&](const nlohmann::json& json) { records = records_in(json); });
  return records;
}

std::vector<RunRecord> parse_run_records(const std::string& text) {
  try {
    return records_in(nlohmann::json::parse(text));
  } catch (const nlohmann::json::exception& error) {
    throw support::ToolError(std::string("the run records are damaged: ") + error.what());
  }
}

}  // namespace warpschool::course
