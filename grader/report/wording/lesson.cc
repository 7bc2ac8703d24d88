// Budgets, cases, bans, vetoes and speed.
#include "report/wording/table.h"

namespace warpschool::report {
namespace {

constexpr Wording kRows[] = {
    {"budget.missed", "{budget}: {measured}, and the budget is {limit}"},
    {"budget.in_helper", "counted on line {line}, in a function that line {caller} calls"},
    {"budget.work",
     "This ceiling stops code that does the same job many times over, or\nthat leaves most lanes "
     "of its warps idle."},
    {"budget.span",
     "This ceiling stops code that leaves the job to a few threads, one\nstep after "
     "another.{launches? The spans of launches in a row add up.}"},
    {"budget.leak",
     "{buffer?`{buffer}`|A buffer} ({bytes*byte}) is allocated and never freed{others?, and so "
     "{others=1?is|are} {others*other buffer}}."},
    {"rerun.by_host",
     "{buffer?`{buffer}`|the result} was computed by host code, and must be computed by kernels",
     "Host code may allocate, copy and launch. Which kernel should do this arithmetic?"},
    {"rerun.blindfolded",
     "The case ran again, with the data hidden from the host but not from the\nkernels, and then "
     "the result was wrong."},
    {"rerun.unfinished", "this stops the run that checks whether kernels computed the result"},
    {"rerun.reordered",
     "this depends on the order of the blocks: it shows when they\n{reversed?run from the last to "
     "the first|take turns}"},
    {"rerun.any_order",
     "{reversed?A GPU runs blocks in any order. Does one block do something that must come before "
     "the others? The launcher can do that first."
     "|Another block can come between your read and your write. Which single atomic operation does "
     "both?}"},
    {"limit.at_most", "at most {most}"},
    {"limit.at_least", "at least {least}"},
    {"limit.exactly", "exactly {value}"},
    {"limit.between", "from {least} to {most}"},

    {"case.with", "with {params}{others?, and in {others*other case}}"},
    {"case.debug_stopped",
     "this stops the unoptimised (-G) build, so the masks could not be checked"},
    {"case.debug_only", "seen in the unoptimised (-G) build; the optimiser happens to hide it"},
    {"case.on_gpu", "on the {gpu}"},
    {"case.disagreement", "disagreement: the simulator passed this, and the {gpu} did not"},

    {"ban.header", "this lab bans the header `{header}`{through?, which `{through}` includes}",
     "Write that part yourself. Code that breaks a ban earns no points."},
    {"ban.call", "this lab bans calls of `{call}`",
     "Do without it. Code that breaks a ban earns no points."},
    {"hidden.fails", "a hidden case of \"{group}\" fails: {fault}",
     "Its inputs are not shown. {also_public?Fix the other errors first, because the cause may be "
     "the "
     "same.|Read the task again: which sizes or values does it allow that you have not tried?}"},
    {"hidden.shown", "This is a hidden case. Students are told only its group and kind of fault."},

    {"veto.guard", "line {line}: {finding}"},
    {"veto.misconception",
     "{question}: {answer} is a core misconception. It blocks a pass until the answer is "
     "corrected."},
    {"answer.letter", "({letter})"},
    {"answer.number", "{number}"},
    {"veto.unmeasured",
     "the write-up lists `{figure}` as measured on a GPU, and no such run is on record. "
     "{readable?Measure it with `check` or `bench`|Give a number in GB/s, ms, us or TFLOP/s}, or "
     "take it off `measured_on_gpu`."},

    {"speed.fails", "The code fails at this size: {finding}."},
    {"speed.mismatch",
     "In a timed call, {mismatch}. Every call must do all its work, on the inputs that it is given "
     "then."},
    {"speed.impossible",
     "{ms:.4g} ms is under the {least_ms:.4g} ms that this card needs to move {megabytes:.4g} "
     "MB.{reference_too? So is the reference's time: the lesson counts too many bytes.}"},
    {"speed.noisy", "The times vary too much to score. Is another program using the GPU?"},
};

}  // namespace

std::span<const Wording> lesson_wordings() { return kRows; }

}  // namespace warpschool::report
