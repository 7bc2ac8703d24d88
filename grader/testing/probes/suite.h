#pragma once

#include <string_view>
#include <vector>

#include "simulator/target/target.h"
#include "testing/probes/probe.h"

namespace warpschool::probes {

/// The probes that are compiled for a target, apart from its forms.
std::vector<Probe> generated_probes(const target::Target& gpu);

/// tma_probes.cc: bulk copies with a tensor map.
std::vector<Probe> tensor_probes();
/// cluster_probes.cc: clusters, the bytes of an mbarrier, and bulk copies without a tensor map.
std::vector<Probe> cluster_probes();
/// wgmma_probes.cc
std::vector<Probe> wgmma_probes();

/// A probe in blocks of 128 threads, on `bytes` of random data. First each block copies the start
/// of the data into `shared_bytes` at %tile, and makes an mbarrier for one arrival at %barrier.
/// Its threads then meet, and run `statements` with the predicate %first set in thread 0.
/// Last, each block appends its shared memory to the data, and each thread its %result.
Probe shared_probe(std::string name, const std::string& statements, std::size_t bytes,
                   std::size_t shared_bytes, unsigned cluster = 0);

/// Waits for the barrier's first phase, but not for ever. %result says whether it has ended.
inline constexpr std::string_view kWait = R"({
.reg .pred %ended, %again;
.reg .b32 %tries;
mov.u32 %tries, 0;
wait:
mbarrier.test_wait.parity.shared::cta.b64 %ended, [%barrier], 0;
add.u32 %tries, %tries, 1;
setp.lt.and.u32 %again, %tries, 50000, !%ended;
@%again bra wait;
selp.u32 %result, 1, 0, %ended;
}
)";

inline constexpr std::string_view kWaitForStore =
    "@%first cp.async.bulk.commit_group;\n@%first cp.async.bulk.wait_group 0;\n";

}  // namespace warpschool::probes
