#include "simulator/checks/buffer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "results/say.h"

namespace warpschool::checks {
namespace {

using machine::Space;

struct ElementType {
  std::string_view in_signature;
  std::string_view name;
  uint32_t size;
};

constexpr auto kElementTypes = std::to_array<ElementType>({
    {"float", "float", 4},
    {"double", "double", 8},
    {"int", "int", 4},
    {"unsigned int", "unsigned int", 4},
    {"char", "char", 1},
    {"signed char", "char", 1},
    {"unsigned char", "byte", 1},
    {"bool", "bool", 1},
    {"short", "short", 2},
    {"unsigned short", "unsigned short", 2},
    {"long", "long", 8},
    {"unsigned long", "unsigned long", 8},
    {"long long", "long long", 8},
    {"unsigned long long", "unsigned long long", 8},
    {"__half", "half value", 2},
    {"__nv_bfloat16", "bfloat16 value", 2},
    {"float2", "float2", 8},
    {"float3", "float3", 12},
    {"float4", "float4", 16},
    {"int2", "int2", 8},
    {"int4", "int4", 16},
    {"uchar4", "uchar4", 4},
});

void set_element(Buffer& buffer, std::string_view name, uint32_t size) {
  buffer.element_size = std::max(size, 1U);
  buffer.element_name = name;
}

// The first parameter of the kernel that points into the allocation.
std::optional<size_t> parameter_into(const machine::LaunchRequest& request,
                                     const machine::Allocation& allocation) {
  for (size_t index = 0; index < request.kernel->parameters.size(); ++index) {
    const auto value = pointer_argument(request, index);
    if (value && allocation.contains(*value, 0)) return index;
  }
  return std::nullopt;
}

void describe_allocation(const machine::LaunchRequest& request,
                         const machine::Allocation& allocation, Buffer& buffer) {
  const bool from_heap = allocation.kind == machine::AllocationKind::kDeviceHeap;
  buffer.name = from_heap ? "a buffer from malloc" : "a device buffer";
  if (const auto index = parameter_into(request, allocation)) {
    buffer.name = fmt::format("argument {} of {}", *index + 1, request.kernel->name);
    const auto* type = std::ranges::find(kElementTypes, request.kernel->parameters[*index].pointee,
                                         &ElementType::in_signature);
    if (type != kElementTypes.end()) set_element(buffer, type->name, type->size);
  }
  const machine::BufferLabel& label = allocation.label;
  if (label.element_size != 0) set_element(buffer, label.element_name, label.element_size);
  buffer.is_named = !label.name.empty();
  if (buffer.is_named) buffer.name = label.name;
}

}  // namespace

std::optional<machine::Address> pointer_argument(const machine::LaunchRequest& request,
                                                 size_t index) {
  const machine::Parameter& parameter = request.kernel->parameters[index];
  machine::Address value = 0;
  if (parameter.size != sizeof value ||
      parameter.offset + sizeof value > request.parameters.size()) {
    return std::nullopt;
  }
  std::memcpy(&value, &request.parameters[parameter.offset], sizeof value);
  return value;
}

int64_t Buffer::index_of(machine::Address address) const {
  const auto offset = static_cast<int64_t>(address - base);
  return offset / element_size - (offset % element_size < 0 ? 1 : 0);
}

Phrase phrase_of(const Buffer& buffer) {
  return say<"buffer(name, named)">(buffer.name, buffer.is_named);
}

Phrase Buffer::extent() const {
  if (bytes % element_size != 0 || (element_name.empty() && element_size == 1))
    return say<"extent.bytes(bytes)">(bytes);
  if (element_name.empty()) return say<"extent.elements(count, size)">(count(), element_size);
  return say<"extent.typed(count, type)">(count(), element_name);
}

Phrase Buffer::element(int64_t index) const {
  return say<"element(buffer, named, index)">(name, is_named, index);
}

Buffer describe(const machine::LaunchContext& launch, const machine::Region& region,
                const machine::AccessStyle& style) {
  Buffer buffer{.base = region.base, .bytes = region.size};
  const bool is_real = style.type == ptx::Type::f32 || style.type == ptx::Type::f64;
  const uint32_t size = ptx::size_of(style.type);
  set_element(buffer, is_real ? (size == 4 ? "float" : "double") : "", size);

  if (region.allocation) {
    describe_allocation(launch.request, *region.allocation, buffer);
  } else if (region.variable) {
    buffer.name = region.variable->name;
    buffer.is_named = true;
  } else if (region.space == Space::kLocal) {
    buffer.name = "the thread's local arrays";
  } else {
    buffer.name = region.space == Space::kParam ? "the kernel's arguments" : "shared memory";
  }
  return buffer;
}

Finding finding_about(const machine::LaunchContext& launch, FindingKind kind,
                      const machine::MemoryAccess& access, const Buffer& buffer) {
  Finding finding = finding_at(launch, kind, access.place, access.lanes);
  finding.buffer = buffer.name;
  finding.index = buffer.index_of(access.addresses[machine::first_lane(access.lanes)]);
  return finding;
}

Phrase first_occurrence(const machine::LaunchContext& launch, const Finding& finding,
                        const Buffer& buffer) {
  return first_by(launch, finding, finding.index ? buffer.element(*finding.index) : Phrase());
}

}  // namespace warpschool::checks
