// Runs every probe on the first GPU, and writes the recordings. It needs the driver, but no
// toolkit.
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "support/errors.h"
#include "support/files.h"
#include "testing/probes/forms.h"
#include "testing/probes/recording.h"
#include "testing/probes/suite.h"

namespace warpschool::probes {
namespace {

using support::ToolError;

// Its memory and modules live until the program ends.
class Gpu {
 public:
  Gpu() : library_(dlopen("libcuda.so.1", RTLD_NOW)) {
    if (library_ == nullptr) throw ToolError("no NVIDIA driver: libcuda.so.1 cannot be loaded");
    void* context = nullptr;
    call("cuInit", 0U);
    call("cuDevicePrimaryCtxRetain", &context, 0);
    call("cuCtxSetCurrent", context);
    call("cuMemAlloc_v2", &buffer_, kBufferSize);
  }

  std::string description() const {
    std::array<char, 256> name{};
    int version = 0;
    call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), 0);
    call("cuDriverGetVersion", &version);
    return fmt::format("{}, driver for CUDA {}.{}", name.data(), version / 1000,
                       version % 1000 / 10);
  }

  void* compile(const std::string& ptx) const {
    void* module = nullptr;
    call("cuModuleLoadData", &module, ptx.c_str());
    return module;
  }

  Words run(void* module, const std::string& kernel, const Probe& probe) {
    Words data = probe.data;
    const std::size_t bytes = data.size() * sizeof(data[0]);
    void* function = nullptr;
    alignas(machine::TensorMap::kAlignment) std::array<std::byte, sizeof(machine::TensorMap)> map{};
    if (probe.map) encode(*probe.map, map.data());
    std::array<void*, 2> arguments{&buffer_, map.data()};
    call("cuModuleGetFunction", &function, module, kernel.c_str());
    call("cuMemcpyHtoD_v2", buffer_, data.data(), bytes);
    call("cuLaunchKernel", function, probe.blocks, 1U, 1U, probe.threads, 1U, 1U, 0U, nullptr,
         arguments.data(), nullptr);
    call("cuMemcpyDtoH_v2", data.data(), buffer_, bytes);
    return data;
  }

 private:
  static constexpr std::size_t kBufferSize = std::size_t{16} << 20;

  void encode(const machine::TensorMap& map, void* result) const {
    std::array<std::uint64_t, machine::TensorMap::kMaxDimensions> sizes{};
    std::array<std::uint32_t, sizes.size()> box{};
    std::array<std::uint32_t, sizes.size()> steps{};
    std::ranges::transform(map.last_indices, sizes.begin(),
                           [](std::uint64_t last) { return last + 1; });
    std::ranges::copy(map.box, box.begin());
    std::ranges::copy(map.steps, steps.begin());
    call("cuTensorMapEncodeTiled", result, int{map.type}, map.last_dimension + 1,
         buffer_ + map.address, sizes.data(), map.strides.data(), box.data(), steps.data(), 0,
         int{map.swizzle}, 0, int{map.fills_with_nan});
  }

  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name));
    if (function == nullptr) throw ToolError(fmt::format("the driver has no {}", name));
    const int status = function(arguments...);
    if (status != 0) throw ToolError(fmt::format("{} failed with error {}", name, status));
  }

  void* library_;
  std::uint64_t buffer_ = 0;
};

class Recorder {
 public:
  Recorder(const target::Target& target, const char* recordings_path, const char* words_path)
      : target_(target), recordings_(recordings_path), words_(words_path, std::ios::binary) {
    recordings_ << recording_header(gpu_.description());
  }

  bool is_complete() const { return failures_ == 0 && recordings_.good() && words_.good(); }

  // Compiling many kernels at once is much faster. A batch that fails is split to find the culprit.
  void record(std::span<const Probe> batch) {
    void* module = nullptr;
    try {
      module = gpu_.compile(module_text(batch, target_));
    } catch (const ToolError& error) {
      if (batch.size() == 1) {
        fmt::print(stderr, "{}: {}\n", batch[0].name, error.what());
        ++failures_;
      } else {
        record(batch.first(batch.size() / 2));
        record(batch.subspan(batch.size() / 2));
      }
      return;
    }
    for (std::size_t i = 0; i < batch.size(); ++i)
      write(batch[i], gpu_.run(module, kernel_name(i), batch[i]));
  }

 private:
  void write(const Probe& probe, const Words& data) {
    const Outputs outputs = Outputs(data).subspan(probe.first_output);
    recordings_ << recording_line(probe, outputs) << std::flush;
    words_
        .write(reinterpret_cast<const char*>(outputs.data()),
               static_cast<std::streamsize>(outputs.size_bytes()))
        .flush();
  }

  const target::Target& target_;
  Gpu gpu_;
  std::ofstream recordings_;
  std::ofstream words_;
  unsigned failures_ = 0;
};

bool record_all(const target::Target& target, const char* forms_path, const char* recordings_path,
                const char* words_path) {
  constexpr std::size_t batch_size = 64;
  std::vector<Probe> probes;
  for (const Form& form : parse_forms(support::read_file(forms_path)))
    probes.push_back(make_probe(form));
  std::ranges::move(generated_probes(target), std::back_inserter(probes));
  Recorder recorder(target, recordings_path, words_path);
  for (std::size_t first = 0; first < probes.size(); first += batch_size) {
    recorder.record(std::span(probes).subspan(first, std::min(batch_size, probes.size() - first)));
  }
  return recorder.is_complete();
}

}  // namespace
}  // namespace warpschool::probes

int main(int argc, char** argv) {
  const auto* target = argc == 4 || argc == 5 ? warpschool::target::find(argv[1]) : nullptr;
  if (target == nullptr) {
    fmt::print(stderr,
               "usage: record_probes TARGET FORMS RECORDINGS [FILE FOR EVERY OUTPUT WORD]\n");
    return 2;
  }
  try {
    if (warpschool::probes::record_all(*target, argv[2], argv[3],
                                       argc == 5 ? argv[4] : "/dev/null"))
      return 0;
    fmt::print(stderr, "record_probes: {} is incomplete\n", argv[3]);
  } catch (const std::exception& error) {
    fmt::print(stderr, "record_probes: {}\n", error.what());
  }
  return 1;
}
