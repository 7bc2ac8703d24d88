#include "report/markdown_terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/markdown.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

void describe_figures(cmark_node* root) {
  for (const Figure& figure : figures_of(root)) {
    cmark_node_prepend_child(figure.paragraph, text_node("Figure: "));
    if (figure.text_form == nullptr) continue;
    unwrap(figure.image);
    // A longer lead says how to read the text form.
    if (plain_text_of(figure.lead) == "As text:") cmark_node_free(figure.lead);
  }
}

// Returns the terms that the links named, in words.
std::set<std::string> rewrite_links(cmark_node* root, const fs::path& folder) {
  std::set<std::string> terms;
  for (cmark_node* node : all_nodes_of(root)) {
    if (cmark_node_get_url(node) == nullptr) continue;
    const std::string url = cmark_node_get_url(node);
    const size_t hash = std::min(url.find('#'), url.size());
    if (hash == 0 || is_external(url)) continue;
    const fs::path file = (folder / url.substr(0, hash)).lexically_normal().relative_path();
    if (file == kGlossary && hash < url.size()) {
      terms.insert(support::replace_all(url.substr(hash + 1), "-", " "));
      unwrap(node);
    } else {
      cmark_node_set_url(node, (file.string() + url.substr(hash)).c_str());
    }
  }
  return terms;
}

}  // namespace

void adapt_for_terminal(cmark_node* root, const fs::path& folder) {
  describe_figures(root);
  const std::set<std::string> terms = rewrite_links(root, folder);
  if (terms.empty()) return;
  cmark_node* const note = cmark_node_new(CMARK_NODE_PARAGRAPH);
  cmark_node_append_child(
      note, text_node(fmt::format("The glossary, {}, defines these terms: {}.", kGlossary,
                                  support::join({terms.begin(), terms.end()}, ", "))));
  cmark_node_append_child(root, note);
}

}  // namespace warpschool::report
