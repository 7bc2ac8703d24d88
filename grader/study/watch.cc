#include "study/watch.h"

#include <fmt/format.h>

#include <cctype>
#include <cstdlib>

#include "course/work_files.h"
#include "execution/sessions/python_process.h"
#include "study/console.h"
#include "study/keyboard.h"
#include "study/student_check.h"
#include "study/watch_screen.h"
#include "support/encoding.h"
#include "support/errors.h"

namespace warpschool::study {
namespace {

constexpr std::chrono::milliseconds kPollInterval(100);

void print_now(const std::string& text) {
  fmt::print("{}", text);
  std::fflush(stdout);
}

void clear_screen() {
  const char* const terminal = std::getenv("TERM");
  print_now(terminal != nullptr && std::string_view(terminal) == "dumb" ? "\n" : "\033[H\033[2J");
}

// Contents, not times or notifications: those fail on network folders and on WSL's Windows drives.
std::string fingerprint(const course::LessonPaths& paths) {
  try {
    return course::work_digest(course::read_work(paths.kernel()).value_or(""),
                               course::read_work(paths.answers()).value_or(""));
  } catch (const support::ToolError& error) {
    return error.what();
  }
}

class Watch {
 public:
  Watch(const course::Course& course, std::string id, grading::CheckOptions options,
        const RunCommand& run_command)
      : run_command_(run_command),
        course_(course),
        options_(std::move(options)),
        id_(std::move(id)) {
    options_.time = false;
  }

  void run() {
    keyboard_.emplace();
    check(options_);
    // An editor may save in steps, so the files must look the same twice before they are checked.
    for (std::string seen = checked_;;) {
      const std::optional<char> key = keyboard_->next_key(kPollInterval);
      if (key && !obey(static_cast<char>(std::tolower(static_cast<unsigned char>(*key))))) return;
      const std::string now = fingerprint(course_.paths(id_));
      if (now != checked_ && now == seen) check(options_);
      seen = now;
    }
  }

 private:
  // False to quit.
  bool obey(char key) {
    static const std::map<char, std::string> kCommands = {
        {'t', "show"}, {'h', "hint"}, {'a', "quiz"}, {'l', "list"}};
    if (key == 'q' || key == Keyboard::kEnd) return false;
    if (kCommands.contains(key)) visit(kCommands.at(key));
    if (key == 'n') id_ = next_lesson(course_, id_);
    const std::optional<std::string> lab = key == 'b' ? next_lab(course_, id_) : std::nullopt;
    if (lab) id_ = *lab;
    if (key == 'n' || key == 'c' || lab) check(options_);
    if (key == 'g') time_on_gpu();
    if (key == Keyboard::kRedraw) draw();
    return true;
  }

  std::string error_text(const std::exception& error) const {
    return report::wrap(support::printable(error.what()),
                        style_.paint(report::Tone::kBad, "error:") + " ");
  }

  // A missing file or a broken lesson is shown like any other result, and the watch goes on.
  void grade(const grading::CheckOptions& options) {
    checked_ = fingerprint(course_.paths(id_));
    card_.reset();
    try {
      card_ = check_lesson(course_, course_.lesson(id_), {}, options);
      result_ = watch_result(*card_, style_);
    } catch (const std::runtime_error& error) {
      result_ = error_text(error);
    }
  }

  void check(const grading::CheckOptions& options) {
    print_now(style_.paint(report::Tone::kFaint, fmt::format("Checking {} ...", id_)) + "\n");
    grade(options);
    draw();
    prepare_next_check();
  }

  // Starting Python and importing Triton is most of a check, and can be done while the user types.
  void prepare_next_check() const {
    if (!card_ || card_->language != results::Language::kTriton) return;
    try {
      sessions::keep_python_warm(toolchain::find_python(course_.cache_dir()));
    } catch (const support::ToolError&) {
      return;  // The next check will say what is wrong.
    }
  }

  void time_on_gpu() {
    if (!card_ || card_->code.evidence != results::Evidence::kGpu) {
      print_now("Timing needs a GPU, and code that passes in the simulator.\n");
      return;
    }
    grading::CheckOptions timed = options_;
    timed.time = true;
    check(timed);
  }

  void draw() const {
    clear_screen();
    print_now(result_ + watch_footer(course_, id_, card_, style_));
  }

  // Runs another command on this lesson. What it prints stays on the screen.
  void visit(const std::string& command) {
    keyboard_.reset();
    print_now("\n");
    try {
      run_command_(command, id_);
    } catch (const std::runtime_error& error) {
      print_now(error_text(error));
    }
    keyboard_.emplace();
    if (fingerprint(course_.paths(id_)) != checked_) {
      grade(options_);
      if (command != "quiz") print_now("\n" + result_);
    }
    print_now(watch_footer(course_, id_, card_, style_));
  }

  const RunCommand& run_command_;
  const course::Course& course_;
  grading::CheckOptions options_;
  std::string id_;
  report::Style style_ = output_style();
  std::optional<Keyboard> keyboard_;
  std::string checked_;  // The fingerprint of the files that gave the result.
  std::optional<results::Scorecard> card_;
  std::string result_;
};

}  // namespace

void watch(const course::Course& course, const std::string& lesson_id,
           const grading::CheckOptions& options, const RunCommand& run_command) {
  Watch(course, lesson_id, options, run_command).run();
}

}  // namespace warpschool::study
