#pragma once

#include <map>

#include "simulator/machine/decoder.h"

namespace warpschool::machine {

// An unrolled loop over a tile loads from one register's address at many offsets. Where only
// arithmetic and other such loads lie between them, the first load checks them all and tells the
// observers of them all, and the others only move their bytes.
//
// `loads` are by instruction. The program's straight stretches must have been measured.
void join_load_series(Program& program, const std::map<uint32_t, SharedLoad>& loads);

}  // namespace warpschool::machine
