#include "grading/diagnosis/smaller_cases.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

namespace warpschool::grading {
namespace {

using results::Params;

// A list that ends below this may be one of choices, with gaps that mean nothing.
constexpr double kLeastSize = 32;
constexpr size_t kMostCandidates = size_t{1} << 21;

bool is_count(double value) { return value >= 0 && value < 0x1p53 && value == std::floor(value); }

struct Seen {
  std::set<double> values;
  int64_t drawn_step = 0;  // Zero unless it is drawn.
};

Seen values_in(const course::Lesson& lesson, const std::string& name) {
  Seen seen;
  for (const course::CaseGroup& group : lesson.case_groups) {
    for (const course::CaseGroup::Values& values : group.params) {
      if (values.name != name) continue;
      seen.values.insert(values.listed.begin(), values.listed.end());
      if (values.drawn) seen.drawn_step = std::gcd(seen.drawn_step, values.step);
    }
  }
  return seen;
}

bool has_same_names(const Params& first, const Params& second) {
  return first.size() == second.size() &&
         std::ranges::all_of(first, [&](const results::Param& param) {
           return results::find_param(second, param.name).has_value();
         });
}

}  // namespace

SmallerCases::SmallerCases(const course::Lesson& lesson, uint64_t seed, const Params& failing)
    : domains_(failing.size()), relations_(failing.size(), std::vector<Relation>(failing.size())) {
  std::vector<Params> kin = {failing};
  for (const course::Case& test : lesson.cases(seed)) {
    if (has_same_names(test.params, failing)) kin.push_back(test.params);
  }
  for (size_t param = 0; param < failing.size(); ++param) {
    auto [values, drawn_step] = values_in(lesson, failing[param].name);
    Domain& domain = domains_[param];
    const bool counts = std::ranges::all_of(values, is_count);
    for (const Params& params : kin) {
      const double value = results::find_param(params, failing[param].name).value_or(0);
      if (counts && value > 0) domain.listed.push_back(value);
      for (size_t other = 0; other < failing.size(); ++other) {
        const double lower = results::find_param(params, failing[other].name).value_or(0);
        Relation& relation = relations_[param][other];
        relation.equals &= value == lower && other != param;
        // Zero often stands for "none", and fits beside anything.
        if (value == 0 || lower == 0) continue;
        relation.reaches &= value >= lower;
        relation.exceeds &= value > lower;
        relation.is_multiple &= is_count(lower) && std::fmod(value, lower) == 0;
      }
    }
    std::ranges::sort(domain.listed);
    domain.listed.erase(std::unique(domain.listed.begin(), domain.listed.end()),
                        domain.listed.end());

    const bool has_zero = values.erase(0) > 0;
    if (!counts || values.empty()) continue;
    const bool doubles = std::ranges::all_of(
        values, [](double value) { return std::has_single_bit(static_cast<uint64_t>(value)); });
    if (drawn_step == 0 && (values.size() < 3 || doubles || *values.rbegin() < kLeastSize))
      continue;
    domain.least = static_cast<int64_t>(*values.begin());
    domain.step = drawn_step;
    for (const double value : values)
      domain.step = std::gcd(domain.step, static_cast<int64_t>(value) - domain.least);
    if (has_zero) domain.least = (domain.least - 1) % domain.step + 1;
  }
}

bool SmallerCases::keeps_relations(const Params& params, size_t param, double value) const {
  const auto holds = [](const Relation& relation, double upper, double lower) {
    return (!relation.reaches || upper >= lower) && (!relation.exceeds || upper > lower) &&
           (!relation.is_multiple || std::fmod(upper, lower) == 0);
  };
  for (size_t other = 0; other < params.size(); ++other) {
    if (other == param || params[other].value == 0 || relations_[param][other].equals) continue;
    if (!holds(relations_[param][other], value, params[other].value) ||
        !holds(relations_[other][param], params[other].value, value)) {
      return false;
    }
  }
  return true;
}

std::vector<double> SmallerCases::values_below(const Params& params, size_t param) const {
  const Domain& domain = domains_[param];
  std::vector<double> values = domain.step == 0 ? domain.listed : std::vector<double>();
  for (int64_t value = domain.least; domain.step != 0 && values.size() < kMostCandidates &&
                                     static_cast<double>(value) < params[param].value;
       value += domain.step) {
    values.push_back(static_cast<double>(value));
  }
  std::erase_if(values, [&](double value) {
    return value >= params[param].value || !keeps_relations(params, param, value);
  });
  return values;
}

Params SmallerCases::changed(Params params, size_t param, double value) const {
  for (size_t other = 0; other < params.size(); ++other) {
    if (other == param || relations_[param][other].equals) params[other].value = value;
  }
  return params;
}

}  // namespace warpschool::grading
