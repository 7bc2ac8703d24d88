#pragma once

#include <span>

#include "results/phrase.h"

namespace warpschool::report {

inline constexpr size_t kWidestNote = 76;

// How the phrases with one id read. In `text` and `nudge`:
//   {x}            the argument x
//   {x:#x}         with a format of fmt's or, for a list, with that separator
//   {n*thread}     "1 thread", "240 threads"
//   {x?yes|no}     no if x is false, zero or empty; `|no` may be left out
//   {n=1?is|are}   by whether n is that number
//   {x/to}         the phrase x in another form, which is the row "<its id>/to"
// In a note, \n ends a line, and \v is a space that ends the line if the note would be too wide.
struct Wording {
  std::string_view id;
  std::string_view text;
  std::string_view nudge;  // Of a finding with this phrase in its message, and no nudge of its own.
  std::string (*draw)(const results::Phrase&) = nullptr;  // In place of `text`.
};

// The text, with the phrase's arguments in it.
std::string fill(std::string_view text, const results::Phrase& phrase);

std::span<const Wording> common_wordings();
std::span<const Wording> memory_wordings();
std::span<const Wording> thread_wordings();
std::span<const Wording> hopper_wordings();
std::span<const Wording> runtime_wordings();
std::span<const Wording> library_wordings();
std::span<const Wording> program_wordings();
std::span<const Wording> edit_wordings();
std::span<const Wording> python_edit_wordings();
std::span<const Wording> lesson_wordings();
std::span<const Wording> result_wordings();
std::span<const Wording> diagnosis_wordings();
std::span<const Wording> warp_wordings();
std::span<const Wording> python_wordings();

// In a finding about Triton code, these stand in for the rows with the same ids. A note that comes
// out empty is left out.
std::span<const Wording> triton_wordings();

}  // namespace warpschool::report
