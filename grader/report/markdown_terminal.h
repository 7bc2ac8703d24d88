#pragma once

#include "report/markdown_tree.h"
#include "support/files.h"

namespace warpschool::report {

// Rewrites what a terminal cannot draw or follow: figures and links. See markdown_text.
void adapt_for_terminal(cmark_node* root, const fs::path& folder);

}  // namespace warpschool::report
