#include "course/python/own_code.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "course/python/library.h"
#include "course/python/scopes.h"
#include "course/python/statements.h"
#include "results/say.h"

namespace warpschool::course::python {
namespace {

using BindingKind = Binding::Kind;
using Owner = OwnedCode::Owner;
using results::Phrase;
using results::say;

// What the student wrote between two given tokens.
struct Piece {
  size_t begin = 0;
  size_t end = 0;
  bool is_statements = false;
  bool is_blank = false;  // Some of it, at least.
  std::set<std::string> own_names;

  bool holds(size_t at) const { return at >= begin && at < end; }
};

// `if __name__ == "__main__":` never runs in a check.
bool is_main_block(const Code& code, size_t at) {
  return code.is(at, "if") && code.is(at + 1, "__name__") && code.is(at + 2, "==") &&
         code.is(at + 3, "\"__main__\"") && code.is(at + 4, ":");
}

class Judge {
 public:
  Judge(const Code& code, std::vector<Owner> owners)
      : code_(code), owners_(std::move(owners)), scopes_(code) {
    for (const Binding& binding : scopes_.bindings()) {
      if (!binding.binds_name()) continue;
      targets_.insert(binding.at);
      bound_.emplace(binding.scope, code_[binding.at].text);
      if (owners_[binding.at] != Owner::kStudent)
        given_.emplace(std::pair(binding.scope, code_[binding.at].text), &binding);
    }
    for (size_t at = 0; at < code_.size(); ++at) {
      if (owners_[at] == Owner::kStudent) continue;
      if (is_looked_up(code_, at) && (!targets_.contains(at) || !code_.is(at + 1, "= in")))
        reads_[code_[at].text].push_back(at);
      for (const Token& part : code_[at].parts) reads_[part.text].push_back(at);
    }
  }

  // Stops at the first fault, which the others mostly follow from.
  std::optional<results::Finding> judge(const Piece& piece) {
    refusal_.reset();
    if (!piece.is_statements) {
      check_expression(piece);
      check_code(piece, piece.begin, piece.end);
    }
    for (size_t at = piece.begin; piece.is_statements && at < piece.end;) {
      const size_t end = statement_end(code_, at);
      if (code_.opener_around(at) != kNowhere || !is_main_block(code_, at)) {
        check_code(piece, at, end);
        check_statement(piece, at, end);
      }
      at = end;
    }
    return refusal_;
  }

 private:
  void refuse(size_t at, Phrase message) {
    if (!refusal_) refusal_ = refusal_at(code_[at].line, std::move(message));
  }

  bool is_guard(size_t at) const { return at < owners_.size() && owners_[at] == Owner::kGuard; }
  size_t outer(size_t scope) const { return scopes_.around(scope); }

  const Binding* given_in(size_t scope, const std::string& name) const {
    const auto found = given_.find({scope, name});
    return found == given_.end() ? nullptr : found->second;
  }

  // The given binding that this name means in `scope`, unless one of the student's is nearer.
  const Binding* resolve(size_t scope, const std::string& name) const {
    while (scope != kNowhere && !bound_.contains({scope, name})) scope = outer(scope);
    return given_in(scope, name);
  }

  // Where given code first reads the name between two places, or kNowhere.
  size_t read_between(const std::string& name, size_t begin, size_t end, bool by_guard) const {
    const auto found = reads_.find(name);
    if (found == reads_.end()) return kNowhere;
    for (const size_t at : found->second) {
      if (at >= begin && at < end && (!by_guard || is_guard(at))) return at;
    }
    return kNowhere;
  }

  // The first place that can run after `at`: in a loop, that is the loop's start.
  size_t next_to_run(size_t at) const {
    size_t first = at;
    for (size_t block = code_.opener_around(at); block != scopes_.around(at);
         block = code_.opener_around(block)) {
      if (is_layout(code_, block) && code_.is(statement_begin(code_, block), "for while"))
        first = statement_begin(code_, block);
    }
    return first;
  }

  // `guard & ______` has no brackets to keep the filling in.
  void check_expression(const Piece& piece) {
    const bool joined = (code_.is(piece.begin - 1, "& and") && is_guard(piece.begin - 2)) ||
                        (code_.is(piece.end, "& and") && is_guard(piece.end + 1));
    const bool is_bitwise = code_.is(piece.begin - 1, "&") || code_.is(piece.end, "&");
    for (size_t at = piece.begin; joined && at < piece.end; at = code_.after(at)) {
      if (code_.is(at, "or if , lambda") ||
          (is_bitwise && code_.is(at, "and | ^ == != < <= > >= is in")))
        refuse(at, say<"python.leaves_guard">());
    }
  }

  void check_statement(const Piece& piece, size_t at, size_t end) {
    if (code_.is(at, "@") && end >= piece.end) return refuse(at, say<"python.decorates_given">());
    const size_t block = code_.opener_around(at);
    if (block == kNowhere) {
      const bool defines =
          code_.is(at, "@ def class import from assert") || last_assignment(code_, at) != kNowhere;
      if (!defines && !piece.is_blank) refuse(at, say<"addition.no_declaration">());
    } else if (code_.is(at, "return break continue raise")) {
      for (size_t later = piece.end; later < code_.after(block); ++later) {
        if (is_guard(later)) return refuse(at, say<"filling.skips_guard(word)">(code_[at].text));
      }
    }
  }

  // By custom a name in capitals is a constant, and so is a function.
  bool is_given_constant(size_t scope, const std::string& name) const {
    const Binding* const given = resolve(scope, name);
    return given != nullptr && given->scope == kNowhere &&
           (given->kind != BindingKind::kVariable ||
            std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; }));
  }

  // `code` is the file, or the inside of the f-string at `host`.
  void check_word(const Code& code, size_t at, size_t host, bool is_imported) {
    const std::string& word = code[at].text;
    if (is_internal_name(code, at, is_imported)) refuse(host, say<"python.internal(name)">(word));
    if (!is_looked_up(code, at) || !is_given_constant(scopes_.around(host), word) ||
        resolve(scopes_.around(host), word)->kind == BindingKind::kImport)
      return;
    for (++at; code.is(at, ". ["); at = code.is(at, ".") ? at + 2 : code.after(at)) {
      if (code.is(at, ".") && is_mutating_method(code[at + 1].text))
        refuse(host, say<"python.changes_given(name)">(word));
    }
  }

  void check_code(const Piece& piece, size_t begin, size_t end) {
    const std::vector<Binding>& all = scopes_.bindings();
    for (const Binding& binding : all) {
      if (binding.at >= begin && binding.at < end && !refusal_) check_binding(piece, binding);
    }
    bool in_import = false;
    for (size_t at = begin; at < end && !refusal_; ++at) {
      if (begins_statement(code_, at)) in_import = code_.is(at, "import from");
      // Its patterns bind names.
      if (begins_statement(code_, at) && code_.is(at, "match") &&
          code_.is(statement_end(code_, at) - 1, "}"))
        refuse(at, say<"python.unchecked(word)">("match"));
      check_word(code_, at, at, in_import && !code_.is(at - 1, "as"));
      if (code_[at].parts.empty()) continue;
      const Code field(code_[at].parts);
      for (size_t part = 0; part < field.size(); ++part) check_word(field, part, at, false);
      if (!Scopes(field).bindings().empty()) refuse(at, say<"python.binds_in_string">());
    }
  }

  void check_binding(const Piece& piece, const Binding& binding) {
    const size_t at = binding.at;
    const std::string& name = code_[at].text;
    if (binding.kind == BindingKind::kAttribute) {
      const bool is_self = code_.is(at - 2, "self") && !code_.is(at - 3, ".") &&
                           given_in(binding.scope, "self") != nullptr;
      if (!is_self) refuse(at, say<"python.attribute(name)">(name));
    } else if (binding.kind == BindingKind::kItem) {
      if (is_given_constant(binding.scope, name))
        refuse(at, say<"python.changes_given(name)">(name));
    } else if (binding.kind == BindingKind::kOuter) {
      if (reads_.contains(name) || given_in(kNowhere, name) != nullptr)
        refuse(at, say<"python.changes_given(name)">(name));
    } else if (binding.kind == BindingKind::kImport && name == "*") {
      refuse(at, say<"python.unchecked(word)">("import *"));
    } else if (binding.kind == BindingKind::kImport && !is_harmless_module(binding.module)) {
      refuse(at, say<"python.module(module)">(binding.module.substr(0, binding.module.find('.'))));
    } else if (!piece.holds(binding.scope) && !piece.own_names.contains(name)) {
      check_name(binding, name);
    }
  }

  // A name that the student binds in the file, or in a given function.
  void check_name(const Binding& binding, const std::string& name) {
    const size_t scope = binding.scope;
    const Binding* given = given_in(scope, name);
    const bool is_local = given != nullptr && scope != kNowhere;
    for (size_t around = scope; given == nullptr && around != kNowhere;) {
      around = outer(around);
      given = given_in(around, name);
    }
    if (given != nullptr && !binding.origin.empty() && given->origin == binding.origin) return;
    if (is_local) return check_local(binding, *given);
    if (scope == kNowhere && given != nullptr)
      return refuse(binding.at, say<"addition.declared(name, header)">(name, ""));
    const size_t read = scope == kNowhere ? read_between(name, 0, code_.size(), false)
                                          : read_between(name, scope, code_.after(scope), false);
    if (read != kNowhere && (given != nullptr || is_builtin(name)))
      refuse(binding.at, say<"python.hides(name, line)">(name, code_[read].line));
  }

  // A blank may change a given variable, but not a constant, nor what a guard stands on.
  void check_local(const Binding& binding, const Binding& given) {
    const size_t at = binding.at;
    const std::string& name = code_[at].text;
    if (given.at > at) return;
    const size_t from = next_to_run(at);
    const size_t to = code_.after(binding.scope);
    const bool is_parameter = given.kind == BindingKind::kParameter;
    const bool is_constant = code_.is(given.at + 1, ":") && (code_.is(given.at + 2, "constexpr") ||
                                                             code_.is(given.at + 4, "constexpr"));
    const size_t read = read_between(name, from, to, false);
    if (name == "self" ||
        (read != kNowhere && (is_constant || given.kind == BindingKind::kDefinition)))
      return refuse(at, say<"python.changes_given(name)">(name));
    if (read != kNowhere && is_guard(given.at))
      return refuse(at, say<"python.changes_guard(name)">(name));
    // A loop may move its offsets on.
    const bool moves_on =
        code_.is(at + 1, "+= -=") ||
        (code_.is(at + 1, "=") && code_.is(at + 2, name) && code_.is(at + 3, "+ -"));
    if (read_between(name, from, to, true) != kNowhere && (is_parameter || !moves_on || from == at))
      refuse(at, say<"python.changes_guard(name)">(name));
  }

  const Code& code_;
  std::vector<Owner> owners_;
  Scopes scopes_;
  std::set<size_t> targets_;
  std::set<std::pair<size_t, std::string>> bound_;                  // By anyone, with the scope.
  std::map<std::pair<size_t, std::string>, const Binding*> given_;  // The first of each.
  std::map<std::string, std::vector<size_t>> reads_;                // By given code.
  std::optional<results::Finding> refusal_;
};

}  // namespace

std::vector<results::Finding> judge_own_code(const std::vector<Slot>& slots, const Code& code,
                                             const std::vector<Step>& steps) {
  std::vector<Owner> owners(code.size(), Owner::kGiven);
  std::vector<Piece> pieces;
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::kKept && slots[step.slot].is_guard())
      owners[step.token] = Owner::kGuard;
    if (step.kind != Step::Kind::kFilled) continue;
    const Slot& slot = slots[step.slot];
    owners[step.token] = Owner::kStudent;
    if (pieces.empty() || pieces.back().end != step.token)
      pieces.push_back({step.token, step.token, slot.takes == Slot::Takes::kStatements});
    Piece& piece = pieces.back();
    ++piece.end;
    piece.is_blank |= slot.kind == Slot::Kind::kHole;
    piece.own_names.insert(slot.own_names.begin(), slot.own_names.end());
  }
  Judge judge(code, std::move(owners));
  std::vector<results::Finding> refused;
  for (const Piece& piece : pieces) {
    if (std::optional<results::Finding> finding = judge.judge(piece))
      refused.push_back(std::move(*finding));
  }
  return refused;
}

}  // namespace warpschool::course::python
