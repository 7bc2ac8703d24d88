#include "results/counters.h"

#include <algorithm>

namespace warpschool::results {
namespace {

constexpr auto kNames = std::to_array<std::string_view>({"warp_instructions",
                                                         "thread_instructions",
                                                         "branches",
                                                         "divergent_branches",
                                                         "barriers",
                                                         "shuffles",
                                                         "flops",
                                                         "global_load_requests",
                                                         "global_load_sectors",
                                                         "global_load_bytes",
                                                         "global_store_requests",
                                                         "global_store_sectors",
                                                         "global_store_bytes",
                                                         "global_loads_1",
                                                         "global_loads_2",
                                                         "global_loads_4",
                                                         "global_loads_8",
                                                         "global_loads_16",
                                                         "global_stores_1",
                                                         "global_stores_2",
                                                         "global_stores_4",
                                                         "global_stores_8",
                                                         "global_stores_16",
                                                         "shared_load_requests",
                                                         "shared_load_bytes",
                                                         "shared_load_conflicts",
                                                         "shared_store_requests",
                                                         "shared_store_bytes",
                                                         "shared_store_conflicts",
                                                         "local_load_requests",
                                                         "local_store_requests",
                                                         "global_atomics",
                                                         "shared_atomics",
                                                         "mma_instructions",
                                                         "async_copy_requests",
                                                         "async_copy_bytes",
                                                         "overlapped_flops",
                                                         "overlapped_flop_bytes",
                                                         "bulk_copies",
                                                         "tensor_copies",
                                                         "bulk_load_bytes",
                                                         "bulk_store_bytes",
                                                         "wgmma_instructions",
                                                         "cluster_barriers",
                                                         "remote_shared_bytes"});
static_assert(kNames.size() == kCounterCount);

}  // namespace

Counters& Counters::operator+=(const Counters& other) {
  for (size_t i = 0; i < kCounterCount; ++i) values[i] += other.values[i];
  return *this;
}

std::string_view name_of(Counter counter) { return kNames.at(static_cast<size_t>(counter)); }

std::optional<Counter> counter_named(std::string_view name) {
  const auto* const found = std::ranges::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Counter>(found - kNames.begin());
}

}  // namespace warpschool::results
