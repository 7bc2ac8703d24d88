#include "grading/host_arrays.h"

#include <algorithm>

namespace warpschool::grading {
namespace {

using sessions::Writer;

constexpr uint64_t kFirstAddress = 0x7A57'0000'0000'0000;  // No pointer, and no likely argument.
constexpr std::byte kUnwritten{0xCD};

}  // namespace

uint64_t HostArrays::add(const lesson::BufferRequest& request) {
  const uint64_t address = kFirstAddress + arrays_.size();
  Array& array = arrays_[address] = {request.element_size, request.initial == nullptr,
                                     std::vector(request.count * request.element_size, kUnwritten)};
  if (!array.is_output) {
    std::copy_n(static_cast<const std::byte*>(request.initial), array.bytes.size(),
                array.bytes.begin());
  }
  return address;
}

std::vector<std::byte>* HostArrays::find(uint64_t address) {
  const auto found = arrays_.find(address);
  return found == arrays_.end() ? nullptr : &found->second.bytes;
}

sessions::BufferContents HostArrays::read(uint64_t address, bool any_launch) const {
  const auto& [size, is_output, bytes] = arrays_.at(address);
  sessions::BufferContents contents{
      bytes, std::vector(bytes.size(), any_launch ? Writer::kKernel : Writer::kHost)};
  // A narrow element may rightly hold the pattern.
  for (size_t at = 0; is_output && size >= sizeof(float) && at < bytes.size(); at += size) {
    if (std::ranges::count(std::span(bytes).subspan(at, size), kUnwritten) ==
        static_cast<ptrdiff_t>(size)) {
      std::fill_n(&contents.writers[at], size, Writer::kNobody);
    }
  }
  return contents;
}

}  // namespace warpschool::grading
