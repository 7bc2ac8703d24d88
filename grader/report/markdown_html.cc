#include <fmt/format.h>

#include <cctype>
#include <map>
#include <sstream>

#include "report/highlight.h"
#include "report/html.h"
#include "report/markdown.h"
#include "report/markdown_tree.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

std::string slug_of(const std::string& heading) {
  std::string slug;
  for (const char symbol : support::lowercase(heading)) {
    const auto byte = static_cast<unsigned char>(symbol);
    if (symbol == ' ') slug += '-';
    if (std::isalnum(byte) != 0 || byte >= 0x80 || symbol == '-' || symbol == '_') slug += symbol;
  }
  return slug;
}

void replace(cmark_node* node, cmark_node* other) {
  cmark_node_free(cmark_node_replace(node, other) != 0 ? node : other);
}

// A custom node is rendered as it is, while the document's own raw HTML never is.
cmark_node* html_node(cmark_node_type type, const std::string& html) {
  cmark_node* const node = cmark_node_new(type);
  cmark_node_set_on_enter(node, html.c_str());
  return node;
}

cmark_node* block_node(const std::string& html) { return html_node(CMARK_NODE_CUSTOM_BLOCK, html); }

bool is_heading(cmark_node* node) { return cmark_node_get_type(node) == CMARK_NODE_HEADING; }

void relink(cmark_node* root, const LinkResolver& resolve) {
  for (cmark_node* node : all_nodes_of(root)) {
    const char* const own = cmark_node_get_url(node);
    if (own == nullptr) continue;
    if (const std::optional<std::string> url = resolve(own)) {
      cmark_node_set_url(node, url->c_str());
    } else {
      unwrap(node);
    }
  }
}

// After relink, so that a figure whose image is missing keeps its text form.
void draw_figures(cmark_node* root) {
  for (const Figure& figure : figures_of(root)) {
    // A screen reader has the same words from the image.
    const std::string end =
        fmt::format(R"(<figcaption aria-hidden="true">{}</figcaption></figure>)",
                    escape_html(plain_text_of(figure.image)));
    cmark_node_insert_before(figure.paragraph, block_node("<figure>"));
    cmark_node_insert_after(figure.paragraph, block_node(end));
    if (figure.text_form == nullptr) continue;
    cmark_node_free(figure.lead);
    cmark_node_free(figure.text_form);
  }
}

// With a space after each block.
std::string shown_text_of(cmark_node* node) {
  const cmark_node_type type = cmark_node_get_type(node);
  if (type == CMARK_NODE_HTML_BLOCK) return visible_html_of(node) + " ";
  if (type == CMARK_NODE_HTML_INLINE) return visible_html_of(node);
  if (type == CMARK_NODE_LINEBREAK) return " ";
  std::string text = cmark_node_first_child(node) == nullptr ? plain_text_of(node) : "";
  for (cmark_node* child : children_of(node)) text += shown_text_of(child);
  // Or the cells of a table would read as one sentence.
  if (is_table(cmark_node_parent(cmark_node_parent(node))) && !text.empty()) return text + " · ";
  const bool is_inline = (type & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_INLINE;
  return is_inline ? text : text + " ";
}

void append_words(std::string& words, const std::string& text) {
  std::istringstream stream(text);
  for (std::string word; stream >> word;) words += words.empty() ? word : " " + word;
}

// Gives each heading its anchor.
Article outline(cmark_node* root) {
  Article article;
  std::map<std::string, int> uses;
  for (cmark_node* node : all_nodes_of(root)) {
    if (is_heading(node)) {
      Heading& heading = article.headings.emplace_back();
      heading.level = cmark_node_get_heading_level(node);
      heading.text = support::trim(shown_text_of(node));
      heading.anchor = slug_of(heading.text);
      if (const int earlier = uses[heading.anchor]++; earlier > 0) {
        heading.anchor += fmt::format("-{}", earlier);
      }
      cmark_node_prepend_child(node, html_node(CMARK_NODE_CUSTOM_INLINE,
                                               fmt::format(R"(<a id="{}"></a>)", heading.anchor)));
    } else if (cmark_node_parent(node) == root) {
      append_words(article.headings.empty() ? article.opening : article.headings.back().body,
                   shown_text_of(node));
    }
  }
  return article;
}

std::string code_block_html(cmark_node* node) {
  std::string html;
  for (const CodeLine& line : highlight(plain_text_of(node), language_of(node)))
    html += code_line_html(line) + "\n";
  return element("pre", "", element("code", "", html));
}

void set_code_and_raw_html(cmark_node* root) {
  for (cmark_node* node : all_nodes_of(root)) {
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_CODE_BLOCK) {
      replace(node, block_node(code_block_html(node)));
    } else if (type == CMARK_NODE_HTML_BLOCK) {
      replace(node, block_node(escape_html(visible_html_of(node))));
    } else if (type == CMARK_NODE_HTML_INLINE) {
      replace(node, text_node(visible_html_of(node)));
    }
  }
}

}  // namespace

Article markdown_html(std::string_view markdown, const LinkResolver& resolve) {
  const MarkdownTree tree(markdown);
  relink(tree.root(), resolve);
  draw_figures(tree.root());
  Article article = outline(tree.root());
  set_code_and_raw_html(tree.root());
  article.html = support::replace_all(
      support::replace_all(tree.html(), "<table>", R"(<div class="scroll"><table>)"), "</table>",
      "</table></div>");
  return article;
}

}  // namespace warpschool::report
