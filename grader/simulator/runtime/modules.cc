#include "simulator/runtime/modules.h"

#include "results/say.h"
#include "simulator/ptx/kernel_name.h"
#include "simulator/runtime/refusal.h"
#include "simulator/target/occupancy.h"
#include "support/text.h"

namespace warpschool::runtime {
namespace {

using results::FindingKind;

constexpr uint32_t kImageMagic = 0xBA55ED50;
constexpr uint16_t kPtxEntry = 1;
constexpr uint64_t kMaxBytesRegistered = uint64_t{256} << 20;
constexpr uint64_t kCostOfAnImage = 4096;
constexpr uint32_t kAssumedRegisters = 32;

struct Wrapper {
  static constexpr uint32_t kLinked = 2;

  uint32_t magic, version;
  Address image;
  Address parts;  // After -rdc: the images of the files that were linked, up to a null pointer.
};

struct ImageHeader {
  uint32_t magic;
  uint16_t version, header_size;
  uint64_t size;
};

struct EntryHeader {
  uint16_t kind, version;
  uint32_t header_size;
  uint64_t size;
};

}  // namespace

std::optional<std::string_view> find_ptx(std::string_view entries) {
  while (entries.size() >= sizeof(EntryHeader)) {
    const auto entry = protocol::Reader(entries).get<EntryHeader>();
    if (entry.header_size < sizeof entry || entry.header_size > entries.size()) break;
    entries.remove_prefix(entry.header_size);
    std::string_view text = entries.substr(0, entry.size);
    entries.remove_prefix(text.size());
    text = text.substr(0, text.find('\0'));
    if (entry.kind == kPtxEntry && text.find("\n.target sm_") != std::string_view::npos)
      return text;
  }
  return std::nullopt;
}

uint32_t Kernel::resident_blocks(uint32_t threads, uint64_t dynamic_shared) const {
  if (dynamic_shared > max_dynamic_shared) return 0;
  const auto shared = static_cast<uint32_t>(dynamic_shared + info->static_shared_bytes);
  return target::occupancy_of({threads, registers, shared}, target->multiprocessor).blocks;
}

void Modules::add_module(Address wrapper) {
  Module& module = modules_[wrapper] = {settings_.replacement_ptx};
  if (module.ptx) {
    adopt_target(*module.ptx);
    return charge(module.ptx->size());
  }
  const auto given = guest_.read<Wrapper>(wrapper);
  if (given.version != Wrapper::kLinked) return add_image(module, given.image);
  for (Address part = given.parts;; part += sizeof(Address)) {
    const auto image = guest_.read<Address>(part);
    if (image == 0) return;
    add_image(module, image);
  }
}

// The parser links PTX files that follow one another.
void Modules::add_image(Module& module, Address image) {
  const auto header = guest_.read<ImageHeader>(image);
  charge(kCostOfAnImage);
  if (header.magic != kImageMagic) return;
  charge(header.size);
  std::string entries(header.size, '\0');
  guest_.read(image + header.header_size, std::as_writable_bytes(std::span(entries)));
  const std::optional<std::string_view> ptx = find_ptx(entries);
  if (!ptx) return;
  module.ptx = module.ptx.value_or("").append(*ptx);
  adopt_target(*ptx);
}

void Modules::add_ptx(Address module, std::string ptx, std::vector<checks::SourceFile> sources) {
  charge(ptx.size());
  modules_[module] = {std::move(ptx), std::nullopt, std::move(sources)};
}

void Modules::adopt_target(std::string_view ptx) {
  is_from_cuda_13_ = ptx.find("\n.version 8.") == std::string_view::npos;
  const size_t start = ptx.find("\n.target sm_");
  if (start == std::string_view::npos) return;
  const std::string_view rest = ptx.substr(ptx.find("sm_", start));
  if (const auto* named = target::find(rest.substr(0, rest.find_first_of(", \n")))) target_ = named;
}

void Modules::add_kernel(Address module, Address function, std::string symbol) {
  charge(symbol.size());
  kernels_[function] = {module, std::move(symbol)};
}

void Modules::add_variable(Address module, Address shadow, std::string symbol, uint64_t size) {
  charge(symbol.size());
  variables_[shadow] = {module, std::move(symbol), size};
}

void Modules::alias_variable(Address shadow, Address other) {
  variables_[other] = variables_.at(shadow);
}

Kernel& Modules::kernel(Address function) {
  const auto found = kernels_.find(function);
  if (found == kernels_.end()) {
    throw Refusal(CudaError::kInvalidResourceHandle, say<"kernel.unknown">());
  }
  Symbol& symbol = found->second;
  if (symbol.kernel.info != nullptr) return symbol.kernel;
  const machine::KernelInfo* info = device_.find_kernel(load(symbol.module), symbol.name);
  if (info == nullptr) {
    throw Refusal(CudaError::kInvalidDeviceFunction, say<"kernel.not_compiled">());
  }
  const auto registers = settings_.registers.find(symbol.name);
  return symbol.kernel = {
             .info = info,
             .target = target_,
             .registers =
                 registers == settings_.registers.end() ? kAssumedRegisters : registers->second,
             .max_dynamic_shared = target::kSharedPerBlock -
                                   std::min(target::kSharedPerBlock, info->static_shared_bytes)};
}

const machine::Allocation& Modules::variable(Address shadow) {
  const auto found = variables_.find(shadow);
  if (found == variables_.end()) {
    throw Refusal(CudaError::kInvalidSymbol, say<"symbol.unknown">());
  }
  Symbol& symbol = found->second;
  if (symbol.base == 0) {
    const machine::Allocation* variable = device_.find_variable(load(symbol.module), symbol.name);
    // The compiler may drop a variable that no kernel uses.
    symbol.base = variable != nullptr
                      ? variable->base
                      : device_.memory().allocate(symbol.size, {symbol.name}).value_or(0);
  }
  const machine::Allocation* variable = device_.memory().find(symbol.base);
  if (variable == nullptr) throw Refusal(CudaError::kMemoryAllocation, say<"symbol.too_large">());
  return *variable;
}

machine::ModuleId Modules::load(Address module) {
  Module& found = modules_[module];
  if (found.id) return *found.id;
  if (!found.ptx) {
    throw Halt(FindingKind::kUnsupported, say<"unsupported.no_ptx">());
  }
  // CUDA code could give an array that name, to keep it from the race check.
  if (found.sources.empty() && found.ptx->find(ptx::kTritonsShared) != std::string::npos)
    found.ptx = support::replace_all(*found.ptx, ptx::kTritonsShared, "$own_triton_shared");
  try {
    found.id =
        device_.load_module(*found.ptx, found.sources.empty() ? settings_.sources : found.sources);
  } catch (const std::runtime_error& error) {
    throw Halt(FindingKind::kUnsupported, say<"unsupported.ptx(error)">(error.what()));
  }
  return *found.id;
}

void Modules::charge(uint64_t bytes) {
  if (bytes > kMaxBytesRegistered - bytes_registered_) {
    throw Halt(FindingKind::kUnsupported,
               say<"unsupported.code_size(mebibytes)">(kMaxBytesRegistered >> 20));
  }
  bytes_registered_ += bytes;
}

}  // namespace warpschool::runtime
