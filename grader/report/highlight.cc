#include "report/highlight.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "report/html.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

// Each list of words has a space on both sides of every word.
struct Language {
  std::string_view names;
  std::string_view line_comment;
  std::string_view word_symbols;  // Those that a word may hold, besides letters, digits and "_".
  std::string_view keywords;
  std::string_view types;
  std::string_view builtins;
  bool is_assembly = false;
};

constexpr std::array kLanguages{
    Language{" cuda cu cuh cpp c++ cc c h ", "//", "#",
             " #define #else #endif #if #ifdef #ifndef #include #pragma alignas asm break case "
             "class const constexpr continue default delete do else enum extern false for if "
             "inline namespace new nullptr operator reinterpret_cast return sizeof static "
             "static_assert static_cast struct switch template true typename using volatile while "
             "__constant__ __device__ __forceinline__ __global__ __host__ __launch_bounds__ "
             "__restrict__ __shared__ ",
             " auto bool char dim3 double float float2 float4 half half2 int int2 int4 int32_t "
             "int64_t long short size_t uint4 uint32_t uint64_t uintptr_t unsigned void __half "
             "__half2 ",
             " blockDim blockIdx gridDim threadIdx warpSize atomicAdd __shfl_down_sync __shfl_sync "
             "__shfl_xor_sync __syncthreads __syncwarp "},
    Language{" python py triton ", "#", "@",
             " False None True and as assert break class continue def elif else except for from "
             "if import in is lambda not or pass raise return try while with yield ",
             " bool float int str ", " @triton tl torch triton print range "},
    Language{" ptx sass ", "//", ".%@$", "", "", "", true},
    Language{" sh bash shell console ", "#", "-./", " do done else export fi for if then ", "",
             " ./grade grader ncu nvcc "},
    Language{" toml ", "#", "", " false true ", "", ""},
};

bool lists(std::string_view list, std::string_view word) {
  return list.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

bool is_digit(char symbol) { return symbol >= '0' && symbol <= '9'; }

class Scanner {
 public:
  Scanner(std::string_view code, const Language& language) : rest_(code), language_(language) {}

  bool done() const { return rest_.empty(); }

  CodeRun next() {
    if (rest_.starts_with(language_.line_comment)) return take(Syntax::kComment, rest_.find('\n'));
    if (language_.line_comment == "//" && rest_.starts_with("/*")) {
      return take(Syntax::kComment, past("*/", 2));
    }
    if (rest_.starts_with(R"(""")")) return take(Syntax::kString, past(R"(""")", 3));
    if (rest_[0] == '"' || rest_[0] == '\'') return take(Syntax::kString, string_length());
    if (is_digit(rest_[0])) return take(Syntax::kNumber, word_length(".'"));
    if (const size_t length = word_length(language_.word_symbols); length > 0) {
      return take(syntax_of(rest_.substr(0, length)), length);
    }
    if (rest_[0] == '\n' || rest_[0] == ';') expects_opcode_ = true;
    return take(Syntax::kPlain, 1);
  }

 private:
  CodeRun take(Syntax syntax, size_t length) {
    CodeRun run{syntax, std::string(rest_.substr(0, length))};
    rest_.remove_prefix(run.text.size());
    return run;
  }

  size_t past(std::string_view closer, size_t from) const {
    return std::min(rest_.find(closer, from), rest_.size()) + closer.size();
  }

  size_t string_length() const {
    size_t length = 1;
    while (length < rest_.size() && rest_[length] != '\n') {
      if (rest_[length] == rest_[0]) return length + 1;
      length += rest_[length] == '\\' ? 2 : 1;
    }
    return length;
  }

  size_t word_length(std::string_view symbols) const {
    const auto in_word = [&](char symbol) {
      return std::isalnum(static_cast<unsigned char>(symbol)) != 0 || symbol == '_' ||
             symbols.find(symbol) != std::string_view::npos;
    };
    return static_cast<size_t>(std::ranges::find_if_not(rest_, in_word) - rest_.begin());
  }

  Syntax syntax_of(std::string_view word) {
    if (language_.is_assembly) {
      if (word[0] == '%' || word[0] == '@') return Syntax::kBuiltin;
      if (word[0] == '.') return Syntax::kType;
      if (word[0] == '$') return Syntax::kPlain;
      return std::exchange(expects_opcode_, false) ? Syntax::kKeyword : Syntax::kPlain;
    }
    if (lists(language_.keywords, word)) return Syntax::kKeyword;
    if (lists(language_.types, word)) return Syntax::kType;
    return lists(language_.builtins, word) ? Syntax::kBuiltin : Syntax::kPlain;
  }

  std::string_view rest_;
  const Language& language_;
  bool expects_opcode_ = true;
};

void append(std::vector<CodeLine>& lines, const CodeRun& run) {
  bool first = true;
  for (const std::string& piece : support::split(run.text, '\n')) {
    if (!std::exchange(first, false)) lines.emplace_back();
    CodeLine& line = lines.back();
    if (piece.empty()) continue;
    if (line.empty() || line.back().syntax != run.syntax) line.push_back({run.syntax, ""});
    line.back().text += piece;
  }
}

}  // namespace

std::vector<CodeLine> highlight(std::string_view code, std::string_view language) {
  if (code.ends_with('\n')) code.remove_suffix(1);
  const auto known = std::ranges::find_if(
      kLanguages, [&](const Language& each) { return lists(each.names, language); });
  std::vector<CodeLine> lines(1);
  if (known == kLanguages.end()) {
    append(lines, {Syntax::kPlain, std::string(code)});
    return lines;
  }
  for (Scanner scanner(code, *known); !scanner.done();) append(lines, scanner.next());
  return lines;
}

std::string code_line_text(const CodeLine& line, const Style& style) {
  constexpr std::array kTones{Tone::kFaint,  Tone::kGood,   Tone::kWarning,
                              Tone::kStrong, Tone::kAccent, Tone::kAccent};
  std::string text;
  for (const CodeRun& run : line) {
    const std::string safe = support::printable(run.text);
    text += run.syntax == Syntax::kPlain
                ? safe
                : style.paint(kTones.at(static_cast<size_t>(run.syntax) - 1), safe);
  }
  return text;
}

std::string code_line_html(const CodeLine& line) {
  constexpr std::array kClasses{"comment", "string", "number", "keyword", "type", "builtin"};
  std::string html;
  for (const CodeRun& run : line) {
    html += run.syntax == Syntax::kPlain
                ? escape_html(run.text)
                : element("span", kClasses.at(static_cast<size_t>(run.syntax) - 1),
                          escape_html(run.text));
  }
  return html;
}

}  // namespace warpschool::report
