#pragma once

#include <string>

namespace warpschool::study {

// Whether the terminal has a row for each line, and one for the cursor.
bool fits_on_screen(const std::string& text);

// Prints the text. On a terminal that is too short for it, that is through PAGER, else `less`.
void page(const std::string& text);

}  // namespace warpschool::study
