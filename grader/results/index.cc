#include "results/index.h"

#include "results/say.h"

namespace warpschool::results {

Index index_in(Dim3 value, Dim3 size) {
  if (size.z > 1) return {value, 3};
  return {value, size.y > 1 ? 2U : 1U};
}

Phrase phrase_of(const Index& index) {
  return say<"index(x, y, z, axes)">(index.value.x, index.value.y, index.value.z, index.axes);
}

Phrase thread_name(const Index& block, const Index& thread) {
  return say<"who(block, thread)">(block, thread);
}

}  // namespace warpschool::results
