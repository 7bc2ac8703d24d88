#include "course/additions.h"

#include <algorithm>

#include "course/declarations.h"
#include "results/say.h"

namespace warpschool::course {
namespace {

using DeclarationKind = Declaration::Kind;
using results::Finding;
using results::Phrase;
using results::say;

constexpr std::string_view kOtherHeaders =
    "assert.h ctype.h errno.h fenv.h float.h inttypes.h iso646.h limits.h locale.h math.h "
    "stdalign.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h wchar.h "
    "bits/stdc++.h builtin_types.h cuComplex.h driver_types.h math_constants.h math_functions.h "
    "mma.h";
constexpr std::string_view kLibraryNamespaces = "std cuda cub thrust nvcuda cooperative_groups";

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view it) { return text.starts_with(it); });
}

// C++'s, C's or CUDA's. Not CUB's or Thrust's, which would do a lesson's work in one call.
bool is_library_header(const std::string& name) {
  if (name.empty() || name.find("..") != kNowhere || name.find('\\') != kNowhere) return false;
  return name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == kNowhere ||
         is_among(name, kOtherHeaders) ||
         starts_with_any(name, {"cuda", "cooperative_groups", "device_", "vector_", "sm_"});
}

Phrase macro_clash(const std::string& name, const GivenNames& given) {
  if (name == "NDEBUG" && given.tokens.contains("assert")) return say<"addition.ndebug">();
  if (const auto used = given.tokens.find(name); used != given.tokens.end())
    return say<"addition.macro(name, header)">(name, used->second);
  if (is_keyword(name) || is_cuda_name(name)) return say<"addition.reserved(name)">(name);
  return {};
}

class AdditionChecker {
 public:
  AdditionChecker(const OwnedCode& owned, const GivenNames& given, std::vector<Finding>& refused)
      : code_(owned.code), given_(given), declarations_(owned.code), refused_(refused) {}

  void check(const OwnedCode::Piece& piece) {
    for (size_t at = piece.begin; at < piece.end;) {
      const size_t end = code_.statement_end(at, piece.end, Scope::kFile);
      if (end == kNowhere) return refuse(piece.end - 1, say<"addition.unfinished">());
      check_declaration(at, end);
      at = end;
    }
  }

 private:
  void refuse(size_t at, Phrase message) {
    refused_.push_back(refusal_at(code_[at].line, std::move(message)));
  }

  void check_declaration(size_t begin, size_t end) {
    // These give a function another's symbol, or run it before the given code.
    for (size_t at = begin; at < end; ++at) {
      const size_t opener = code_.opener_around(at);
      const bool is_label = code_.is(at, "asm __asm __asm__") && !is_in_function(opener);
      const bool in_attribute = code_.is(opener - 1, "( [") &&
                                (code_.is(opener, "[") || code_[opener - 2].text.starts_with("__"));
      if (is_label || (in_attribute && code_.is(at, "constructor __constructor__ alias ifunc")))
        return refuse(at, say<"addition.linkage(word)">(code_[at].text));
    }
    const std::vector<Declaration> found = declarations_.between(begin, end, Scope::kFile);
    const bool needs_no_name = code_[begin].kind == Token::Kind::kDirective ||
                               code_.is(begin, "; static_assert namespace") ||
                               (code_.is(begin, "using") && code_.is(begin + 1, "namespace"));
    if (found.empty() && !needs_no_name) refuse(begin, say<"addition.no_declaration">());
    for (const Declaration& declaration : found) {
      if (imports_from_library(declaration)) continue;
      const Phrase clash = declaration.kind == DeclarationKind::kOperator
                               ? operator_clash(declaration)
                               : clash_of(declaration);
      if (!clash.empty()) return refuse(declaration.name, clash);
    }
  }

  bool is_in_function(size_t opener) const {
    for (; opener != kNowhere; opener = code_.opener_around(opener)) {
      const size_t begin = code_.statement_begin(opener);
      const bool holds_declarations = code_.is(begin, "namespace struct class union") ||
                                      code_.is(begin + 1, "namespace") ||
                                      code_[opener - 1].kind == Token::Kind::kLiteral;
      if (!holds_declarations || code_.is(opener - 1, ") const noexcept")) return true;
    }
    return false;
  }

  // `using std::size_t;` brings in nothing of the student's, and no more than `using namespace`.
  bool imports_from_library(const Declaration& declaration) const {
    const size_t scope = declaration.name - 2;
    if (!code_.is(declaration.statement, "using") || !code_.is(scope - 1, "using ,") ||
        !code_.is(scope + 1, "::")) {
      return false;
    }
    const auto supplied = given_.declared.find(code_[scope].text);
    return code_.is(scope, "std") ||
           (supplied != given_.declared.end() && !supplied->second.empty());
  }

  Phrase clash_of(const Declaration& declaration) {
    const std::string& name = code_[declaration.name].text;
    if (declaration.kind == DeclarationKind::kMember)
      return own_scopes_.contains(name) ? Phrase() : say<"addition.member(name)">(name);
    if (const auto known = given_.declared.find(name); known != given_.declared.end())
      return say<"addition.declared(name, header)">(name, known->second);
    if (const auto known = given_.called.find(name); known != given_.called.end())
      return say<"addition.called(name, header)">(name, known->second);
    // A launch is a call of the last three.
    if (is_cuda_name(name) ||
        (declaration.kind != DeclarationKind::kValue && is_among(name, kLibraryNamespaces)) ||
        starts_with_any(name, {"cudaLaunch", "cudaGetKernel", "cudaConfigureCall"})) {
      return say<"addition.reserved(name)">(name);
    }
    if (declaration.kind == DeclarationKind::kClass ||
        declaration.kind == DeclarationKind::kNamespace)
      own_scopes_.insert(name);
    return {};
  }

  // An operator is safe if one operand is of a class for which given code can have no such
  // operator.
  Phrase operator_clash(const Declaration& declaration) const {
    const std::string& symbol = code_[declaration.name + 1].text;
    if (!given_.tokens.contains(symbol)) return {};
    size_t open = declaration.name + 2;
    while (open < code_.size() && !code_.is(open, "( ;")) ++open;
    std::set<std::string> template_words;
    for (size_t at = declaration.statement; at < code_.after_template_head(declaration.statement);)
      template_words.insert(code_[at++].text);
    const bool always_defined = is_among(symbol, ", & new delete");
    for (size_t at = open + 1; at + 1 < code_.after(open); at = code_.after(at)) {
      if (at != open + 1 && !code_.is(at - 1, ",")) {
        if (code_.after_arguments(at) != at) at = code_.after_arguments(at) - 1;
        continue;
      }
      const size_t head = at + (code_.is(at, "const") ? 1 : 0);
      const std::string& type = code_[head].text;
      if (template_words.contains(type) || code_.is(code_.after_arguments(head + 1), "::"))
        continue;
      const bool is_given =
          given_.classes.contains(type) || (is_vector_type(type) && given_.tokens.contains(type));
      if (is_given ? !always_defined && !given_.operators.contains(symbol)
                   : own_scopes_.contains(type) || is_vector_type(type)) {
        return {};
      }
    }
    return say<"addition.operator(symbol)">(symbol);
  }

  const Code& code_;
  const GivenNames& given_;
  Declarations declarations_;
  std::vector<Finding>& refused_;
  std::set<std::string> own_scopes_;  // Classes and namespaces.
};

}  // namespace

void check_added_directive(const Code& written, size_t at, const GivenNames& given,
                           std::vector<Finding>& refused) {
  const Token& directive = written[at];
  Phrase problem;
  if (directive.is_directive("include")) {
    const std::string header = header_of(directive.text);
    if (!is_library_header(header) && !given.includes.contains(header)) {
      problem = say<"addition.header(header)">(header);
    } else if (written.opener_around(at) != kNowhere) {
      problem = say<"addition.nested_include">();
    }
  } else if ((directive.is_directive("define") || directive.is_directive("undef")) &&
             directive.parts.size() > 1) {
    problem = macro_clash(directive.parts[1].text, given);
  } else {
    const Code parts(directive.parts);
    problem = say<"addition.directive(name)">(
        parts[0].text + (directive.is_directive("pragma") ? " " + parts[1].text : ""));
  }
  if (!problem.empty()) refused.push_back(refusal_at(directive.line, problem));
}

void check_additions(const OwnedCode& owned, const GivenNames& given,
                     std::vector<Finding>& refused) {
  AdditionChecker checker(owned, given, refused);
  for (const OwnedCode::Piece& piece : owned.additions) checker.check(piece);
}

}  // namespace warpschool::course
