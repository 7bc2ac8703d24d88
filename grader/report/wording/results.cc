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

std::string draw_cells(const results::Phrase& phrase) {
  std::string cells;
  for (const int64_t state : argument<std::vector<int64_t>>(phrase, "cells"))
    cells += kSymbols.at(state);
  return "[" + cells + "]";
}

std::string draw_legend(const results::Phrase& map) {
  const auto& counts = argument<std::vector<int64_t>>(map, "counts");
  std::vector<std::string> legend;
  for (size_t state = 0; state < counts.size(); ++state) {
    if (counts[state] > 0)
      legend.push_back(
          fmt::format("{} {} {}", kSymbols.at(state), counts[state], kMeanings.at(state)));
  }
  return support::join(legend, "   ");
}

std::string draw_rows(const results::Phrase& rows) {
  return fmt::format("{:<11} {}", fill("{several?rows {first}-{last}|row {first}}", rows),
                     fill("{cells}", rows));
}

constexpr Wording kRows[] = {
    {"result.wrong", "wrong result in `{buffer}`: {pattern}"},
    {"result.touched", "first at {element}: it was written, and must stay unchanged"},
    {"result.first", "first at {element}: {got}, expected {expected:.8g}{close? +- {error:.1g}}"},
    {"got.nothing", "never written"},
    {"got.from_host", "not written by a kernel"},
    {"got.value", "got {value:.8g}"},
    {"map", "{heading}{lines:\n}\n{legend}"},
    {"map.heading",
     "{is_part?showing {is_matrix?columns|elements} {first} to {last}{scale=1?|, {scale} per "
     "character}\n|{scale=1?|{scale} {is_matrix?columns|elements} per character\n}}"},
    {"map.overview", "0 {cells} {last}\n{legend}"},
    {"map.more", "..."},
    {"map.from", "{first:<7} {cells}"},
    {.id = "map.rows", .draw = draw_rows},
    {.id = "map.cells", .draw = draw_cells},
    {.id = "map.legend", .draw = draw_legend},
    {"result.input_changed", "the input `{buffer}` was changed",
     "The caller still needs its inputs. Which pointer does your store use?"},
    {"result.changes", "first at {element}; {changed} of {total*element} in all"},
    {"element.in_matrix", "{buffer}[row {row}, column {column}]"},

    {"pattern.sampled", "{wrong} of {total*sampled element} {wrong=1?is|are} wrong"},
    {"pattern.fate",
     "{count=1?{unit} {unwritten?was never written|is wrong}|{count*{unit}} {unwritten?were never "
     "written|are wrong}}"},
    {"unit.element", "element"},
    {"unit.row", "row"},
    {"unit.column", "column"},
    {"pattern.row_0", "only row 0 is right",
     "Row 0 starts at index 0, whatever the row length is. The other rows do not. How do your "
     "indices use the row's number and the row length?"},
    {"pattern.last_rows", "the last {fate}",
     "{unwritten?Do the grid and the mask reach the last rows?|What is different for the threads "
     "of those rows?}"},
    {"pattern.last_columns", "the last {fate}",
     "{unwritten?Do the grid and the mask reach the last columns?|What is different for the "
     "threads of those columns?}"},
    {"pattern.head", "the first {fate}",
     "{unwritten?Which element does thread 0 of block 0 get? Indices start at 0.|What is different "
     "for the first threads?}"},
    {"pattern.block_0", "only block {block} is right"},
    {"pattern.one_share",
     "{blocks*block} ran, and only the elements of the first one are right. Which part of your "
     "index is different in each block?"},
    {"pattern.only_head", "only the first {right=1?element is|{right} elements are} right",
     "{unwritten?Compute the indices of the first two blocks by hand. Does the second start where "
     "the first ends, and do all blocks together reach the end?|What changes at the first wrong "
     "element: the block, the warp, or the iteration of a loop?}"},
    {"pattern.tail", "the last {fate}"},
    {"tail.wrong", "Only the end is affected. What is different for the threads there?"},
    {"tail.short_grid",
     "The grid has {blocks*block}, which {blocks=1?covers|cover} {covered} of the {total*element}. "
     "Does the division that gives the grid size round up?"},
    {"tail.one_short",
     "Exactly one element is missing. Which thread should write it, and is the mask true for that "
     "thread?"},
    {"tail.unwritten", "Which thread should have written them, and what stops it?"},
    {"pattern.repeating",
     "{run=1?only one element in every {period} is right|in every {period} elements, only the "
     "first {run} are right}",
     "{unwritten?{run=1?Do neighbouring threads get neighbouring elements?|Something advances by "
     "{period} elements, but handles only {run} of them. Which two numbers in your code should be "
     "equal?}|What repeats every {period} elements in your kernel?}"},
    {"pattern.sparse", "in every {period} elements, one {fate}",
     "What repeats every {period} elements in your kernel, and what is different for the thread at "
     "that place?"},
    {"pattern.by_host", "it was written by a copy or a memset, not by a kernel",
     "The results must come from your kernel's own stores."},
    {"pattern.no_launch", "no kernel was launched", "Does the host code reach its <<<...>>> line?"},
    {"pattern.no_store", "no element was ever written",
     "{stores?Does any thread reach the store, and does the store use the right pointer?|No thread "
     "reached the store. Is the mask true for any thread?}"},
    {"pattern.padding", "{count*element} outside the data {count=1?was|were} written",
     "The allocation is larger than the data, and your kernel must not write to the rest of it. "
     "Does the mask compare with the size of the data, and does the store's index use the right "
     "row length?"},
    {"pattern.share", "{total=1?its one |{all?all |{wrong=1?one }}}{fate}{all?| (of {total})}"},
    {"pattern.with_values", "{share}: {values}"},
    {"pattern.none",
     "{unwritten?Which thread should write the first of these elements? What stops it: the grid, "
     "its index or its mask?|Compute that element by hand, in the same way as your code. At which "
     "step does it differ from what the lesson asks for?}"},

    {"values.not_finite", "NaN or infinite",
     "Look for an overflow, 0 / 0 or inf - inf. Check also the values that masked-off threads "
     "hold."},
    {"values.close", "close, but outside the tolerance",
     "Is a small term lost or added? Is a step done in a type with fewer bits, or with a less "
     "precise function?"},
    {"values.copied", "each equals what `{buffer}` held there",
     "Is the stored value computed from all the inputs that it needs?"},
    {"values.constant", "each is {value:.8g}", "Which value reaches the store?"},
    {"values.transposed", "they are transposed",
     "Which index has the row and the column mixed up?"},
    {"values.shifted",
     "each holds {distance=1?its neighbour's result|the result of the element {distance} "
     "{later?after|before} it}",
     "The results are shifted: the index of the loads and the index of the store differ by "
     "{distance}."},
    {"values.scaled", "each is {factor:.4g} times what it should be",
     "Look for a factor, a sign, or work that is done twice."},
    {"values.offset", "each differs from the right value by {difference:.4g}",
     "Look for a constant term, or a sum's starting value."},
};

}  // namespace

std::span<const Wording> result_wordings() { return kRows; }

}  // namespace warpschool::report
