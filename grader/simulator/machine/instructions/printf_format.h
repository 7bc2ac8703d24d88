#pragma once

#include <string>
#include <string_view>

#include "simulator/machine/launch.h"

namespace warpschool::machine {

// The memory that a thread's printf reads.
class PrintfSource {
 public:
  virtual ~PrintfSource() = default;
  virtual uint64_t value_at(Address address, uint32_t size) = 0;
  virtual std::string string_at(Address address, size_t longest) = 0;
};

struct Printed {
  std::string text;
  uint32_t arguments = 0;  // What printf returns on a GPU.
};

// The arguments lie one after another from `arguments`, each aligned to its size.
Printed format_printf(std::string_view format, Address arguments, PrintfSource& source);

}  // namespace warpschool::machine
