#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpschool::ptx {

// clang-format off
enum class Type : std::uint8_t {
  pred,
  b8, b16, b32, b64, b128,
  u8, u16, u32, u64,
  s8, s16, s32, s64,
  f16, f16x2, bf16, bf16x2, tf32, f32, f64,
};
// clang-format on

enum class Space : std::uint8_t { kGlobal, kShared, kLocal, kConstant, kParam };

/// Names come without their dot: "u32", "shared", "shared::cta".
std::optional<Type> parse_type(std::string_view name);
std::optional<Space> parse_space(std::string_view name);
std::string_view name_of(Type type);

/// In bytes; a predicate counts as one.
unsigned size_of(Type type);

constexpr bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s64; }
constexpr bool is_float(Type type) { return type >= Type::f16; }

}  // namespace warpschool::ptx
