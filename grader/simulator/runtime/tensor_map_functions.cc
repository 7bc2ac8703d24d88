// Making tensor maps, with the driver's rules.
#include "simulator/machine/tensor_map.h"
#include "simulator/runtime/functions.h"

namespace warpschool::runtime {
namespace {

using machine::kPieceBytes;
using machine::TensorMap;

constexpr uint64_t kMaxSize = uint64_t{1} << 32;
constexpr uint64_t kStrideLimit = uint64_t{1} << 40;
constexpr uint32_t kPromotions = 4;

void require_within(std::string_view name, std::optional<uint32_t> index, uint64_t value,
                    uint64_t least, uint64_t most) {
  if (value >= least && value <= most) return;
  throw Refusal(CudaError::kInvalidValue,
                say<"map.range(name, indexed, index, value, least, most)">(
                    name, index.has_value(), index.value_or(0), value, least, most));
}

void require_aligned(Out<TensorMap> map, Address address) {
  if (map.address % TensorMap::kAlignment != 0)
    throw Refusal(CudaError::kInvalidValue, say<"map.misplaced">());
  if (address % kPieceBytes != 0) {
    throw Refusal(CudaError::kInvalidValue, say<"map.address(excess)">(address % kPieceBytes));
  }
}

template <typename T>
T element_of(Context& context, Address array, uint32_t index) {
  return context.get<T>(array + uint64_t{index} * sizeof(T));
}

void check_rows(const TensorMap& map) {
  const uint32_t row_bytes = map.box[0] * ptx::size_of(map.element());
  const uint32_t span = kPieceBytes << map.swizzle;
  if (row_bytes % kPieceBytes != 0)
    throw Refusal(CudaError::kInvalidValue, say<"map.row(bytes)">(row_bytes));
  if (map.swizzle != TensorMap::kNoSwizzle && row_bytes > span) {
    throw Refusal(CudaError::kInvalidValue, say<"map.swizzle(bytes, span)">(row_bytes, span));
  }
  if (map.fills_with_nan != 0 && !ptx::is_float(map.element())) {
    throw Refusal(CudaError::kInvalidValue, say<"map.fill">());
  }
}

void check_size(const TensorMap& map, uint64_t most) {
  uint64_t bytes = ptx::size_of(map.element());
  for (uint32_t i = 0; i <= map.last_dimension; ++i) bytes *= map.box[i] / map.steps[i];
  if (bytes > most)
    throw Refusal(CudaError::kInvalidValue, say<"map.size(bytes, most)">(bytes, most));
}

void encode_tiled(Context& context, Out<TensorMap> result, uint32_t type, uint32_t rank,
                  Address address, Address sizes, Address strides, Address box, Address steps,
                  uint32_t interleave, uint32_t swizzle, uint32_t promotion, uint32_t fill) {
  if (context.modules.target().cluster_blocks == 0) {
    throw Halt(results::FindingKind::kUnsupported,
               say<"unsupported.needs_hopper(is_launch)">(false));
  }
  if (interleave != 0)
    throw Halt(results::FindingKind::kUnsupported,
               say<"stop.unsupported(what)">("interleaved tensor maps"));
  require_aligned(result, address);
  require_within("tensorDataType", {}, type, 0, TensorMap::kTypeCount - 1);
  require_within("tensorRank", {}, rank, 1, TensorMap::kMaxDimensions);
  require_within("swizzle", {}, swizzle, 0, TensorMap::kSwizzleCount - 1);
  require_within("l2Promotion", {}, promotion, 0, kPromotions - 1);
  require_within("oobFill", {}, fill, 0, 1);
  TensorMap map{.address = address,
                .last_dimension = static_cast<uint8_t>(rank - 1),
                .type = static_cast<uint8_t>(type),
                .swizzle = static_cast<uint8_t>(swizzle),
                .fills_with_nan = static_cast<uint8_t>(fill)};
  for (uint32_t i = 0; i < rank; ++i) {
    const auto size = element_of<uint64_t>(context, sizes, i);
    const auto extent = element_of<uint32_t>(context, box, i);
    const auto step = element_of<uint32_t>(context, steps, i);
    require_within("globalDim", i, size, 1, kMaxSize);
    require_within("boxDim", i, extent, 1, TensorMap::kMaxBox);
    require_within("elementStrides", i, step, 1, TensorMap::kMaxStep);
    map.last_indices[i] = size - 1;
    map.box[i] = extent;
    map.steps[i] = step;
    if (i + 1 == rank) break;
    map.strides[i] = element_of<uint64_t>(context, strides, i);
    require_within("globalStrides", i, map.strides[i], 0, kStrideLimit - 1);
    if (map.strides[i] % kPieceBytes != 0) {
      throw Refusal(CudaError::kInvalidValue, say<"map.stride(index, bytes)">(i, map.strides[i]));
    }
  }
  check_rows(map);
  check_size(map, context.modules.target().multiprocessor.shared_bytes);
  context.put(result, map);
}

void replace_address(Context& context, Out<TensorMap> result, Address address) {
  require_aligned(result, address);
  auto map = context.get<TensorMap>(result.address);
  map.address = address;
  context.put(result, map);
}

void refuse_entry_point(Context& context, Address name) {
  throw Halt(results::FindingKind::kUnsupported, say<"unsupported.driver_function(name)">(
                                                     context.guest.read_text(name).substr(0, 100)));
}

}  // namespace

std::vector<Function> tensor_map_functions() {
  return {
      function<encode_tiled>("cuTensorMapEncodeTiled", Needs::kDriver),
      function<replace_address>("cuTensorMapReplaceAddress", Needs::kDriver),
      function<refuse_entry_point>("cudaGetDriverEntryPoint", Needs::kNothing),
  };
}

}  // namespace warpschool::runtime
