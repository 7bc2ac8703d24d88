#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace warpschool::results {

// What an exercise is written in.
enum class Language : uint8_t { kCuda, kTriton };

inline constexpr std::array kLanguages = {Language::kCuda, Language::kTriton};

// "cuda" or "triton", as in files and options.
std::string_view name_of(Language language);
std::optional<Language> language_named(std::string_view name);

// "CUDA" or "Triton", as in sentences.
std::string_view title_of(Language language);

// "kernel.cu" or "kernel.py".
std::string_view kernel_file(Language language);

// Triton for a name that ends in .py, and CUDA for any other.
Language language_of(std::string_view file);

}  // namespace warpschool::results
