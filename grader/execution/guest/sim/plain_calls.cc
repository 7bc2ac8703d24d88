#include "execution/guest/sim/client.h"
#include "execution/guest/sim/exports.h"
#include "simulator/protocol/cuda_functions.h"

// One signature serves them all, so that the stand-in needs no toolkit's headers: a word that the
// caller did not pass holds whatever was in its register or on the stack, and is never used.
#define WARPSCHOOL_FORWARD_AS(name)                                                          \
  WARPSCHOOL_EXPORT int name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, \
                             Word i, Word j) {                                               \
    return forward(#name, {a, b, c, d, e, f, g, h, i, j});                                   \
  }
#define WARPSCHOOL_FORWARD(name) WARPSCHOOL_WITH_PER_THREAD_TWINS(WARPSCHOOL_FORWARD_AS, name)

namespace warpschool::guest {

WARPSCHOOL_PLAIN_CUDA_FUNCTIONS(WARPSCHOOL_FORWARD)

}  // namespace warpschool::guest
