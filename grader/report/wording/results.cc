// Wrong results, and their patterns.
#include <fmt/format.h>

#include <array>

#include "report/wording/table.h"
#include "results/arguments.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using results::argument;

// Both are in the order of grading::ElementState.
constexpr std::string_view kSymbols = "#x.h";
constexpr std::array<std::string_view, 4> kMeanings = {"right", "wrong", "never written",
                                                       "by the host"};

std::string draw_element_map(const results::Phrase& map) {
  const auto& counts = argument<std::vector<int64_t>>(map, "counts");
  const uint64_t width = argument<uint64_t>(map, "cells_per_line");
  const uint64_t rows_per_line = argument<uint64_t>(map, "rows_per_line");
  const uint64_t last = argument<uint64_t>(map, "last");
  const bool is_matrix = argument<bool>(map, "is_matrix");
  std::string cells;
  for (const int64_t state : argument<std::vector<int64_t>>(map, "cells"))
    cells += kSymbols.at(state);

  std::string text;
  for (size_t line = 0; line * width < cells.size(); ++line) {
    const std::string part = cells.substr(line * width, width);
    text += is_matrix ? fmt::format("row {:<5} [{}]\n", line * rows_per_line, part)
                      : fmt::format("0 [{}] {}\n", part, last);
  }
  std::vector<std::string> legend;
  for (size_t state = 0; state < counts.size(); ++state) {
    if (counts[state] > 0)
      legend.push_back(
          fmt::format("{} {} {}", kSymbols.at(state), counts[state], kMeanings.at(state)));
  }
  return text + support::join(legend, "   ");
}

constexpr Wording kRows[] = {
    {"result.wrong", "wrong result in `{buffer}`: {pattern}"},
    {"result.touched", "first at {element}: it was written, and must be left alone"},
    {"result.first", "first at {element}: {got}, expected {expected:.8g}{close? +- {error:.1g}}"},
    {"got.nothing", "never written"},
    {"got.from_host", "not written by a kernel"},
    {"got.value", "got {value:.8g}"},
    {.id = "result.map", .draw = draw_element_map},
    {"result.input_changed", "the input `{buffer}` was changed",
     "The caller still needs its inputs. Which pointer does your store go through?"},
    {"result.changes", "first at {element}; {changed} of {total} elements in all"},
    {"element.in_matrix", "{buffer}[row {row}, column {column}]"},

    {"pattern.sampled", "{wrong} of {total} sampled elements are wrong"},
    {"pattern.fate",
     "{count=1?{unit} {unwritten?was never written|is wrong}|{count*{unit}} {unwritten?were never "
     "written|are wrong}}"},
    {"unit.element", "element"},
    {"unit.row", "row"},
    {"unit.column", "column"},
    {"pattern.row_0", "only row 0 is right",
     "Row 0 is the one row whose place does not depend on a stride. Check yours."},
    {"pattern.last_rows", "the last {fate}", "Do the grid and the mask reach the last rows?"},
    {"pattern.last_columns", "the last {fate}",
     "Do the grid and the mask stop at the right column?"},
    {"pattern.head", "the first {fate}",
     "Which element does thread 0 of block 0 get? Indices start at 0."},
    {"pattern.block_0", "only block 0 is right"},
    {"pattern.one_share",
     "{blocks} blocks ran, and only the first one's share is done. What tells one block from "
     "another in your index?"},
    {"pattern.only_head", "only the first {right=1?element is|{right} elements are} right",
     "Work out the indices of blocks 0 and 1. Does the second start where the first ends, and do "
     "all blocks together reach the end?"},
    {"pattern.tail", "the last {fate}"},
    {"tail.wrong", "Only the end is affected. What is different about the last block?"},
    {"tail.short_grid",
     "The grid has {blocks*block}, which cover {covered} of the {total} elements. Which way does "
     "its division round?"},
    {"tail.one_short", "Exactly one short. Check the comparison in your mask."},
    {"tail.unwritten", "Which thread should have written them, and what stops it?"},
    {"pattern.repeating",
     "{run=1?only one element in every {period} is right|in every {period} elements, only the "
     "first {run} are right}",
     "{run=1?Do neighbouring threads get neighbouring elements?|Something steps by {period} and "
     "covers only {run}. Which two numbers should be equal?}"},
    {"pattern.by_host", "it was written by a copy or a memset, not by a kernel",
     "The results must come from your kernel's own stores."},
    {"pattern.no_launch", "no kernel was launched", "Does the host code reach its <<<...>>> line?"},
    {"pattern.no_store", "no element was ever written",
     "No thread reached the store. Is the mask true for anyone?"},
    {"pattern.padding", "{count*element} outside the data got written",
     "They lie inside the allocation but are not yours. Does the mask compare with the size of the "
     "data?"},
    {"pattern.share", "{total=1?its one |{all?all |of {total}, {wrong=1?one }}}{fate}"},
    {"pattern.with_values", "{share}: {values}"},
    {"pattern.none",
     "Take the first one. Which thread writes it, and what does that thread compute, step by "
     "step?"},

    {"values.not_finite", "NaN or infinite",
     "Look for an overflow, 0 / 0 or inf - inf, and at what masked-off lanes contribute."},
    {"values.close", "close, but outside the tolerance",
     "Is some step done in a narrower type, or with a faster and rougher function?"},
    {"values.copied", "each equals what `{buffer}` held there",
     "Does the stored value use all that it should?"},
    {"values.constant", "each is {value:.8g}", "Which value reaches the store?"},
    {"values.shifted", "each holds its neighbour's result",
     "The index of the load and that of the store differ by one."},
    {"values.scaled", "each is {factor:.4g} times what it should be",
     "Look for a factor, a sign, or work that is done twice."},
    {"values.offset", "each is off by {difference:.4g}",
     "Look for a constant term, or a sum's starting value."},
};

}  // namespace

std::span<const Wording> result_wordings() { return kRows; }

}  // namespace warpschool::report
