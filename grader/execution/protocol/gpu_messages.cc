#include "execution/protocol/gpu_messages.h"

namespace warpschool::protocol {
namespace {

template <Plain T>
void put_list(Writer& message, const std::vector<T>& list) {
  message.put<uint32_t>(list.size());
  for (const T& item : list) message.put(item);
}

template <Plain T>
std::vector<T> get_list(Reader& message) {
  std::vector<T> list;
  for (auto left = message.get<uint32_t>(); left > 0; --left) list.push_back(message.get<T>());
  return list;
}

}  // namespace

void put_changes(Writer& message, const GpuChanges& changes) {
  put_list(message, changes.fills);
  put_list(message, changes.copies);
}

GpuChanges get_changes(Reader& message) {
  return {.fills = get_list<GpuFill>(message), .copies = get_list<GpuCopy>(message)};
}

}  // namespace warpschool::protocol
