#include "course/declarations.h"

#include <algorithm>

namespace warpschool::course {
namespace {

using DeclarationKind = Declaration::Kind;

constexpr std::string_view kBuiltinTypes =
    "void bool char wchar_t char16_t char32_t short int long signed unsigned float double auto";
constexpr std::string_view kSpecifiers =
    "const constexpr volatile static extern inline typedef typename mutable register thread_local "
    "friend virtual explicit __device__ __host__ __global__ __shared__ __constant__ __managed__ "
    "__forceinline__ __noinline__ __inline__ __restrict__ __restrict __extension__";
constexpr std::string_view kOtherKeywords =
    "alignas alignof and and_eq asm bitand bitor break case catch class compl const_cast continue "
    "decltype default delete do dynamic_cast else enum false for goto if namespace new noexcept "
    "not not_eq nullptr operator or or_eq private protected public reinterpret_cast return sizeof "
    "static_assert static_cast struct switch template this throw true try typeid union using "
    "while xor xor_eq";

// Reads one statement, which in a block may turn out to be an expression.
class Reader {
 public:
  Reader(const Code& code, const std::set<std::string>& types, const Declarations& all,
         size_t begin, size_t end, Scope scope)
      : code_(code),
        types_(types),
        all_(all),
        begin_(begin),
        end_(end),
        at_(begin),
        scope_(scope),
        certain_(scope == Scope::kFile) {}

  std::vector<Declaration> read() {
    if (code_.is(at_, "inline") && code_.is(at_ + 1, "namespace")) ++at_;
    while (code_.is(at_, "template")) at_ = code_.after_template_head(at_);
    if (code_.is(at_, "namespace")) {
      read_namespace();
    } else if (code_.is(at_, "using")) {
      read_using();
    } else if (code_.is(at_, "extern") && code_.is(at_ + 2, "{")) {
      found_ = inside(at_ + 2, Scope::kFile);
    } else {
      while (at_ < end_ && step()) continue;
    }
    return found_;
  }

 private:
  void add(DeclarationKind kind, size_t name) { found_.push_back({kind, name, begin_}); }

  std::vector<Declaration> inside(size_t brace, Scope scope) const {
    return all_.between(brace + 1, code_.after(brace) - 1, scope);
  }

  void read_namespace() {
    const size_t before = found_.size();
    for (++at_; at_ < end_ && !code_.is(at_, "{ ="); at_ = code_.after(at_)) {
      if (code_[at_].is_word())
        add(code_.is(at_ + 1, "=") ? DeclarationKind::kType : DeclarationKind::kNamespace, at_);
    }
    if (!code_.is(at_, "{")) return;
    const bool named = found_.size() > before;
    for (Declaration& inner : inside(at_, Scope::kFile)) {
      inner.nested = inner.nested || named;
      found_.push_back(inner);
    }
  }

  void read_using() {
    if (code_.is(at_ + 1, "namespace")) return;
    if (!code_.is(at_ + 2, "::") && !code_.is(at_ + 1, ":: typename")) {
      add(DeclarationKind::kType, at_ + 1);
      return;
    }
    for (; at_ < end_; ++at_) {
      if (code_.is(at_, "operator")) {
        add(DeclarationKind::kOperator, at_);
      } else if (code_[at_].is_word() && code_.is(at_ + 1, ", ;")) {
        add(DeclarationKind::kType, at_);
      }
    }
  }

  // Past a name such as a::b<c>::d.
  size_t after_name(size_t at) const {
    do {
      at += code_.is(at, "::") ? 1 : 0;
      at += code_.is(at, "~ template") ? 1 : 0;
      at = code_.is(at, "operator") ? at + 1 : code_.after_arguments(at + 1);
    } while (code_.is(at, "::"));
    return at;
  }

  bool is_qualified(size_t at) const {
    return code_.is(at, "::") || code_.is(code_.after_arguments(at + 1), "::");
  }

  void add_name(DeclarationKind kind, size_t at) {
    add(is_qualified(at) ? DeclarationKind::kMember : kind, code_.is(at, "::") ? at + 1 : at);
  }

  void read_class() {
    const bool is_enum = code_.is(at_++, "enum");
    const bool scoped = code_.is(at_, "class struct");
    at_ += scoped ? 1 : 0;
    while (code_.after_attribute(at_) != at_) at_ = code_.after_attribute(at_);
    const size_t name = at_;
    if (!code_.is(at_, "{ :")) at_ = after_name(at_);
    if (!code_.is(at_, "{ : ; final")) return;
    const bool named = name != at_;
    if (named) add_name(is_enum ? DeclarationKind::kType : DeclarationKind::kClass, name);
    while (at_ < end_ && !code_.is(at_, "{ ;")) at_ = code_.after(at_);
    if (!code_.is(at_, "{")) return;
    const size_t brace = at_;
    at_ = code_.after(brace);
    if (is_enum) {
      for (size_t at = brace + 1; !scoped && at + 1 < at_; at = code_.after(at)) {
        if (at == brace + 1 || code_.is(at - 1, ",")) add(DeclarationKind::kValue, at);
      }
      return;
    }
    // The members of an anonymous union, and friends, belong to the scope around the class.
    const bool anonymous = !named && code_.is(at_, ";");
    for (const Declaration& member : inside(brace, Scope::kFile)) {
      bool is_friend = false;
      for (size_t at = member.statement; at < member.name; ++at)
        is_friend = is_friend || code_.is(at, "friend");
      if (anonymous || (is_friend && member.kind == DeclarationKind::kValue))
        found_.push_back(member);
    }
  }

  bool is_known_type(const std::string& word) const {
    return types_.contains(word) || is_vector_type(word) || word.ends_with("_t") ||
           is_among(word, "dim3 half __half");
  }

  // `a * b`, `a && b(c)` and `a < b || c > d` are more likely expressions.
  bool ends_declarator(size_t at) const {
    const bool is_statement = code_.is(end_ - 1, ";");
    if (code_.is(at, "=") || (is_statement && code_.is(at, "; , {"))) return true;
    return certain_ || (is_statement && !pointer_);
  }

  void skip_to_next_declarator() {
    if (outer_bracket_ != kNowhere) at_ = code_.after(outer_bracket_);
    outer_bracket_ = kNowhere;
    while (at_ < end_ && !code_.is(at_, ",")) {
      const size_t arguments = code_.after_arguments(at_);
      at_ = arguments != at_ && code_.is(arguments, "( { :: ; , <") ? arguments : code_.after(at_);
    }
    ++at_;
    certain_ = true;
  }

  bool read_name() {
    const size_t name = at_;
    at_ = after_name(at_);
    const bool is_constructor =
        !typed_ && scope_ == Scope::kFile && is_qualified(name) && code_.is(at_, "(");
    if (is_constructor) {
      add_name(DeclarationKind::kMember, name);
      return false;
    }
    const bool name_follows =
        code_[at_].is_word() && !code_.is(at_, "asm __asm__") && code_.after_attribute(at_) == at_;
    if (!code_.is(at_ - 1, "operator") && (!typed_ || name_follows || code_.is(at_, "* & &&"))) {
      certain_ = certain_ || is_known_type(code_[code_.is(at_ - 1, ">") ? name : at_ - 1].text);
      typed_ = true;
      return true;
    }
    if (!ends_declarator(at_)) return false;
    add_name(is_typedef_ ? DeclarationKind::kType : DeclarationKind::kValue, name);
    skip_to_next_declarator();
    return true;
  }

  // False when the rest can declare nothing.
  bool step() {
    const Token& token = code_[at_];
    if (const size_t next = code_.after_attribute(at_); next != at_) {
      at_ = next;
    } else if (code_.is(at_, "struct class union enum")) {
      read_class();
      typed_ = certain_ = true;
    } else if (code_.is(at_, "decltype typeof __typeof__ __decltype")) {
      at_ = code_.after(at_ + 1);
      typed_ = certain_ = true;
    } else if (code_.is(at_, kBuiltinTypes) || code_.is(at_, kSpecifiers) ||
               (token.kind == Token::Kind::kLiteral && code_.is(at_ - 1, "extern"))) {
      typed_ = typed_ || code_.is(at_, kBuiltinTypes);
      is_typedef_ = is_typedef_ || code_.is(at_, "typedef");
      certain_ = true;
      ++at_;
    } else if (code_.is(at_, "operator")) {
      add(DeclarationKind::kOperator, at_);
      return false;
    } else if (code_.is(at_, "::") || (token.is_word() && !is_keyword(token.text))) {
      return read_name();
    } else if (typed_ && (code_.is(at_, "* & &&") || (certain_ && code_.is(at_, "(")))) {
      if (code_.is(at_, "(") && outer_bracket_ == kNowhere) outer_bracket_ = at_;
      pointer_ = true;
      ++at_;
    } else {
      if (!code_.is(at_, "[") || !code_.is(at_ - 1, "auto const & &&")) return false;
      for (size_t at = at_ + 1; at + 1 < code_.after(at_); at += 2)
        add(DeclarationKind::kValue, at);
      return false;
    }
    return true;
  }

  const Code& code_;
  const std::set<std::string>& types_;
  const Declarations& all_;
  size_t begin_, end_, at_;
  Scope scope_;
  bool certain_;  // That this is a declaration.
  bool typed_ = false;
  bool pointer_ = false;
  bool is_typedef_ = false;
  size_t outer_bracket_ = kNowhere;  // Of a declarator such as (*name).
  std::vector<Declaration> found_;
};

}  // namespace

bool is_keyword(std::string_view word) {
  return is_among(word, kBuiltinTypes) || is_among(word, kSpecifiers) ||
         is_among(word, kOtherKeywords);
}

bool is_vector_type(std::string_view word) {
  if (word.empty() || word.back() < '1' || word.back() > '4') return false;
  word.remove_suffix(1);
  if (word.starts_with('u')) word.remove_prefix(1);
  return is_among(word, "char short int long longlong float double");
}

bool follows_type(const Code& code, size_t at) {
  while (code.is(at - 1, "* &") && (code.is(at - 2, kBuiltinTypes) || code.is(at - 2, "* &"))) --at;
  return code[at - 1].is_word() && !code.is(at - 1, kOtherKeywords);
}

Declarations::Declarations(const Code& code) : code_(code) {
  bool in_typedef = false;
  for (size_t at = 0; at < code.size(); ++at) {
    const bool ends_typedef = in_typedef && code.is(at + 1, ";");
    if (ends_typedef || code.is(at - 1, "struct class union enum typename using"))
      types_.insert(code[at].text);
    in_typedef = (in_typedef && !ends_typedef) || code.is(at, "typedef");
  }
}

std::vector<Declaration> Declarations::between(size_t begin, size_t end, Scope scope) const {
  std::vector<Declaration> all;
  while (begin < end) {
    const size_t next = std::min(code_.statement_end(begin, end, scope), end);
    const std::vector<Declaration> found = Reader(code_, types_, *this, begin, next, scope).read();
    all.insert(all.end(), found.begin(), found.end());
    begin = next;
  }
  return all;
}

}  // namespace warpschool::course
