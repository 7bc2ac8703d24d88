#pragma once

#include "cli/command.h"
#include "results/class_summary.h"

namespace warpschool::cli {

inline const Option kEncoding = {
    "encoding", "NAME", "The encoding of files that are not UTF-8: GBK, CP437, CP1252 ..."};

inline constexpr const char* kTwinsHeading = "The same except for names, comments and layout";

// At most `most` of them, each as "student lesson: text".
void print_class_notes(const std::string& heading, const std::vector<results::ClassNote>& notes,
                       size_t most);

}  // namespace warpschool::cli
