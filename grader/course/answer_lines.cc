#include "course/answer_lines.h"

#include "course/toml.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

// Where the comment after a value begins, or the value's length.
size_t comment_start(std::string_view value) {
  char quote = 0;
  for (size_t at = 0; at < value.size(); ++at) {
    const bool opens = value[at] == '"' || (value[at] == '\'' && (at == 0 || value[0] == '['));
    if (quote == '"' && value[at] == '\\') {
      ++at;
    } else if (quote == 0 && value[at] == '#') {
      return at;
    } else if (quote == 0 ? opens : value[at] == quote) {
      quote = quote == 0 ? value[at] : '\0';
    }
  }
  return value.size();
}

// What closes a value that goes on past its first line; empty if it does not.
std::string pending_closer(std::string_view value) {
  for (const std::string_view quotes : {"\"\"\"", "'''"}) {
    if (value.starts_with(quotes))
      return std::string(value.find(quotes, 3) == std::string::npos ? quotes : "");
  }
  return value.starts_with('[') && value.find(']') == std::string::npos ? "]" : "";
}

// People write 10,000 and B and [c, a], and their editors curl the quotes.
std::string strict_value(const std::string& key, std::string_view value) {
  if (key == "format") return support::replace_all(support::fold_to_ascii(value), "\"", "");
  if (value.starts_with('"') && value.size() > 1 && value.ends_with('"')) return std::string(value);
  std::string folded = support::fold_to_ascii(value);
  const bool is_list = folded.starts_with('[') && folded.ends_with(']');
  if (is_list && folded.find_first_of("\"'") != std::string::npos) return folded;
  if (is_list && key == "measured_on_gpu") return folded;
  if (folded.starts_with('"') || folded.starts_with('\'')) return folded;
  return toml_string(is_list ? folded.substr(1, folded.size() - 2) : std::string(value));
}

void read_header(const std::string& folded, AnswerLine& entry) {
  const size_t close = folded.find(']');
  if (close == std::string::npos) return;
  entry.is_header = true;
  entry.table = support::lowercase(support::trim(std::string_view(folded).substr(1, close - 1)));
  entry.strict = "[" + entry.table + folded.substr(close);
}

}  // namespace

std::vector<AnswerLine> split_answer_lines(const std::string& text) {
  const std::vector<std::string> lines = support::split_lines(text);
  std::vector<AnswerLine> entries;
  for (size_t at = 0; at < lines.size(); ++at) {
    const std::string folded(support::trim(support::fold_to_ascii(lines[at])));
    entries.push_back({lines[at], folded, entries.empty() ? "" : entries.back().table});
    AnswerLine& entry = entries.back();
    if (folded.starts_with("```")) entry.strict.clear();  // Pasted along from a chat or a forum.
    if (folded.starts_with('[')) read_header(folded, entry);
    const std::string line =
        support::replace_all(support::replace_all(lines[at], "＝", "="), "\u00A0", " ");
    const size_t equals = line.find('=');
    if (folded.starts_with('[') || folded.starts_with('#') || equals == std::string::npos) continue;

    entry.key = support::lowercase(support::trim(support::fold_to_ascii(line.substr(0, equals))));
    const std::string_view value = support::trim(std::string_view(line).substr(equals + 1));
    const std::string closer = pending_closer(value);
    if (closer.empty() && !value.starts_with("\"\"\"") && !value.starts_with("'''")) {
      const size_t comment = comment_start(value);
      entry.comment = value.substr(comment);
      entry.strict =
          entry.key + " = " + strict_value(entry.key, support::trim(value.substr(0, comment)));
      continue;
    }
    entry.strict = entry.key + " = " + std::string(value);
    for (bool open = !closer.empty(); open && at + 1 < lines.size();
         open = lines[at].find(closer) == std::string::npos) {
      entry.text += "\n" + lines[++at];
      entry.strict += "\n" + lines[at];
    }
  }
  return entries;
}

}  // namespace warpschool::course
