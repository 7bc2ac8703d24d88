// cuBLAS. As in plain_calls.cc, one signature serves all its functions.
#include "execution/guest/sim/client.h"
#include "execution/guest/sim/exports.h"
#include "simulator/protocol/blas.h"

#define WARPSCHOOL_FORWARD(name)                                                                   \
  WARPSCHOOL_EXPORT int name(Word w0, Word w1, Word w2, Word w3, Word w4, Word w5, Word w6,        \
                             Word w7, Word w8, Word w9, Word w10, Word w11, Word w12, Word w13,    \
                             Word w14, Word w15, Word w16, Word w17, Word w18, Word w19, Word w20, \
                             Word w21, Word w22, Word w23) {                                       \
    const protocol::BlasWords words{w0,  w1,  w2,  w3,  w4,  w5,  w6,  w7,  w8,  w9,  w10, w11,    \
                                    w12, w13, w14, w15, w16, w17, w18, w19, w20, w21, w22, w23};   \
    return forward(#name, {word_of(&words)});                                                      \
  }

namespace warpschool::guest {

WARPSCHOOL_BLAS_FUNCTIONS(WARPSCHOOL_FORWARD)

// A program that looks a status up has noticed it.
WARPSCHOOL_EXPORT const char* cublasGetStatusName(protocol::BlasStatus status) {
  forward("cudaGetErrorName", {static_cast<Word>(status)});
  return name_of(status);
}
WARPSCHOOL_EXPORT const char* cublasGetStatusString(protocol::BlasStatus status) {
  forward("cudaGetErrorString", {static_cast<Word>(status)});
  return text_of(status);
}

}  // namespace warpschool::guest
