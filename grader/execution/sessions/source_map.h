#pragma once

#include <map>
#include <string>
#include <vector>

#include "simulator/checks/checked_device.h"
#include "simulator/protocol/sim_messages.h"
#include "support/files.h"

namespace warpschool::sessions {

struct SourceLine {
  std::string file;  // As findings show it.
  int line = 0;
};

// Turns the stacks of host code into lines of the user's own files, with addr2line.
// Without that program, or without debug information, a stack has no lines.
class SourceMap {
 public:
  // Where `true_lines` is given, it translates the lines of the debug information.
  SourceMap(fs::path binary, std::vector<checks::SourceFile> sources,
            std::vector<int> true_lines = {})
      : binary_(std::move(binary)),
        sources_(std::move(sources)),
        true_lines_(std::move(true_lines)) {}

  // For code that is not compiled, and so has no binary: its guest says what each address means.
  void add(uint32_t address, SourceLine line) { lines_[address] = {std::move(line)}; }

  // Starts one process for all that is not known yet.
  void look_up(const std::vector<protocol::Stack>& stacks);

  // Innermost first, inlined calls included, of a stack that was looked up.
  std::vector<SourceLine> lines_of(const protocol::Stack& stack) const;

 private:
  void read_answer(const std::string& answer);

  fs::path binary_;
  std::vector<checks::SourceFile> sources_;
  std::vector<int> true_lines_;
  std::map<uint32_t, std::vector<SourceLine>> lines_;  // By address.
};

}  // namespace warpschool::sessions
