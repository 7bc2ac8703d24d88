#include "course/python/scopes.h"

#include "course/python/lexemes.h"
#include "course/python/statements.h"

namespace warpschool::course::python {
namespace {

using BindingKind = Binding::Kind;

class Finder {
 public:
  Finder(const Code& code, const std::vector<size_t>& scopes) : code_(code), scopes_(scopes) {}

  std::vector<Binding> find() {
    for (size_t at = 0; at < code_.size(); ++at) {
      if (begins_statement(code_, at)) read_statement(at);
      if (code_.is(at, ":=") && at > 0) add(BindingKind::kVariable, at - 1);
      if (code_.is(at, "as") && !in_import_) add_targets(at + 1, until(at + 1, ", : as"), true);
      // The variables of a comprehension are its own.
      if (code_.is(at, "for"))
        add_targets(at + 1, until(at + 1, "in for"), begins_statement(code_, at) || is_async(at));
    }
    return std::move(bindings_);
  }

 private:
  bool is_async(size_t at) const {
    return code_.is(at - 1, "async") && begins_statement(code_, at - 1);
  }

  void add(BindingKind kind, size_t at) {
    if (at < code_.size()) bindings_.push_back({kind, at, scopes_[at]});
  }

  // The first of `words` at this depth, or else the end of the statement or the brackets.
  size_t until(size_t at, std::string_view words) const {
    while (at < code_.size() && !is_layout(code_, at) && !code_.is(at, words) &&
           !code_.is(at, ") ] }"))
      at = code_.after(at);
    return at;
  }

  void add_targets(size_t begin, size_t end, bool with_names) {
    for (size_t next = begin; begin < end; begin = ++next) {
      while (next < end && !code_.is(next, ",")) next = code_.after(next);
      if (code_.is(begin, "*")) ++begin;
      if (begin >= next) continue;
      if (code_.is(begin, "( [") && code_.after(begin) == next) {
        add_targets(begin + 1, next - 1, with_names);
      } else if (next > begin + 1 && code_.is(next - 2, ".")) {
        add(BindingKind::kAttribute, next - 1);
      } else if (next > begin + 1) {
        while (code_.is(begin, "(")) ++begin;
        add(BindingKind::kItem, begin);
      } else if (with_names) {
        add(BindingKind::kVariable, begin);
      }
    }
  }

  std::string take_dotted_name(size_t& at) const {
    std::string name;
    for (bool wants_word = true; code_.is(at, ". ... *") ||
                                 (wants_word && code_[at].is_word() && !code_.is(at, "import"));) {
      wants_word = !code_[at].is_word();
      name += code_[at++].text;
    }
    return name;
  }

  void read_import(size_t at) {
    const std::string package = code_.is(at, "from") ? take_dotted_name(++at) + "." : "";
    for (at += code_.is(at + 1, "(") ? 2 : 1; at < code_.size(); ++at) {
      size_t name = at;
      const std::string module = package + take_dotted_name(at);
      std::string origin = package.empty() ? code_[name].text : module;
      if (code_.is(at, "as") && at + 1 < code_.size()) {
        name = at + 1;
        origin = module;
        at += 2;
      }
      bindings_.push_back({BindingKind::kImport, name, scopes_[name], origin, module});
      if (!code_.is(at, ",") || code_.is(at + 1, ")")) break;
    }
  }

  void read_definition(size_t at) {
    add(BindingKind::kDefinition, at + 1);
    const size_t opener = until(at, "(");
    if (!code_.is(at, "def") || !code_.is(opener, "(")) return;
    size_t block = opener;
    while (block < code_.size() && !is_layout(code_, block)) ++block;
    for (size_t name = opener + 1; name < code_.after(opener); name = until(name, ",") + 1) {
      if (code_.is(name, "* **")) ++name;
      if (code_[name].is_word()) bindings_.push_back({BindingKind::kParameter, name, block});
    }
  }

  void read_statement(size_t at) {
    in_import_ = code_.is(at, "import from");
    if (in_import_) return read_import(at);
    if (code_.is(at, "async")) ++at;
    if (code_.is(at, "def class")) return read_definition(at);
    if (code_.is(at, "del")) return add_targets(at + 1, until(at + 1, ""), true);
    if (code_.is(at, "type") && is_looked_up(code_, at + 1))
      return add(BindingKind::kVariable, at + 1);
    if (code_.is(at, "global nonlocal")) {
      for (++at; at < code_.size() && !is_layout(code_, at); ++at) {
        if (code_[at].is_word()) add(BindingKind::kOuter, at);
      }
    }
    if (at >= code_.size() || (is_keyword(code_[at].text) && !code_.is(at, "False None True")))
      return;
    // An annotation makes a name local even without a value.
    if (const size_t colon = until(at, ": = lambda"); code_.is(colon, ":"))
      return add_targets(at, colon, true);
    const size_t last = last_assignment(code_, at);
    for (size_t next = at; last != kNowhere && next <= last; at = ++next) {
      next = until(at, kAssignments);
      add_targets(at, next, true);
    }
  }

  const Code& code_;
  const std::vector<size_t>& scopes_;
  std::vector<Binding> bindings_;
  bool in_import_ = false;
};

}  // namespace

Scopes::Scopes(const Code& code) : scopes_(code.size(), kNowhere) {
  for (size_t at = 0; at < code.size(); ++at) {
    const size_t opener = code.opener_around(at);
    if (opener == kNowhere) continue;
    if (at > opener + 1) {
      scopes_[at] = scopes_[opener + 1];
      continue;
    }
    const size_t head = is_layout(code, opener) ? statement_begin(code, opener) : kNowhere;
    const bool is_scope =
        head != kNowhere && code.is(head + (code.is(head, "async") ? 1 : 0), "def class");
    scopes_[at] = is_scope ? opener : scopes_[opener];
  }
  bindings_ = Finder(code, scopes_).find();
}

bool is_looked_up(const Code& code, size_t at) {
  const bool is_argument_name = code.is(at + 1, "=") && code.is(code.opener_around(at), "(");
  return code[at].is_word() && !is_keyword(code[at].text) && !code.is(at - 1, ".") &&
         !is_argument_name;
}

}  // namespace warpschool::course::python
