#include "testing/probes/forms.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "support/digest.h"
#include "support/errors.h"
#include "support/text.h"
#include "testing/probes/values.h"

namespace warpschool::probes {
namespace {

using ptx::Type;

constexpr unsigned kBlockThreads = 128;
constexpr unsigned kGlobalWords = 16;

void expand(const Form& form, std::vector<Form>& forms) {
  const std::size_t open = form.text.find('<');
  const std::size_t close = form.text.find('>', open);
  if (close == std::string::npos) {
    forms.push_back(form);
    return;
  }
  for (const std::string& choice :
       support::split(form.text.substr(open + 1, close - open - 1), '|')) {
    Form chosen = form;
    chosen.text.replace(open, close - open + 1, choice);
    expand(chosen, forms);
  }
}

std::vector<Type> opcode_types(std::string_view statement) {
  std::vector<Type> types;
  for (const std::string& word : support::split(support::replace_all(statement, " ", "."), '.')) {
    if (const auto type = ptx::parse_type(word)) types.push_back(*type);
  }
  return types;
}

Column column_for(char sigil, const std::string& name, const std::vector<Type>& types) {
  if (name == "count") return {Type::u32, Spread::kCount};
  if (name == "byte") return {Type::u32, Spread::kByte};
  if (name == "angle") return {Type::f32, Spread::kAngle};
  const auto position = support::parse_integer(name);
  const auto type =
      position ? types.at(static_cast<std::size_t>(*position)) : ptx::parse_type(name);
  if (!type) throw support::ToolError(fmt::format("forms.txt: '{}{}' names no type", sigil, name));
  return {*type, sigil == '~' ? Spread::kTame : Spread::kEverything};
}

unsigned register_bits(Type type) { return std::max(16U, 8 * ptx::size_of(type)); }

// The buffer holds a column of words for each source, then for each result, then %global.
class ProbeBuilder {
 public:
  explicit ProbeBuilder(const Form& form) : form_(form) {
    for (const std::string& statement : support::split(form.text, ';')) {
      statements_ += substitute(statement) + ";\n";
    }
  }

  Probe build() const {
    Probe probe{.name = form_.text,
                .body = prologue() + loads() + statements_ + stores(),
                .blocks = form_.threads / kBlockThreads,
                .threads = kBlockThreads,
                .first_output = sources_.size() * form_.threads,
                .tolerance = form_.tolerance};
    if (probe.tolerance) probe.tolerance->type = results_.at(0);
    Random random(support::seed_from({"probe", form_.text}));
    const auto count = static_cast<unsigned>(sources_.size());
    for (unsigned i = 0; i < count; ++i) {
      const Words values = draw_values(sources_[i], i, count, form_.threads, random);
      probe.data.insert(probe.data.end(), values.begin(), values.end());
    }
    probe.data.resize(probe.first_output + results_.size() * form_.threads);
    if (mentions("%global") || mentions("%tile")) {
      std::generate_n(std::back_inserter(probe.data), kGlobalWords * form_.threads,
                      std::ref(random));
    }
    return probe;
  }

 private:
  bool mentions(std::string_view name) const { return form_.text.find(name) != std::string::npos; }
  std::size_t offset_of(std::size_t column) const { return column * form_.threads * 8; }

  std::string substitute(const std::string& statement) {
    const std::vector<Type> types = opcode_types(statement);
    std::string text;
    for (std::size_t i = 0; i < statement.size();) {
      const char c = statement[i++];
      if (c != '=' && c != '$' && c != '~') {
        text += c;
        continue;
      }
      const std::size_t start = i;
      while (std::isalnum(static_cast<unsigned char>(statement[i])) != 0) ++i;
      const Column column = column_for(c, statement.substr(start, i - start), types);
      int count = 1;
      if (statement[i] == '*') {
        count = statement.at(i + 1) - '0';
        i += 2;
      }
      for (int n = 0; n < count; ++n) text += (n == 0 ? "" : ", ") + add_register(c == '=', column);
    }
    return text;
  }

  std::string add_register(bool is_result, Column column) {
    std::string name =
        is_result ? fmt::format("%out{}", results_.size()) : fmt::format("%in{}", sources_.size());
    if (is_result) {
      results_.push_back(column.type);
    } else {
      sources_.push_back(column);
    }
    declarations_ += column.type == Type::pred
                         ? fmt::format(".reg .pred {};\n", name)
                         : fmt::format(".reg .b{} {};\n", register_bits(column.type), name);
    return name;
  }

  std::string prologue() const {
    std::string text = declarations_ +
                       ".reg .b32 %t<2>, %shared;\n.reg .b64 %slot, %global, %tile;\n"
                       "mad.wide.u32 %slot, %id, 8, %data;\n";
    if (mentions("%shared")) {
      text += fmt::format(
          ".shared .align 16 .b8 scratch[{}];\nmov.u32 %shared, scratch;\n"
          "mov.u32 %t0, %tid.x;\nmad.lo.u32 %shared, %t0, 16, %shared;\n",
          16 * kBlockThreads);
    }
    for (const std::string_view pointer : {"%global", "%tile"}) {
      if (!mentions(pointer)) continue;
      text += fmt::format(
          "and.b32 %t0, %id, {1};\nmad.wide.u32 {0}, %t0, {2}, %data;\nadd.s64 {0}, {0}, {3};\n",
          pointer, pointer == "%tile" ? -32 : -1, 8 * kGlobalWords,
          offset_of(sources_.size() + results_.size()));
    }
    return text;
  }

  std::string loads() const {
    std::string text;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const Type type = sources_[i].type;
      text += type == Type::pred
                  ? fmt::format("ld.global.b32 %t0, [%slot+{}];\nsetp.ne.b32 %in{}, %t0, 0;\n",
                                offset_of(i), i)
                  : fmt::format("ld.global.b{} %in{}, [%slot+{}];\n", register_bits(type), i,
                                offset_of(i));
    }
    // A guarded instruction leaves its result as it was.
    if (form_.text.starts_with('@'))
      text += fmt::format("mov.b{} %out0, 77;\n", register_bits(results_.at(0)));
    return text;
  }

  std::string stores() const {
    std::string text;
    for (std::size_t i = 0; i < results_.size(); ++i) {
      const std::size_t offset = offset_of(sources_.size() + i);
      text += results_[i] == Type::pred
                  ? fmt::format("selp.b32 %t0, 1, 0, %out{};\nst.global.b32 [%slot+{}], %t0;\n", i,
                                offset)
                  : fmt::format("st.global.b{} [%slot+{}], %out{};\n", register_bits(results_[i]),
                                offset, i);
    }
    return text;
  }

  const Form& form_;
  std::vector<Column> sources_;
  std::vector<Type> results_;
  std::string declarations_;
  std::string statements_;
};

}  // namespace

std::vector<Form> parse_forms(std::string_view text) {
  std::vector<Form> forms;
  Form next;
  for (const std::string& line : support::split_lines(text)) {
    if (line.empty() || line.starts_with('#')) continue;
    const std::vector<std::string> words = support::split(line, ' ');
    if (words[0] == "threads") {
      next.threads = static_cast<unsigned>(std::stoul(words.at(1)));
    } else if (words[0] == "within") {
      next.tolerance = Tolerance{std::stod(words.at(1)), std::stod(words.at(2))};
    } else {
      next.text = line;
      expand(next, forms);
    }
  }
  return forms;
}

Probe make_probe(const Form& form) { return ProbeBuilder(form).build(); }

}  // namespace warpschool::probes
