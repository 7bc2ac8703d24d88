#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpschool::machine {

class Warp;

// For how long a special register keeps its value.
enum class Lifetime : uint8_t { kLaunch, kBlock, kInstant };

// The id of "%tid.x" and its kin; nothing for one that is not simulated.
std::optional<uint32_t> find_special_register(std::string_view name);
Lifetime lifetime_of(uint32_t id);

// Gives those of that lifetime, among the ones that the program reads, their present values.
void set_special_registers(Warp& warp, Lifetime lifetime);

}  // namespace warpschool::machine
