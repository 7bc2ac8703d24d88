#include "report/markdown_tree.h"

#include <cmark-gfm-core-extensions.h>

#include <cctype>
#include <cstdlib>

#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

// Not "As textbooks write it:", nor another figure whose description starts with those words.
bool leads_a_text_form(cmark_node* paragraph) {
  constexpr std::string_view kWords = "As text";
  cmark_node* const first = cmark_node_first_child(paragraph);
  if (cmark_node_get_type(first) != CMARK_NODE_TEXT) return false;
  const std::string text = plain_text_of(first);
  return text.starts_with(kWords) &&
         std::isalnum(static_cast<unsigned char>(text[kWords.size()])) == 0;
}

}  // namespace

MarkdownTree::MarkdownTree(std::string_view markdown)
    : parser_(cmark_parser_new(CMARK_OPT_DEFAULT), cmark_parser_free),
      root_(nullptr, cmark_node_free) {
  cmark_gfm_core_extensions_ensure_registered();
  for (const char* name : {"table", "strikethrough", "autolink"}) {
    cmark_parser_attach_syntax_extension(parser_.get(), cmark_find_syntax_extension(name));
  }
  const std::string text = support::printable(support::decode_text(markdown));
  cmark_parser_feed(parser_.get(), text.data(), text.size());
  root_.reset(cmark_parser_finish(parser_.get()));
}

std::string MarkdownTree::html() const {
  const std::unique_ptr<char, void (*)(void*)> html(
      cmark_render_html(root(), CMARK_OPT_DEFAULT, nullptr), std::free);
  return html.get();
}

std::vector<cmark_node*> children_of(cmark_node* node) {
  std::vector<cmark_node*> children;
  for (cmark_node* child = cmark_node_first_child(node); child != nullptr;
       child = cmark_node_next(child)) {
    children.push_back(child);
  }
  return children;
}

std::vector<cmark_node*> all_nodes_of(cmark_node* node) {
  std::vector<cmark_node*> nodes;
  for (cmark_node* child : children_of(node)) {
    const std::vector<cmark_node*> below = all_nodes_of(child);
    nodes.insert(nodes.end(), below.begin(), below.end());
  }
  nodes.push_back(node);
  return nodes;
}

std::vector<Figure> figures_of(cmark_node* root) {
  // cmark takes a null node, and gives it no type and no neighbour.
  const auto is = [](cmark_node* node, cmark_node_type type) {
    return cmark_node_get_type(node) == type;
  };
  std::vector<Figure> figures;
  for (cmark_node* node : all_nodes_of(root)) {
    cmark_node* const paragraph = cmark_node_parent(node);
    if (!is(node, CMARK_NODE_IMAGE) || !is(paragraph, CMARK_NODE_PARAGRAPH) ||
        children_of(paragraph).size() > 1)
      continue;
    cmark_node* const lead = cmark_node_next(paragraph);
    cmark_node* const block = cmark_node_next(lead);
    const bool has_text_form = is(lead, CMARK_NODE_PARAGRAPH) && leads_a_text_form(lead) &&
                               (is(block, CMARK_NODE_CODE_BLOCK) || is_table(block));
    figures.push_back(has_text_form ? Figure{paragraph, node, lead, block}
                                    : Figure{paragraph, node});
  }
  return figures;
}

bool is_table(cmark_node* node) {
  return std::string_view(cmark_node_get_type_string(node)) == "table";
}

cmark_node* text_node(const std::string& text) {
  cmark_node* const node = cmark_node_new(CMARK_NODE_TEXT);
  cmark_node_set_literal(node, text.c_str());
  return node;
}

void unwrap(cmark_node* node) {
  for (cmark_node* child : children_of(node)) cmark_node_insert_before(node, child);
  cmark_node_free(node);
}

bool is_external(std::string_view url) {
  const size_t mark = url.find_first_of(":/#");
  return url.starts_with("//") || (mark != std::string_view::npos && url[mark] == ':');
}

std::string plain_text_of(cmark_node* node) {
  if (const char* const literal = cmark_node_get_literal(node)) return literal;
  if (cmark_node_get_type(node) == CMARK_NODE_SOFTBREAK) return " ";
  std::string text;
  for (cmark_node* child : children_of(node)) text += plain_text_of(child);
  return text;
}

std::string language_of(cmark_node* code_block) {
  const std::string_view info = cmark_node_get_fence_info(code_block);
  return support::lowercase(info.substr(0, info.find(' ')));
}

std::string visible_html_of(cmark_node* node) {
  const std::string_view html = support::trim(cmark_node_get_literal(node));
  return html.starts_with("<!--") ? "" : std::string(html);
}

}  // namespace warpschool::report
