#include "simulator/runtime/functions.h"

#include <unordered_map>

namespace warpschool::runtime {

const Function* find_function(std::string_view name) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, Function> all;
    for (const auto list :
         {copy_functions, device_functions, kernel_functions, launch_functions, memory_functions,
          stream_functions, tensor_map_functions, callback_functions, stream_attribute_functions,
          capture_functions, executable_functions, graph_functions, node_functions,
          blas_helper_functions, blas_matrix_functions, blas_vector_functions}) {
      for (const Function& function : list()) all[function.name] = function;
    }
    return all;
  }();
  const auto found = kByName.find(name);
  return found == kByName.end() ? nullptr : &found->second;
}

}  // namespace warpschool::runtime
