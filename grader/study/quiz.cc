#include "study/quiz.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "course/solution.h"
#include "course/toml.h"
#include "course/work_files.h"
#include "grading/marking.h"
#include "report/terminal.h"
#include "report/wording.h"
#include "study/console.h"
#include "study/question_text.h"
#include "study/student_check.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::study {
namespace {

using course::Answer;
using course::Question;
using course::QuestionKind;
using grading::MarkingBasis;
using report::Tone;
using results::RowState;

// The lesson's answers.toml. It is read afresh each time, since an editor may have it open too.
class AnswerFile {
 public:
  AnswerFile(const course::Course& course, const course::Lesson& lesson)
      : course_(course), lesson_(lesson), name_(course::shown_path(lesson.paths.answers())) {}

  const std::string& name() const { return name_; }

  Answer get(const Question& question) const {
    try {
      return course::parse_answer_sheet(bytes(), name_).answers[question.id];
    } catch (const course::FileError& error) {
      throw support::UsageError(
          fmt::format("{}\nCorrect that, or start again with `{} reset {} --only answers`.",
                      support::printable(error.what()), program_name(), lesson_.id()));
    }
  }

  void set(const Question& question, const Answer& answer) const {
    std::string text =
        course::with_answer_value(bytes(), name_, question.id, "answer", answer.answer);
    if (!question.reasons.empty()) {
      text = course::with_answer_value(text, name_, question.id, "because", answer.because);
    }
    course::save_work(course_, lesson_.paths.answers(), text);
  }

 private:
  std::string bytes() const {
    return course::read_work(lesson_.paths.answers()).value_or(course::blank_answer_sheet(lesson_));
  }

  const course::Course& course_;
  const course::Lesson& lesson_;
  std::string name_;
};

class Quiz {
 public:
  Quiz(const course::Course& course, const course::Lesson& lesson)
      : course_(course),
        lesson_(lesson),
        file_(course, lesson),
        keys_(course::load_keys(lesson)),
        solution_(course::load_solution(lesson)),
        student_(course::student_id(course, lesson.id())) {}

  // False once the input has ended.
  bool ask(const Question& question, bool even_if_right) {
    const Answer saved = file_.get(question);
    const MarkingBasis basis = basis_of(question);
    if (!even_if_right && state_of(question, saved, basis) == RowState::kRight) {
      fmt::print("{}  {}\n\n", style_.paint(Tone::kStrong, question.title),
                 style_.paint(Tone::kGood, "already right"));
      return true;
    }
    fmt::print("{}", question_text(question, basis.variant, style_));
    if (!saved.answer.empty()) {
      say("Your saved answer: " + grading::mark_answer(question, saved, basis).row.answer);
    }
    converse(question, basis);
    fmt::print("\n");
    return !ended_;
  }

  // Checks the lesson, which is what records a pass.
  void conclude() const {
    if (!changed_) {
      fmt::print("{}", report::wrap(file_.name() + " is unchanged."));
      return;
    }
    fmt::print("{}", report::wrap("Saved in " + file_.name() + "."));
    std::fflush(stdout);
    fmt::print("{}", report::wrap(support::printable(report::verdict_text(check()))));
  }

 private:
  results::Scorecard check() const { return check_lesson(course_, lesson_, {}, {.time = false}); }

  MarkingBasis basis_of(const Question& question) {
    if (question.kind == QuestionKind::kReading && keys_ && !checked_) {
      readings_ = check().code.readings;
      checked_ = true;
    }
    return grading::basis_for(lesson_, question, keys_, student_, readings_);
  }

  static RowState state_of(const Question& question, const Answer& answer,
                           const MarkingBasis& basis) {
    return grading::mark_answer(question, answer, basis).row.state;
  }

  // A person may try again. Piped input gets one try, so that its lines keep their places.
  void converse(const Question& question, const MarkingBasis& basis) {
    std::string known_right;
    bool first = true;
    do {
      Answer answer{known_right.empty() ? read_answer(question, basis) : known_right};
      if (answer.answer.empty()) return;
      if (first) fmt::print("{}", reasons_text(question, basis.variant, style_));
      if (!question.reasons.empty()) answer.because = read_line("Because (one letter)");
      if (!known_right.empty() && answer.because.empty()) return;
      const grading::Marked marked = grading::mark_answer(question, answer, basis);
      if (marked.row.state != RowState::kUnreadable) {
        file_.set(question, answer);
        changed_ = true;
      }
      if (respond(question, marked, basis)) return;
      if (basis.key != nullptr &&
          state_of(question, {answer.answer, basis.key->because}, basis) == RowState::kRight) {
        known_right = answer.answer;
      }
      first = false;
      if (interactive_) say("Try again, or press Enter to move on.");
    } while (interactive_ && !ended_);
  }

  std::string read_answer(const Question& question, const MarkingBasis& basis) {
    while (true) {
      std::string typed = read_line(fmt::format("Answer ({})", answer_form(question)));
      const results::RubricRow row = grading::mark_answer(question, {typed}, basis).row;
      if (!interactive_ || row.state != RowState::kUnreadable) return typed;
      for (const std::string& feedback : row.feedback) say(feedback);
    }
  }

  std::string read_line(const std::string& prompt) {
    if (ended_) return "";
    fmt::print("  {} ", style_.paint(Tone::kAccent, prompt + ":"));
    std::fflush(stdout);
    std::string line;
    ended_ = !std::getline(std::cin, line);
    line = support::printable(support::trim(support::decode_text(line)));
    if (ended_ || !interactive_) fmt::print("{}\n", line);
    // On a terminal, Ctrl-D ends the quiz and not the program that runs it.
    std::cin.clear();
    std::clearerr(stdin);
    return line;
  }

  // Whether there is no use in another try.
  bool respond(const Question& question, const grading::Marked& marked,
               const MarkingBasis& basis) const {
    const results::RubricRow& row = marked.row;
    if (question.kind == QuestionKind::kReading && basis.key != nullptr && !basis.reading &&
        row.state != RowState::kUnreadable) {
      say("Saved. The answer is measured from your own kernel, so it is graded when the kernel "
          "gives right results.");
      return true;
    }
    const bool right = row.state == RowState::kRight;
    const bool settled = right || row.state == RowState::kUnmarked;
    const Tone tone = right                                        ? Tone::kGood
                      : settled || row.state == RowState::kPartial ? Tone::kWarning
                                                                   : Tone::kBad;
    fmt::print("  {}\n", style_.paint(tone, "=> " + report::row_summary(row)));
    for (const std::string& feedback : row.feedback) say(feedback);
    for (const results::Veto& veto : marked.vetoes) say("VETO " + report::worded(veto.message));
    if (right && solution_ && solution_->model_answers.contains(question.id)) {
      say(course::expand(solution_->model_answers.at(question.id), basis.variant));
    }
    return settled;
  }

  static void say(const std::string& text) {
    fmt::print("{}", report::wrap(support::printable(support::trim(text)), "  "));
  }

  const course::Course& course_;
  const course::Lesson& lesson_;
  AnswerFile file_;
  std::optional<course::Keys> keys_;
  std::optional<course::Solution> solution_;
  std::string student_;
  std::map<std::string, double> readings_;
  report::Style style_ = output_style();
  bool interactive_ = is_interactive();
  bool checked_ = false;
  bool changed_ = false;
  bool ended_ = false;
};

}  // namespace

void run_quiz(const course::Course& course, const course::Lesson& lesson,
              const std::vector<course::Question>& questions, bool even_if_right) {
  if (lesson.questions.empty()) return fmt::print("{} has no questions.\n", lesson.id());
  Quiz quiz(course, lesson);
  fmt::print("{}: {}. An empty line skips a question.\n\n", lesson.id(),
             support::counted(questions.size(), "question"));
  for (const Question& question : questions) {
    if (!quiz.ask(question, even_if_right || !is_interactive())) break;
  }
  quiz.conclude();
}

}  // namespace warpschool::study
