// Prints what a call returns and what it leaves as the last error, to compare with a GPU's answers.
#pragma once

#include <cstdio>

#define TRY(...)                                                                    \
  do {                                                                              \
    const cudaError_t answer = (__VA_ARGS__);                                       \
    const cudaError_t last = cudaGetLastError();                                    \
    std::printf("%s: %s, then %d\n", #__VA_ARGS__, cudaGetErrorName(answer), last); \
  } while (false)
#define LAUNCH(...) TRY((__VA_ARGS__, cudaPeekAtLastError()))
