#pragma once

#include <cstdint>
#include <type_traits>

#include "results/phrase.h"

namespace warpschool::results {
namespace detail {

// "id", or "id(first, second)".
template <size_t kSize>
struct Signature {
  constexpr Signature(const char (&literal)[kSize]) {
    for (size_t i = 0; i < kSize; ++i) text[i] = literal[i];
  }

  constexpr size_t arguments() const {
    size_t count = 0;
    for (const char letter : text) count += letter == '(' || letter == ',' ? 1 : 0;
    return count;
  }

  char text[kSize]{};
};

void add(Phrase& phrase, bool value);
void add(Phrase& phrase, int64_t value);
void add(Phrase& phrase, uint64_t value);
void add(Phrase& phrase, double value);
void add(Phrase& phrase, std::string_view value);
void add(Phrase& phrase, const Phrase& value);
void add(Phrase& phrase, const std::vector<Phrase>& value);
void add(Phrase& phrase, const std::vector<int64_t>& value);
// Gives the phrase its id, and the arguments that were added their names.
void name(Phrase& phrase, std::string_view signature);

template <typename T>
using Plain =
    std::conditional_t<std::is_convertible_v<const T&, std::string_view>, std::string_view, T>;

template <typename T>
void put(Phrase& phrase, const T& value) {
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    add(phrase, std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>{value});
  } else if constexpr (requires { phrase_of(value); }) {
    add(phrase, phrase_of(value));
  } else if constexpr (requires { phrase_of(*value.begin()); }) {
    std::vector<Phrase> list;
    list.reserve(value.size());
    for (const auto& item : value) list.push_back(phrase_of(item));
    add(phrase, list);
  } else {
    add(phrase, value);
  }
}

template <typename... T>
Phrase make(std::string_view signature, const T&... values) {
  Phrase phrase;
  (put(phrase, values), ...);
  name(phrase, signature);
  return phrase;
}

// Each use of `say` joins a list as the program starts, for example_phrases().
struct Use {
  explicit Use(Phrase (*make_example)());

  Phrase (*example)();
  const Use* next;
};

template <Signature kSignature, typename... T>
Phrase example() {
  return make(kSignature.text, T{}...);
}

template <Signature kSignature, typename... T>
inline const Use kUse(example<kSignature, T...>);

}  // namespace detail

// say<"launch.bounds(threads, most)">(threads, 256). An argument is a bool, a number, a name, a
// phrase, a list of phrases or integers, or has a phrase_of() beside its type, or is a list of
// such.
template <detail::Signature kSignature, typename... T>
Phrase say(const T&... values) {
  static_assert(kSignature.arguments() == sizeof...(T), "name each argument, in order");
  static_cast<void>(&detail::kUse<kSignature, detail::Plain<T>...>);
  return detail::make<detail::Plain<T>...>(kSignature.text, values...);
}

// One for each use of `say` in this program, with arguments of its types, for a test to word.
std::vector<Phrase> example_phrases();

}  // namespace warpschool::results
