#pragma once

#include <set>
#include <string>
#include <vector>

#include "results/listing.h"
#include "study/tools/workbench.h"

// Triton compiles a kernel for the arguments of a launch, so to list it is to run some cases.
namespace warpschool::tools {

enum class Stage : uint8_t { kTtir, kTtgir, kLlvmIr, kPtx };

// "ttir", "ttgir", "llir", "ptx" or "all". Throws a UsageError for any other name.
std::set<Stage> stages_named(const std::vector<std::string>& names);

// The cases of the lesson's first row; with `changes`, only the first, with those params.
std::vector<results::Params> cases_to_list(const course::Lesson& lesson,
                                           const results::Params& changes);

struct TritonListingRequest {
  std::vector<results::Params> cases;
  uint64_t seed = course::kDefaultSeed;
  std::set<Stage> stages = {Stage::kPtx};
};

struct TritonListing {
  std::vector<results::KernelListing> kernels;  // The first with each name and settings.
  std::vector<results::Finding> findings;       // What kept a kernel from being compiled.
};

results::KernelListing list_triton_kernel(const sessions::TritonKernel& kernel,
                                          const toolchain::Python& python,
                                          const toolchain::Source& source,
                                          const std::set<Stage>& stages = {Stage::kPtx});

TritonListing list_triton_kernels(const Workbench& workbench, const TritonListingRequest& request);

}  // namespace warpschool::tools
