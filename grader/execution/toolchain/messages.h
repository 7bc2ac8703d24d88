#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "results/finding.h"

namespace warpschool::toolchain {

struct Place {
  std::string file;  // As the tool spelt it. Empty if it named none.
  int line = 0;
};

// One error or warning of nvcc's front end, the host compiler, ptxas, the assembler or the linker.
struct Message {
  results::Severity severity = results::Severity::kError;
  std::string text;
  Place place;
  int column = 0;
  std::vector<Place> context;      // The includes and instantiations that led there.
  std::vector<std::string> notes;  // "argument types are: (int, int)"
  std::string up_to_caret;  // The front end's echo of the line, through the marked character.
};

// Picks the messages out of all that a compile printed.
std::vector<Message> read_messages(std::string_view output);

}  // namespace warpschool::toolchain
