#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpschool::study {

enum class Health : uint8_t { kGood, kLimited, kBroken };

struct Diagnosis {
  std::string part;
  Health health = Health::kGood;
  std::string state;
  std::string fix;
};

// Tries the compilers, the driver, the GPU and the sandbox.
std::vector<Diagnosis> examine_machine();

// Finds or, after asking, installs a Python with Triton and PyTorch, and tries a kernel in it.
std::vector<Diagnosis> examine_triton(bool assume_yes);

}  // namespace warpschool::study
