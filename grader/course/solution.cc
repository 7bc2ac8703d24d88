#include "course/solution.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/language_tables.h"
#include "course/slots.h"
#include "course/toml_fields.h"
#include "course/work_files.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

constexpr int kSolutionFormat = 3;

Fillings fillings_in(const std::vector<TomlNode>& table, const MarkedSource& kernel) {
  Fillings fillings;
  for (const TomlNode& filling : table) {
    if (!kernel.has_span(filling.key))
      filling.fail(fmt::format("{} has no marked part named `{}`", kernel_file(kernel.language),
                               filling.key));
    fillings[filling.key] = support::trim(filling.string());
  }
  return fillings;
}

// One text goes before the first blank's function.
Fillings additions_in(const TomlNode& node, const MarkedSource& kernel) {
  if (node.type != TomlNode::Type::kTable) {
    return {{std::ranges::find_if(kernel.spans, &Span::editable)->name,
             std::string(support::trim(node.string()))}};
  }
  for (const TomlNode& addition : node.children) {
    const auto span = std::ranges::find(kernel.spans, addition.key, &Span::name);
    if (span == kernel.spans.end() || !span->editable())
      addition.fail(fmt::format("{} has no blank or repair named `{}`",
                                kernel_file(kernel.language), addition.key));
  }
  return fillings_in(node.children, kernel);
}

std::vector<std::string> replacements_in(const TomlNode& table) {
  std::vector<std::string> texts = table.strings_at("replace");
  if (texts.size() % 2 != 0)
    table.at("replace").fail("`replace` takes pairs: [\"old\", \"new\", ...]");
  for (size_t pair = 0; pair < texts.size(); pair += 2) {
    if (texts[pair].empty()) table.at("replace").fail("the text to replace is empty");
  }
  return texts;
}

// `replace = ["old", "new"]` edits whichever span holds the old text.
void apply_replacements(const TomlNode& table, const MarkedSource& kernel, Fillings& fill) {
  const std::vector<std::string> texts = replacements_in(table);
  for (size_t pair = 0; pair < texts.size(); pair += 2) {
    bool found = false;
    for (const Span& span : kernel.filled(fill).spans) {
      if (span.kind == SpanKind::kGiven || span.text.find(texts[pair]) == std::string::npos)
        continue;
      fill[span.name] = support::replace_all(span.text, texts[pair], texts[pair + 1]);
      found = true;
    }
    if (!found)
      table.at("replace").fail(fmt::format("no marked part of {} contains `{}`",
                                           kernel_file(kernel.language), texts[pair]));
  }
}

void fill_spans(const TomlNode& table, const MarkedSource& kernel, Variation& variation) {
  if (const TomlNode* file = table.find("file")) file->fail("only a lab takes whole files");
  variation.fill = fillings_in(table.table_at("fill"), kernel);
  apply_replacements(table, kernel, variation.fill);
  if (const TomlNode* add = table.find("add")) variation.add = additions_in(*add, kernel);
  if (variation.fill.empty() && variation.add.empty())
    table.fail("give `fill`, `replace` or `add`: this changes nothing");
}

std::string edited_file(const TomlNode& table, const Lesson& lesson, const MarkedSource& kernel) {
  if (const TomlNode* fill = table.find("fill"))
    fill->fail("a lab has no blanks to fill; give `replace`, `add` or `file`");
  const std::string name = table.string_or("file", lesson.paths.kernel().filename());
  const fs::path path = lesson.paths.solution_dir() / name;
  if (!fs::is_regular_file(path))
    table.at("file").fail(fmt::format("there is no file solutions/{}/{}", lesson.id(), name));
  std::string text = decode_kernel(support::read_file(path));
  const std::vector<std::string> texts = replacements_in(table);
  for (size_t pair = 0; pair < texts.size(); pair += 2) {
    if (text.find(texts[pair]) == std::string::npos)
      table.at("replace").fail(fmt::format("{} does not contain `{}`", name, texts[pair]));
    text = support::replace_all(text, texts[pair], texts[pair + 1]);
  }
  if (const TomlNode* add = table.find("add"))
    text = fmt::format("{}\n{}", support::trim(add->string()), text);
  if (text == kernel.plain()) table.fail("give `file`, `replace` or `add`: this changes nothing");
  return text;
}

Variation parse_variation(const TomlNode& table, const Lesson& lesson, const MarkedSource& kernel,
                          bool is_wrong) {
  table.allow_only(
      {"name", "fill", "replace", "add", "file", "kind", "says", "gpu", "mistake", "points"});
  Variation variation{.name = table.at("name").string(),
                      .says = table.string_or("says"),
                      .on_gpu = table.boolean_or("gpu", true),
                      .line = table.line};
  if (lesson.is_lab) {
    variation.whole_file = edited_file(table, lesson, kernel);
  } else {
    fill_spans(table, kernel, variation);
  }
  if (table.find("points") != nullptr) variation.points = points_in(table, "points", 0);
  if (is_wrong) {
    variation.mistake = table.string_or("mistake");
    variation.kind = results::finding_kind_named(table.at("kind").string());
    if (!variation.kind)
      table.at("kind").fail("`kind` must be a kind of finding, such as wrong-result");
  }
  return variation;
}

MarkedSource unmarked_source(const fs::path& path) {
  MarkedSource source = MarkedSource::parse(decode_kernel(support::read_file(path)), path.string());
  if (source.spans.size() > 1)
    throw FileError(path.string(), 1, "a lab is a whole file, so it has no marked parts");
  return source;
}

}  // namespace

std::string Variation::applied_to(const MarkedSource& kernel) const {
  return whole_file ? *whole_file : with_additions(kernel.filled(fill), add);
}

MarkedSource Solution::starter() const {
  if (lab_starter) return *lab_starter;
  Fillings fillings = bugs;
  for (const Span& span : kernel.spans) {
    if (span.kind == SpanKind::kBlank) fillings[span.name] = kUnfilled;
  }
  return kernel.filled(fillings);
}

std::optional<Solution> load_solution(const Lesson& lesson) {
  const fs::path path = lesson.paths.solution_kernel();
  const std::optional<std::string> kernel = support::read_file_if_present(path);
  if (!kernel) return std::nullopt;
  TomlNode file = load_toml(lesson.paths.solution_notes());
  file.require_format(kSolutionFormat);
  select_notes(file, lesson.language());
  file.allow_only({"format", "hint", "bugs", "model_answers", "wrong", "right", "plain"});

  Solution solution{MarkedSource::parse(decode_kernel(*kernel), path.string())};
  if (lesson.is_lab) {
    solution.kernel = unmarked_source(path);
    solution.lab_starter = unmarked_source(lesson.paths.lab_starter());
  } else if (std::ranges::none_of(solution.kernel.spans, &Span::editable)) {
    throw FileError(path.string(), 1,
                    lesson.is_triton()
                        ? "mark at least one part with a line `# [blank NAME]`"
                        : "mark at least one part with /*[blank NAME]*/ ... /*[end]*/");
  }
  solution.is_strict = file.number_or("format", 1) >= 2;
  solution.hint = support::trim(file.string_or("hint"));
  solution.bugs = fillings_in(file.table_at("bugs"), solution.kernel);
  for (const Span& span : solution.kernel.spans) {
    if ((span.kind == SpanKind::kRepair) != solution.bugs.contains(span.name)) {
      file.fail(fmt::format("[bugs] must have one entry for each repair, and no other: see `{}`",
                            span.name));
    }
  }
  for (const TomlNode& answer : file.table_at("model_answers")) {
    if (std::ranges::count(lesson.questions, answer.key, &Question::id) == 0) {
      answer.fail(fmt::format("lesson.toml has no question `{}`", answer.key));
    }
    solution.model_answers[answer.key] = formula_in(answer);
  }
  for (const TomlNode& table : file.array_at("wrong"))
    solution.wrong.push_back(parse_variation(table, lesson, solution.kernel, true));
  for (const TomlNode& table : file.array_at("right"))
    solution.right.push_back(parse_variation(table, lesson, solution.kernel, false));
  for (const TomlNode& table : file.array_at("plain")) {
    solution.plain.push_back(parse_variation(table, lesson, solution.kernel, false));
    if (!solution.plain.back().points) table.fail("give the `points` that it must earn");
  }
  return solution;
}

}  // namespace warpschool::course
