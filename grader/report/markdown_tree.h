#pragma once

#include <cmark-gfm.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace warpschool::report {

// Owns a parsed document.
class MarkdownTree {
 public:
  explicit MarkdownTree(std::string_view markdown);

  cmark_node* root() const { return root_.get(); }
  std::string html() const;

 private:
  std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser_;
  std::unique_ptr<cmark_node, void (*)(cmark_node*)> root_;
};

std::vector<cmark_node*> children_of(cmark_node* node);

// The node and all below it, each after its children, so that a loop may replace any of them.
std::vector<cmark_node*> all_nodes_of(cmark_node* node);

// An image that is alone in its paragraph. Its text form, if it has one, is a block of code or a
// table that follows a paragraph which starts with "As text".
struct Figure {
  cmark_node* paragraph = nullptr;
  cmark_node* image = nullptr;
  cmark_node* lead = nullptr;  // "As text:".
  cmark_node* text_form = nullptr;
};

std::vector<Figure> figures_of(cmark_node* root);

bool is_table(cmark_node* node);

cmark_node* text_node(const std::string& text);

// Frees the node, and puts its children in its place.
void unwrap(cmark_node* node);

// Whether a link's URL has a scheme or a host, and so is no file of the course.
bool is_external(std::string_view url);

// The text of a node and all below it, with no markup.
std::string plain_text_of(cmark_node* node);

// The language that a block of code names.
std::string language_of(cmark_node* code_block);

// Of a raw HTML node: its text, or none if it is a comment.
std::string visible_html_of(cmark_node* node);

}  // namespace warpschool::report
