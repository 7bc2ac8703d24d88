// The many spellings of a copy and a memset.

#include "results/say.h"
#include "simulator/runtime/functions.h"
#include "simulator/runtime/transfer.h"

namespace warpschool::runtime {
namespace {

// Each handler ends with the stream of its Async twin. In the plain function, that is no argument.
enum Style : uint8_t { kPlain, kAsync };

template <Style kStyle>
Queue queue_of(StreamId stream) {
  return kStyle == kAsync ? Queue(stream) : std::nullopt;
}

// cudaMemcpy3DParms
struct Copy3d {
  struct Side {
    Address array;
    uint64_t x, y, z;
    Address pointer;
    uint64_t pitch, width, height;

    Rows rows() const { return {pointer + (z * height + y) * pitch + x, pitch, height}; }
  };

  Side from, to;
  Extent extent;
  Direction direction;
};

Rows pitched(Rows rows, uint64_t width, CudaError error = CudaError::kInvalidPitchValue) {
  if (width <= rows.pitch) return rows;
  throw Refusal(error, say<"copy.pitch(width, pitch)">(width, rows.pitch));
}

template <Style kStyle>
void copy_1d(Context& context, Address to, Address from, uint64_t size, Direction direction,
             StreamId stream) {
  copy(context, {{to}, {from}, {size}, direction}, queue_of<kStyle>(stream));
}

template <Style kStyle>
void copy_2d(Context& context, Address to, uint64_t to_pitch, Address from, uint64_t from_pitch,
             uint64_t width, uint64_t height, Direction direction, StreamId stream) {
  copy(context,
       {pitched({to, to_pitch}, width),
        pitched({from, from_pitch}, width),
        {width, height},
        direction},
       queue_of<kStyle>(stream));
}

template <Style kStyle>
void copy_3d(Context& context, Address parameters, StreamId stream) {
  copy(context, read_copy(context, parameters), queue_of<kStyle>(stream));
}

template <Style kStyle>
void copy_between_devices(Context& context, Address to, int32_t to_device, Address from,
                          int32_t from_device, uint64_t size, StreamId stream) {
  check_device(context, to_device);
  check_device(context, from_device);
  copy_1d<kStyle>(context, to, from, size, Direction::kDeviceToDevice, stream);
}

template <Style kStyle>
void copy_to_symbol(Context& context, Address symbol, Address from, uint64_t size, uint64_t offset,
                    Direction direction, StreamId stream) {
  const Address to =
      within_symbol(context, symbol, {offset, size}, direction, Direction::kHostToDevice);
  copy_1d<kStyle>(context, to, from, size, direction, stream);
}

template <Style kStyle>
void copy_from_symbol(Context& context, Address to, Address symbol, uint64_t size, uint64_t offset,
                      Direction direction, StreamId stream) {
  const Address from =
      within_symbol(context, symbol, {offset, size}, direction, Direction::kDeviceToHost);
  copy_1d<kStyle>(context, to, from, size, direction, stream);
}

void get_symbol_address(Context& context, Out<Address> result, Address symbol) {
  context.put(result, context.modules.variable(symbol).base);
}

void get_symbol_size(Context& context, Out<uint64_t> result, Address symbol) {
  context.put(result, context.modules.variable(symbol).size);
}

// A value whose four bytes are equal, such as 0x7f7f7f7f, gives the ints that it looks like.
Pattern pattern_of(Context& context, int32_t value) {
  const uint32_t byte = static_cast<uint8_t>(value);
  if ((value < INT8_MIN || value > UINT8_MAX) &&
      static_cast<uint32_t>(value) != byte * 0x01010101) {
    context.journal.add(HostFinding{
        {.kind = results::FindingKind::kApiError,
         .severity = results::Severity::kWarning,
         .message = say<"fill.no_byte(call, value, byte)">(context.call.name, value, byte)},
        context.site});
  }
  return {byte};
}

template <Style kStyle>
void fill_1d(Context& context, Address to, int32_t value, uint64_t size, StreamId stream) {
  fill(context, {to}, pattern_of(context, value), {size}, queue_of<kStyle>(stream));
}

template <Style kStyle>
void fill_3d(Context& context, Address to, uint64_t pitch, uint64_t rows_per_slice, int32_t value,
             uint64_t width, uint64_t height, uint64_t depth, StreamId stream) {
  fill(context, pitched({to, pitch, rows_per_slice}, width, CudaError::kInvalidValue),
       pattern_of(context, value), {width, height, depth}, queue_of<kStyle>(stream));
}

template <Style kStyle>
void fill_2d(Context& context, Address to, uint64_t pitch, int32_t value, uint64_t width,
             uint64_t height, StreamId stream) {
  fill_3d<kStyle>(context, to, pitch, height, value, width, height, 1, stream);
}

// The driver's memsets, with which CUTLASS fills its workspaces.
template <uint32_t kSize>
void fill_elements(Context& context, Address to, uint32_t value, uint64_t count, StreamId stream) {
  if (to % kSize != 0) throw Refusal(CudaError::kInvalidValue, say<"fill.misaligned(size)">(kSize));
  fill(context, {to}, {value, kSize}, {std::min(count, UINT64_MAX / kSize) * kSize}, stream);
}

}  // namespace

Copy read_copy(Context& context, Address parameters) {
  const auto given = context.get<Copy3d>(parameters);
  if (given.from.array != 0 || given.to.array != 0) {
    throw Refusal(CudaError::kInvalidValue, say<"copy.arrays">());
  }
  return {pitched(given.to.rows(), given.extent.width),
          pitched(given.from.rows(), given.extent.width), given.extent, given.direction};
}

Address within_symbol(Context& context, Address symbol, Range part, Direction direction,
                      Direction usual) {
  const machine::Allocation& variable = context.modules.variable(symbol);
  if (part.address > variable.size || part.size > variable.size - part.address) {
    throw Refusal(CudaError::kInvalidValue,
                  say<"copy.small_symbol(buffer, bytes, needed, offset)">(
                      variable.label.name, variable.size, part.size, part.address));
  }
  if (direction != usual && direction != Direction::kDeviceToDevice &&
      direction != Direction::kDefault) {
    throw Refusal(CudaError::kInvalidMemcpyDirection, say<"copy.wrong_direction">());
  }
  return variable.base + part.address;
}

std::vector<Function> copy_functions() {
  return {
      function<copy_1d<kPlain>>("cudaMemcpy"),
      function<copy_1d<kAsync>>("cudaMemcpyAsync"),
      function<copy_2d<kPlain>>("cudaMemcpy2D"),
      function<copy_2d<kAsync>>("cudaMemcpy2DAsync"),
      function<copy_3d<kPlain>>("cudaMemcpy3D"),
      function<copy_3d<kAsync>>("cudaMemcpy3DAsync"),
      function<copy_between_devices<kPlain>>("cudaMemcpyPeer"),
      function<copy_between_devices<kAsync>>("cudaMemcpyPeerAsync"),
      function<copy_to_symbol<kPlain>>("cudaMemcpyToSymbol"),
      function<copy_to_symbol<kAsync>>("cudaMemcpyToSymbolAsync"),
      function<copy_from_symbol<kPlain>>("cudaMemcpyFromSymbol"),
      function<copy_from_symbol<kAsync>>("cudaMemcpyFromSymbolAsync"),
      function<get_symbol_address>("cudaGetSymbolAddress"),
      function<get_symbol_size>("cudaGetSymbolSize"),
      function<fill_1d<kPlain>>("cudaMemset"),
      function<fill_1d<kAsync>>("cudaMemsetAsync"),
      function<fill_2d<kPlain>>("cudaMemset2D"),
      function<fill_2d<kAsync>>("cudaMemset2DAsync"),
      function<fill_3d<kPlain>>("cudaMemset3D"),
      function<fill_3d<kAsync>>("cudaMemset3DAsync"),
      function<fill_elements<1>>("cuMemsetD8Async", Needs::kDriver),
      function<fill_elements<2>>("cuMemsetD16Async", Needs::kDriver),
      function<fill_elements<4>>("cuMemsetD32Async", Needs::kDriver),
  };
}

}  // namespace warpschool::runtime
