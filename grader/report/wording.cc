#include "report/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "report/wording/table.h"
#include "results/arguments.h"
#include "results/language.h"
#include "results/params.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using results::Phrase;
using results::Value;

const std::multimap<std::string_view, const Wording*>& rows() {
  static const auto kRows = [] {
    std::multimap<std::string_view, const Wording*> all;
    for (const auto table :
         {common_wordings, memory_wordings, thread_wordings, hopper_wordings, runtime_wordings,
          library_wordings, program_wordings, edit_wordings, python_edit_wordings, lesson_wordings,
          result_wordings, diagnosis_wordings, warp_wordings, python_wordings}) {
      for (const Wording& row : table()) all.emplace(row.id, &row);
    }
    return all;
  }();
  return kRows;
}

// Of the finding that is being worded. Its phrases nest, also through the tables' own functions.
thread_local results::Language language = results::Language::kCuda;

class Speaking {
 public:
  explicit Speaking(results::Language spoken) : before_(std::exchange(language, spoken)) {}
  Speaking(const Speaking&) = delete;
  Speaking& operator=(const Speaking&) = delete;
  ~Speaking() { language = before_; }

 private:
  results::Language before_;
};

const Wording& row_of(std::string_view id) {
  if (language == results::Language::kTriton) {
    const auto own = std::ranges::find(triton_wordings(), id, &Wording::id);
    if (own != triton_wordings().end()) return *own;
  }
  const auto found = rows().find(id);
  if (found == rows().end()) throw support::ToolError(fmt::format("`{}` has no wording", id));
  return *found->second;
}

// The first `wanted` that is outside all braces, or the end.
size_t find_outside_braces(std::string_view text, char wanted) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == wanted && depth == 0) return at;
    depth += text[at] == '{' ? 1 : text[at] == '}' ? -1 : 0;
  }
  return text.size();
}

bool is_set(const Value& value) {
  const auto test = [](const auto& held) {
    if constexpr (std::is_arithmetic_v<std::decay_t<decltype(held)>>) {
      return held != 0;
    } else {
      return !held.empty();
    }
  };
  return std::visit(test, value);
}

std::string formatted(const Value& value, std::string_view format) {
  const auto apply = [&](const auto& held) {
    return fmt::format(fmt::runtime(fmt::format("{{:{}}}", format)), held);
  };
  if (const auto* list = std::get_if<std::vector<Phrase>>(&value)) {
    std::vector<std::string> items;
    for (const Phrase& item : *list) items.push_back(worded(item));
    return support::join(items, format.empty() ? ", " : format);
  }
  if (const auto* real = std::get_if<double>(&value))
    return format.empty() ? results::format_number(*real) : apply(*real);
  if (const auto* nested = std::get_if<Phrase>(&value)) return apply(worded(*nested));
  if (const auto* text = std::get_if<std::string>(&value)) return apply(*text);
  if (const auto* negative = std::get_if<int64_t>(&value)) return apply(*negative);
  return apply(std::get<uint64_t>(value));
}

// Fills both branches, so that one example of a phrase tests all of its wording.
std::string chosen(bool first, std::string_view branches, const Phrase& phrase) {
  const size_t bar = find_outside_braces(branches, '|');
  const std::string yes = fill(branches.substr(0, bar), phrase);
  const std::string no = fill(branches.substr(std::min(bar + 1, branches.size())), phrase);
  return first ? yes : no;
}

// `field` is what stands between a pair of braces.
std::string fill_field(std::string_view field, const Phrase& phrase) {
  if (field.empty()) return "{}";
  const size_t sign = field.find_first_of(":*?=/");
  const Value& value = argument(phrase, field.substr(0, sign));
  if (sign == std::string_view::npos) return formatted(value, "");
  const std::string_view rest = field.substr(sign + 1);
  switch (field[sign]) {
    case '*':
      return support::counted(std::get<uint64_t>(value), fill(rest, phrase));
    case '?':
      return chosen(is_set(value), rest, phrase);
    case '=':
      return chosen(formatted(value, "") == rest.substr(0, rest.find('?')),
                    rest.substr(rest.find('?') + 1), phrase);
    case '/': {
      const auto& nested = std::get<Phrase>(value);
      return fill(row_of(fmt::format("{}/{}", nested.id, rest)).text, nested);
    }
    default:
      return formatted(value, rest);
  }
}

std::string nudge_in(const Phrase& phrase) {
  if (phrase.empty() || !phrase.stored.empty()) return "";
  std::string nudge = fill(row_of(phrase.id).nudge, phrase);
  for (const auto& [name, value] : phrase.arguments) {
    const auto* nested = std::get_if<Phrase>(&value);
    if (nudge.empty() && nested != nullptr) nudge = nudge_in(*nested);
  }
  return nudge;
}

}  // namespace

std::string fill(std::string_view text, const Phrase& phrase) {
  std::string filled;
  for (size_t open = 0; (open = text.find('{')) != std::string_view::npos;) {
    const std::string_view rest = text.substr(open + 1);
    const size_t close = find_outside_braces(rest, '}');
    filled.append(text.substr(0, open)).append(fill_field(rest.substr(0, close), phrase));
    text = rest.substr(close + 1);
  }
  return filled.append(text);
}

std::string worded(const Phrase& phrase) {
  if (phrase.empty() || !phrase.stored.empty()) return phrase.stored;
  const Wording& row = row_of(phrase.id);
  if (row.draw != nullptr) return row.draw(phrase);
  std::string text = fill(row.text, phrase);
  if (row.text.find('\v') != std::string_view::npos)
    std::ranges::replace(text, '\v', text.size() > kWidestNote ? '\n' : ' ');
  return text;
}

WordedFinding worded(const results::Finding& finding) {
  const Speaking speaking(results::language_of(finding.file));
  WordedFinding text{
      .message = worded(finding.message),
      .nudge = finding.nudge.empty() ? nudge_in(finding.message) : worded(finding.nudge)};
  for (const Phrase& note : finding.notes) {
    const std::string lines = worded(note);
    if (lines.empty() && language == results::Language::kTriton) continue;
    std::ranges::move(support::split(lines, '\n'), std::back_inserter(text.notes));
  }
  return text;
}

std::vector<std::string> wording_faults(const std::vector<Phrase>& phrases) {
  std::vector<std::string> faults;
  std::set<std::string_view> said;
  for (const Phrase& phrase : phrases) {
    said.insert(phrase.id);
    try {
      for (const char* file : {"kernel.cu", "kernel.py"})
        worded(results::Finding{.message = phrase, .file = file});
    } catch (const std::exception& error) {
      faults.push_back(fmt::format("{}: {}", phrase.id, error.what()));
    }
  }
  for (const Wording& row : triton_wordings()) {
    if (!rows().contains(row.id)) faults.push_back(fmt::format("{}: only Triton has it", row.id));
  }
  for (const auto& [id, row] : rows()) {
    const size_t slash = std::min(id.find('/'), id.size());
    if (rows().count(id) > 1) faults.push_back(fmt::format("{}: it has two rows", id));
    if (!said.contains(id.substr(0, slash)))
      faults.push_back(fmt::format("{}: nothing says it", id));
    if (slash == id.size()) continue;
    // An example of an enum has its first value, so "access.load/to" asks for "access.store/to".
    const std::string_view family = id.substr(0, id.find('.') + 1);
    for (const std::string_view other : said) {
      const std::string form = fmt::format("{}{}", other, id.substr(slash));
      if (!family.empty() && other.starts_with(family) && !rows().contains(form))
        faults.push_back(form + ": it has no row");
    }
  }
  return faults;
}

}  // namespace warpschool::report
