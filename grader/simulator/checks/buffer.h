#pragma once

#include <string>

#include "simulator/checks/check.h"

namespace warpschool::checks {

// A region of memory, in the words of the program's author.
struct Buffer {
  std::string name;  // "out", or else a description: "argument 2 of add".
  bool is_named = false;
  std::string element_name;  // "float"; empty if only the size is known.
  uint32_t element_size = 1;
  machine::Address base = 0;
  uint64_t bytes = 0;

  // Rounded down, and negative before the start.
  int64_t index_of(machine::Address address) const;
  uint64_t count() const { return bytes / element_size; }

  Phrase extent() const;                // "10000 floats"
  Phrase element(int64_t index) const;  // "out[10000]"
};

Phrase phrase_of(const Buffer& buffer);

// The value of a kernel argument that has the size of a pointer.
std::optional<machine::Address> pointer_argument(const machine::LaunchRequest& request,
                                                 size_t index);

// Elements are as the buffer's label says, or the kernel's parameter, or else the access.
Buffer describe(const machine::LaunchContext& launch, const machine::Region& region,
                const machine::AccessStyle& style);

// As finding_at, with the buffer and the first lane's index.
Finding finding_about(const machine::LaunchContext& launch, FindingKind kind,
                      const machine::MemoryAccess& access, const Buffer& buffer);

// "first by block 39, thread 16, at out[10000]"
Phrase first_occurrence(const machine::LaunchContext& launch, const Finding& finding,
                        const Buffer& buffer);

}  // namespace warpschool::checks
