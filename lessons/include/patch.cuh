// tiled.cuh, under the names that version 1 of lesson 18's starter uses.
#pragma once

#include "tiled.cuh"

namespace patch {

using tiled::kDepth, tiled::kThreads, tiled::kTile, tiled::Sums, tiled::Tiles;

constexpr int kPatch = tiled::kRegisterTile;
constexpr int kPatchesAcross = tiled::kThreadsAcross;

}  // namespace patch
