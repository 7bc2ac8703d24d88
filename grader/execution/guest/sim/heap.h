#pragma once

#include <cstddef>

namespace warpschool::guest {

// How many bytes can be used from `pointer` on, if malloc or new has lately returned it. Else 0.
size_t heap_block_size(const void* pointer);

}  // namespace warpschool::guest
