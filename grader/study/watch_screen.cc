#include "study/watch_screen.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/terminal.h"
#include "study/console.h"
#include "study/pager.h"
#include "support/text.h"

namespace warpschool::study {
namespace {

using report::Tone;

constexpr size_t kBarWidth = 48;
constexpr size_t kFooterLines = 4;

std::string finished_count(const course::Progress& progress, const std::vector<std::string>& ids,
                           std::string_view noun) {
  const auto finished = std::ranges::count_if(
      ids, [&](const std::string& id) { return is_finished(progress.standing(id)); });
  return fmt::format("{} of {}", finished, support::counted(ids.size(), noun));
}

// Each lesson has its own stretch of the bar.
std::string progress_line(const course::Course& course, const std::string& current,
                          const report::Style& style) {
  const course::Progress progress(course);
  const std::vector<std::string> ids = course.required_ids();
  std::string bar;
  for (size_t i = 0; i < ids.size(); ++i) {
    const size_t cells = kBarWidth * (i + 1) / ids.size() - kBarWidth * i / ids.size();
    if (is_finished(progress.standing(ids[i]))) {
      bar += style.paint(Tone::kGood, std::string(cells, '#'));
    } else {
      bar += ids[i] == current ? style.paint(Tone::kWarning, std::string(cells, '>'))
                               : style.paint(Tone::kFaint, std::string(cells, '.'));
    }
  }
  return fmt::format("[{}] {} finished\n", bar, finished_count(progress, ids, "lesson"));
}

std::string advice(const course::Course& course, const std::string& id,
                   const std::optional<results::Scorecard>& card) {
  const course::Progress progress(course);
  if (card && !card->code_passed && card->status == results::Status::kPassed)
    return fmt::format("Passed. Continue for full points, or press n for {}.",
                       next_lesson(course, id));
  if (!card || !card->code_passed || card->practice) {
    return fmt::format("Press t to read the {}. Edit and save {}",
                       course.is_lab(id) ? "lab" : "lesson",
                       course::shown_path(course.paths(id).kernel()));
  }
  if (card->status == results::Status::kFailed)
    return "The code passes. Press a for the questions.";
  const std::optional<std::string> lab = next_lab(course, id);
  const std::string offer = lab && !is_finished(progress.standing(*lab))
                                ? fmt::format(" Press b for {}, which is optional.", *lab)
                                : "";
  if (!progress.first_unfinished()) return "Every lesson is finished. Well done!" + offer;
  return fmt::format("{} Press n for {}.{}",
                     card->keys_withheld ? "Press a for the questions." : "Finished.",
                     next_lesson(course, id), offer);
}

std::string keys_line(bool has_gpu, bool has_lab, const report::Style& style) {
  std::string line;
  for (const std::string entry : {"t text", "h hint", "a answer", "n next", "b lab", "l list",
                                  "c check", "g time on GPU", "q quit"}) {
    if ((entry[0] == 'g' && !has_gpu) || (entry[0] == 'b' && !has_lab)) continue;
    line += (line.empty() ? "" : "  ") + style.paint(Tone::kAccent, entry.substr(0, 1)) + ":" +
            entry.substr(2);
  }
  return line + "\n";
}

}  // namespace

std::string next_lesson(const course::Course& course, const std::string& id) {
  const course::Progress progress(course);
  std::vector<std::string> ids = course.lesson_ids();
  std::ranges::rotate(ids, std::ranges::find(ids, id) + 1);
  const std::vector<std::string> required = course.required_ids();
  std::erase_if(ids, [&](const std::string& other) {
    return other != id && std::ranges::count(required, other) == 0;
  });
  const auto open = std::find_if(ids.begin(), ids.end() - 1, [&](const std::string& other) {
    return !is_finished(progress.standing(other));
  });
  return open == ids.end() - 1 ? ids.front() : *open;
}

std::optional<std::string> next_lab(const course::Course& course, const std::string& id) {
  const course::Progress progress(course);
  const std::vector<std::string> labs = course.labs_after(id);
  if (labs.empty()) return std::nullopt;
  const auto open = std::ranges::find_if(
      labs, [&](const std::string& lab) { return !is_finished(progress.standing(lab)); });
  return open == labs.end() ? labs.front() : *open;
}

std::string progress_text(const course::Course& course, const course::Progress& progress) {
  std::vector<std::string> lessons;
  std::vector<std::string> labs;
  for (const std::string& id : course.lesson_ids())
    (course.is_lab(id) ? labs : lessons).push_back(id);
  if (lessons.empty() && !labs.empty()) return finished_count(progress, labs, "lab") + " finished";
  return finished_count(progress, lessons, "lesson") + " finished" +
         (labs.empty() ? "" : ", and " + finished_count(progress, labs, "lab"));
}

std::string watch_result(results::Scorecard card, const report::Style& style) {
  card.reproduce.clear();
  std::erase_if(card.rows, [&](const results::RubricRow& row) {
    return !card.code_passed && !row.is_code() && row.state == results::RowState::kUnanswered;
  });
  const std::string footer(kFooterLines, '\n');
  std::string text = report::render_scorecard(card, style);
  for (size_t hidden = 1; card.code.findings.size() > 1 && !fits_on_screen(text + footer);
       ++hidden) {
    card.code.findings.pop_back();
    text = report::render_scorecard(card, style) +
           style.paint(Tone::kWarning,
                       fmt::format("  {} did not fit; `{} check` shows more.",
                                   support::counted(hidden, "more finding"), program_name())) +
           "\n";
  }
  return text;
}

std::string watch_footer(const course::Course& course, const std::string& id,
                         const std::optional<results::Scorecard>& card,
                         const report::Style& style) {
  return "\n" + progress_line(course, id, style) + report::wrap(advice(course, id, card)) +
         keys_line(card && card->code.evidence == results::Evidence::kGpu,
                   !course.labs_after(id).empty(), style);
}

}  // namespace warpschool::study
