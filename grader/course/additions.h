#pragma once

#include "course/own_code.h"

// What a student adds at file scope must have names of its own, so that given code and the
// supplied headers can find none of it.
namespace warpschool::course {

// The directive at `at` of an addition as it was written.
void check_added_directive(const Code& written, size_t at, const GivenNames& given,
                           std::vector<results::Finding>& refused);

void check_additions(const OwnedCode& owned, const GivenNames& given,
                     std::vector<results::Finding>& refused);

}  // namespace warpschool::course
