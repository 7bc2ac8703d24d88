#include "course/starters.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "course/answers.h"
#include "course/declarations.h"
#include "course/given_names.h"
#include "course/python/statements.h"
#include "course/slots.h"
#include "course/solution.h"
#include "course/whole_file.h"
#include "course/work_files.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

fs::path path_of(const Lesson& lesson, size_t version) {
  return lesson.paths.starters_dir() /
         fmt::format("v{}.{}", version, lesson.is_triton() ? "py.in" : "cu");
}

std::string stamp_opening(const std::string& lesson_id, const MarkedSource& starter) {
  return fmt::format("{} Starter {}, version ", starter.is_python() ? "#" : "//", lesson_id);
}

// 0 if there is no stamp.
int64_t stamped_version(const std::string& source, const std::string& opening) {
  const size_t stamp = source.rfind(opening);
  if (stamp == std::string::npos) return 0;
  const size_t digits = stamp + opening.size();
  return support::parse_integer(source.substr(digits, source.find('.', digits) - digits))
      .value_or(0);
}

bool has_editable(const MarkedSource& source, const std::string& name) {
  return std::ranges::any_of(
      source.spans, [&](const Span& span) { return span.editable() && span.name == name; });
}

// Any function of the file that is no kernel may be an entry, and only its arguments' count tells.
std::map<std::string, std::string> python_entries_of(const Code& code) {
  std::map<std::string, std::string> entries;
  for (size_t at = 0, before = kNowhere; at < code.size();
       before = std::exchange(at, python::statement_end(code, at))) {
    if (!code.is(at, "def") || code.is(before, "@")) continue;
    std::string& arguments = entries[code[at + 1].text] = "(";
    for (size_t next = at + 3; next < code.after(at + 2); next = code.after(next))
      arguments += code.is(next, ",") ? "," : "";
  }
  return entries;
}

// The types of each `extern "C"` function, by its name.
std::map<std::string, std::string> entries_of(const MarkedSource& starter) {
  const Code code = given_code(starter);
  if (starter.is_python()) return python_entries_of(code);
  std::map<std::string, std::string> entries;
  for (size_t at = 0; at < code.size(); ++at) {
    if (!code.is(at, "\"C\"")) continue;
    size_t open = at;
    while (open < code.size() && !code.is(open, "( {")) ++open;
    std::string& types = entries[code[open - 1].text];
    for (; at < code.after(open); ++at) {
      if (!code[at].is_word() || !code.is(at + 1, ", )")) types += code[at].text + " ";
    }
  }
  return entries;
}

std::vector<Starter> recorded_starters(const Lesson& lesson) {
  std::vector<Starter> starters;
  while (const auto text = support::read_file_if_present(path_of(lesson, starters.size() + 1))) {
    const size_t version = starters.size() + 1;
    starters.push_back(
        {static_cast<int>(version),
         MarkedSource::parse(decode_kernel(*text), path_of(lesson, version).string())});
  }
  return starters;
}

// Work on either is work on the other: they differ in comments, layout or bugs at most.
bool interchangeable(const MarkedSource& first, const MarkedSource& second) {
  return std::ranges::equal(
      slots_of(first), slots_of(second), [](const Slot& left, const Slot& right) {
        return left.kind == right.kind && left.token.text == right.token.text &&
               (left.span == nullptr ||
                (left.span->name == right.span->name && left.span->kind == right.span->kind));
      });
}

// A span that has a new name in the same place is still the same span.
void follow_renamed_spans(std::vector<Starter>& older, const Starter& current) {
  for (size_t version = 0; version < older.size(); ++version) {
    const MarkedSource before = older[version].source;
    const MarkedSource& after = (version + 1 < older.size() ? older[version + 1] : current).source;
    if (!std::ranges::equal(before.spans, after.spans, {}, &Span::kind, &Span::kind)) continue;
    for (size_t at = 0; at < before.spans.size(); ++at) {
      const std::string &old_name = before.spans[at].name, &new_name = after.spans[at].name;
      if (after.has_span(old_name) || before.has_span(new_name)) continue;
      for (size_t earlier = 0; earlier <= version; ++earlier) {
        for (Span& span : older[earlier].source.spans) {
          if (span.name == old_name) span.name = new_name;
        }
      }
    }
  }
}

std::set<std::string> given_words(const MarkedSource& starter) {
  const Code code = given_code(starter);
  std::set<std::string> words;
  for (const Token& token : code.tokens()) {
    if (token.is_word() && !is_keyword(token.text) && !is_cuda_name(token.text))
      words.insert(token.text);
  }
  return words;
}

// Whether the student's code uses a name that `origin` gives, and `current` no longer does.
bool uses_lost_name(const Fillings& code, const MarkedSource& origin, const MarkedSource& current) {
  const std::set<std::string> before = given_words(origin), now = given_words(current);
  const auto is_lost = [&](const Token& token) {
    return before.contains(token.text) && !now.contains(token.text);
  };
  return std::ranges::any_of(code, [&](const auto& filling) {
    return std::ranges::any_of(code_tokens(filling.second, origin.language), [&](const Token& one) {
      return is_lost(one) || std::ranges::any_of(one.parts, is_lost);
    });
  });
}

bool same_code(const std::string& first, const std::string& second, results::Language language) {
  return std::ranges::equal(code_tokens(first, language), code_tokens(second, language), {},
                            &Token::text, &Token::text);
}

}  // namespace

std::string Starter::exercise_text(const std::string& lesson_id, const Fillings& additions) const {
  return fmt::format("{}{}{}{}.\n", with_additions(source, additions),
                     source.is_python() ? "\n\n" : "\n", stamp_opening(lesson_id, source), version);
}

Edits Starters::compare(const Starter& starter, const std::string& source) const {
  if (is_lab) return read_whole_file(source, paths.language);
  return compare_with_starter(starter.source, source, paths.include_dir());
}

const Starter& Starters::origin_of(const std::string& source) const {
  const int64_t stamped = stamped_version(source, stamp_opening(paths.id, current.source));
  if (older.empty() && stamped <= current.version) return current;
  if (is_lab && stamped <= current.version) {
    // The version of a lab matters only where the work still has an older one's entries.
    const auto origin = std::ranges::find(older, stamped, &Starter::version);
    const bool is_outdated = origin != older.end() && source.size() <= kMostKernelBytes &&
                             !entries_new_since(*origin).empty() &&
                             !entries_new_since({0, {{{.text = source}}, paths.language}}).empty();
    return is_outdated ? *origin : current;
  }
  std::vector<const Starter*> candidates = {&current};
  for (auto starter = older.rbegin(); starter != older.rend(); ++starter)
    candidates.push_back(&*starter);
  // A blank can swallow code that an older starter gave, so its stamp counts for more than a match.
  std::ranges::stable_partition(
      candidates, [&](const Starter* starter) { return starter->version == stamped; });
  for (const Starter* starter : candidates) {
    if (!is_lab && compare(*starter, source).follow_the_rule()) return *starter;
  }
  if (stamped > current.version) {
    throw support::ToolError(fmt::format(
        "the work was done on version {} of the starter, and this course has only {}; update it",
        stamped, current.version));
  }
  return *candidates.front();
}

bool Starters::is_untouched(const std::string& source) const {
  const auto is_source = [&](const Starter& starter) {
    return same_code(starter.exercise_text(paths.id), source, paths.language);
  };
  return source.size() <= kMostKernelBytes &&
         (is_source(current) || std::ranges::any_of(older, is_source));
}

std::optional<std::string> Starters::moved_forward(const std::string& source) const {
  const Starter& origin = origin_of(source);
  if (&origin == &current || is_lab) return std::nullopt;
  const Edits edits = compare(origin, source);
  if (!edits.follow_the_rule() || edits.rewritten) return std::nullopt;
  Fillings kept, additions;
  std::string waiting;  // Additions whose span is gone go with the next one.
  const auto take_additions = [&](const std::string& name) {
    if (edits.additions.contains(name))
      waiting += (waiting.empty() ? "" : "\n") + edits.additions.at(name);
  };
  for (const Span& span : origin.source.spans) {
    if (!span.editable()) continue;
    take_additions(span.name);
    if (!has_editable(current.source, span.name)) continue;
    const std::string& filling = edits.fillings.at(span.name);
    if (!same_code(span.text, filling, paths.language)) kept[span.name] = filling;
    if (!waiting.empty()) additions[span.name] = std::exchange(waiting, "");
  }
  take_additions("");
  if (!waiting.empty()) additions[""] = waiting;
  std::string moved =
      Starter{current.version, current.source.filled(kept)}.exercise_text(paths.id, additions);
  // Work that a move would break stays where it is, for as long as the cases can call it there.
  const bool breaks = uses_lost_name(kept, origin.source, current.source) ||
                      uses_lost_name(additions, origin.source, current.source) ||
                      !compare(current, moved).follow_the_rule();
  if (breaks && entries_new_since(origin).empty()) return std::nullopt;
  return moved;
}

std::vector<std::string> Starters::spans_new_since(const Starter& starter) const {
  std::vector<std::string> names;
  for (const Span& span : current.source.spans) {
    if (span.editable() && !has_editable(starter.source, span.name)) names.push_back(span.name);
  }
  return names;
}

std::vector<std::string> Starters::entries_new_since(const Starter& starter) const {
  std::map<std::string, std::string> before = entries_of(starter.source);
  std::vector<std::string> names;
  for (const auto& [name, types] : entries_of(current.source)) {
    if (before[name] != types) names.push_back(name);
  }
  return names;
}

Starters load_starters(const Lesson& lesson) {
  Starters starters{
      .paths = lesson.paths, .older = recorded_starters(lesson), .is_lab = lesson.is_lab};
  std::vector<Starter>& recorded = starters.older;
  const std::optional<Solution> solution = load_solution(lesson);
  if (!solution && recorded.empty()) {
    throw support::ToolError(fmt::format("lesson {} has neither {} nor {}", lesson.id(),
                                         lesson.paths.solution_kernel().string(),
                                         path_of(lesson, 1).string()));
  }
  const MarkedSource newest = solution ? solution->starter() : recorded.back().source;
  starters.recorded = !recorded.empty() && recorded.back().source.spans == newest.spans;
  if (!recorded.empty() && interchangeable(recorded.back().source, newest)) recorded.pop_back();
  starters.current = {static_cast<int>(recorded.size()) + 1, newest};
  follow_renamed_spans(starters.older, starters.current);
  return starters;
}

bool has_work(const Lesson& lesson) {
  const std::optional<std::string> kernel = read_work(lesson.paths.kernel());
  return kernel && std::ranges::none_of(recorded_starters(lesson), [&](const Starter& starter) {
           return starter.exercise_text(lesson.id()) == decode_kernel(*kernel);
         });
}

void regenerate_exercises(const Course& course, const std::string& id) {
  for (const LessonPaths& paths : course.exercises(id)) regenerate_exercise(load_lesson(paths));
}

void regenerate_exercise(const Lesson& lesson) {
  const Starters starters = load_starters(lesson);
  if (!has_work(lesson))
    support::write_file_atomically(lesson.paths.kernel(),
                                   starters.current.exercise_text(lesson.id()));
  support::write_file_atomically(path_of(lesson, static_cast<size_t>(starters.current.version)),
                                 starters.current.source.with_marks());

  const std::optional<std::string> answers = read_work(lesson.paths.answers());
  // The languages share it, and it has CUDA's words.
  if (!answers ||
      (!lesson.is_triton() && is_untouched_answer_sheet(support::decode_text(*answers)))) {
    support::write_file_atomically(lesson.paths.answers(), blank_answer_sheet(lesson));
  }
}

}  // namespace warpschool::course
