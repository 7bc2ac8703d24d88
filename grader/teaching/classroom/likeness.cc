#include "teaching/classroom/likeness.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "course/python/shape.h"
#include "course/starters.h"
#include "course/tokens.h"
#include "course/work_files.h"
#include "report/highlight.h"
#include "support/digest.h"
#include "support/text.h"

namespace warpschool::classroom {
namespace {

bool is_word(const std::string& token) {
  const unsigned char first = token.empty() ? ' ' : token[0];
  return std::isalpha(first) != 0 || first == '_' || first >= 0x80;
}

bool is_reserved(const std::string& word) {
  return word.starts_with("__") || word.starts_with("cuda") ||
         report::highlight(word, "cuda").at(0).at(0).syntax != report::Syntax::kPlain;
}

std::vector<std::string> words_and_symbols(const std::string& source) {
  std::vector<std::string> tokens;
  for (const course::Token& token : course::code_tokens(source)) {
    if (token.is_directive("include")) {
      // Each run is kept sorted, since formatters sort them.
      auto place = tokens.end();
      while (place != tokens.begin() && place[-1].starts_with("# include") &&
             place[-1] > token.text)
        --place;
      tokens.insert(place, token.text);
      continue;
    }
    tokens.push_back(token.parts.empty() ? token.text : "#");
    for (const course::Token& part : token.parts) tokens.push_back(part.text);
  }
  return tokens;
}

std::string starter_of(const course::Lesson& lesson) {
  return course::load_starters(lesson).current.exercise_text(lesson.id());
}

}  // namespace

std::string shape_of(const std::string& source, results::Language language) {
  if (language == results::Language::kTriton)
    return support::digest(course::python::shape_of(source));
  // A name stands for the order of its first use. One that is first used inside a function is
  // forgotten at its end, because two functions' `i` can be renamed apart.
  std::map<std::string, std::string> in_file;
  std::map<std::string, std::string> in_function;
  const std::vector<std::string> tokens = words_and_symbols(source);
  std::string shape;
  int depth = 0;
  bool in_type = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string& token = tokens[i];
    const std::string previous = i > 0 ? tokens[i - 1] : "";
    const std::string next = i + 1 < tokens.size() ? tokens[i + 1] : "";
    depth += token == "{" || token == "(" ? 1 : token == "}" || token == ")" ? -1 : 0;
    if (depth == 0 &&
        (token == "struct" || token == "enum" || token == "namespace" || token == "class"))
      in_type = true;
    if (depth == 0 && (token == "}" || token == ";" || token == ">")) in_type = false;
    if (depth == 0 && (token == "}" || token == ";")) in_function.clear();

    const bool is_member = previous == "." || previous == "->" || previous == "::";
    const bool follows_type = is_word(previous) && previous != "return" && previous != "else";
    const bool is_call = depth > 0 && next == "(" && !follows_type;
    const bool is_component = is_member && token.size() == 1 && token >= "w" && token <= "z";
    if (!is_word(token) || is_component) {
      shape += token;
    } else if (in_file.contains(token)) {
      shape += in_file.at(token);
    } else if (in_function.contains(token)) {
      shape += in_function.at(token);
    } else if (is_member || is_call || is_reserved(token)) {
      shape += token;  // The language's or a library's.
    } else if (depth == 0 || in_type) {
      shape += in_file.emplace(token, "@" + std::to_string(in_file.size())).first->second;
    } else {
      shape += in_function.emplace(token, "`" + std::to_string(in_function.size())).first->second;
    }
    shape += ' ';
  }
  return support::digest(shape);
}

void find_twins(ClassRecord& record, const FileStore& store, const course::Lesson& lesson) {
  std::map<std::string, std::vector<Student*>> by_shape;
  for (Student& student : record.students) student.work.at(lesson.id()).twins = 0;
  for (const results::Language language : results::kLanguages) {
    const course::LessonPaths paths{lesson.paths.root, lesson.id(), language};
    if (!course::has_exercise(paths)) continue;
    for (Student& student : record.students) {
      const std::string& kernel = student.work.at(lesson.id()).kernel_in(language);
      if (!kernel.empty())
        by_shape[shape_of(course::decode_kernel(store.get(kernel)), language)].push_back(&student);
    }
    const course::Starters starters = course::load_starters(course::load_lesson(paths));
    by_shape.erase(shape_of(starters.current.exercise_text(lesson.id()), language));
    for (const course::Starter& older : starters.older)
      by_shape.erase(shape_of(older.exercise_text(lesson.id()), language));
    by_shape.erase(shape_of("", language));
  }
  int sets = 0;
  for (const auto& [shape, students] : by_shape) {
    const Student* const first = students.front();
    const auto is_apart = [&](const Student* other) {
      return other != first && (other->group.empty() || other->group != first->group);
    };
    if (std::ranges::none_of(students, is_apart)) continue;
    // A student with work in both languages may join two sets.
    std::set<int> joined;
    for (const Student* student : students) joined.insert(student->work.at(lesson.id()).twins);
    joined.erase(0);
    const int set = joined.empty() ? ++sets : *joined.begin();
    for (Student& student : record.students) {
      int& twins = student.work.at(lesson.id()).twins;
      if (joined.contains(twins) || std::ranges::count(students, &student) > 0) twins = set;
    }
  }
}

fs::path write_for_detectors(const ClassFolder& folder, const ClassRecord& record,
                             const course::Lesson& lesson) {
  fs::path root = folder.root() / "compare" / (lesson.id() + (lesson.is_triton() ? "-triton" : ""));
  // Only ours: a detector's report may lie beside it.
  fs::remove_all(root / "submissions");
  // The detectors choose files by their ending, and do not know .cu.
  const char* const file = lesson.is_triton() ? "kernel.py" : "kernel.cpp";
  support::write_file(root / "base" / file, starter_of(lesson));
  const std::vector<std::string> names = record.file_names();
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string& kernel =
        record.students[i].work.at(lesson.id()).kernel_in(lesson.language());
    if (kernel.empty()) continue;
    support::write_file(root / "submissions" / names[i] / file,
                        course::decode_kernel(folder.store().get(kernel)));
  }
  return root;
}

}  // namespace warpschool::classroom
