#include "teaching/authoring/secrets.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "course/hidden_cases.h"
#include "course/solution.h"
#include "course/starters.h"
#include "course/toml.h"
#include "support/encoding.h"
#include "teaching/authoring/shipping.h"

namespace warpschool::authoring {
namespace {

using Kind = Secret::Kind;

constexpr int kSecretsFormat = 1;
constexpr int kFewestFilledWords = 6;  // In a passage of a solution; the rest may be given code.
constexpr size_t kLabParts = 3;        // One part of a lab in so many gives it away.
constexpr int kLightestWhole = 16;     // The usual line for a thread's offset weighs 11.

bool matches(const std::vector<std::string>& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  });
}

// A lesson may give the code that an earlier one asked for.
bool is_starter_of_another(const std::string& path, const std::string& lesson) {
  return matches({"exercises/*/kernel.*", "lessons/*/starters/*"}, path) &&
         *std::next(fs::path(path).begin()) != lesson;
}

std::string keys_text(const course::Lesson& lesson) {
  const course::LessonPaths& paths = lesson.paths;
  const fs::path file = fs::exists(paths.keys()) ? paths.keys() : paths.published_keys();
  return support::decode_text(support::read_file_if_present(file).value_or(""));
}

}  // namespace

std::string describe(const Secret& secret) {
  constexpr std::array<const char*, 6> kNames = {"the solution",  "part of the solution",
                                                 "the last hint", "a model answer",
                                                 "the keys",      "the hidden cases"};
  return fmt::format("{} of {}", kNames.at(static_cast<size_t>(secret.kind)), secret.lesson);
}

Secrets::Secrets(const course::Course& course, const Edition& edition) {
  read_allowances(course.root() / kAllowancesFile);
  std::vector<course::Lesson> lessons;
  for (const std::string& id : course.lesson_ids()) {
    for (const course::LessonPaths& paths : course.exercises(id))
      add_given_text(lessons.emplace_back(course::load_lesson(paths)), edition);
  }
  for (const course::Lesson& lesson : lessons) {
    const std::string& id = lesson.id();
    if (const auto solution = course::load_solution(lesson)) add_solution(id, *solution);
    files_[lesson.paths.solution_kernel().lexically_relative(course.root())] = {id,
                                                                                Kind::kSolution};
    if (!lesson.is_triton()) add_hidden_cases(lesson.paths);
    if (edition.has_keys(id)) continue;
    files_["lessons/" + id + "/keys.toml"] = {id, Kind::kKeys};
    add_text({id, Kind::kKeys}, keys_text(lesson));
  }
}

void Secrets::read_allowances(const fs::path& file) {
  if (!fs::exists(file)) return;
  const course::TomlNode table = course::load_toml(file);
  table.require_format(kSecretsFormat);
  table.allow_only({"format", "allow"});
  for (const course::TomlNode& entry : table.array_at("allow")) {
    entry.allow_only({"files", "lessons", "only_fillings"});
    allowances_.push_back({entry.strings_at("files"), entry.strings_at("lessons"),
                           entry.boolean_or("only_fillings", true)});
    if (allowances_.back().files.empty() || allowances_.back().lessons.empty())
      entry.fail("give both `files` and `lessons`, as lists of patterns");
  }
}

void Secrets::add_given_text(const course::Lesson& lesson, const Edition& edition) {
  const auto give = [&](const std::string& source) {
    const TokenText text(source);
    for (const TokenText::Passage& passage : text.passages()) given_.insert(passage.hash);
  };
  const course::Starters starters = course::load_starters(lesson);
  give(without_comments(starters.current.source.plain(), lesson.language()));
  for (const course::Starter& older : starters.older)
    give(without_comments(older.source.plain(), lesson.language()));
  // A model answer may well quote its question, or the key.
  for (const course::Question& question : lesson.questions) {
    give(question.prompt.text);
    for (const auto& [letter, option] : question.options) give(option.text);
    for (const auto& [letter, reason] : question.reasons) give(reason.text);
  }
  if (edition.has_keys(lesson.id())) give(keys_text(lesson));
}

void Secrets::add_solution(const std::string& id, const course::Solution& solution) {
  std::string source;
  std::vector<bool> is_filled;
  for (const course::Span& span : solution.kernel.spans) {
    source += span.text + " ";
    is_filled.resize(source.size(), span.editable());
  }
  const TokenText code(without_comments(source, solution.kernel.language));
  wholes_.emplace_back(Secret{id, Kind::kSolution}, code);
  for (const TokenText::Passage& passage : code.passages()) {
    const auto filled = std::ranges::count_if(
        passage.words, [&](const TokenText::Word& word) { return is_filled[word.origin]; });
    if (filled >= kFewestFilledWords) add_passage({id, Kind::kFilling}, passage.hash);
  }
  if (solution.lab_starter) {
    add_lab_file(id, source, solution.kernel.language);
    for (const course::Variation& plain : solution.plain)
      add_lab_file(id, plain.applied_to(solution.kernel), solution.kernel.language);
  }
  const bool hint_is_code = code.line_of(TokenText(solution.hint)).has_value();
  add_text({id, hint_is_code ? Kind::kFilling : Kind::kHint}, solution.hint);
  for (const auto& [question, answer] : solution.model_answers)
    add_text({id, Kind::kModelAnswer}, answer.text);
}

void Secrets::add_lab_file(const std::string& id, const std::string& source,
                           results::Language language) {
  LabFile& file = lab_files_.emplace_back(LabFile{id});
  const TokenText code(without_comments(source, language));
  for (const TokenText::Passage& passage : code.passages()) {
    if (!given_.contains(passage.hash) &&
        lab_passages_[passage.hash].insert(lab_files_.size() - 1).second) {
      ++file.passages;
    }
  }
}

// Their tables look like any others, so only a whole copy tells.
void Secrets::add_hidden_cases(const course::LessonPaths& paths) {
  if (!fs::is_directory(paths.solution_dir())) return;
  const Secret secret{paths.id, Kind::kHiddenCases};
  for (const std::string& name : files_under(paths.solution_dir())) {
    if (!course::is_hidden_file("solutions/" + paths.id + "/" + name)) continue;
    has_hidden_cases_ = true;
    files_["lessons/" + paths.id + "/" + name] = secret;
    const TokenText text(support::decode_text(support::read_file(paths.solution_dir() / name)));
    if (text.weight() >= kLightestWhole) wholes_.emplace_back(secret, text);
  }
}

void Secrets::add_text(const Secret& secret, const std::string& source) {
  const TokenText text(source);
  for (const TokenText::Passage& passage : text.passages()) add_passage(secret, passage.hash);
  if (text.weight() >= kLightestWhole) wholes_.emplace_back(secret, text);
}

// The code in a hint counts as the filling that it is.
void Secrets::add_passage(const Secret& secret, size_t hash) {
  if (given_.contains(hash)) return;
  std::vector<Secret>& owners = passages_[hash];
  if (std::ranges::count(owners, secret.lesson, &Secret::lesson) == 0) owners.push_back(secret);
}

std::map<std::string, int> Secrets::labs_in(const std::vector<TokenText::Passage>& passages) const {
  std::map<size_t, std::pair<int, std::set<size_t>>> seen;  // By lab file: a line, and passages.
  for (const TokenText::Passage& passage : passages) {
    const auto files = lab_passages_.find(passage.hash);
    if (files == lab_passages_.end()) continue;
    for (const size_t file : files->second) {
      seen.try_emplace(file, passage.words[0].line, std::set<size_t>())
          .first->second.second.insert(passage.hash);
    }
  }
  std::map<std::string, int> labs;
  for (const auto& [file, part] : seen) {
    if (part.second.size() * kLabParts >= lab_files_[file].passages)
      labs.emplace(lab_files_[file].lesson, part.first);
  }
  return labs;
}

bool Secrets::is_allowed(const Secret& secret, const std::string& path) const {
  return is_starter_of_another(path, secret.lesson) ||
         std::ranges::any_of(allowances_, [&](const Allowance& allowance) {
           return (secret.kind == Kind::kFilling || !allowance.only_fillings) &&
                  matches(allowance.files, path) && matches(allowance.lessons, secret.lesson);
         });
}

std::map<Secret, int> Secrets::find_in(const std::string& path, const std::string& text) const {
  if (files_.contains(path)) return {{files_.at(path), 1}};
  std::map<Secret, int> found;
  std::vector<TokenText> views;
  views.emplace_back(text);
  views.emplace_back(without_comments(text, results::Language::kCuda));
  // A page may quote Python too.
  if (text.find("tl.") != std::string::npos)
    views.emplace_back(without_comments(text, results::Language::kTriton));
  const auto note = [&](const Secret& secret, int line) {
    int& first = found.try_emplace(secret, line).first->second;
    first = std::min(first, line);
  };
  for (const TokenText& view : views) {
    for (const auto& [secret, whole] : wholes_) {
      if (const std::optional<int> line = view.line_of(whole)) note(secret, *line);
    }
    const std::vector<TokenText::Passage> passages = view.passages();
    for (const auto& [lab, line] : labs_in(passages)) note({lab, Kind::kFilling}, line);
    for (const TokenText::Passage& passage : passages) {
      const auto owners = passages_.find(passage.hash);
      if (owners == passages_.end()) continue;
      for (const Secret& secret : owners->second) note(secret, passage.words[0].line);
    }
  }
  std::erase_if(found, [&](const auto& entry) { return is_allowed(entry.first, path); });
  return found;
}

}  // namespace warpschool::authoring
