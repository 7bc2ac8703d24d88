#include "results/phrase.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "results/arguments.h"
#include "results/say.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::results {
namespace {

const detail::Use* latest_use = nullptr;

void append(Phrase& phrase, Value value) { phrase.arguments.push_back({"", std::move(value)}); }

}  // namespace

Phrase::Phrase() = default;
Phrase::Phrase(const Phrase& other) = default;
Phrase::Phrase(Phrase&& other) noexcept = default;
Phrase& Phrase::operator=(const Phrase& other) = default;
Phrase& Phrase::operator=(Phrase&& other) noexcept = default;
Phrase::~Phrase() = default;

bool Phrase::operator==(const Phrase& other) const {
  return id == other.id && arguments == other.arguments;
}

void detail::add(Phrase& phrase, bool value) { append(phrase, value); }
void detail::add(Phrase& phrase, int64_t value) {
  append(phrase, value < 0 ? Value(value) : Value(static_cast<uint64_t>(value)));
}
void detail::add(Phrase& phrase, uint64_t value) { append(phrase, value); }
void detail::add(Phrase& phrase, double value) { append(phrase, value); }
void detail::add(Phrase& phrase, std::string_view value) { append(phrase, std::string(value)); }
void detail::add(Phrase& phrase, const Phrase& value) { append(phrase, value); }
void detail::add(Phrase& phrase, const std::vector<Phrase>& value) { append(phrase, value); }
void detail::add(Phrase& phrase, const std::vector<int64_t>& value) { append(phrase, value); }

void detail::name(Phrase& phrase, std::string_view signature) {
  size_t end = signature.find('(');
  phrase.id = signature.substr(0, end);
  for (Argument& each : phrase.arguments) {
    const size_t start = end + 1;
    end = signature.find_first_of(",)", start);
    each.name = support::trim(signature.substr(start, end - start));
  }
  std::ranges::sort(phrase.arguments, {}, &Argument::name);
}

detail::Use::Use(Phrase (*make_example)())
    : example(make_example), next(std::exchange(latest_use, this)) {}

std::vector<Phrase> example_phrases() {
  std::vector<Phrase> examples;
  for (const detail::Use* use = latest_use; use != nullptr; use = use->next)
    examples.push_back(use->example());
  return examples;
}

Phrase quote(std::string_view text) { return say<"quote(text)">(text); }

const Value& argument(const Phrase& phrase, std::string_view name) {
  const auto found = std::ranges::find(phrase.arguments, name, &Argument::name);
  if (found != phrase.arguments.end()) return found->value;
  throw support::ToolError(fmt::format("the phrase `{}` has no argument `{}`", phrase.id, name));
}

void for_each_string(Phrase& phrase, const std::function<void(std::string&)>& visit) {
  for (auto& [name, value] : phrase.arguments) {
    if (auto* text = std::get_if<std::string>(&value)) visit(*text);
    if (auto* nested = std::get_if<Phrase>(&value)) for_each_string(*nested, visit);
    if (auto* list = std::get_if<std::vector<Phrase>>(&value)) {
      for (Phrase& item : *list) for_each_string(item, visit);
    }
  }
}

std::string outline_of(const Phrase& phrase) {
  std::string outline = phrase.id + "(";
  for (const auto& [name, value] : phrase.arguments) {
    if (const auto* flag = std::get_if<bool>(&value); flag != nullptr && *flag) outline += name;
    if (const auto* nested = std::get_if<Phrase>(&value)) outline += outline_of(*nested);
    if (const auto* text = std::get_if<std::string>(&value)) {
      std::ranges::remove_copy_if(*text, std::back_inserter(outline),
                                  [](char letter) { return letter >= '0' && letter <= '9'; });
    }
    outline += ",";
  }
  return outline + ")";
}

}  // namespace warpschool::results
