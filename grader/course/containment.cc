#include "course/containment.h"

#include <algorithm>

#include "course/declarations.h"
#include "results/say.h"

namespace warpschool::course {
namespace {

using Owner = OwnedCode::Owner;
using Piece = OwnedCode::Piece;
using results::Phrase;
using results::say;

constexpr std::string_view kAssignments = "= += -= *= /= %= &= |= ^=";
// Given code may use these, and no lesson asks for a local one.
constexpr std::string_view kLibraryNames =
    "min max abs fmin fmax fminf fmaxf fabsf expf logf sqrtf rsqrtf fmaf memcpy printf atomicAdd "
    "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uintptr_t ptrdiff_t";

// Whether the variable at `at` is assigned to, or counted up or down.
bool is_changed(const Code& code, size_t at) {
  size_t before = at - 1;
  size_t after = at + 1;
  while (code.is(before, "(") && code.is(after, ")") && !code[before - 1].is_word()) {
    --before;
    ++after;
  }
  if (code.is(before, "++ --") || code.is(after, "++ --")) return true;
  const bool shifts = is_among(code[after].text + code[after + 1].text, "<<= >>=");
  return !code.is(before, "*") && (shifts || code.is(after, kAssignments));
}

// Where the scope of the variable that is declared at `at` ends.
size_t end_of_variable(const Code& code, size_t at) {
  const size_t opener = code.opener_around(at);
  if (!code.is(opener, "(")) return code.scope_end(at);
  if (code.is(opener - 1, "if for while switch"))
    return code.statement_end(opener - 1, code.size(), Scope::kBlock);
  size_t body = code.after(opener);
  while (body < code.size() && !code.is(body, "{ ;")) body = code.after(body);
  return code.after(body);
}

class BlankChecker {
 public:
  BlankChecker(const OwnedCode& owned, const GivenNames& given,
               std::vector<results::Finding>& refused)
      : owned_(owned),
        code_(owned.code),
        given_(given),
        declarations_(owned.code),
        refused_(refused) {}

  // Stops at the first fault, which the others mostly follow from.
  void check(const Piece& piece) {
    const size_t before = refused_.size();
    for (const auto rule :
         {&BlankChecker::check_end, &BlankChecker::check_guard_before, &BlankChecker::check_jumps,
          &BlankChecker::check_names, &BlankChecker::check_parameters}) {
      if (refused_.size() == before && piece.begin < piece.end) (this->*rule)(piece);
    }
  }

 private:
  void refuse(size_t at, Phrase message) {
    refused_.push_back(refusal_at(code_[at].line, std::move(message)));
  }

  void check_end(const Piece& piece) {
    if (!piece.slot->ends_statement) return;
    for (size_t at = piece.begin; at < piece.end;) {
      at = code_.statement_end(at, piece.end, Scope::kBlock);
      if (at == kNowhere) refuse(piece.end - 1, say<"filling.unfinished">());
    }
  }

  // `guard && ______` and `if (guard) x = ______;` have no brackets to keep the filling in.
  void check_guard_before(const Piece& piece) {
    const bool joined =
        (code_.is(piece.begin - 1, "&&") && owned_.is(piece.begin - 2, Owner::kGuard)) ||
        (code_.is(piece.end, "&&") && owned_.is(piece.end + 1, Owner::kGuard));
    for (size_t at = piece.begin; joined && at < piece.end; at = code_.after(at)) {
      if (code_.is(at, "|| or ? , ;")) return refuse(at, say<"filling.leaves_guard">());
    }
    const size_t statement = code_.statement_begin(piece.begin);
    bool governed = false;
    for (size_t at = statement; at < piece.begin; ++at)
      governed = governed || owned_.is(at, Owner::kGuard);
    if (!governed || !code_.is(statement, "if for while")) return;
    for (size_t at = code_.statement_end(statement, code_.size(), Scope::kBlock); at < piece.end;
         ++at) {
      if (!code_.is(at, ";")) return refuse(at, say<"filling.leaves_guard">());
    }
  }

  // The guards' tokens from the end of the piece to that of the bracket at `opener`.
  std::vector<size_t> guards_after(const Piece& piece, size_t opener) const {
    std::vector<size_t> guards;
    for (size_t at = piece.end; at < code_.after(opener) && opener != kNowhere; ++at) {
      if (code_.is(at, "case default") && code_.opener_around(at) == opener) break;
      if (owned_.is(at, Owner::kGuard)) guards.push_back(at);
    }
    return guards;
  }

  // The first `return`, `break` or `continue` that is always reached.
  size_t certain_exit(size_t at, size_t end) const {
    for (; at < end; at = code_.statement_end(at, code_.size(), Scope::kBlock)) {
      if (code_.is(at, "return break continue") && owned_.is(at, Owner::kStudent)) return at;
      const size_t inner = code_.is(at, "{") ? certain_exit(at + 1, code_.after(at) - 1) : kNowhere;
      if (inner != kNowhere) return inner;
    }
    return kNowhere;
  }

  void check_jumps(const Piece& piece) {
    const size_t exit = certain_exit(code_.statement_begin(piece.begin), piece.end);
    if (exit != kNowhere && !guards_after(piece, code_.opener_around(piece.begin)).empty())
      return refuse(exit, say<"filling.skips_guard(word)">(code_[exit].text));
    std::set<std::string> labels_elsewhere;
    for (const Piece& other : owned_.fillings) {
      for (size_t at = other.begin; &other != &piece && at < other.end; ++at) {
        if (code_.is(at + 1, ":") && outermost(other) == outermost(piece))
          labels_elsewhere.insert(code_[at].text);
      }
    }
    for (size_t at = piece.begin; at < piece.end; ++at) {
      if (code_.is(at, "goto") &&
          (!code_[at + 1].is_word() || labels_elsewhere.contains(code_[at + 1].text))) {
        return refuse(at, say<"filling.goto">());
      }
    }
  }

  size_t outermost(const Piece& piece) const {
    size_t opener = code_.opener_around(piece.begin);
    while (code_.opener_around(opener) != kNowhere) opener = code_.opener_around(opener);
    return opener;
  }

  // Parameters and loop variables, among whatever else stands before the brace.
  std::set<std::string> head_names(size_t brace) const {
    std::set<std::string> names;
    for (size_t at = code_.statement_begin(brace); at < brace; ++at) {
      if (code_.is_plain_name(at) && !code_.is(at + 1, "(") && !owned_.is(at, Owner::kStudent))
        names.insert(code_[at].text);
    }
    return names;
  }

  // What given code has declared in the scopes around the piece, before it.
  std::set<std::string> visible_names(const Piece& piece) const {
    std::set<std::string> names;
    for (size_t at = piece.begin; at != kNowhere; at = code_.opener_around(at)) {
      const size_t opener = code_.opener_around(at);
      const Scope scope = opener == kNowhere ? Scope::kFile : Scope::kBlock;
      for (const Declaration& found :
           declarations_.between(opener + 1, code_.statement_begin(at), scope)) {
        if (!owned_.is(found.name, Owner::kStudent)) names.insert(code_[found.name].text);
      }
      if (opener != kNowhere) names.merge(head_names(opener));
    }
    for (const auto& [name, header] : given_.declared) {
      if (!header.empty()) names.insert(name);
    }
    return names;
  }

  // Whether a class of the student's could give a guard's comparison another meaning.
  bool may_overload(const std::vector<size_t>& guards) const {
    std::set<std::string> symbols;
    for (const size_t at : guards) symbols.insert(code_[at].text);
    for (size_t at = 0; at < code_.size(); ++at) {
      if (code_.is(at, "operator") && owned_.is(at, Owner::kStudent) && !code_.is(at + 1, "(") &&
          (code_[at + 1].is_word() || symbols.contains(code_[at + 1].text))) {
        return true;
      }
    }
    return false;
  }

  void check_names(const Piece& piece) {
    const size_t opener = code_.opener_around(piece.begin);
    const bool is_condition = code_.is(opener, "(") && code_.is(opener - 1, "if for while switch");
    if (!code_.is(opener, "{") && !is_condition) return;
    const size_t close = code_.scope_end(piece.begin);
    const size_t scope_end =
        is_condition ? std::min(code_.statement_end(opener - 1, code_.size(), Scope::kBlock),
                                code_.scope_end(opener))
                     : close;
    std::map<std::string, size_t> uses, scope_uses;  // By given code, after the piece.
    for (size_t at = scope_end; at-- > piece.end;) {
      if (code_.is_plain_name(at) && !owned_.is(at, Owner::kStudent))
        (code_.is(at + 1, "::") ? scope_uses : uses)[code_[at].text] = at;
    }
    const std::set<std::string> visible = visible_names(piece);
    const std::vector<size_t> guards = guards_after(piece, opener);
    const bool overloads = may_overload(guards);
    for (const Declaration& found :
         declarations_.between(code_.statement_begin(piece.begin), close, Scope::kBlock)) {
      if (found.name < piece.begin || found.name >= piece.end) continue;
      const std::string& name = code_[found.name].text;
      // A variable hides no namespace or class from `name::`.
      const bool as_scope = found.kind != Declaration::Kind::kValue && scope_uses.contains(name);
      if (!as_scope && !uses.contains(name)) continue;
      if (visible.contains(name) || is_cuda_name(name) || is_among(name, kLibraryNames) ||
          (name.starts_with("cuda") && given_.called.contains(name)) ||
          (as_scope && is_among(name, "std cuda cub"))) {
        const int line = code_[(as_scope ? scope_uses : uses).at(name)].line;
        return refuse(found.name, say<"filling.hides(name, line)">(name, line));
      }
      const size_t type = found.statement + (code_.is(found.statement, "const") ? 1 : 0);
      const bool is_number = code_.is(type, "int unsigned long short bool float double");
      if (overloads && !is_number &&
          std::ranges::any_of(guards, [&](size_t at) { return code_[at].text == name; }))
        return refuse(found.name, say<"filling.guard_operand(name)">(name));
    }
  }

  // A guard compares with a parameter, such as n, that the caller gave.
  void check_parameters(const Piece& piece) {
    const size_t function = outermost(piece);
    if (function == kNowhere) return;
    const std::set<std::string> parameters = head_names(function);
    std::map<std::string, size_t> bounds;  // With where the student's own of that name ends.
    for (const size_t at : guards_after(piece, function)) {
      if (code_.is_plain_name(at) && parameters.contains(code_[at].text))
        bounds.emplace(code_[at].text, 0);
    }
    for (size_t at = piece.begin; at < piece.end; ++at) {
      const auto bound = bounds.find(code_[at].text);
      if (!code_.is_plain_name(at) || bound == bounds.end() || at < bound->second) continue;
      const size_t opener = code_.opener_around(at);
      const bool in_list =
          code_.is(at - 1, ",") && (code_.is(opener, "{") || code_.is(opener - 1, "for"));
      if (follows_type(code_, at) || in_list) {
        bound->second = end_of_variable(code_, at);
      } else if (is_changed(code_, at)) {
        return refuse(at, say<"filling.changes_bound(name)">(code_[at].text));
      }
    }
  }

  const OwnedCode& owned_;
  const Code& code_;
  const GivenNames& given_;
  Declarations declarations_;
  std::vector<results::Finding>& refused_;
};

}  // namespace

void check_containment(const OwnedCode& owned, const GivenNames& given,
                       std::vector<results::Finding>& refused) {
  BlankChecker checker(owned, given, refused);
  for (const Piece& piece : owned.fillings) checker.check(piece);
}

}  // namespace warpschool::course
