// Triton's code for sm_90, whose launches kernels.py describes.
#include <cmath>
#include <cstring>

#include "report/wording.h"
#include "simulator/checks/checked_device.h"
#include "simulator/machine/isa/float_format.h"
#include "testing/catch.h"
#include "testing/paths.h"

namespace warpschool::checks {
namespace {

using machine::Address;
using Matrix = std::vector<float>;

class Triton {
 public:
  // Small multiples of a quarter, so that sums of products are exact.
  Address input(Matrix& values, size_t count) {
    std::vector<uint16_t> halves;
    for (size_t i = 0; i < count; ++i) {
      seed_ = seed_ * 1103515245 + 12345;
      values.push_back(static_cast<float>(static_cast<int>(seed_ >> 29) - 4) / 4);
      halves.push_back(machine::isa::float_to_half(values.back()));
    }
    const Address address = allocate(count * sizeof(uint16_t));
    device_.memory().write(address, std::as_bytes(std::span(halves)));
    return address;
  }

  Address allocate(size_t bytes) { return device_.memory().allocate(bytes).value(); }

  void launch(const std::string& file, const std::string& kernel, machine::LaunchRequest request,
              std::vector<uint64_t> arguments) {
    const fs::path folder = testing::source_dir() / "grader/testing/corpus/triton";
    request.kernel = device_.find_kernel(
        device_.load_module(support::read_file(folder / file), {{"kernels.py", "kernels.py"}}),
        kernel);
    REQUIRE(request.kernel);
    arguments.insert(arguments.end(), {allocate(4096), 0});  // Triton's scratch space.
    std::vector<std::byte> bytes(request.kernel->parameter_bytes);
    for (size_t i = 0; i < arguments.size(); ++i) {
      const machine::Parameter& parameter = request.kernel->parameters.at(i);
      std::memcpy(&bytes[parameter.offset], &arguments[i], parameter.size);
    }
    request.parameters = bytes;
    request.block = request.kernel->required_block.value();
    CHECK(device_.launch(request).launch.counters[results::Counter::kWgmmaInstructions] > 0);
    for (const results::Finding& finding : device_.take_findings()) {
      INFO(file << ":" << finding.line << ": " << report::worded(finding).message);
      CHECK_FALSE(finding.is_error());
    }
  }

  size_t count_wrong(Address address, const Matrix& expected) {
    std::vector<uint16_t> halves(expected.size());
    device_.memory().read(address, std::as_writable_bytes(std::span(halves)));
    size_t right = 0;
    for (size_t i = 0; i < expected.size(); ++i) {
      right += std::abs(machine::isa::half_to_float(halves[i]) - expected[i]) <=
               1e-3F * (1 + std::abs(expected[i]));
    }
    return expected.size() - right;
  }

 private:
  CheckedDevice device_;
  uint32_t seed_ = 1;
};

void check_matmul(const std::string& file, uint32_t tiles, uint32_t shared_bytes) {
  constexpr size_t kRows = 112;
  constexpr size_t kCols = 80;
  constexpr size_t kDepth = 208;
  Triton triton;
  Matrix a;
  Matrix b;
  Matrix c(kRows * kCols);
  const Address out = triton.allocate(c.size() * sizeof(uint16_t));
  triton.launch(file, "matmul_tma",
                {.grid = {tiles, tiles, 1}, .dynamic_shared_bytes = shared_bytes},
                {triton.input(a, kRows * kDepth), triton.input(b, kDepth * kCols), out, kRows,
                 kCols, kDepth});
  for (size_t i = 0; i < c.size(); ++i) {
    for (size_t k = 0; k < kDepth; ++k)
      c[i] += a[i / kCols * kDepth + k] * b[k * kCols + i % kCols];
  }
  CHECK(triton.count_wrong(out, c) == 0);
}

TEST_CASE("Triton's matmuls for Hopper are right and clean") {
  check_matmul("matmul_tma.ptx", 2, 24600);
  check_matmul("matmul_split.ptx", 1, 131544);
}

TEST_CASE("Triton's attention for Hopper is right and clean") {
  constexpr size_t kLength = 176;
  constexpr size_t kHead = 64;
  Triton triton;
  Matrix q;
  Matrix k;
  Matrix v;
  Matrix expected(kLength * kHead);
  const Address out = triton.allocate(expected.size() * sizeof(uint16_t));
  triton.launch("attention.ptx", "attention", {.grid = {3, 1, 1}, .dynamic_shared_bytes = 24576},
                {triton.input(q, expected.size()), triton.input(k, expected.size()),
                 triton.input(v, expected.size()), out, kLength});
  for (size_t row = 0; row < expected.size(); row += kHead) {
    float total = 0;
    for (size_t key = 0; key < expected.size(); key += kHead) {
      float score = 0;
      for (size_t i = 0; i < kHead; ++i) score += q[row + i] * k[key + i];
      const float weight = std::exp(score / 8);
      total += weight;
      for (size_t i = 0; i < kHead; ++i) expected[row + i] += weight * v[key + i];
    }
    for (size_t i = 0; i < kHead; ++i) expected[row + i] /= total;
  }
  CHECK(triton.count_wrong(out, expected) == 0);
}

}  // namespace
}  // namespace warpschool::checks
