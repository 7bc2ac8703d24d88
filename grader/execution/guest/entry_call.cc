#include "execution/guest/entry_call.h"

#include <bit>
#include <tuple>

namespace warpschool::guest {
namespace {

using protocol::ValueKind;

// On Linux, x86-64 and AArch64 hand out integer and floating-point registers independently, and a
// callee ignores what it does not declare. So one signature with the most of each fits every entry.
template <typename Result, typename... Arguments>
Result call_with(void* function, const std::tuple<Arguments...>& arguments) {
  return std::apply(reinterpret_cast<Result (*)(Arguments...)>(function), arguments);
}

}  // namespace

EntryCall::EntryCall(protocol::Reader& request)
    : entry_(request.get_text()), returns_(request.get<ValueKind>()) {
  size_t integer_count = 0;
  size_t float_count = 0;
  for (auto left = request.get<uint32_t>(); left > 0; --left) {
    const auto kind = request.get<ValueKind>();
    request.get_text();  // The type and the number of an array's elements, which only Python needs.
    request.get<uint64_t>();
    if (kind == ValueKind::kFloat || kind == ValueKind::kDouble) {
      floats_.at(float_count++) = request.get<double>();
    } else if (kind == ValueKind::kHostMemory) {
      const std::span<const std::byte> bytes = request.get_bytes();
      const std::byte* copy = host_memory_.emplace_back(bytes.begin(), bytes.end()).data();
      integers_.at(integer_count++) = reinterpret_cast<uintptr_t>(copy);
    } else {
      integers_.at(integer_count++) = request.get<uint64_t>();
    }
  }
}

void EntryCall::invoke(void* function) {
  const auto arguments = std::tuple_cat(floats_, integers_);
  if (returns_ == ValueKind::kFloat) {
    result_ = std::bit_cast<uint32_t>(call_with<float>(function, arguments));
  } else if (returns_ == ValueKind::kDouble) {
    result_ = std::bit_cast<uint64_t>(call_with<double>(function, arguments));
  } else {
    result_ = call_with<uint64_t>(function, arguments);
  }
}

void EntryCall::put_result(protocol::Writer& reply) const {
  reply.put<uint64_t>(returns_ == ValueKind::kNone ? 0 : result_);
  for (const std::vector<std::byte>& memory : host_memory_) reply.put_bytes(memory);
}

}  // namespace warpschool::guest
