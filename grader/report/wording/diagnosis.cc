// The smallest failing case, where a wrong value came from, and the shape of the error.
#include <fmt/format.h>

#include <algorithm>

#include "report/wording.h"
#include "report/wording/table.h"
#include "results/arguments.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using results::argument;
using results::Phrase;

std::string draw_exhibit(const Phrase& exhibit) {
  const auto& rows = argument<std::vector<Phrase>>(exhibit, "rows");
  const auto label_of = [](const Phrase& row) { return worded(argument<Phrase>(row, "label")); };
  size_t label_width = 0;
  size_t cell_width = 0;
  for (const Phrase& row : rows) {
    label_width = std::max(label_width, label_of(row).size());
    for (const Phrase& cell : argument<std::vector<Phrase>>(row, "cells"))
      cell_width = std::max(cell_width, worded(cell).size());
  }
  std::vector<std::string> lines;
  for (const Phrase& row : rows) {
    std::string& line = lines.emplace_back(fmt::format("  {:<{}} ", label_of(row), label_width));
    for (const Phrase& cell : argument<std::vector<Phrase>>(row, "cells"))
      line += fmt::format(" {:>{}}", worded(cell), cell_width);
  }
  return support::join(lines, "\n");
}

constexpr Wording kRows[] = {
    {"result.explained", "{message}; {cause}"},
    {"small_case",
     "\n{is_smaller?The smallest case that fails in this way has {params}|In that case}{passing? "
     "(it passes with {passing: or })}:"},
    {.id = "exhibit", .draw = draw_exhibit},
    {"exhibit.row", "{label} {cells}"},
    {"exhibit.expected", "expected {run}"},
    {"exhibit.actual", "yours    {run}"},
    {"cell", "{number:.4g}"},
    {"cell.none", "-"},
    {"range", "{first}{is_long?..{last}}"},
    {"run", "{buffer}[{indices}]"},
    {"run.in_matrix", "{buffer}[{rows}, {columns}]"},
    {"run.strided", "{first}, {second}, ..., {last}"},
    {"runs", "{runs}{more? and {more} more}"},
    {"line", "line {number}{caller? (called from line {caller})}"},
    {"line.called", "line {number}{callers? (called from {callers})}"},
    {"lines", "{count=1?line|lines} {numbers}"},
    {"lines.number", "{number}"},

    {"outcome.wrong", "{element} is {actual:.7g}, and should be {expected:.7g}"},
    {"outcome.unwritten", "{element} was not written by a kernel, and should be {expected:.7g}"},
    {"outcome.touched", "{element} was written, and must stay unchanged"},
    {"outcome.writer", "{atomic?last updated|written} by {who}, on {line}"},
    {"outcome.twice", "{element} was written twice:\vby {first}, and by {second}"},
    {"outcome.launch", "the grid's size was {grid/size}, and each block's size was {block/size}"},
    {"inputs.needed", "it needs        {inputs}"},
    {"inputs.taken", "yours came from {inputs},\vloaded on {lines: and }"},
    {"inputs.none", "yours came from no input at all"},
    {"formula", "{whole?your code computed|that step is} {formula}"},
    {"formula.number", "{number:.6g}"},
    {"formula.infix", "{left} {sign} {right}"},
    {"formula.call", "{function}({arguments})"},
    {"formula.bracketed", "({inner})"},

    {"cause.not_updated", "no thread writes the first of these elements",
     "Which thread should update it? What stops that thread: the grid, its index or its mask?"},
    {"cause.misplaced", "a result is stored in the wrong place",
     "That thread computes one element and stores to another. For that thread, compute the index "
     "of its store and the indices of its inputs by hand. Which of them is wrong?"},
    {"cause.transposed", "a result is transposed",
     "The row and the column are swapped. Which row and column does that thread store to? Which "
     "row and column does its value belong to? Find the index that swaps the two."},
    {"evidence.belongs", "this is the right value for {place}"},
    {"cause.row_length", "`{buffer}` is {loads?read|written} with the wrong row length",
     "The index of an element is row * row length + column. Which row length belongs to "
     "`{buffer}`?"},
    {"evidence.row_length",
     "{evidence}\nthat fits a row length of {length}, but the rows start {columns*element} apart"},
    {"cause.swapped", "a row and a column of `{buffer}` are swapped",
     "Where do the row and the column of that load come from? Check their order, in the index and "
     "in the arguments of each call that leads to the load."},
    {"cause.shifted", "`{buffer}` is read {distance*element} {later?after|before} the right place",
     "Compute that thread's index into `{buffer}` by hand. Where does the difference of {distance} "
     "come from?"},
    {"cause.other_elements", "the wrong elements of `{buffer}` are used",
     "Follow that element from its load to the result. Which index between the two picks the wrong "
     "element?"},
    {"cause.other_buffer", "`{taken}` is used in place of `{need}`",
     "Which pointer should that load use?"},
    {"evidence.partner", "{partner} is multiplied by {taken} in place of {need}"},
    {"evidence.instead", "it has {taken}{line?, from {line},} in place of {need}"},

    {"cause.repeated", "a term is counted more than once",
     "Which threads, or which iterations of a loop, use that same element? A thread that has no "
     "element of its own must add zero."},
    {"cause.all_repeated", "every term is counted more than once",
     "Do several threads, or several launches, each add the same total?"},
    {"evidence.repeated",
     "{all?each term|the term of {inputs}} is added {times} times; if it is added once, the result "
     "is right"},
    {"cause.not_cleared", "the result is added to what the output held before",
     "The output does not start at zero. What sets it, before the first thread adds to it?"},
    {"cause.foreign", "the sum has terms that do not belong in it",
     "Which loop bound or mask should have excluded them?"},
    {"evidence.foreign", "without {inputs}, the result is right"},
    {"cause.overwritten", "a sum is overwritten instead of added to",
     "Each term must be added to what is there already. Is there a `=` where the sum needs `+=` or "
     "an atomicAdd, or is the sum set to zero again between two terms?"},
    {"evidence.old_value", "what {element} held before is lost"},
    {"evidence.earlier_store", "{who} had stored {inputs} there, on {line}"},
    {"evidence.last_term", "only the last term is left"},
    {"cause.never_loaded", "an input is missing",
     "Which thread should load it? Check the indices, the bounds of loops and the masks. Check "
     "also that the value is used, because the compiler removes a load whose value is not used."},
    {"evidence.never_loaded", "no thread loads {element}"},
    {"cause.dropped", "an input is missing",
     "Follow that value from its load. Where is it left out or overwritten, or where is another "
     "value used in its place?"},
    {"cause.not_passed", "an input is missing",
     "Another thread has that value. Should this thread load it too, or should a shuffle, shared "
     "memory or an atomic bring it here?"},
    {"evidence.dropped", "{who} loads {element} on {line},\vbut it never reaches this result"},

    {"cause.conditional",
     "some inputs affect it only through a condition or an index, or not at all",
     "Compute your conditions and indices by hand for these inputs. Does each one do what the "
     "lesson asks for?"},
    {"evidence.conditional", "it needs {inputs}, whose values are not used in its arithmetic"},

    {"cause.filler", "the {value:.6g} that masked-off threads hold changes the result",
     "A thread with no element must hold a value that does not change the result. Is this true of "
     "{value:.6g}, in every step that uses it?"},
    {"evidence.filler",
     "it also uses the value {value:.6g}, which replaces the elements\nthat are masked off on "
     "{line}"},
    {"cause.filler_stored", "a masked-off thread stores the wrong value",
     "What should a thread hold when its mask is false and it loads nothing?"},
    {"evidence.filler_stored", "this is the value that replaces the masked-off load on {line}"},
    {"cause.no_other", "the result depends on a masked load that has no `other`",
     "Without `other`, the masked-off elements are undefined. A GPU often gives zero, but Triton "
     "does not promise that. Which value do you need there?"},
    {"evidence.no_other",
     "masked-off elements of the load on {line} reach this result;\vthe grader puts an arbitrary "
     "number in them"},
    {"cause.overflow", "a step overflows",
     "That is too large for a {narrow?half, whose largest value is 65504. Could this step be done "
     "in float?|float. Could the operands be made smaller first, without changing the result?}"},
    {"cause.underflow", "a step underflows to zero",
     "The exact value is too small for its type, so it becomes zero. Could the operands be brought "
     "into the range of the type first, without changing the result?"},
    {"cause.by_zero", "a step divides by zero",
     "Why is the divisor zero here, and what should it be?"},
    {"cause.not_a_number", "a step gives NaN",
     "The result of that step is not a number, and a NaN spreads to every value that is computed "
     "from it. Even NaN * 0 is NaN. When does the step get such operands, and what should the "
     "result be then?"},
    {"evidence.step", "on {line}, {step?{step} gives|a step gives} {result:.6g}"},
    {"evidence.then", "{first}\nthen {second}"},
    {"cause.unsigned", "a negative integer is taken as unsigned",
     "If one operand is unsigned, so is the result, and a number below zero becomes a huge one. "
     "Which value should be an `int` before the subtraction?"},
    {"evidence.unsigned", "on {line}, {integer:.0f} is converted to {result:.6g}"},
    {"cause.rounded_early", "it is rounded too early",
     "Without that rounding, the same steps give the right result. Could the value stay a float "
     "until the store?"},
    {"cause.rounding", "only the rounding is wrong",
     "Are two nearly equal numbers subtracted, or small terms added to a large one? Could the "
     "steps be done in another order, or with a more precise function?"},
    {"evidence.precise", "in double precision, the same steps give the right result"},
    {"evidence.rounded", "on {line}, a step before the last is rounded to 16 bits"},
    {"cause.changed_value", "a step takes a changed value where it needs the original",
     "Was a variable overwritten before this step? Or should the step that changes it be removed?"},
    {"evidence.changed_value",
     "on {line}, a step takes {changed};\vwith {original} in its place, the result is right"},
    {"cause.order", "two steps are done in the wrong order",
     "Which of the two steps should come first? Compare your parentheses with the lesson's "
     "formula."},
    {"evidence.order", "{first}\nthen {second}\nin the other order, they give the right result"},
    {"cause.operation", "a step does the wrong operation",
     "Compare that step with the lesson's formula: its sign, its function, and which operand comes "
     "first."},
    {"evidence.operation",
     "{step}\n{swapped?with its operands swapped|with another operation there}, the result is "
     "right"},
    {"cause.row_factor", "a whole row is wrong by one factor",
     "How is that value computed from the row's elements? If the value is right, then the rest of "
     "the formula has an extra factor or a missing factor."},
    {"evidence.row_factor",
     "the row's elements share the value {factor:.6g}, from {line};\vwith {right:.6g} in its "
     "place, they are all right"},
    {"cause.fixed_factor", "each row is scaled by a value that does not depend on its inputs",
     "Find where that value is computed. If it comes from a sum, what should each term be "
     "multiplied by before it is added?"},
    {"evidence.fixed_factor",
     "on {line}, each row is scaled with {factor:.6g}, which comes from no input;\vrow {row} needs "
     "{right:.6g} there, and row {other_row} needs {other_right:.6g}"},
    {"cause.arithmetic", "the inputs are right, and the arithmetic is not",
     "Compare what your code does with these inputs, step by step, with what the lesson asks for."},
    {"evidence.lines", "the arithmetic on these inputs is on {lines}"},
};

}  // namespace

std::span<const Wording> diagnosis_wordings() { return kRows; }

}  // namespace warpschool::report
