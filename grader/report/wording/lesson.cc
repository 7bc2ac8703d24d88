// Budgets, cases, bans, vetoes and speed.
#include "report/wording/table.h"

namespace warpschool::report {
namespace {

constexpr Wording kRows[] = {
    {"budget.missed", "{budget}: {measured}, and the budget is {limit}"},
    {"budget.in_helper", "counted on line {line}, in a function that line {caller} calls"},
    {"budget.work",
     "This limit rejects code that repeats the same work many times, or\nthat leaves most lanes of "
     "its warps idle."},
    {"budget.span",
     "This limit rejects code in which a few threads do the whole job, one\nstep after "
     "another.{launches? The spans of all the launches are added.}"},
    {"budget.leak",
     "{buffer?`{buffer}`|A buffer} ({bytes*byte}) is allocated and never freed{others?, and so "
     "{others=1?is|are} {others*other buffer}}."},
    {"rerun.by_host",
     "{buffer?`{buffer}`|the result} was computed by host code, and must be computed by kernels",
     "Host code may allocate, copy and launch. Which kernel should do this arithmetic?"},
    {"rerun.blindfolded",
     "The grader ran the case again, so that kernels could see the data and\nhost code could not. "
     "The result was then wrong."},
    {"rerun.unfinished", "this stops an extra run, which checks that kernels computed the result"},
    {"rerun.reordered",
     "this depends on the order of the blocks: it appears when they\n{reversed?run from the last "
     "to the first|take turns}"},
    {"rerun.any_order",
     "{reversed?A GPU runs blocks in any order. Does one block do something that must come before "
     "the others? The host code can do that before the launch.|Another block can run between your "
     "read and your write. Which single atomic operation does both?}"},
    {"limit.at_most", "at most {most}"},
    {"limit.at_least", "at least {least}"},
    {"limit.exactly", "exactly {value}"},
    {"limit.between", "from {least} to {most}"},

    {"case.with", "with {params}{others?, and in {others*other case}}"},
    {"case.debug_stopped",
     "this stops the unoptimised (-G) build, so the masks could not be checked"},
    {"case.debug_only",
     "seen in the unoptimised (-G) build; the optimised build hides it by chance"},
    {"case.on_gpu", "on the {gpu}"},
    {"case.disagreement", "this case passed on the simulator, but failed on the {gpu}"},

    {"ban.header", "this lab bans the header `{header}`{through?, which `{through}` includes}",
     "Write that part yourself. Code that uses a banned header gets no points."},
    {"ban.call", "this lab bans calls of `{call}`",
     "Remove the call. Code that uses a banned call gets no points."},
    {"hidden.fails", "a hidden case of \"{group}\" fails: {fault}",
     "Its inputs are not shown. {also_public?Fix the other errors first, because the cause may be "
     "the same.|Read the task again: which sizes or values does it allow that you have not "
     "tried?}"},
    {"hidden.shown",
     "This is a hidden case. Students are told only its group and the kind of error."},

    {"veto.guard", "line {line}: {finding}"},
    {"veto.misconception",
     "{question}: {answer} shows a misunderstanding of a main idea. You cannot pass the lesson "
     "until you correct this answer."},
    {"answer.letter", "({letter})"},
    {"answer.number", "{number}"},
    {"veto.unmeasured",
     "the write-up lists `{figure}` as measured on a GPU, but the grader has no record of such a "
     "run. {readable?Measure it with `check` or `bench`|Give a number in GB/s, ms, us or TFLOP/s}, "
     "or remove it from `measured_on_gpu`."},

    {"speed.fails", "The code fails at this size: {finding}."},
    {"speed.mismatch",
     "In a timed call, {mismatch}. Every call must do all its work, on the inputs that it gets in "
     "that call."},
    {"speed.impossible",
     "{ms:.4g} ms is less than the {least_ms:.4g} ms that this GPU needs to move {megabytes:.4g} "
     "MB.{reference_too? The reference's time is also too short, so the lesson counts too many "
     "bytes.}"},
    {"speed.noisy", "The times vary too much to score. Is another process using the GPU?"},
};

}  // namespace

std::span<const Wording> lesson_wordings() { return kRows; }

}  // namespace warpschool::report
