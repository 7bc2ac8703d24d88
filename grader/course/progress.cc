#include "course/progress.h"

#include <nlohmann/json.hpp>

#include "course/state_file.h"
#include "course/work_files.h"
#include "support/digest.h"
#include "support/encoding.h"

namespace warpschool::course {
namespace {

using Json = nlohmann::json;

constexpr int kSchema = 1;

fs::path path_of(const Course& course) { return course.state_dir() / "progress.json"; }

std::map<std::string, LessonProgress> lessons_in(const Json& json) {
  std::map<std::string, LessonProgress> lessons;
  for (const auto& [id, entry] : json.at("lessons").get_ref<const Json::object_t&>()) {
    lessons[id] = {results::status_named(entry.value("status", "")), entry.value("score", 0.0),
                   entry.value("max_score", 0.0), entry.value("work", ""), entry.value("hints", 0)};
  }
  return lessons;
}

}  // namespace

std::string work_digest(const std::string& kernel_bytes, const std::string& answers_bytes) {
  return support::digest_of(
      {support::decode_text(kernel_bytes), support::decode_text(answers_bytes)});
}

Progress::Progress(const Course& course) : course_(course) {
  read_state_file(path_of(course), kSchema, [&](const Json& json) { lessons_ = lessons_in(json); });
}

LessonProgress Progress::of(const std::string& id) const {
  return lessons_.contains(id) ? lessons_.at(id) : LessonProgress();
}

Standing Progress::standing(const std::string& id) const {
  const LessonProgress last = of(id);
  if (!last.status) return Standing::kNotStarted;
  if (last.status == results::Status::kFailed) return Standing::kFailed;
  const LessonPaths paths = course_.paths(id);
  const std::string now =
      work_digest(read_work(paths.kernel()).value_or(""), read_work(paths.answers()).value_or(""));
  if (now != last.work_digest) return Standing::kChanged;
  return last.status == results::Status::kPassed ? Standing::kPassed : Standing::kCodePassed;
}

std::optional<std::string> Progress::first_unfinished() const {
  for (const std::string& id : course_.lesson_ids()) {
    if (!is_finished(standing(id))) return id;
  }
  return std::nullopt;
}

void record_check(const Course& course, const results::Scorecard& card, const std::string& digest) {
  if (!card.score) return;
  update_state_file(path_of(course), kSchema, lessons_in, [&](Json& json) {
    Json& entry = json["lessons"][card.lesson];
    entry["status"] = results::name_of(card.status);
    entry["score"] = *card.score;
    entry["max_score"] = card.max_score;
    entry["work"] = digest;
  });
}

void record_hints(const Course& course, const std::string& id, int hints) {
  update_state_file(path_of(course), kSchema, lessons_in,
                    [&](Json& json) { json["lessons"][id]["hints"] = hints; });
}

}  // namespace warpschool::course
