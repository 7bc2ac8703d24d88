#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simulator/runtime/settings.h"
#include "support/files.h"

namespace warpschool::sessions {

// The local and global variables of a program's host code, from its debug information. That is read
// with readelf when it is first needed. Without readelf, no variable is known.
class HostVariables {
 public:
  struct Variable {
    std::string name;
    protocol::Whereabouts::Area area = protocol::Whereabouts::kElsewhere;
    int64_t offset = 0;
    uint64_t size = 0;  // 0 if it is not known.
    uint64_t scope_start = 0;
    uint64_t scope_end = 0;
  };

  explicit HostVariables(fs::path binary) : binary_(std::move(binary)) {}

  std::optional<runtime::HostVariable> find(const protocol::Whereabouts& whereabouts);

 private:
  fs::path binary_;
  std::optional<std::vector<Variable>> variables_;
};

}  // namespace warpschool::sessions
