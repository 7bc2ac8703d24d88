#pragma once

#include "course/toml.h"
#include "results/language.h"

// A lesson's files describe its CUDA exercise, and say under [triton] what differs in Triton. Each
// of these rewrites a file into the one that the language would have had alone, so that one parser
// reads both.
namespace warpschool::course {

void select_definition(TomlNode& file, results::Language language);  // lesson.toml
void select_keys(TomlNode& file, results::Language language);        // keys.toml
void select_notes(TomlNode& file, results::Language language);       // solution.toml

// Removes the tables of a list such as [[cases]] whose `language` is another.
void keep_tables_for(results::Language language, TomlNode& file, std::string_view name);

}  // namespace warpschool::course
