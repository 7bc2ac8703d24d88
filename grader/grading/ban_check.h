#pragma once

#include <optional>
#include <vector>

#include "course/lesson.h"
#include "execution/toolchain/toolchain.h"

namespace warpschool::grading {

// One finding for each of the source's #include lines that leads to a banned header. Nothing if
// the source cannot be preprocessed.
std::optional<std::vector<results::Finding>> banned_headers(const course::Bans& bans,
                                                            const toolchain::Toolchain& toolchain,
                                                            const toolchain::Source& source,
                                                            const toolchain::CodeOptions& options);

// A banned function that the simulator lacks is the student's mistake all the same. If there is a
// breach, only the breaches are left, each with the lab's reason.
void settle_bans(const course::Bans& bans, std::vector<results::Finding>& findings);

}  // namespace warpschool::grading
