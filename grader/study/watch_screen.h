#pragma once

#include <optional>
#include <string>

#include "course/progress.h"
#include "report/style.h"

namespace warpschool::study {

// Where `n` leads: the next lesson that is not finished, going round, or else the one that follows.
// It passes over the labs.
std::string next_lesson(const course::Course& course, const std::string& id);

// Where `b` leads: the first lab after this lesson or lab that is not finished, or else the first.
std::optional<std::string> next_lab(const course::Course& course, const std::string& id);

// "3 of 19 lessons finished, and 1 of 10 labs"
std::string progress_text(const course::Course& course, const course::Progress& progress);

// The scorecard, cut so that the first finding does not scroll away: without unanswered questions
// until the code passes, and without the later findings if the screen is too short.
std::string watch_result(results::Scorecard card, const report::Style& style);

// What stays at the bottom in watch mode: the progress, the thing to do now, and the keys.
// `card` is the lesson's latest check, if that could be made.
std::string watch_footer(const course::Course& course, const std::string& id,
                         const std::optional<results::Scorecard>& card, const report::Style& style);

}  // namespace warpschool::study
