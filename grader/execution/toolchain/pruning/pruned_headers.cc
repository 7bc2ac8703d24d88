#include "execution/toolchain/pruning/pruned_headers.h"

#include <algorithm>
#include <set>

#include "execution/toolchain/pruning/header_index.h"
#include "execution/toolchain/pruning/host_part.h"
#include "execution/toolchain/pruning/lexemes.h"
#include "execution/toolchain/scanner.h"
#include "support/text.h"

namespace warpschool::toolchain {
namespace {

// Part of the cache's keys. Raise it when the pruning or the form of an index changes.
constexpr const char* kVersion = "pruned 2";

// nvcc adds code of its own for each of these, and the survey shows which names that code needs.
constexpr std::string_view kTrialName = "warpschool_trial";
constexpr const char* kTrial = R"(struct warpschool_trial { int member; };
__device__ int trial_variable;
__device__ int trial_function() { return 1; }
template <class T> __global__ void trial_kernel(T, int) { trial_variable = trial_function(); }
void trial_launch() { trial_kernel<<<1, 1>>>(warpschool_trial{}, 1); }
)";

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Each of these can spell a name, a directive or a line number where we would not see it.
bool hides_something(std::string_view text) {
  const auto is_odd_word = [&](std::string_view word) {
    return word == "__builtin_LINE" ||
           (is_one_of(word, {"R", "LR", "uR", "UR", "u8R"}) && has(text, "R\""));
  };
  return has(text, "##") || has(text, "%:") || has(text, "\r") || has(text, "\\ ") ||
         has(text, "\\\t") || has(text, std::string_view("\0", 1)) ||
         std::ranges::any_of(words_in(text), is_odd_word);
}

std::string with_lines_joined(const std::string& text) {
  return support::replace_all(text, "\\\n", "");
}

bool gather_includes(const Files& files, const std::string& file, std::set<std::string>& seen,
                     std::string& includes) {
  if (!seen.insert(file).second) return true;
  const std::string text = with_lines_joined(files.at(file));
  if (hides_something(text)) return false;
  bool at_top = true;
  for (const Lexeme& lexeme : lexemes_of(text)) {
    const std::vector<std::string_view> words =
        lexeme.is_directive() ? words_in(lexeme.text) : std::vector<std::string_view>();
    // With a number alone, it cannot make the source pass for a header.
    if (words.size() == 1 && words[0] == "line" && !has(lexeme.text, "\"")) continue;
    if (words.empty() || words[0] != "include") {
      if (lexeme.is_directive() &&
          (words.empty() || !is_one_of(words[0], {"pragma", "define", "undef", "if", "ifdef",
                                                  "ifndef", "elif", "else", "endif"}))) {
        return false;
      }
      at_top = at_top && lexeme.text == "#pragma once";
      continue;
    }
    Scanner scanner(support::trim(lexeme.text.substr(lexeme.text.find("include") + 7)));
    const bool angled = scanner.skip("<");
    if (!at_top || (!angled && !scanner.skip("\""))) return false;
    const std::string name(scanner.until(angled ? ">" : "\"").value_or(""));
    if (files.contains("include/" + name)) {
      if (!gather_includes(files, "include/" + name, seen, includes)) return false;
    } else if (!angled || has(name, "/")) {
      return false;  // CUB, Thrust and libcu++ take long to survey, and defeat the pruning.
    } else if (std::error_code none; fs::exists("/usr/local/include/" + name, none)) {
      return false;  // The user's own, which may change while its survey stays in the cache.
    } else if (seen.insert('<' + name).second) {
      includes += "#include <" + name + ">\n";
    }
  }
  return true;
}

// Runs the survey on `source`, and keeps what `digest` makes of nvcc's output.
std::unique_ptr<Build> start_survey(Recipe survey, const std::vector<std::string>& flags,
                                    const std::string& source, const Cache& cache,
                                    std::string (*digest)(std::string_view)) {
  survey.argv.insert(survey.argv.end(), flags.begin(), flags.end());
  survey.compiler_identity += kVersion;
  survey.staged = {{"kernel.cu", source}};
  survey.output = "survey";
  survey.ptx.clear();
  survey.after = [digest](const fs::path& folder) {
    support::write_file(folder / "survey", digest(support::read_file(folder / "survey")));
  };
  return std::make_unique<Build>(std::move(survey), cache);
}

// Two lines of words: those in and after the trial, and those of them that its host part keeps.
std::string words_that_nvcc_adds(std::string_view translated) {
  std::string lines;
  for (const std::string& text :
       {std::string(translated), host_part_of(translated, "kernel.cu").text}) {
    std::set<std::string_view> added;
    for (const Lexeme& lexeme : lexemes_of(text)) {
      if (lexeme.text == kTrialName || (!added.empty() && is_word(lexeme.text)))
        added.insert(lexeme.text);
    }
    for (const std::string_view word : added) lines.append(word) += ' ';
    lines += '\n';
  }
  return lines;
}

// A program's own host code stays unoptimised, as nvcc leaves it, so that it keeps its lines, its
// variables and its mistakes. The standard library's loops are ten times as fast this way.
std::string optimised(const std::string& declarations) {
  return "#pragma GCC push_options\n#pragma GCC optimize(\"O1\", \"inline\")\n" + declarations +
         "#pragma GCC pop_options\n";
}

// The standard library asks only to choose between two ways to one result, and the first such
// question makes cudafe++ clear 128 MB.
std::string without_constant_tests(const std::string& declarations) {
  return "#define __builtin_constant_p(...) 0\n" + declarations + "#undef __builtin_constant_p\n";
}

// Nothing if a survey failed.
Files pruned_header(const Recipe& survey, Stages stages, const std::string& includes,
                    const std::string& own_text, const Cache& cache) {
  std::vector<std::unique_ptr<Build>> builds;
  builds.push_back(start_survey(survey, {"-E", "-Xcompiler=-dD"}, includes, cache, index_of));
  if (stages != Stages::kDevice) {
    builds.push_back(start_survey(survey, {"-E", kAsHostPass}, includes, cache, index_of));
    builds.push_back(start_survey(survey, {"-cuda"}, kTrial, cache, words_that_nvcc_adds));
  }
  std::vector<std::string> results;
  for (const std::unique_ptr<Build>& build : builds) {
    const Compiled surveyed = build->finish();
    if (!surveyed.succeeded()) return {};
    results.push_back(support::read_file(surveyed.file));
  }
  std::vector<std::string_view> words = words_in(own_text);
  std::string header = "#pragma once\n#ifdef __CUDA_ARCH__\n" + prune(results[0], words);
  if (stages != Stages::kDevice) {
    const std::string added = support::split(results[2], '\n').at(stages == Stages::kAll ? 0 : 1);
    std::ranges::copy(words_in(added), std::back_inserter(words));
    const std::string host = without_constant_tests(prune(results[1], words));
    header += "#else\n" + (stages == Stages::kAll ? optimised(host) : host);
  }
  return {{"cuda_runtime.h", header + "#endif\n"}};
}

}  // namespace

std::optional<std::string> leading_includes(const Files& files, const std::string& source) {
  std::set<std::string> seen;
  std::string includes;
  if (!gather_includes(files, source, seen, includes)) return std::nullopt;
  return includes;
}

std::optional<Recipe> with_pruned_headers(Recipe recipe, Stages stages, const Files& files,
                                          const Recipe& survey, const Cache& cache) {
  const std::optional<std::string> includes = leading_includes(files, "kernel.cu");
  if (!includes) return std::nullopt;
  std::string own_text;
  for (const auto& [name, text] : files) own_text += with_lines_joined(text) + '\n';
  recipe.compiler_identity += kVersion;
  recipe.first_headers = [=] { return pruned_header(survey, stages, *includes, own_text, cache); };
  return recipe;
}

}  // namespace warpschool::toolchain
