// The edit rule for Python: indentation, and a student's code that would change the given code.
#include "report/wording/table.h"

namespace warpschool::report {
namespace {

constexpr std::string_view kOwnVariable = "Keep the new value in a variable of your own.";

constexpr Wording kRows[] = {
    {"python.mixed_indent",
     "this line and the lines before it mix tabs and spaces in their indentation",
     "Indent with spaces only, four for each level. Most editors can convert the whole file."},
    {"python.uneven_indent", "this line's indentation does not match any level before it",
     "Start it in the same column as the other statements of its level."},
    {"python.unexpected_indent",
     "this line is indented, but the line before it does not end with `:`",
     "Start it in the same column as the line before. If it belongs inside that statement, end "
     "that line with `:`."},
    {"python.no_block", "the `:` on line {line} has no indented statement after it",
     "Indent the statements that belong to it. If it should do nothing, write `pass`."},
    {"python.open_bracket", "this `{bracket}` is never closed"},
    {"python.lone_bracket", "this `{bracket}` closes nothing"},
    {"python.backslash", "a `\\` can only end a line of code, and nothing may follow it",
     "To continue on the next line, it is safer to put the expression in parentheses."},
    {"python.open_field", "this f-string, or a field in it, is never closed",
     "Check its quotes and braces. For a brace that is only text, write it twice."},
    {"python.styled_letter", "`{typed}` (U+{code:04X}) is a styled form of a plain letter or digit",
     "Type the name again with plain letters. Such characters come with pasted text."},

    {"python.layout", "the indentation of the given code was changed",
     "Given lines must keep their level of indentation. Put them back as they were. To try other "
     "changes, use `check --practice`."},
    {"python.decorates_given", "this decorator would apply to the given function after it",
     "Put it above a function of your own."},
    {"python.leaves_guard", "this could be true even where the given guard is false",
     "Put your condition in parentheses."},
    {"python.hides", "your `{name}` hides the one that the given code uses on line {line}",
     "Give yours another name."},
    {"python.changes_given", "this changes `{name}`, which the given code relies on", kOwnVariable},
    {"python.changes_guard", "this changes `{name}`, which a given guard relies on", kOwnVariable},
    {"python.attribute", "setting the attribute `{name}` could change what the given code means",
     "Keep the value in a variable, a tuple or a dictionary of your own."},
    {"python.internal", "`{name}` could change the given code in ways that cannot be checked",
     "No exercise needs it. If the name is yours, choose another."},
    {"python.unchecked", "`{word}` can define names in ways that cannot be checked",
     "Write each name that you need, and use `if` to choose."},
    {"python.binds_in_string", "an assignment inside an f-string cannot be checked",
     "Make it a statement before the string."},
    {"python.module", "`{module}` cannot be imported here",
     "You may import from triton, math, statistics, time, itertools, functools, operator, "
     "collections and typing."},
};

}  // namespace

std::span<const Wording> python_edit_wordings() { return kRows; }

}  // namespace warpschool::report
