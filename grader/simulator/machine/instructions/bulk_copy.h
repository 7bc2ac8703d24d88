#pragma once

namespace warpschool::machine {

struct Block;

// At a block's end: tells the observers of bulk copies that may still be using its shared memory.
void report_unfinished_copies(const Block& block);

}  // namespace warpschool::machine
