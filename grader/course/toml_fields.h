#pragma once

#include <optional>

#include "course/formula.h"
#include "course/toml.h"

// The shapes of value that the lesson files share.
namespace warpschool::course {

Formula formula_in(const TomlNode& node);

std::optional<Formula> optional_formula(const TomlNode& table, std::string_view name);

// A number, or a list of at least one.
std::vector<double> numbers_in(const TomlNode& node);

// A table of numbers.
results::Params params_in(const std::vector<TomlNode>& table);

// A number that is not negative.
double points_in(const TomlNode& table, std::string_view name, double fallback);

// Each of `sets` once with each of `values`.
std::vector<results::Params> crossed(const std::vector<results::Params>& sets,
                                     const std::string& name, const std::vector<double>& values);

}  // namespace warpschool::course
