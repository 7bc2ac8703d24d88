#include "course/python/imports.h"

#include <algorithm>

#include "course/python/statements.h"

namespace warpschool::course::python {
namespace {

using Statement = std::vector<Token>;

constexpr size_t kLongestImport =
    40;  // In tokens, since each of its names gets a copy of its head.

// `end` is the statement's ";".
void add_one_for_each_name(const Code& code, size_t begin, size_t end,
                           std::vector<Statement>& imports) {
  Statement head;
  size_t at = begin;
  while (at < end && !code.is(at - 1, "import")) head.push_back(code[at++]);
  imports.push_back(head);
  for (; at < end; ++at) {
    if (code.is(at, ",")) {
      imports.back().push_back(code[end]);
      imports.push_back(head);
    } else if (!code.is(at, "( )")) {
      imports.back().push_back(code[at]);
    }
  }
  imports.back().push_back(code[end]);
}

}  // namespace

std::vector<Token> with_sorted_imports(std::vector<Token> tokens) {
  const Code code(std::move(tokens));
  std::vector<Statement> imports;
  size_t at = 0;
  for (; code.is(at, "import from"); at = statement_end(code, at)) {
    const size_t end = statement_end(code, at) - 1;
    if (!code.is(end, ";") || end - at > kLongestImport) break;
    add_one_for_each_name(code, at, end, imports);
  }
  std::ranges::stable_sort(imports, [](const Statement& left, const Statement& right) {
    return std::ranges::lexicographical_compare(left, right, {}, &Token::text, &Token::text);
  });
  std::vector<Token> sorted;
  for (const Statement& statement : imports)
    sorted.insert(sorted.end(), statement.begin(), statement.end());
  sorted.insert(sorted.end(), code.tokens().begin() + static_cast<ptrdiff_t>(at),
                code.tokens().end());
  return sorted;
}

}  // namespace warpschool::course::python
