#include "simulator/machine/loaded_module.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "simulator/machine/address_space.h"
#include "simulator/machine/linker.h"
#include "simulator/machine/names.h"
#include "simulator/ptx/kernel_name.h"

namespace warpschool::machine {
namespace {

constexpr uint64_t kMaxParameterBytes = 32764;

std::string normalised(const std::string& path) {
  return std::filesystem::path(path).lexically_normal().string();
}

bool is_library_header(const std::string& path) {
  const auto has = [&](std::string_view part) { return path.find(part) != std::string::npos; };
  return path.starts_with("/usr/") || (has("/targets/") && has("/include/")) ||
         has("/include/c++/") || has("/include/cccl/") || has("/bin/../include/");
}

std::optional<std::string> shown_path_of(const std::string& path,
                                         const std::vector<SourceFile>& sources) {
  if (sources.empty()) return is_library_header(path) ? std::nullopt : std::optional(path);
  const std::string whole = normalised(path);
  for (const SourceFile& source : sources) {
    const std::string tail = normalised(source.compiled_path);
    if (whole == tail || whole.ends_with("/" + tail)) return source.shown_path;
  }
  return std::nullopt;
}

KernelInfo describe_kernel(ModuleId module, const ptx::Function& function, const Reach& reach) {
  const std::vector<std::string> types = parameter_types_of(function.name);
  KernelInfo info{module, function.name, ptx::kernel_name(function.name)};
  for (const ptx::Variable& parameter : function.parameters) {
    const uint64_t offset = round_up(info.parameter_bytes, parameter.alignment);
    if (offset > kMaxParameterBytes || parameter.size > kMaxParameterBytes - offset) {
      throw std::runtime_error("the parameters of " + info.name + " are too large");
    }
    const bool typed = types.size() == function.parameters.size();
    info.parameters.push_back({static_cast<uint32_t>(offset), static_cast<uint32_t>(parameter.size),
                               typed ? pointee_of(types[info.parameters.size()]) : ""});
    info.parameter_bytes = offset + parameter.size;
  }
  info.static_shared_bytes = reach.static_shared_bytes;
  for (const auto& [variable, plot] : reach.shared_plots) {
    if (variable->is_extern) ++info.extern_shared_arrays;
  }
  for (const ptx::Variable& variable : function.variables) {
    if (variable.space == Space::kLocal) info.local_bytes += variable.size;
  }
  const auto shape = [](const auto& sizes) { return Dim3{sizes[0], sizes[1], sizes[2]}; };
  if (function.required_threads) info.required_block = shape(*function.required_threads);
  if (function.required_cluster) info.required_cluster = shape(*function.required_cluster);
  info.needs_cluster = function.needs_cluster;
  if (const auto bound = function.max_threads ? function.max_threads : function.required_threads) {
    info.max_threads = std::min<uint64_t>(info.max_threads, shape(*bound).volume());
  }
  return info;
}

}  // namespace

LoadedModule::LoadedModule(ModuleId id, ptx::Module code, const std::vector<SourceFile>& sources,
                           DeviceMemory& memory)
    : id_(id), code_(std::move(code)) {
  for (const auto& [number, path] : code_.files) {
    if (auto shown = shown_path_of(path, sources)) shown_paths_[path] = std::move(*shown);
  }
  const auto address_taken = functions_with_address_taken(code_);
  for (uint32_t index = 0; index < code_.functions.size(); ++index) {
    const ptx::Function& function = code_.functions[index];
    if (!function.is_kernel || !function.is_defined) continue;
    Kernel& kernel = kernels_[function.name];
    kernel.reach = reach_of(code_, index, address_taken);
    kernel.info = describe_kernel(id, function, kernel.reach);
  }
  allocate_variables(memory);
  for (uint32_t index = 0; index < addresses_.size(); ++index) {
    if (addresses_[index]) initialise_variable(index, memory);
  }
}

void LoadedModule::allocate_variables(DeviceMemory& memory) {
  for (const ptx::Variable& variable : code_.variables) {
    addresses_.emplace_back();
    const bool constant = variable.space == Space::kConstant;
    if (variable.is_extern || (!constant && variable.space != Space::kGlobal)) continue;
    addresses_.back() = memory.allocate(
        variable.size, {variable_name_of(variable.name)}, 0,
        constant ? AllocationKind::kConstantVariable : AllocationKind::kGlobalVariable);
    if (!addresses_.back()) {
      throw std::runtime_error("variable " + variable.name + " does not fit in device memory");
    }
  }
}

void LoadedModule::initialise_variable(uint32_t index, DeviceMemory& memory) const {
  const ptx::Variable& variable = code_.variables[index];
  const Address base = addresses_[index].value_or(0);
  memory.fill(base, std::byte{0}, variable.size);
  memory.write(base, std::as_bytes(std::span(variable.initial_bytes)));
  for (const ptx::Relocation& relocation : variable.relocations) {
    const Address target = relocation.symbol.kind == ptx::Symbol::Kind::kFunction
                               ? function_address(relocation.symbol.index)
                               : addresses_[relocation.symbol.index].value_or(0);
    const uint64_t value = (target + relocation.addend) >> (relocation.shift % 64);
    memory.write(base + relocation.offset,
                 std::as_bytes(std::span(&value, 1)).first(std::min(relocation.size, 8U)));
  }
}

const KernelInfo* LoadedModule::find_kernel(std::string_view symbol) const {
  const auto found = kernels_.find(symbol);
  return found == kernels_.end() ? nullptr : &found->second.info;
}

std::optional<Address> LoadedModule::find_variable(std::string_view symbol) const {
  const auto found = std::ranges::find(code_.variables, symbol, &ptx::Variable::name);
  if (found == code_.variables.end()) return std::nullopt;
  return addresses_[found - code_.variables.begin()];
}

const Program& LoadedModule::program_of(const KernelInfo& kernel) {
  Kernel& entry = kernels_.at(kernel.symbol);
  if (!entry.program) {
    entry.program = std::make_unique<Program>(link(*this, entry.info, entry.reach));
  }
  return *entry.program;
}

Address LoadedModule::function_address(uint32_t index) const {
  return kFunctionWindow + (Address{static_cast<uint32_t>(id_)} << 24) + Address{index} * 16;
}

std::optional<SourceLine> LoadedModule::user_line(const ptx::Instruction& instruction) const {
  for (const ptx::SourceFrame& frame : ptx::source_frames(code_, instruction)) {
    const auto shown = shown_paths_.find(frame.file);
    if (shown != shown_paths_.end()) return SourceLine{shown->second, static_cast<int>(frame.line)};
  }
  return std::nullopt;
}

int LoadedModule::outermost_user_line(const ptx::Instruction& instruction) const {
  int line = 0;
  for (const ptx::SourceFrame& frame : ptx::source_frames(code_, instruction)) {
    if (shown_paths_.contains(frame.file)) line = static_cast<int>(frame.line);
  }
  return line;
}

bool LoadedModule::is_users(const ptx::Function& function) const {
  for (const ptx::Instruction& instruction : function.instructions) {
    const auto frames = ptx::source_frames(code_, instruction);
    if (!frames.empty()) return shown_paths_.contains(frames.back().file);
  }
  return false;
}

}  // namespace warpschool::machine
