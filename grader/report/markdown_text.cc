#include <cmark-gfm-core-extensions.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "report/highlight.h"
#include "report/markdown.h"
#include "report/markdown_terminal.h"
#include "report/markdown_tree.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using Lines = std::vector<std::string>;

constexpr size_t kColumnGap = 2;
constexpr size_t kLeastWidth = 20;

Lines wrapped(const std::string& text, size_t width) {
  return support::split_lines(wrap(text, "", width));
}

std::string padded(const std::string& text, size_t width, bool to_right) {
  const std::string space(width - std::min(width, display_width(text)), ' ');
  return to_right ? space + text : text + space;
}

size_t longest_word(const std::string& text) {
  size_t longest = 0;
  for (const std::string& word : support::split(text, ' ')) {
    longest = std::max(longest, display_width(word));
  }
  return longest;
}

// Narrows the widest columns until the table fits. Nothing if it cannot without breaking a word.
std::optional<std::vector<size_t>> column_widths(const std::vector<Lines>& rows, size_t room) {
  const size_t columns = rows.front().size();
  std::vector<size_t> widths(columns);
  std::vector<size_t> least(columns);
  for (const Lines& row : rows) {
    for (size_t i = 0; i < columns; ++i) {
      widths[i] = std::max(widths[i], display_width(row[i]));
      least[i] = std::max(least[i], longest_word(row[i]));
    }
  }
  for (size_t total = std::accumulate(widths.begin(), widths.end(), kColumnGap * (columns - 1));
       total > room; --total) {
    std::optional<size_t> widest;
    for (size_t i = 0; i < columns; ++i) {
      if (widths[i] > least[i] && (!widest || widths[i] > widths[*widest])) widest = i;
    }
    if (!widest) return std::nullopt;
    --widths[*widest];
  }
  return widths;
}

Lines table_row(const Lines& cells, const std::vector<size_t>& widths, const uint8_t* alignments) {
  std::vector<Lines> columns;
  size_t height = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    columns.push_back(wrapped(cells[i], widths[i]));
    height = std::max(height, columns.back().size());
  }
  Lines lines(height);
  for (size_t i = 0; i < cells.size(); ++i) {
    columns[i].resize(height);
    for (size_t y = 0; y < height; ++y) {
      lines[y] +=
          padded(columns[i][y], widths[i], alignments[i] == 'r') + std::string(kColumnGap, ' ');
    }
  }
  return lines;
}

// For a table that is too wide: each row as a list of "heading: cell".
Lines table_as_records(const std::vector<Lines>& rows, size_t width) {
  Lines lines;
  for (size_t row = 1; row < rows.size(); ++row) {
    if (row > 1) lines.emplace_back();
    for (size_t i = 0; i < rows[row].size(); ++i) {
      std::ranges::move(wrapped(rows[0][i] + ": " + rows[row][i], width),
                        std::back_inserter(lines));
    }
  }
  return lines;
}

Lines indented(Lines lines, const std::string& first, const std::string& others) {
  for (size_t i = 0; i < lines.size(); ++i) lines[i].insert(0, i == 0 ? first : others);
  return lines;
}

size_t narrowed(size_t width, size_t by) { return std::max(kLeastWidth + by, width) - by; }

class TextRenderer {
 public:
  explicit TextRenderer(const Style& style) : style_(style) {}

  Lines blocks(cmark_node* parent, size_t width, bool tight = false) const {
    Lines lines;
    for (cmark_node* child : children_of(parent)) {
      Lines more = block(child, width);
      if (!tight && !lines.empty() && !more.empty()) lines.emplace_back();
      std::ranges::move(more, std::back_inserter(lines));
    }
    return lines;
  }

 private:
  // Word by word, so that a line can break anywhere.
  std::string paint(std::optional<Tone> tone, const std::string& text) const {
    if (!tone) return text;
    Lines words = support::split(text, ' ');
    for (std::string& word : words) word = style_.paint(*tone, word);
    return support::join(words, " ");
  }

  std::string inlines(cmark_node* parent, std::optional<Tone> tone = std::nullopt) const {
    std::string text;
    for (cmark_node* child : children_of(parent)) text += span(child, tone);
    return text;
  }

  std::string span(cmark_node* node, std::optional<Tone> tone) const {
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_TEXT:
      case CMARK_NODE_SOFTBREAK:
        return paint(tone, plain_text_of(node));
      case CMARK_NODE_LINEBREAK:
        return "\n";
      case CMARK_NODE_HTML_INLINE:
        return support::replace_all(visible_html_of(node), "\n", " ");
      case CMARK_NODE_CODE:
        return style_.colour ? paint(Tone::kAccent, plain_text_of(node))
                             : "`" + plain_text_of(node) + "`";
      case CMARK_NODE_EMPH:
      case CMARK_NODE_STRONG:
        return inlines(node, Tone::kStrong);
      case CMARK_NODE_LINK:
      case CMARK_NODE_IMAGE:
        return inlines(node, tone) + link_target(node);
      default:
        return inlines(node, tone);
    }
  }

  std::string link_target(cmark_node* link) const {
    const std::string url = cmark_node_get_url(link);
    if (url.starts_with('#') || url == plain_text_of(link)) return "";
    return " " + paint(Tone::kFaint, "(" + url + ")");
  }

  Lines block(cmark_node* node, size_t width) const {
    if (is_table(node)) return table(node, width);
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_HEADING:
        return heading(node, width);
      case CMARK_NODE_CODE_BLOCK:
        return code(node, width);
      case CMARK_NODE_LIST:
        return list(node, width);
      case CMARK_NODE_BLOCK_QUOTE: {
        const std::string bar = style_.paint(Tone::kFaint, "| ");
        return indented(blocks(node, narrowed(width, 2)), bar, bar);
      }
      case CMARK_NODE_THEMATIC_BREAK:
        return {style_.paint(Tone::kFaint, std::string(width, '-'))};
      case CMARK_NODE_HTML_BLOCK:
        return support::split_lines(visible_html_of(node));
      default:
        return wrapped(inlines(node), width);
    }
  }

  Lines heading(cmark_node* node, size_t width) const {
    Lines lines = wrapped(inlines(node, Tone::kStrong), width);
    const int level = cmark_node_get_heading_level(node);
    if (level <= 2 && !lines.empty()) {
      const std::string rule(display_width(lines.front()), level == 1 ? '=' : '-');
      lines.push_back(style_.paint(Tone::kAccent, rule));
    }
    return lines;
  }

  // Code is never wrapped, and gives up its indent where that makes it fit.
  Lines code(cmark_node* node, size_t width) const {
    constexpr size_t kIndent = 4;
    Lines lines;
    size_t widest = 0;
    for (const CodeLine& line : highlight(cmark_node_get_literal(node), language_of(node))) {
      lines.push_back(code_line_text(line, style_));
      widest = std::max(widest, display_width(lines.back()));
    }
    const std::string indent(std::min(kIndent, width - std::min(width, widest)), ' ');
    return indented(lines, indent, indent);
  }

  Lines list(cmark_node* node, size_t width) const {
    const bool ordered = cmark_node_get_list_type(node) == CMARK_ORDERED_LIST;
    const bool tight = cmark_node_get_list_tight(node) != 0;
    int number = cmark_node_get_list_start(node);
    Lines lines;
    for (cmark_node* item : children_of(node)) {
      const std::string mark = ordered ? fmt::format("{:>2}. ", number++) : "  - ";
      if (!tight && !lines.empty()) lines.emplace_back();
      std::ranges::move(indented(blocks(item, narrowed(width, mark.size()), tight), mark,
                                 std::string(mark.size(), ' ')),
                        std::back_inserter(lines));
    }
    return lines;
  }

  Lines table(cmark_node* node, size_t width) const {
    std::vector<Lines> rows;
    for (cmark_node* row : children_of(node)) {
      const auto tone = rows.empty() ? std::optional(Tone::kStrong) : std::nullopt;
      Lines& cells = rows.emplace_back();
      for (cmark_node* cell : children_of(row)) cells.push_back(inlines(cell, tone));
      cells.resize(rows.front().size());
    }
    const std::optional<std::vector<size_t>> widths = column_widths(rows, width - 2);
    if (!widths) return indented(table_as_records(rows, width - 2), "  ", "  ");
    Lines rule;
    for (const size_t each : *widths) rule.push_back(paint(Tone::kFaint, std::string(each, '-')));
    rows.insert(rows.begin() + 1, rule);
    Lines lines;
    for (const Lines& row : rows) {
      std::ranges::move(table_row(row, *widths, cmark_gfm_extensions_get_table_alignments(node)),
                        std::back_inserter(lines));
    }
    return indented(lines, "  ", "  ");
  }

  const Style& style_;
};

}  // namespace

std::string markdown_text(std::string_view markdown, const Style& style, const fs::path& folder) {
  const MarkdownTree tree(markdown);
  adapt_for_terminal(tree.root(), folder);
  std::string text;
  for (const std::string& line : TextRenderer(style).blocks(tree.root(), kTerminalWidth)) {
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace warpschool::report
