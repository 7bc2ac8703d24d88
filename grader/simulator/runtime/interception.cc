#include "simulator/runtime/interception.h"

#include <fnmatch.h>

#include <algorithm>

namespace warpschool::runtime {
namespace {

bool matches(const std::string& pattern, const std::string& name) {
  return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

[[noreturn]] void fail_on_purpose(Context& context, const protocol::Words& words) {
  const std::string& name = context.call.name;
  if (name == "launch") throw Refusal(CudaError::kLaunchOutOfResources, {});
  if (!name.starts_with("cudaMalloc") && name != "cudaHostAlloc")
    throw Refusal(CudaError::kInvalidValue, {});
  if (words[0] != 0) context.put(Out<Address>{words[0]}, 0);
  throw Refusal(CudaError::kMemoryAllocation, {});
}

}  // namespace

void intercept(Context& context, const protocol::Words& words) {
  std::string& name = context.call.name;
  const auto is_named_by = [&](const std::string& pattern) { return matches(pattern, name); };
  if (std::ranges::any_of(context.settings.banned_calls, is_named_by))
    throw Halt(results::FindingKind::kBanned, say<"ban.call(call)">(name));
  std::optional<PlannedFailure>& plan = context.planned_failure;
  if (!plan || plan->calls_left == 0) return;
  if (matches("*cudaLaunch*Kernel*", name)) name = "launch";
  if (is_named_by(plan->pattern) && --plan->calls_left == 0) fail_on_purpose(context, words);
}

}  // namespace warpschool::runtime
