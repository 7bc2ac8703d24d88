#include "course/answers.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/answer_lines.h"
#include "course/toml.h"
#include "course/work_files.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

constexpr int kAnswersFormat = 1;
constexpr size_t kMostBytes = size_t{256} << 10;

std::vector<std::string> items_of(const TomlNode* node) {
  std::vector<std::string> items;
  if (node == nullptr) return items;
  for (const TomlNode& item :
       node->type == TomlNode::Type::kArray ? node->children : std::vector{*node}) {
    items.emplace_back(support::trim(item.string_or_number()));
  }
  std::erase(items, "");
  return items;
}

std::string typed(const TomlNode& table, std::string_view key) {
  return support::join(items_of(table.find(key)), " ");
}

std::string advice(const Question& question) {
  switch (question.kind) {
    case QuestionKind::kChoice:
      return "one letter";
    case QuestionKind::kChain:
      return "the letters of the true steps, from cause to effect: \"x y z\"";
    case QuestionKind::kText:
      return question.points > 0 ? "in your own words" : "in your own words; optional";
    default:
      return question.unit.empty() ? "a number" : fmt::format("a number ({})", question.unit);
  }
}

std::string id_in(const fs::path& path) {
  try {
    return parse_answer_sheet(read_work(path).value_or(""), "").student;
  } catch (const FileError&) {
    return "";  // Checking that lesson reports it.
  }
}

}  // namespace

AnswerSheet parse_answer_sheet(const std::string& bytes, const std::string& file) {
  if (bytes.size() > kMostBytes) {
    throw FileError(file, 1,
                    fmt::format("the file is too large: the limit is {} bytes", kMostBytes));
  }
  std::string strict;
  for (const AnswerLine& line : split_answer_lines(support::decode_text(bytes)))
    strict += line.strict + "\n";
  const TomlNode root = parse_toml(strict, file);
  root.require_format(kAnswersFormat);

  AnswerSheet sheet;
  sheet.student = support::trim(support::fold_to_ascii(typed(root, "student")));
  for (const TomlNode& table : root.children) {
    if (table.key == "format" || table.key == "student") continue;
    if (table.type != TomlNode::Type::kTable) {
      table.fail(fmt::format(
          "`{}` is outside every question; an answer goes under its heading, such as [q1]",
          table.key));
    }
    if (table.key == "writeup") {
      table.allow_only({"text", "measured_on_gpu"});
      sheet.writeup = typed(table, "text");
      sheet.measured_on_gpu = items_of(table.find("measured_on_gpu"));
    } else {
      table.allow_only({"answer", "because"});
      sheet.answers[table.key] = {typed(table, "answer"), typed(table, "because")};
    }
  }
  return sheet;
}

std::string blank_answer_sheet(const Lesson& lesson) {
  std::string text = fmt::format(
      "# Your answers for {0}. Edit them here, or run `./grade quiz {0}`.\n"
      "# `./grade show {0} --questions` prints the questions with your own numbers.\n"
      "format = {1}\n"
      "student = \"\"  # set with `./grade id VALUE`, before you answer\n",
      lesson.id(), kAnswersFormat);
  for (const Question& question : lesson.questions) {
    text += fmt::format("\n[{}]\nanswer = \"\"  # {}\n", question.id, advice(question));
    if (!question.reasons.empty()) text += "because = \"\"  # one letter\n";
  }
  return text +
         "\n# Optional. List a figure, such as \"2950 GB/s\", only if the grader measured it on a "
         "GPU.\n"
         "[writeup]\ntext = \"\"\nmeasured_on_gpu = []\n";
}

bool is_untouched_answer_sheet(const std::string& text) {
  return std::ranges::all_of(split_answer_lines(text), [](const AnswerLine& line) {
    return line.key.empty() || line.key == "format" || line.strict.ends_with("= \"\"") ||
           line.strict.ends_with("= []");
  });
}

std::string with_answer_value(const std::string& bytes, const std::string& file,
                              const std::string& table, const std::string& key,
                              const std::string& value) {
  parse_answer_sheet(bytes, file);
  std::vector<AnswerLine> lines = split_answer_lines(support::decode_text(bytes));
  const std::string assignment = key + " = " + toml_string(value);
  const auto existing = std::ranges::find_if(
      lines, [&](const AnswerLine& line) { return line.table == table && line.key == key; });
  const auto header = std::ranges::find_if(
      lines, [&](const AnswerLine& line) { return line.is_header && line.table == table; });
  if (existing != lines.end()) {
    existing->text = existing->comment.empty() ? assignment : assignment + "  " + existing->comment;
  } else if (table.empty()) {
    lines.insert(lines.begin(), {assignment});
  } else if (header != lines.end()) {
    lines.insert(header + 1, {assignment});
  } else {
    lines.push_back({fmt::format("\n[{}]\n{}", table, assignment)});
  }
  std::string text;
  for (const AnswerLine& line : lines) text += line.text + "\n";
  return text;
}

std::string student_id(const Course& course, const std::string& lesson_id) {
  std::string id = lesson_id.empty() ? "" : id_in(course.paths(lesson_id).answers());
  for (const std::string& other : course.lesson_ids()) {
    if (id.empty()) id = id_in(LessonPaths{course.root(), other}.answers());
  }
  return id;
}

void set_student_id(const Course& course, const std::string& id) {
  std::map<fs::path, std::string> changed;
  for (const std::string& lesson : course.lesson_ids()) {
    const fs::path path = course.paths(lesson).answers();
    const std::optional<std::string> bytes = read_work(path);
    if (!bytes || (id_in(path) == id && !id.empty())) continue;
    changed[path] = with_answer_value(*bytes, shown_path(path), "", "student", id);
  }
  for (const auto& [path, text] : changed) save_work(course, path, text);
}

}  // namespace warpschool::course
