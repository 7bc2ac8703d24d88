#include "results/language.h"

#include "support/text.h"

namespace warpschool::results {

std::string_view name_of(Language language) {
  return language == Language::kTriton ? "triton" : "cuda";
}

std::optional<Language> language_named(std::string_view name) {
  for (const Language language : kLanguages) {
    if (name == name_of(language)) return language;
  }
  return std::nullopt;
}

std::string_view title_of(Language language) {
  return language == Language::kTriton ? "Triton" : "CUDA";
}

std::string_view kernel_file(Language language) {
  return language == Language::kTriton ? "kernel.py" : "kernel.cu";
}

Language language_of(std::string_view file) {
  return support::lowercase(file).ends_with(".py") ? Language::kTriton : Language::kCuda;
}

}  // namespace warpschool::results
