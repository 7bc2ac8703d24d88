#pragma once

#include "course/lesson.h"
#include "course/toml.h"

// The [[groups]], [[cases]] and [[budgets]] of lesson.toml and hidden.toml.
namespace warpschool::course {

// The [[groups]] or, where there are none, the points of the two default rows.
void parse_rows(const TomlNode& file, Rubric& rubric);

enum class Cases : uint8_t { kPublic, kHidden };

// Replaces the lesson's cases and budgets. Each of its rows of that kind must get one or the other.
void parse_cases_and_budgets(const TomlNode& file, Cases which, Lesson& lesson);

// The name of one of the lesson's [[cases]] tables.
std::string case_name_in(const TomlNode& name, const Lesson& lesson);

}  // namespace warpschool::course
