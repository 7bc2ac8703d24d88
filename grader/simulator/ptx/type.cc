#include "simulator/ptx/type.h"

#include <array>

namespace warpschool::ptx {
namespace {

struct TypeInfo {
  std::string_view name;
  unsigned size;
};

// In the order of the enumerators.
constexpr std::array<TypeInfo, 21> kTypeTable{{
    {"pred", 1}, {"b8", 1},    {"b16", 2},  {"b32", 4},    {"b64", 8},  {"b128", 16}, {"u8", 1},
    {"u16", 2},  {"u32", 4},   {"u64", 8},  {"s8", 1},     {"s16", 2},  {"s32", 4},   {"s64", 8},
    {"f16", 2},  {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4}, {"tf32", 4}, {"f32", 4},   {"f64", 8},
}};

}  // namespace

std::optional<Type> parse_type(std::string_view name) {
  for (std::size_t i = 0; i < kTypeTable.size(); ++i) {
    if (kTypeTable[i].name == name) return static_cast<Type>(i);
  }
  return std::nullopt;
}

std::optional<Space> parse_space(std::string_view name) {
  name = name.substr(0, name.find("::"));
  if (name == "global") return Space::kGlobal;
  if (name == "shared") return Space::kShared;
  if (name == "local") return Space::kLocal;
  if (name == "const") return Space::kConstant;
  if (name == "param") return Space::kParam;
  return std::nullopt;
}

std::string_view name_of(Type type) { return kTypeTable[static_cast<std::size_t>(type)].name; }

unsigned size_of(Type type) { return kTypeTable[static_cast<std::size_t>(type)].size; }

}  // namespace warpschool::ptx
