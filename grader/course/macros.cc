#include "course/macros.h"

#include <algorithm>

#include "course/code.h"
#include "results/say.h"

namespace warpschool::course {
namespace {

using results::say;

constexpr size_t kDeepestNesting = 32;
constexpr size_t kMostParameters = 256;
constexpr size_t kMostWork = size_t{1} << 19;  // In tokens read and bytes made.
constexpr std::string_view kRest = "__VA_ARGS__";

}  // namespace

void Macros::define(const Token& directive) {
  const Code code(directive.parts);
  const std::string& name = code[1].text;
  Macro macro;
  size_t at = 2;
  bool sound = code[1].is_word() && code.balanced();
  if (sound && code.is(at, "(") && !code[at].spaced) {
    macro.parameters.emplace();
    for (++at; sound && !code.is(at, ")"); at += code.is(at, ",") ? 1 : 0) {
      const bool rest = code.is(at, ".") && code.is(at + 3, ")");
      macro.parameters->emplace_back(rest ? kRest : code[at].text);
      sound = rest || (code[at].is_word() && code.is(at + 1, ", )"));
      at += rest ? 3 : 1;
      if (macro.parameters->size() > kMostParameters)
        throw MacroError(say<"edit.too_deep">(), directive.line);
    }
    ++at;
  }
  for (; sound && at < code.size(); ++at) {
    const bool quotes =
        macro.parameters && std::ranges::count(*macro.parameters, code[at + 1].text) > 0;
    sound = !code.is(at, "##") && (!code.is(at, "#") || quotes);
    macro.body.push_back(code[at]);
  }
  if (!sound) throw MacroError(say<"macro.unsound(name)">(name), directive.line);
  macros_[name] = std::move(macro);
}

std::vector<Macros::Tokens> Macros::take_arguments(const Token& name, const Macro& macro,
                                                   Tokens& stack) {
  const std::vector<std::string>& parameters = *macro.parameters;
  const bool has_rest = !parameters.empty() && parameters.back() == kRest;
  std::vector<Tokens> arguments(1);
  stack.pop_back();
  for (int open = 1; !stack.empty();) {
    Pending next = std::move(stack.back());
    stack.pop_back();
    open += next.token.text == "(" ? 1 : next.token.text == ")" ? -1 : 0;
    if (open == 0) break;
    if (open == 1 && next.token.text == "," &&
        (!has_rest || arguments.size() != parameters.size())) {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(std::move(next));
    }
  }
  if (parameters.empty() && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
  if (has_rest && arguments.size() + 1 == parameters.size()) arguments.emplace_back();
  if (arguments.size() != parameters.size()) {
    throw MacroError(
        say<"macro.arguments(name, takes, given)">(name.text, parameters.size(), arguments.size()),
        name.line);
  }
  return arguments;
}

Macros::Tokens Macros::substitute(const Pending& name, const Macro& macro,
                                  const std::vector<Tokens>& arguments, size_t depth) {
  const auto argument_for = [&](const Token& token) -> const Tokens* {
    for (size_t i = 0; i < arguments.size(); ++i) {
      if ((*macro.parameters)[i] == token.text) return &arguments[i];
    }
    return nullptr;
  };
  Tokens result;
  bool spaced = true;  // Keeps tokens that come from two places from becoming one.
  for (size_t at = 0; at < macro.body.size(); ++at) {
    Tokens pieces = {{macro.body[at]}};
    const Tokens* const argument = argument_for(macro.body[at]);
    if (macro.body[at].text == "#") {
      std::string text;
      for (const auto& [token, within] : *argument_for(macro.body[++at])) {
        if (token.spaced && !text.empty()) text += ' ';
        for (const char letter : token.text)
          text.append(letter == '"' || letter == '\\' ? "\\" : "").push_back(letter);
      }
      pieces = {{{Token::Kind::kLiteral, '"' + text + '"'}}};
    } else if (argument != nullptr) {
      pieces = expand(*argument, depth + 1);
    }
    spaced = spaced || argument != nullptr;
    for (Pending& piece : pieces) {
      piece.token.spaced = piece.token.spaced || spaced;
      spaced = false;
      piece.token.line = name.token.line;
      piece.token.column = name.token.column;
      piece.within.insert(piece.within.end(), name.within.begin(), name.within.end());
      piece.within.push_back(name.token.text);
      work_ += piece.token.text.size() + piece.within.size();
      if (work_ > kMostWork) throw MacroError(say<"edit.too_deep">(), name.token.line);
      result.push_back(std::move(piece));
    }
    spaced = spaced || argument != nullptr;
  }
  return result;
}

Macros::Tokens Macros::expand(Tokens input, size_t depth) {
  Tokens output;
  std::ranges::reverse(input);
  while (!input.empty()) {
    Pending next = std::move(input.back());
    input.pop_back();
    Token& token = next.token;
    if (depth > kDeepestNesting || ++work_ > kMostWork)
      throw MacroError(say<"edit.too_deep">(), token.line);
    const auto macro = token.is_word() ? macros_.find(token.text) : macros_.end();
    if (token.is_directive("define")) {
      define(token);
    } else if (token.is_directive("undef")) {
      macros_.erase(token.parts.back().text);
    } else if (token.is_directive("pragma") && token.parts.size() > 2) {
      Tokens count;
      for (const Token& part : std::span(token.parts).subspan(2)) count.push_back({part});
      token.parts.resize(2);
      for (Pending& part : expand(std::move(count), depth + 1))
        token.parts.push_back(std::move(part.token));
      output.push_back(std::move(next));
    } else if (macro == macros_.end() || std::ranges::count(next.within, token.text) > 0 ||
               (macro->second.parameters && (input.empty() || input.back().token.text != "("))) {
      output.push_back(std::move(next));
    } else {
      const Macro used = macro->second;  // An argument may define it anew.
      work_ += used.body.size();
      Tokens result = substitute(
          next, used, used.parameters ? take_arguments(token, used, input) : std::vector<Tokens>(),
          depth);
      if (!input.empty()) input.back().token.spaced = true;
      std::move(result.rbegin(), result.rend(), std::back_inserter(input));
    }
  }
  return output;
}

std::vector<Token> Macros::expand(std::span<const Token> tokens) {
  Tokens input;
  for (const Token& token : tokens) input.push_back({token});
  std::vector<Token> output;
  for (Pending& pending : expand(std::move(input), 0)) output.push_back(std::move(pending.token));
  return output;
}

}  // namespace warpschool::course
