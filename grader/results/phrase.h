#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpschool::results {

struct Argument;

// Something to tell the user, as data: an id with named, typed arguments. results/say.h makes one,
// results/arguments.h looks inside, and only report/wording.h turns it into text.
struct Phrase {
  // Out of line, so that the many files that only pass a phrase on need not know its arguments.
  Phrase();
  Phrase(const Phrase& other);
  Phrase(Phrase&& other) noexcept;
  Phrase& operator=(const Phrase& other);
  Phrase& operator=(Phrase&& other) noexcept;
  ~Phrase();

  bool empty() const { return id.empty(); }
  bool operator==(const Phrase& other) const;

  std::string id;                   // "overrun.outside"
  std::vector<Argument> arguments;  // Sorted by name.
  // Of one read from a stored result: what the user was told. It outlives the wording of its id.
  std::string stored;
};

// Someone else's words: a compiler's, a lesson author's, an earlier release's.
Phrase quote(std::string_view text);

// Equal for phrases that differ only in their numbers.
std::string outline_of(const Phrase& phrase);

}  // namespace warpschool::results
