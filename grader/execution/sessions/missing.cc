#include "execution/sessions/missing.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "results/say.h"
#include "support/text.h"

namespace warpschool::sessions {
namespace {

struct Family {
  std::string_view prefix;
  std::string_view name;
};

constexpr auto kFamilies = std::to_array<Family>({
    {"cublasLt", "cuBLASLt"},
    {"cublas", "this part of cuBLAS"},
    {"CUBLAS_", "this part of cuBLAS"},
    {"cufft", "cuFFT"},
    {"curand", "the host API of cuRAND"},
    {"cusparse", "cuSPARSE"},
    {"cusolver", "cuSOLVER"},
    {"cudnn", "cuDNN"},
    {"nccl", "NCCL"},
    {"nvrtc", "NVRTC"},
    {"nvml", "NVML"},
    {"npp", "NPP"},
    {"cudaGraphics", "graphics interoperation"},
    {"cudaGraph", "this part of CUDA graphs"},
    {"cudaStreamBeginCaptureToGraph", "this part of CUDA graphs"},
    {"cudaCreateTexture", "textures"},
    {"cudaDestroyTexture", "textures"},
    {"cudaCreateSurface", "surfaces"},
    {"cudaDestroySurface", "surfaces"},
    {"cudaCreateChannelDesc", "textures"},
    {"cudaMallocArray", "CUDA arrays"},
    {"cudaFreeArray", "CUDA arrays"},
    {"cudaIpc", "sharing between processes"},
    {"cudaGetTexture", "textures"},
    {"cudaMalloc3DArray", "CUDA arrays"},
    {"cudaMemcpyToArray", "CUDA arrays"},
    {"cudaMemcpy2DToArray", "CUDA arrays"},
    {"cudaMemcpy2DFromArray", "CUDA arrays"},
    {"cuda", ""},
    {"__cuda", ""},
});

// Headers turn `cublasCreate` into `cublasCreate_v2`.
std::string_view as_written(std::string_view symbol) {
  for (const std::string_view suffix : {"_ptsz", "_ptds", "_v2", "_v3"}) {
    if (symbol.ends_with(suffix)) symbol.remove_suffix(suffix.size());
  }
  return symbol;
}

std::optional<std::string_view> family_of(std::string_view symbol) {
  const auto* family = std::ranges::find_if(
      kFamilies, [&](const Family& f) { return symbol.starts_with(f.prefix); });
  if (family != kFamilies.end()) return family->name;
  if (symbol.size() > 2 && symbol.starts_with("cu") &&
      std::isupper(static_cast<unsigned char>(symbol[2])) != 0) {
    return "the driver API";
  }
  return std::nullopt;
}

}  // namespace

std::optional<results::Finding> unsupported_symbol(std::string_view symbol) {
  const std::optional<std::string_view> family = family_of(symbol);
  if (!family) return std::nullopt;
  return results::Finding{
      .kind = results::FindingKind::kUnsupported,
      .message = results::say<"unsupported.call(feature, symbol)">(*family, as_written(symbol))};
}

int line_that_uses(std::string_view symbol, std::string_view source) {
  int number = 0;
  for (const std::string& line : support::split_lines(source)) {
    ++number;
    if (line.substr(0, line.find("//")).find(as_written(symbol)) != std::string::npos)
      return number;
  }
  return 0;
}

}  // namespace warpschool::sessions
