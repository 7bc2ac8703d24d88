#include "course/given_names.h"

#include "course/declarations.h"
#include "course/slots.h"
#include "support/encoding.h"

namespace warpschool::course {
namespace {

void add_calls(const Code& code, const std::string& header, GivenNames& names) {
  std::set<std::string> variables;  // Calling a parameter or a lambda looks for no overload.
  for (size_t at = 0; at < code.size(); ++at) {
    if (follows_type(code, at) && code.is(at + 1, "= , )")) variables.insert(code[at].text);
  }
  for (size_t at = 0; at < code.size(); ++at) {
    const std::string& word = code[at].text;
    const bool is_global = code.is(at - 1, "::") && !code.is(at - 2, ">") &&
                           (!code[at - 2].is_word() || is_keyword(code[at - 2].text));
    if (!(code.is_plain_name(at) || is_global) || is_keyword(word) || variables.contains(word))
      continue;
    const size_t next = code.after_arguments(at + 1);
    const bool launches = code.is(at + 1, "<") && code.is(at + 2, "<");
    if ((code.is(next, "(") && !follows_type(code, at)) || launches)
      names.called.emplace(word, header);
  }
}

void add_names(const Code& code, const std::string& header, const fs::path& include_dir,
               GivenNames& names) {
  add_calls(code, header, names);
  for (const Declaration& found : Declarations(code).between(0, code.size(), Scope::kFile)) {
    if (found.nested) continue;
    names.declared.emplace(code[found.name].text, header);
    if (found.kind == Declaration::Kind::kClass) names.classes.insert(code[found.name].text);
  }
  for (size_t at = 0; at < code.size(); ++at) {
    const Token& token = code[at];
    names.tokens.emplace(token.text, header);
    if (token.text == "operator") names.operators.emplace(code[at + 1].text, header);
    if (token.is_directive("define") && token.parts.size() > 1) {
      names.declared.emplace(token.parts[1].text, header);
      add_calls(Code(token.parts), header, names);
    }
    if (token.is_directive("include")) continue;
    for (const Token& part : token.parts) names.tokens.emplace(part.text, header);
  }
  for (const Token& token : code.tokens()) {
    if (!token.is_directive("include")) continue;
    const std::string included = header_of(token.text);
    if (names.includes.insert(included).second && !include_dir.empty() &&
        fs::is_regular_file(include_dir / included)) {
      const std::string text = support::decode_text(support::read_file(include_dir / included));
      add_names(Code(code_tokens(text)), included, include_dir, names);
    }
  }
}

}  // namespace

GivenNames::GivenNames(const MarkedSource& starter, const fs::path& include_dir) {
  add_names(given_code(starter), "", include_dir, *this);
}

std::string header_of(const std::string& directive) {
  std::string name = directive.substr(std::string_view("# include").size());
  std::erase(name, ' ');
  const bool enclosed = name.size() > 2 && is_among(std::string{name[0], name.back()}, "<> \"\"");
  return enclosed ? name.substr(1, name.size() - 2) : "";
}

bool is_cuda_name(std::string_view word) {
  return word.starts_with("__") || is_vector_type(word) ||
         is_among(word, "threadIdx blockIdx blockDim gridDim warpSize dim3 size_t");
}

}  // namespace warpschool::course
