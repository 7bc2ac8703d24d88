#include "grading/patterns.h"

#include <algorithm>
#include <set>

#include "results/index.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::say;

constexpr size_t kValuesExamined = 256;

// Where the elements that are not right lie.
class Shape {
 public:
  Shape(const std::vector<ElementState>& states, const Circumstances& circumstances)
      : states_(states), total_(states.size()) {
    for (size_t index = 0; index < total_; ++index) {
      if (is_bad(index)) bad_.push_back(index);
    }
    if (!circumstances.execution.launches.empty()) {
      grid_ = circumstances.execution.launches.back().grid;
      blocks_ = grid_.volume();
      threads_ = circumstances.execution.launches.back().block.volume();
    }
  }

  const std::vector<size_t>& bad() const { return bad_; }

  bool all_bad_are(ElementState state) const {
    return std::ranges::all_of(bad_, [&](size_t index) { return states_[index] == state; });
  }

  // "16 elements were never written"
  results::Phrase fate(size_t count, const results::Phrase& unit = say<"unit.element">()) const {
    return say<"pattern.fate(count, unit, unwritten)">(count, unit, unwritten());
  }

  // Only then do the grid and the masks explain where they lie.
  bool unwritten() const { return all_bad_are(ElementState::kNeverWritten); }

  std::optional<Pattern> in_matrix(size_t columns) const {
    if (columns < 2 || total_ <= columns || bad_.size() == total_) return std::nullopt;
    std::set<size_t> rows;
    std::set<size_t> bad_columns;
    for (const size_t index : bad_) {
      rows.insert(index / columns);
      bad_columns.insert(index % columns);
    }
    const size_t row_count = (total_ + columns - 1) / columns;
    if (rows.size() * bad_columns.size() != bad_.size()) return std::nullopt;
    if (rows.size() + 1 == row_count && *rows.begin() == 1) {
      return Pattern{say<"pattern.row_0">()};
    }
    if (rows.size() < row_count && *rows.begin() + rows.size() == row_count) {
      return Pattern{say<"pattern.last_rows(fate, unwritten)">(fate(rows.size(), say<"unit.row">()),
                                                               unwritten())};
    }
    if (rows.size() == row_count && *bad_columns.begin() + bad_columns.size() == columns) {
      return Pattern{say<"pattern.last_columns(fate, unwritten)">(
          fate(bad_columns.size(), say<"unit.column">()), unwritten())};
    }
    return std::nullopt;
  }

  std::optional<Pattern> at_an_end() const {
    if (bad_.size() == total_) return std::nullopt;
    if (bad_.back() + 1 == bad_.size()) {
      return Pattern{say<"pattern.head(fate, unwritten)">(fate(bad_.size()), unwritten())};
    }
    const size_t right = bad_.front();
    if (right + bad_.size() != total_) return std::nullopt;
    const bool one_share =
        blocks_ > 1 &&
        (right == threads_ || (right % threads_ == 0 && (total_ + right - 1) / right == blocks_));
    if (one_share && (blocks_ > 2 || bad_.size() > 1)) {
      return Pattern{say<"pattern.block_0(block)">(results::index_in({}, grid_)),
                     say<"pattern.one_share(blocks)">(blocks_)};
    }
    if (right < bad_.size()) {
      return Pattern{say<"pattern.only_head(right, unwritten)">(right, unwritten())};
    }
    return Pattern{say<"pattern.tail(fate)">(fate(bad_.size())), tail_nudge(right)};
  }

  std::optional<Pattern> repeating() const {
    const size_t run = bad_.front();
    size_t period = run;
    while (period < total_ && is_bad(period)) ++period;
    if (run == 0 || period + run >= total_) return std::nullopt;
    for (size_t index = 0; index < total_; ++index) {
      if (is_bad(index) != (index % period >= run)) return std::nullopt;
    }
    return Pattern{say<"pattern.repeating(period, run, unwritten)">(period, run, unwritten())};
  }

  std::optional<Pattern> sparse() const {
    if (bad_.size() < 3) return std::nullopt;
    const size_t period = bad_[1] - bad_[0];
    const auto is_irregular = [&](size_t first, size_t next) { return next - first != period; };
    if (period < 2 || bad_.front() > period || bad_.back() + period < total_ ||
        std::ranges::adjacent_find(bad_, is_irregular) != bad_.end()) {
      return std::nullopt;
    }
    return Pattern{say<"pattern.sparse(period, fate)">(period, fate(1))};
  }

 private:
  bool is_bad(size_t index) const { return states_[index] != ElementState::kRight; }

  results::Phrase tail_nudge(size_t right) const {
    if (!unwritten()) return say<"tail.wrong">();
    if (blocks_ != 0 && right % (blocks_ * threads_) == 0 && bad_.size() < right / blocks_) {
      return say<"tail.short_grid(blocks, covered, total)">(blocks_, right, total_);
    }
    return bad_.size() == 1 ? say<"tail.one_short">() : say<"tail.unwritten">();
  }

  const std::vector<ElementState>& states_;
  size_t total_;
  std::vector<size_t> bad_;
  results::Dim3 grid_;
  size_t blocks_ = 0;
  size_t threads_ = 0;
};

}  // namespace

Pattern name_pattern(const Comparison& comparison, const std::vector<ElementState>& states,
                     const Circumstances& circumstances) {
  const Shape shape(states, circumstances);
  const std::vector<size_t>& bad = shape.bad();
  if (shape.all_bad_are(ElementState::kWrittenByHost)) {
    return {say<"pattern.by_host">()};
  }
  if (bad.size() == states.size() && shape.all_bad_are(ElementState::kNeverWritten)) {
    if (circumstances.simulated && circumstances.execution.launches.empty()) {
      return {say<"pattern.no_launch">()};
    }
    const results::Counters total = circumstances.execution.total();
    const bool stores =
        !circumstances.simulated || total[results::Counter::kGlobalStoreRequests] > 0;
    return {say<"pattern.no_store(stores)">(stores)};
  }
  const auto is_padding = [&](size_t index) {
    return comparison.expected(index).rule == lesson::Expected::Rule::kUntouched;
  };
  if (std::ranges::all_of(bad, is_padding)) {
    return {say<"pattern.padding(count)">(bad.size())};
  }

  std::optional<Pattern> values;
  if (shape.all_bad_are(ElementState::kWrong)) {
    std::vector<size_t> examined;
    for (size_t i = 0; i < bad.size(); i += bad.size() / kValuesExamined + 1)
      examined.push_back(bad[i]);
    values = name_value_pattern(comparison, examined, circumstances);
  }
  const size_t columns = comparison.buffer.layout.columns;
  std::optional<Pattern> place = shape.in_matrix(columns);
  if (!place && columns == 0) place = shape.at_an_end();
  if (!place) place = shape.repeating();
  if (!place) place = shape.sparse();
  if (place && !values) return *place;
  if (place)
    return {say<"pattern.with_values(share, values)">(place->name, values->name), place->nudge};

  const results::Phrase how_many = say<"pattern.share(fate, wrong, total, all)">(
      shape.fate(bad.size()), bad.size(), states.size(), bad.size() == states.size());
  if (values)
    return {say<"pattern.with_values(share, values)">(how_many, values->name), values->nudge};
  return {how_many, say<"pattern.none(unwritten)">(shape.unwritten())};
}

}  // namespace warpschool::grading
