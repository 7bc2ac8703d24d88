#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpschool::results {

struct ListedInstruction {
  std::string text;  // "ld.global.f32 %f1, [%rd6];", or a label with its colon.
  std::string note;  // In plain words. Only the first instruction of a kind in a kernel has one.

  bool is_label() const { return text.ends_with(':'); }
};

// Consecutive instructions from one line of the user's file. A line may have several such runs.
struct ListedLine {
  int line = 0;  // 0 for code from no line of that file.
  std::string source;
  std::vector<ListedInstruction> instructions;
};

// How many instructions of one width a kernel's text holds, whether or not they run.
struct AccessCount {
  std::string space;  // "global", "shared", "local", "constant" or "generic"
  bool is_store = false;
  uint32_t bytes = 0;  // For each thread.
  uint32_t instructions = 0;

  bool operator==(const AccessCount&) const = default;
};

// One of the forms that Triton's compiler goes through on its way to PTX.
struct ListedStage {
  std::string name;  // "TTGIR"
  std::vector<ListedLine> lines;
};

struct KernelListing {
  std::string name;  // "add<4>"
  std::string symbol;
  uint32_t registers = 0;
  uint32_t shared_bytes = 0;
  uint32_t stack_bytes = 0;
  uint32_t spill_store_bytes = 0;
  uint32_t spill_load_bytes = 0;
  std::vector<AccessCount> accesses;  // By space, loads before stores, the widest first.
  std::vector<ListedLine> ptx;
  std::vector<ListedLine> sass;     // Empty unless it was asked for.
  std::vector<ListedStage> stages;  // Likewise.
  std::string settings;             // Of a Triton kernel: "BLOCK=256, num_warps=4".
};

// What the compiler made of one file.
struct Listing {
  std::string file;
  int capability = 0;   // 80 is sm_80.
  std::string toolkit;  // "13.0.88"
  std::vector<KernelListing> kernels;
  std::string compiler = "nvcc";  // Whose version `toolkit` is.
};

}  // namespace warpschool::results
