#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "simulator/runtime/context.h"

namespace warpschool::runtime {

enum class Needs : uint8_t {
  kDevice,  // Fails once a kernel is known to have faulted.
  kNothing,
  kDriver,       // As kNothing, and its error is the driver's: cudaGetLastError does not see it.
  kLibrary,      // Likewise, and its error is a status of cuBLAS.
  kBookkeeping,  // As kNothing, and is left out of the trace: the program did not write this call.
};

// One function of the CUDA runtime. It fails by throwing a Refusal.
struct Function {
  std::string_view name;
  CudaError (*run)(Context&, const protocol::Words&) = nullptr;
  Needs needs = Needs::kDevice;
};

namespace detail {

template <typename T>
T from_word(uint64_t word, std::type_identity<T> /*type*/) {
  return static_cast<T>(word);
}

template <typename T>
Out<T> from_word(uint64_t word, std::type_identity<Out<T>> /*type*/) {
  return {word};
}

template <typename Result, typename... Parameters>
CudaError apply(Result (*handler)(Context&, Parameters...), Context& context,
                const protocol::Words& words) {
  static_assert(sizeof...(Parameters) <= std::tuple_size_v<protocol::Words>);
  return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    if constexpr (std::is_void_v<Result>) {
      handler(context, from_word(words[kIndex], std::type_identity<Parameters>())...);
      return CudaError::kSuccess;
    } else {
      return handler(context, from_word(words[kIndex], std::type_identity<Parameters>())...);
    }
  }
  (std::index_sequence_for<Parameters...>());
}

}  // namespace detail

// `kHandler` takes the Context, then as many of the function's own parameters as it needs.
template <auto kHandler>
Function function(std::string_view name, Needs needs = Needs::kDevice) {
  const auto run = [](Context& context, const protocol::Words& words) {
    return detail::apply(kHandler, context, words);
  };
  return {name, run, needs};
}

// For a hint that changes nothing on the simulator.
inline void accept_hint(Context& /*context*/) {}

// Refuses any device but the only one.
void check_device(Context& context, int32_t device);

std::vector<Function> callback_functions();
std::vector<Function> copy_functions();
std::vector<Function> device_functions();
std::vector<Function> kernel_functions();
std::vector<Function> launch_functions();
std::vector<Function> memory_functions();
std::vector<Function> stream_functions();
std::vector<Function> stream_attribute_functions();
std::vector<Function> tensor_map_functions();
// In graphs/.
std::vector<Function> capture_functions();
std::vector<Function> executable_functions();
std::vector<Function> graph_functions();
std::vector<Function> node_functions();
// In blas/.
std::vector<Function> blas_helper_functions();
std::vector<Function> blas_matrix_functions();
std::vector<Function> blas_vector_functions();

// Null if the runtime has no such function.
const Function* find_function(std::string_view name);

}  // namespace warpschool::runtime
