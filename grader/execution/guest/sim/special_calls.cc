// The functions that take a struct, or return something other than an error.
#include <array>
#include <fstream>
#include <optional>
#include <string>
#include <utility>

#include "execution/guest/sim/client.h"
#include "execution/guest/sim/exports.h"
#include "simulator/protocol/cuda_error.h"

namespace warpschool::guest {

struct Dim3 {
  unsigned x, y, z;
};

struct Extent {
  Word width, height, depth;
};

struct PitchedPointer {
  Word pointer, pitch, width, height;
};

namespace {

// What stands between <<< and >>>.
struct Configuration {
  Dim3 grid, block;
  Word shared_bytes, stream;
  protocol::Stack stack;
};

// They nest when the argument of one launch makes another.
thread_local std::array<Configuration, 8> configurations;
thread_local size_t configuration_count = 0;
// By the time of the launch itself, the innermost line of the user's is the kernel's definition.
thread_local std::optional<protocol::Stack> launch_site;

int launch(std::string_view function, Word kernel, Dim3 grid, Dim3 block, Word arguments,
           Word shared_bytes, Word stream) {
  const std::optional<protocol::Stack> site = std::exchange(launch_site, std::nullopt);
  return forward(
      function,
      {kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, arguments, shared_bytes, stream},
      site ? *site : capture_stack());
}

}  // namespace

// A module's handle is the address of its image, and a kernel's is that of its host function.
WARPSCHOOL_EXPORT void* __cudaRegisterFatBinary(void* image) {
  set_user_module(image);
  forward("__cudaRegisterFatBinary", {word_of(image)});
  return image;
}
WARPSCHOOL_EXPORT void __cudaRegisterFatBinaryEnd(void* /*module*/) {}
WARPSCHOOL_EXPORT void __cudaUnregisterFatBinary(void* /*module*/) {}
WARPSCHOOL_EXPORT char __cudaInitModule(void* /*module*/) { return 1; }
WARPSCHOOL_EXPORT int __cudaGetKernel(Word* kernel, Word function) {
  *kernel = function;
  return 0;
}

WARPSCHOOL_EXPORT unsigned __cudaPushCallConfiguration(Dim3 grid, Dim3 block, Word shared_bytes,
                                                       Word stream) {
  if (configuration_count == configurations.size()) return 1;
  configurations[configuration_count++] = {grid, block, shared_bytes, stream, capture_stack()};
  return 0;
}

WARPSCHOOL_EXPORT int __cudaPopCallConfiguration(Dim3* grid, Dim3* block, Word* shared_bytes,
                                                 Word* stream) {
  if (configuration_count == 0) return forward("__cudaPopCallConfiguration", {});
  const Configuration& top = configurations[--configuration_count];
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  launch_site = top.stack;
  return 0;
}

#define WARPSCHOOL_LAUNCH(name)                                                               \
  WARPSCHOOL_EXPORT int name(Word kernel, Dim3 grid, Dim3 block, Word arguments, Word shared, \
                             Word stream) {                                                   \
    return launch(#name, kernel, grid, block, arguments, shared, stream);                     \
  }

WARPSCHOOL_WITH_PER_THREAD_TWINS(WARPSCHOOL_LAUNCH, __cudaLaunchKernel)
WARPSCHOOL_WITH_PER_THREAD_TWINS(WARPSCHOOL_LAUNCH, cudaLaunchKernel)
WARPSCHOOL_WITH_PER_THREAD_TWINS(WARPSCHOOL_LAUNCH, cudaLaunchCooperativeKernel)

// The grader hears of these because a program that looks an error up has noticed it.
WARPSCHOOL_EXPORT const char* cudaGetErrorName(protocol::CudaError error) {
  forward("cudaGetErrorName", {static_cast<Word>(error)});
  return name_of(error);
}
WARPSCHOOL_EXPORT const char* cudaGetErrorString(protocol::CudaError error) {
  forward("cudaGetErrorString", {static_cast<Word>(error)});
  return text_of(error);
}

WARPSCHOOL_EXPORT int cudaMalloc3D(Word result, Extent extent) {
  return forward("cudaMalloc3D", {result, extent.width, extent.height, extent.depth});
}

#define WARPSCHOOL_MEMSET_3D(name)                                                              \
  WARPSCHOOL_EXPORT int name(PitchedPointer to, Word value, Extent extent, Word stream) {       \
    return forward(#name, {to.pointer, to.pitch, to.height, value, extent.width, extent.height, \
                           extent.depth, stream});                                              \
  }

WARPSCHOOL_WITH_PER_THREAD_TWINS(WARPSCHOOL_MEMSET_3D, cudaMemset3D)
WARPSCHOOL_WITH_PER_THREAD_TWINS(WARPSCHOOL_MEMSET_3D, cudaMemset3DAsync)

// The file is written here, with the program's own rights.
WARPSCHOOL_EXPORT int cudaGraphDebugDotPrint(Word graph, const char* path, unsigned /*flags*/) {
  constexpr int kOperatingSystemError = 304;
  std::string text(size_t{1} << 20, '\0');
  const int error =
      forward("cudaGraphDebugDotPrint", {graph, word_of(text.data()), text.size() - 1});
  if (error != 0) return error;
  return (std::ofstream(path) << text.c_str()).flush() ? 0 : kOperatingSystemError;
}

}  // namespace warpschool::guest
