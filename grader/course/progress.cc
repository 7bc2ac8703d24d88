#include "course/progress.h"

#include <nlohmann/json.hpp>

#include "course/state_file.h"
#include "course/work_files.h"
#include "support/digest.h"
#include "support/encoding.h"

namespace warpschool::course {
namespace {

using Json = nlohmann::json;

using results::Language;

constexpr int kSchema = 1;

fs::path path_of(const Course& course) { return course.state_dir() / "progress.json"; }

fs::path settings_of(const Course& course) { return course.state_dir() / "settings.json"; }

// Triton's is optional, and a grader that does not know it keeps it as it is.
const char* table_of(Language language) {
  return language == Language::kCuda ? "lessons" : "triton_lessons";
}

std::map<Language, std::map<std::string, LessonProgress>> progress_in(const Json& json) {
  std::map<Language, std::map<std::string, LessonProgress>> lessons;
  for (const Language language : results::kLanguages) {
    if (language != Language::kCuda && !json.contains(table_of(language))) continue;
    for (const auto& [id, entry] : json.at(table_of(language)).get_ref<const Json::object_t&>()) {
      lessons[language][id] = {results::status_named(entry.value("status", "")),
                               entry.value("score", 0.0), entry.value("max_score", 0.0),
                               entry.value("work", ""), entry.value("hints", 0)};
    }
  }
  return lessons;
}

Json& entry_of(Json& json, Language language, const std::string& id) {
  json.emplace(table_of(Language::kCuda), Json::object());
  return json[table_of(language)][id];
}

Language language_of(const Course& course, const std::string& id) {
  return has_exercise({course.root(), id, course.language()}) ? course.language() : Language::kCuda;
}

Language language_in(const Json& settings) {
  return results::language_named(settings.value("language", "")).value_or(Language::kCuda);
}

}  // namespace

std::string work_digest(const std::string& kernel_bytes, const std::string& answers_bytes) {
  return support::digest_of(
      {support::decode_text(kernel_bytes), support::decode_text(answers_bytes)});
}

Progress::Progress(const Course& course) : course_(course) {
  read_state_file(path_of(course), kSchema,
                  [&](const Json& json) { lessons_ = progress_in(json); });
}

LessonProgress Progress::of(const std::string& id) const {
  const auto table = lessons_.find(language_of(course_, id));
  if (table == lessons_.end() || !table->second.contains(id)) return {};
  return table->second.at(id);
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
  for (const std::string& id : course_.required_ids()) {
    if (!is_finished(standing(id))) return id;
  }
  return std::nullopt;
}

void record_check(const Course& course, const results::Scorecard& card, const std::string& digest) {
  if (!card.score) return;
  update_state_file(path_of(course), kSchema, progress_in, [&](Json& json) {
    Json& entry = entry_of(json, card.language, card.lesson);
    entry["status"] = results::name_of(card.status);
    entry["score"] = *card.score;
    entry["max_score"] = card.max_score;
    entry["work"] = digest;
  });
}

void record_hints(const Course& course, const std::string& id, int hints) {
  update_state_file(path_of(course), kSchema, progress_in, [&](Json& json) {
    entry_of(json, language_of(course, id), id)["hints"] = hints;
  });
}

Language chosen_language(const Course& course) {
  Language language = Language::kCuda;
  read_state_file(settings_of(course), kSchema,
                  [&](const Json& json) { language = language_in(json); });
  return language;
}

void choose_language(const Course& course, Language language) {
  update_state_file(settings_of(course), kSchema, language_in,
                    [&](Json& json) { json["language"] = results::name_of(language); });
}

}  // namespace warpschool::course
