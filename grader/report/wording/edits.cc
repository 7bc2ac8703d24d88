// The edit rule: blanks, given code, a student's additions, and characters that are not C++.
#include "report/wording/table.h"

namespace warpschool::report {
namespace {

constexpr std::string_view kRename = "Give yours another name.";
constexpr std::string_view kInputMethod =
    "Type `{ascii}` in its place. If you use an input method, switch it to English for code.";

constexpr Wording kRows[] = {
    {"blank.unfilled", "the blank `{name}` is not filled in yet",
     "Replace {placeholder} with your code. The TODO beside it says what belongs there."},
    {"blank.empty", "It is empty. The TODO beside it says what belongs there."},

    {"edit.other_file", "this file does not match this lesson's starter",
     "Is it empty, or does it belong to another lesson? `reset` restores the starter and keeps a "
     "backup."},
    {"edit.lone_bracket", "this `{bracket}` has no matching bracket inside the blank"},
    {"edit.directive", "the only directive that a blank may contain is `#pragma unroll`",
     "An `#include` or a `#define` goes above the function."},
    {"edit.guard", "the given guard `{guard}` was removed or changed",
     "Put it back as it was. You cannot pass the lesson until you do."},
    {"edit.outside", "code outside the blanks was changed",
     "Write in the blanks, and put your own functions and constants between the given functions. "
     "To try other changes, use `check --practice`."},
    {"edit.removed", "the starter has: {code}"},
    {"edit.added", "your file adds:  {code}"},
    {"edit.joined_comment",
     "the comment on line {line} ends in a backslash,\vso the next line is part of it"},
    {"edit.open_comment", "the comment that begins on line {line} has no `*/`"},
    {"edit.too_long", "the file is too large: the limit is {most} bytes"},
    {"edit.too_deep", "the brackets or macros here are nested too deeply to check"},
    {"edit.internal_name", "`{name}` is reserved for the compiler's own headers",
     "If the name is yours, choose another."},

    {"filling.unfinished", "the blank ends in the middle of a statement",
     "Is a `;` missing? The given code after the blank would now be part of your statement."},
    {"filling.leaves_guard", "this would run even when the given guard is false",
     "Put your statements in braces, or your condition in parentheses."},
    {"filling.skips_guard", "this `{word}` always runs, so the given guard after it never does",
     "Remove it, so that the given code can run."},
    {"filling.goto", "a `goto` must stay inside its own blank", "Use `if` or a loop."},
    {"filling.hides", "your `{name}` hides the given one, which line {line} uses",
     "Give your variable another name. To use the given one, write its name without a type before "
     "it."},
    {"filling.guard_operand",
     "a given guard compares `{name}`, and your own `operator` could change that comparison",
     "Use an ordinary function in place of the operator."},
    {"filling.changes_bound", "this changes `{name}`, which a given guard compares with",
     "Keep the new value in a variable of your own."},

    {"addition.lone_bracket", "this `{bracket}` in your added code has no matching bracket"},
    {"addition.unfinished", "your added code ends in the middle of a declaration",
     "Is a `;` missing? Nothing may be put in front of a given declaration."},
    {"addition.no_declaration", "this is outside every function, and declares nothing",
     "A statement belongs in a blank, or in a function of your own."},
    {"addition.declared", "{header?{header}|the given code} already declares `{name}`", kRename},
    {"addition.called",
     "{header?{header}|the given code} calls `{name}`, and yours could be called in its place",
     kRename},
    {"addition.member", "this adds to `{name}`, which is not your own class or namespace",
     "Write a function with a name of its own."},
    {"addition.operator",
     "your `operator{symbol}` could change what `{symbol}` means in given code",
     "Use an ordinary function in its place."},
    {"addition.reserved", "the name `{name}` belongs to C++ or CUDA", kRename},
    {"addition.linkage", "`{word}` here could replace a function, or run before the given code",
     "Write an ordinary function, and call it from a blank."},
    {"addition.macro",
     "{header?{header}|the given code} uses the name `{name}`, so your macro cannot have it",
     kRename},
    {"addition.ndebug", "`NDEBUG` would turn the given `assert` off", "Remove this line."},
    {"addition.header",
     "{header?`{header}`|this} is not one of the standard headers of C++ or CUDA",
     "You may add headers such as <cfloat> or <cuda_fp16.h>. You may not add a library, such as "
     "CUB or Thrust."},
    {"addition.nested_include", "this `#include` is inside brackets",
     "Move it to the top of the file."},
    {"addition.directive", "`#{name}` cannot be added",
     "You may add `#include`, `#define` and `#pragma unroll`. To leave code out, make it a "
     "comment."},

    {"macro.unsound", "the macro `{name}` cannot be checked",
     "Its brackets must be in pairs, and it cannot use `##`. Could you use a function instead?"},
    {"macro.arguments", "the macro `{name}` takes {takes*argument}, and is given {given}"},
    {"macro.brackets", "a macro here expands to a bracket that has no matching bracket"},

    {"character.full_width", "`{typed}` is a full-width character, and {language} needs `{ascii}`",
     kInputMethod},
    {"character.curly", "`{typed}` is a curly quote, and {language} needs the straight `{ascii}`",
     "Type `{ascii}` in its place. Curly quotes come with text that is pasted from word processors "
     "and web pages."},
    {"character.lookalike", "`{typed}` (U+{code:04X}) is not {language}'s `{ascii}`", kInputMethod},
    {"character.space", "this is an unusual kind of space (U+{code:04X})",
     "Delete it, and type an ordinary space."},
    {"character.invisible", "there is an invisible character here (U+{code:04X})",
     "Delete it, or type the line again. Such characters come with pasted text."},
    {"character.unknown", "`{typed}` (U+{code:04X}) is allowed only in a comment or a string",
     "Delete it. If you use an input method, switch it to English and type the line again."},
    {"character.open_quote", "this quote is never closed"},
    {"character.hash", "a `#` must come first on its line",
     "Put a directive on a line of its own. A comment begins with `//`."},
};

}  // namespace

std::span<const Wording> edit_wordings() { return kRows; }

}  // namespace warpschool::report
