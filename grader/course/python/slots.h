#pragma once

#include "course/slots.h"

// As course/slots.h, for a starter in Python.
namespace warpschool::course::python {

std::vector<Slot> slots_of(const MarkedSource& starter, Blanks blanks);
Code given_code(const MarkedSource& starter);
std::string with_additions(const MarkedSource& starter, const Fillings& additions);

}  // namespace warpschool::course::python
