#pragma once

#include <functional>

#include "course/edit_rule.h"
#include "course/own_code.h"

// The part of the edit rule that is the same for every language.
namespace warpschool::course {

inline constexpr size_t kMostRefusals = 5;

// What a language makes of the code that a student wrote in the open slots.
using Judge = std::function<OwnCodeVerdict(const std::vector<Slot>&, const std::vector<Step>&)>;

// Aligns `code`, the tokens of `source`, with the starter: with the blanks as they are marked or,
// if that explains the file better, as whole statements. `compiled` is the file as it was written,
// and stands unless the judge rewrites it.
Edits best_reading(const MarkedSource& starter, const std::string& source, const Code& code,
                   const std::string& compiled, const Judge& judge);

}  // namespace warpschool::course
