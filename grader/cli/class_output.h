#pragma once

#include "results/class_summary.h"

namespace warpschool::cli {

// At most `most` of them, each as "student lesson: text".
void print_class_notes(const std::string& heading, const std::vector<results::ClassNote>& notes,
                       size_t most);

}  // namespace warpschool::cli
