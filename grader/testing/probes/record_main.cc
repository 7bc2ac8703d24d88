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
#include "testing/probes/random_kernel.h"
#include "testing/probes/recording.h"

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
    std::array<void*, 1> arguments{&buffer_};
    call("cuModuleGetFunction", &function, module, kernel.c_str());
    call("cuMemcpyHtoD_v2", buffer_, data.data(), bytes);
    call("cuLaunchKernel", function, probe.blocks, 1U, 1U, probe.threads, 1U, 1U, 0U, nullptr,
         arguments.data(), nullptr);
    call("cuMemcpyDtoH_v2", data.data(), buffer_, bytes);
    return data;
  }

 private:
  static constexpr std::size_t kBufferSize = std::size_t{16} << 20;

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
  Recorder(const char* recordings_path, const char* words_path)
      : recordings_(recordings_path), words_(words_path, std::ios::binary) {
    recordings_ << recording_header(gpu_.description());
  }

  bool is_complete() const { return failures_ == 0 && recordings_.good() && words_.good(); }

  // Compiling many kernels at once is much faster. A batch that fails is split to find the culprit.
  void record(std::span<const Probe> batch) {
    void* module = nullptr;
    try {
      module = gpu_.compile(module_text(batch));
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

  Gpu gpu_;
  std::ofstream recordings_;
  std::ofstream words_;
  unsigned failures_ = 0;
};

bool record_all(const char* forms_path, const char* recordings_path, const char* words_path) {
  constexpr std::size_t batch_size = 64;
  std::vector<Probe> probes;
  for (const Form& form : parse_forms(support::read_file(forms_path)))
    probes.push_back(make_probe(form));
  for (unsigned seed = 0; seed < kRandomKernelCount; ++seed)
    probes.push_back(make_random_kernel(seed));
  Recorder recorder(recordings_path, words_path);
  for (std::size_t first = 0; first < probes.size(); first += batch_size) {
    recorder.record(std::span(probes).subspan(first, std::min(batch_size, probes.size() - first)));
  }
  return recorder.is_complete();
}

}  // namespace
}  // namespace warpschool::probes

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) {
    fmt::print(stderr, "usage: record_probes FORMS RECORDINGS [FILE FOR EVERY OUTPUT WORD]\n");
    return 2;
  }
  try {
    if (warpschool::probes::record_all(argv[1], argv[2], argc == 4 ? argv[3] : "/dev/null"))
      return 0;
    fmt::print(stderr, "record_probes: {} is incomplete\n", argv[2]);
  } catch (const std::exception& error) {
    fmt::print(stderr, "record_probes: {}\n", error.what());
  }
  return 1;
}
