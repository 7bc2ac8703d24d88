#pragma once

#include <warpschool/host.h>

#include <map>

#include "execution/sessions/session.h"

namespace warpschool::grading {

// The buffers of a case that the student's code gets in host memory.
class HostArrays {
 public:
  // Returns a number that stands for the array wherever a device buffer has its address.
  uint64_t add(const lesson::BufferRequest& request);
  // Null for any other number.
  std::vector<std::byte>* find(uint64_t address);
  // What changed counts as a kernel's work if `any_launch`. A blindfolded run tells whether it is.
  sessions::BufferContents read(uint64_t address, bool any_launch) const;

 private:
  struct Array {
    size_t element_size = 1;
    bool is_output = false;
    std::vector<std::byte> bytes;
  };

  std::map<uint64_t, Array> arrays_;
};

}  // namespace warpschool::grading
