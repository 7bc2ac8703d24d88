#pragma once

#include <map>

#include "simulator/runtime/timeline.h"

namespace warpschool::runtime::blas {

struct Handle {
  StreamId stream = StreamId::kDefault;
  uint32_t scalars_on_device = 0;  // cublasPointerMode_t
  uint32_t math_mode = 0;          // These two are only kept.
  uint32_t atomics_mode = 0;
};

struct Handles {
  std::map<uint64_t, Handle> live;
  uint64_t created = 0;
};

}  // namespace warpschool::runtime::blas
