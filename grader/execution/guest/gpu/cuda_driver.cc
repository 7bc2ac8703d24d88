#include "execution/guest/gpu/cuda_driver.h"

#include <dlfcn.h>

#include <array>

namespace warpschool::guest {
namespace {

using protocol::GpuFailure;

enum class Attribute : uint8_t {
  kClockRate = 13,
  kMultiprocessorCount = 16,
  kMemoryClockRate = 36,
  kMemoryBusWidth = 37,
  kL2Size = 38,
  kResidentThreads = 39,
  kMajor = 75,
  kMinor = 76,
  kSharedBytes = 81,
  kResidentBlocks = 106,
  kReservedSharedBytes = 111,
};

}  // namespace

CudaDriver::CudaDriver(const std::string& library) : library_(dlopen(library.c_str(), RTLD_NOW)) {
  if (library_ == nullptr) throw Failure(GpuFailure::kNoDriver, 0, dlerror());
  call("cuInit", 0U);
  call("cuDeviceGet", &device_, 0);
}

bool CudaDriver::offers(const char* name) const { return dlsym(library_, name) != nullptr; }

void* CudaDriver::find(const char* name) const {
  void* function = dlsym(library_, name);
  if (function == nullptr) throw Failure(GpuFailure::kDriver, 0, std::string("it lacks ") + name);
  return function;
}

void CudaDriver::check(const char* name, int code) const {
  if (code == 0) return;
  const char* text = nullptr;
  reinterpret_cast<int (*)(int, const char**)>(find("cuGetErrorString"))(code, &text);
  throw Failure(GpuFailure::kDriver, code,
                std::string(text != nullptr ? text : "unknown error") + ", from " + name);
}

protocol::GpuFacts CudaDriver::facts() const {
  const auto read = [this](Attribute attribute) {
    int value = 0;
    call("cuDeviceGetAttribute", &value, static_cast<int>(attribute), device_);
    return value;
  };
  protocol::GpuFacts facts{.major = read(Attribute::kMajor),
                           .minor = read(Attribute::kMinor),
                           .multiprocessors = read(Attribute::kMultiprocessorCount),
                           .clock_khz = read(Attribute::kClockRate),
                           .memory_clock_khz = read(Attribute::kMemoryClockRate),
                           .memory_bus_bits = read(Attribute::kMemoryBusWidth),
                           .l2_bytes = read(Attribute::kL2Size),
                           .resident_threads = read(Attribute::kResidentThreads),
                           .resident_blocks = read(Attribute::kResidentBlocks),
                           .shared_bytes = read(Attribute::kSharedBytes),
                           .reserved_shared_bytes = read(Attribute::kReservedSharedBytes)};
  // The second version tells the parts of a partitioned card apart.
  call(offers("cuDeviceGetUuid_v2") ? "cuDeviceGetUuid_v2" : "cuDeviceGetUuid", facts.uuid.data(),
       device_);
  call("cuDeviceTotalMem_v2", &facts.memory_bytes, device_);
  call("cuDriverGetVersion", &facts.driver_version);
  return facts;
}

std::string CudaDriver::card_name() const {
  std::array<char, 256> name{};
  call("cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), device_);
  return name.data();
}

std::string CudaDriver::library_path() const {
  Dl_info info{};
  dladdr(find("cuInit"), &info);
  return info.dli_fname;
}

void CudaDriver::open_context() {
  call("cuDevicePrimaryCtxRetain", &context_, device_);
  call("cuCtxSetCurrent", context_);
}

uint64_t CudaDriver::allocate(size_t bytes) const {
  uint64_t address = 0;
  call("cuMemAlloc_v2", &address, bytes);
  return address;
}

void CudaDriver::enqueue(protocol::GpuFill fill) const {
  const auto set_byte = [&](uint64_t address) {
    const auto value = static_cast<uint8_t>(fill.pattern >> (address % 2 * 8));
    call("cuMemsetD8Async", address, value, size_t{1}, kDefaultStream);
  };
  if (fill.bytes > 0 && fill.address % 2 == 1) {
    set_byte(fill.address++);
    --fill.bytes;
  }
  if (fill.bytes % 2 == 1) set_byte(fill.address + --fill.bytes);
  if (fill.bytes == 0) return;
  call("cuMemsetD16Async", fill.address, static_cast<uint16_t>(fill.pattern), fill.bytes / 2,
       kDefaultStream);
}

void CudaDriver::enqueue(const protocol::GpuChanges& changes) const {
  for (const protocol::GpuFill& fill : changes.fills) enqueue(fill);
  for (const protocol::GpuCopy& copy : changes.copies) {
    if (copy.bytes == 0) continue;
    call("cuMemcpyDtoDAsync_v2", copy.to, copy.from, copy.bytes, kDefaultStream);
  }
}

}  // namespace warpschool::guest
