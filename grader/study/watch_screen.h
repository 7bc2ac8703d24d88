#pragma once

#include <optional>
#include <string>

#include "course/progress.h"
#include "report/style.h"

namespace warpschool::study {

// Where `n` leads: the next lesson that is not finished, going round, or else the one that follows.
std::string next_lesson(const course::Course& course, const std::string& id);

// The scorecard, cut so that the first finding does not scroll away: without unanswered questions
// until the code passes, and without the later findings if the screen is too short.
std::string watch_result(results::Scorecard card, const report::Style& style);

// What stays at the bottom in watch mode: the progress, the thing to do now, and the keys.
// `card` is the lesson's latest check, if that could be made.
std::string watch_footer(const course::Course& course, const std::string& id,
                         const std::optional<results::Scorecard>& card, const report::Style& style);

}  // namespace warpschool::study
