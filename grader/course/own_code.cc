#include "course/own_code.h"

#include <algorithm>
#include <utility>

#include "course/additions.h"
#include "course/containment.h"
#include "course/macros.h"
#include "results/say.h"

namespace warpschool::course {
namespace {

using Owner = OwnedCode::Owner;
using results::Finding;
using results::say;

constexpr size_t kDeepestBrackets = 128;

// The headers' own macros include lone braces, pragmas and ways to paste any name together.
bool is_internal_macro(std::string_view word) {
  const auto has = [&](std::string_view part) { return word.find(part) != kNowhere; };
  const bool is_reserved = word.starts_with("__") && word.size() > 6 &&
                           word.find_first_not_of('_') != kNowhere &&
                           word.find_first_of("abcdefghijklmnopqrstuvwxyz") == kNowhere;
  if (is_reserved) return !word.ends_with("__") || word == "__CUDACC_DEBUG__";
  // Students do begin their own names with one underscore, so only the libraries' prefixes count.
  return is_among(word, "__N __P __PMT __NTH") ||
         std::ranges::any_of(
             std::initializer_list<std::string_view>{
                 "__glibc", "_GLIBCXX", "_PSTL_", "_CCCL", "_CG_", "_CUDA_", "_NV_", "_LIBCUDACXX_",
                 "LIBCUDACXX_", "NV_IF_", "NV_DISPATCH_", "IF_DEVICE_", "pthread_cleanup_"},
             [&](std::string_view prefix) { return word.starts_with(prefix); }) ||
         ((word.starts_with("CUB_") || word.starts_with("THRUST_")) &&
          (has("_NAMESPACE_") || has("_NS_") || has("_PP_")));
}

// `INT32_C(text)` stands for its text, and so could hide a declaration.
bool misuses_constant_macro(const Code& code, size_t at) {
  std::string_view word = code[at].text;
  if (word.starts_with('U')) word.remove_prefix(1);
  const size_t value = at + (code.is(at + 2, "-") ? 3 : 2);
  return is_among(word, "INT8_C INT16_C INT32_C INT64_C INTMAX_C") && !code.is(value + 1, ")");
}

void check_tokens(const Code& code, std::vector<Finding>& refused) {
  for (size_t at = 0; at < code.size(); ++at) {
    const Token& token = code[at];
    const std::string& pragma = code[at + 2].text;
    const bool unrolls = code.is(at + 1, "(") &&
                         (pragma == "\"unroll\"" || pragma.starts_with("\"unroll ")) &&
                         pragma.find_first_of(";{}\\") == kNowhere;
    if (token.text == "_Pragma" && !unrolls) {
      refused.push_back(refusal_at(token.line, say<"edit.directive">()));
    }
    if (token.is_word() && (is_internal_macro(token.text) || misuses_constant_macro(code, at)))
      refused.push_back(refusal_at(token.line, say<"edit.internal_name(name)">(token.text)));
    if (token.is_directive("pragma")) {
      if (!is_unroll_pragma(token))
        refused.push_back(refusal_at(token.line, say<"edit.directive">()));
      check_tokens(Code(token.parts), refused);
    }
  }
}

class Builder {
 public:
  Builder(const GivenNames& given, std::vector<Finding>& refused)
      : given_(given), refused_(refused) {}

  void add(const Token& token, Owner owner) {
    tokens_.push_back(token);
    // A macro at the end of a piece must not join what it stands for to the next token.
    tokens_.back().spaced = token.spaced || after_macro_;
    after_macro_ = false;
    owners_.push_back(owner);
  }

  void add_own(const Slot& slot, const Code& written) {
    const bool is_addition = slot.kind == Slot::Kind::kRoom;
    for (size_t at = 0; at < written.size(); ++at) {
      if (written[at].kind != Token::Kind::kDirective || is_unroll_pragma(written[at])) continue;
      if (is_addition) {
        check_added_directive(written, at, given_, refused_);
      } else {
        refused_.push_back(refusal_at(written[at].line, say<"edit.directive">()));
      }
    }
    if (!refused_.empty()) return;
    const Code expanded(macros_.expand(written.tokens()));
    if (!expanded.balanced()) throw MacroError(say<"macro.brackets">(), written[0].line);
    check_tokens(expanded, refused_);
    (is_addition ? additions_ : fillings_)
        .push_back({&slot, tokens_.size(), tokens_.size() + expanded.size()});
    for (const Token& token : expanded.tokens()) add(token, Owner::kStudent);
    after_macro_ = expanded[expanded.size() - 1].end != written[written.size() - 1].end;
  }

  OwnedCode finish() { return {Code(std::move(tokens_)), owners_, fillings_, additions_}; }

 private:
  const GivenNames& given_;
  std::vector<Finding>& refused_;
  Macros macros_;
  bool after_macro_ = false;
  std::vector<Token> tokens_;
  std::vector<Owner> owners_;
  std::vector<OwnedCode::Piece> fillings_, additions_;
};

OwnedCode owned_code(const std::vector<Slot>& slots, const Code& code,
                     const std::vector<Step>& steps, Builder builder) {
  const auto is_room = [&](const Step& step) { return slots[step.slot].kind == Slot::Kind::kRoom; };
  std::vector<Token> written;
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    if (step->kind == Step::Kind::kRemoved) continue;
    const Token& token = code[step->token];
    if (step->kind != Step::Kind::kFilled) {
      const bool is_guard = step->kind == Step::Kind::kKept && slots[step->slot].is_guard();
      builder.add(token, is_guard ? Owner::kGuard : Owner::kGiven);
      continue;
    }
    written.push_back(token);
    const auto next = step + 1;
    if (next != steps.end() && next->kind == Step::Kind::kFilled &&
        is_room(*next) == is_room(*step))
      continue;
    // An empty slot after it, such as a lead, decides how it must end.
    size_t slot = step->slot;
    while (!is_room(*step) && slots[slot + 1].is_open() && slots[slot + 1].span != nullptr) ++slot;
    builder.add_own(slots[slot], Code(std::exchange(written, {})));
  }
  return builder.finish();
}

}  // namespace

Finding refusal_at(int line, results::Phrase message) {
  return {
      .kind = results::FindingKind::kEditOutsideBlank, .message = std::move(message), .line = line};
}

bool is_unroll_pragma(const Token& token) {
  if (!token.is_directive("pragma")) return false;
  const Code parts(token.parts);
  return parts.is(1, "unroll") && parts.balanced() &&
         std::ranges::none_of(token.parts, [](const Token& part) {
           return is_among(part.text, "; { } # ## _Pragma");
         });
}

OwnCodeVerdict judge_own_code(const std::vector<Slot>& slots, const Code& code,
                              const std::vector<Step>& steps, const GivenNames& given) {
  OwnCodeVerdict verdict;
  try {
    const OwnedCode owned = owned_code(slots, code, steps, Builder(given, verdict.refused));
    if (owned.code.depth() > kDeepestBrackets)
      verdict.refused.push_back(refusal_at(1, say<"edit.too_deep">()));
    if (!verdict.refused.empty()) return verdict;
    check_additions(owned, given, verdict.refused);
    // A guard that lost a brace is a veto already, and leaves no scopes to follow.
    if (owned.code.balanced()) check_containment(owned, given, verdict.refused);
    verdict.tokens = owned.code.tokens();
  } catch (const MacroError& error) {
    verdict.refused.push_back(refusal_at(error.line, error.message));
  }
  return verdict;
}

}  // namespace warpschool::course
