#include "course/toml_fields.h"

#include <cmath>

namespace warpschool::course {

Formula formula_in(const TomlNode& node) { return {node.string_or_number(), node.file, node.line}; }

std::optional<Formula> optional_formula(const TomlNode& table, std::string_view name) {
  const TomlNode* const node = table.find(name);
  return node != nullptr ? std::optional(formula_in(*node)) : std::nullopt;
}

std::vector<double> numbers_in(const TomlNode& node) {
  if (node.type != TomlNode::Type::kArray) return {node.number()};
  if (node.children.empty()) node.fail("`" + node.key + "` is an empty list");
  std::vector<double> numbers;
  numbers.reserve(node.children.size());
  for (const TomlNode& item : node.children) numbers.push_back(item.number());
  return numbers;
}

results::Params params_in(const std::vector<TomlNode>& table) {
  results::Params params;
  for (const TomlNode& param : table) params.push_back({param.key, param.number()});
  return params;
}

double points_in(const TomlNode& table, std::string_view name, double fallback) {
  const double points = table.number_or(name, fallback);
  if (!(points >= 0)) table.at(name).fail("points cannot be negative");
  if (std::isinf(points)) table.at(name).fail("points must be a finite number");
  return points;
}

std::vector<results::Params> crossed(const std::vector<results::Params>& sets,
                                     const std::string& name, const std::vector<double>& values) {
  std::vector<results::Params> product;
  for (const results::Params& set : sets) {
    for (const double value : values) product.push_back(results::merged(set, {{name, value}}));
  }
  return product;
}

}  // namespace warpschool::course
