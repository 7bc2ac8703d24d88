// Handles, their settings, and cuBLAS's own spellings of a copy.
#include "simulator/runtime/blas/call.h"
#include "simulator/runtime/transfer.h"

namespace warpschool::runtime {
namespace blas {
namespace {

template <typename T>
void answer(Call& call, T value) {
  const Out<T> result{call.next()};
  if (result.address == 0) throw Failure(BlasStatus::kInvalidValue, say<"memory.null">());
  call.context.put(result, value);
}

void create(Call& call) {
  Handles& handles = call.context.blas_handles;
  const uint64_t id = 0x5'9000'0000 + 16 * ++handles.created;
  answer(call, id);
  handles.live[id] = {};
}

void destroy(Call& call) {
  const Handle* const handle = &call.handle();
  std::erase_if(call.context.blas_handles.live,
                [&](const auto& each) { return &each.second == handle; });
  call.context.wait_for_device();
}

void get_version(Call& call) {
  call.next();
  answer<int32_t>(call, call.context.settings.toolkit_version * 10);
}

void set_workspace(Call& call) { call.handle(); }

void set_stream(Call& call) {
  Handle& handle = call.handle();
  const auto stream = call.next<StreamId>();
  call.context.timeline.stream(stream);
  handle.stream = stream;
}

template <auto kMember>
void get(Call& call) {
  answer(call, call.handle().*kMember);
}

template <auto kMember, uint32_t kMost>
void set(Call& call) {
  Handle& handle = call.handle();
  const auto mode = call.next<uint32_t>();
  if (mode > kMost) refuse_value("mode", mode);
  handle.*kMember = mode;
}

template <bool kIsMatrix, Direction kDirection, bool kIsAsync>
void transfer(Call& call) {
  const uint64_t rows = kIsMatrix ? call.count("rows") : 1;
  const uint64_t columns = call.count(kIsMatrix ? "cols" : "n");
  const uint64_t size = call.count("elemSize");
  const auto side = [&](std::string_view leading) {
    const Matrix matrix = call.matrix("", leading, Type::kInt8, 1, columns);
    if (matrix.step < rows) {
      throw Failure(BlasStatus::kMappingError,
                    say<"blas.leading_dimension(name, value, least)">(leading, matrix.step, rows));
    }
    return Rows{matrix.start, matrix.step * size};
  };
  const Rows from = side(kIsMatrix ? "lda" : "incx");
  const Rows to = side(kIsMatrix ? "ldb" : "incy");
  const bool is_dense = from.pitch == rows * size && to.pitch == from.pitch;
  try {
    copy(call.context,
         {to, from, is_dense ? Extent{rows * size * columns} : Extent{rows * size, columns},
          kDirection},
         kIsAsync ? Queue(call.next<StreamId>()) : std::nullopt);
  } catch (const Refusal& refusal) {
    throw Failure(BlasStatus::kMappingError, refusal.why);
  }
}

}  // namespace
}  // namespace blas

std::vector<Function> blas_helper_functions() {
  using namespace blas;
  constexpr Direction kSet = Direction::kHostToDevice;
  constexpr Direction kGet = Direction::kDeviceToHost;
  return {
      routine<create>("cublasCreate_v2"),
      routine<destroy>("cublasDestroy_v2"),
      routine<get_version>("cublasGetVersion_v2"),
      routine<set_workspace>("cublasSetWorkspace_v2"),
      routine<set_stream>("cublasSetStream_v2"),
      routine<get<&Handle::stream>>("cublasGetStream_v2"),
      routine<set<&Handle::scalars_on_device, 1>>("cublasSetPointerMode_v2"),
      routine<get<&Handle::scalars_on_device>>("cublasGetPointerMode_v2"),
      routine<set<&Handle::math_mode, 31>>("cublasSetMathMode"),
      routine<get<&Handle::math_mode>>("cublasGetMathMode"),
      routine<set<&Handle::atomics_mode, 1>>("cublasSetAtomicsMode"),
      routine<get<&Handle::atomics_mode>>("cublasGetAtomicsMode"),
      routine<transfer<false, kSet, false>>("cublasSetVector"),
      routine<transfer<false, kGet, false>>("cublasGetVector"),
      routine<transfer<false, kSet, true>>("cublasSetVectorAsync"),
      routine<transfer<false, kGet, true>>("cublasGetVectorAsync"),
      routine<transfer<true, kSet, false>>("cublasSetMatrix"),
      routine<transfer<true, kGet, false>>("cublasGetMatrix"),
      routine<transfer<true, kSet, true>>("cublasSetMatrixAsync"),
      routine<transfer<true, kGet, true>>("cublasGetMatrixAsync"),
  };
}

}  // namespace warpschool::runtime
