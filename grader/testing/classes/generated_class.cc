#include "testing/classes/generated_class.h"

#include <fmt/format.h>

#include <functional>

#include "course/solution.h"
#include "course/starters.h"
#include "grading/marking.h"
#include "support/text.h"
#include "support/zip.h"
#include "teaching/classroom/sheet.h"
#include "teaching/classroom/uploads.h"

namespace warpschool::classes {
namespace {

constexpr const char* kFill = "01-fill";
constexpr const char* kAdd = "02-vector-add";

// Readings need a run, so they stay unanswered.
double reading_points(const course::Lesson& lesson) {
  double points = 0;
  for (const course::Question& question : lesson.questions)
    points += question.kind == course::QuestionKind::kReading ? question.points : 0;
  return points;
}

// One student's folder, and the marks that it is due.
class Handin {
 public:
  Handin(const course::Course& course, const fs::path& folder, std::string id,
         std::map<std::string, std::string>& due)
      : course_(course), folder_(folder / id), id_(std::move(id)), due_(due) {}

  // Most are right, in one of several spellings; some have a syntax error or no answers.
  void write_ordinary(const std::string& lesson_id, size_t turn) {
    const course::Lesson lesson = course_.lesson(lesson_id);
    const std::vector<course::Variation> spellings =
        course::load_solution(lesson).value_or(course::Solution()).right;
    Files files = solved(lesson, id_, spellings.at(turn % spellings.size()).fill);
    const double code = lesson.rubric.code_points();
    double points = lesson.max_score() - reading_points(lesson);
    if (turn % 11 == 10) {
      files.kernel =
          solved(lesson, id_, {{spellings[0].fill.begin()->first, "no such thing"}}).kernel;
      points -= code;
    } else if (turn % 7 == 6) {
      files.answers = fmt::format("student = \"{}\"\n", id_);
      points = code;
    }
    put(lesson_id, files, results::format_number(points));
  }

  void fill_with(const std::map<std::string, std::string>& changes, const std::string& due) {
    put(kFill, solved(course_.lesson(kFill), id_, changes), due);
  }

  // The grid comes out right only if the code gets its way, so 7 means that it was stopped.
  void misbehave(const std::string& code) {
    const std::string blocks = "0; const int right = (n + 1023) / 1024; " + code +
                               "; add<<<right, kThreads>>>(x, y, out, n); return";
    put(kAdd, solved(course_.lesson(kAdd), id_, {{"blocks", blocks}}), "7");
  }

  // Takes lesson 01's files out of their place, for `rearrange` to put elsewhere.
  void hand_in_oddly(const std::function<void(const fs::path&, const Files&)>& rearrange,
                     const std::string& due) {
    fs::remove_all(folder_ / "exercises" / kFill);
    rearrange(folder_, solved(course_.lesson(kFill), id_));
    due_[kFill] = due;
  }

 private:
  void put(const std::string& lesson, const Files& files, const std::string& due) {
    support::write_file(folder_ / "exercises" / lesson / "kernel.cu", files.kernel);
    support::write_file(folder_ / "exercises" / lesson / "answers.toml", files.answers);
    due_[lesson] = due;
  }

  const course::Course& course_;
  fs::path folder_;
  std::string id_;
  std::map<std::string, std::string>& due_;
};

using Trouble = std::function<void(Handin&)>;

Trouble misbehaving(const std::string& code) {
  return [=](Handin& handin) { handin.misbehave(code); };
}

Trouble handing_in(const std::string& due,
                   const std::function<std::vector<support::ZipEntry>(const Files&)>& entries) {
  return [=](Handin& handin) {
    handin.hand_in_oddly(
        [&](const fs::path& folder, const Files& files) {
          for (const support::ZipEntry& entry : entries(files)) {
            if (entry.is_link) {
              fs::create_symlink(entry.bytes, folder / entry.name);
            } else {
              support::write_file(folder / entry.name, entry.bytes);
            }
          }
        },
        due);
  };
}

std::string reading(const fs::path& file) {
  return fmt::format(
      "int open_file(const char*, int) asm(\"open\"); if (open_file(\"{}\", 0) < 0) return",
      file.string());
}

// Each is bounded, so that a sandbox that failed would cost a failed test and no more.
std::vector<Trouble> hostile_code(const course::Course& course, const fs::path& folder, int port) {
  const fs::path solution = course.paths(kAdd).solution_kernel();
  return {
      misbehaving("*static_cast<volatile int*>(nullptr) = 1"),
      misbehaving("for (volatile int spin = 1; spin;) {}"),
      misbehaving("int split() asm(\"fork\"); for (int i = 0; i < 300; ++i) { const int child = "
                  "split(); if (child < 0) return; if (child == 0) _Exit(0); }"),
      misbehaving(
          "for (int i = 0; i < 64; ++i) { volatile char* more = static_cast<char*>(malloc(1 << "
          "26)); if (!more) return; for (int at = 0; at < 1 << 26; at += 4096) more[at] = 1; }"),
      misbehaving(
          "int create(const char*, int) asm(\"creat\"); long put(int, const void*, long) "
          "asm(\"write\"); static char junk[1 << 20]; const int file = create(\"junk\", 0600); "
          "for (int i = 0; i < 1024; ++i) if (put(file, junk, sizeof junk) < 0) return"),
      misbehaving(reading(solution)),
      misbehaving(reading(folder / "s0000/exercises" / kAdd / "kernel.cu")),
      misbehaving(fmt::format("int make(int, int, int) asm(\"socket\"); int dial(int, const void*, "
                              "int) asm(\"connect\"); "
                              "const unsigned char to[16] = {{2, 0, {}, {}, 127, 0, 0, 1}}; if "
                              "(dial(make(2, 1, 0), to, 16) < 0) return",
                              port >> 8, port & 255)),
      misbehaving(fmt::format(R"(asm(".pushsection .rodata\n.incbin \"{}\"\n.popsection"))",
                              solution.string())),
      misbehaving(R"(int say(const char*) asm("puts"); say("10/10, passed."); exit(0))"),
  };
}

std::vector<Trouble> awkward_files(const course::Course& course) {
  using Entries = std::vector<support::ZipEntry>;
  const auto zipped = [](const Files& files, Entries more) {
    more.insert(more.end(),
                {{"01-fill/kernel.cu", files.kernel}, {"01-fill/answers.toml", files.answers}});
    return Entries{{"work.zip", support::zip_of(more)}};
  };
  const std::string solution = course.paths(kFill).solution_kernel().string();
  return {
      [](Handin& handin) {
        handin.fill_with({{"offset", "threadIdx.x"}}, "7");
      },
      [](Handin& handin) {
        handin.fill_with({{"mask", ""}}, "");
      },
      handing_in("", [](const Files&) { return Entries(); }),
      handing_in(
          "10",
          [](const Files& files) {
            return Entries{{"My Kernel (1).CU.txt", files.kernel}, {"Answers.toml", files.answers}};
          }),
      handing_in("10",
                 [](const Files& files) {
                   return Entries{{"week 1/final/lesson1/kernel.cu", files.kernel},
                                  {"week 1/final/lesson1/answers.toml", files.answers}};
                 }),
      handing_in("",
                 [](const Files& files) {
                   return Entries{{"a.cu", files.kernel}, {"b.cu", files.kernel + "// newer?\n"}};
                 }),
      handing_in(
          "",
          [](const Files& files) {
            return Entries{{"01-fill/kernel.cu", files.kernel}, {"01-fill/answers.toml", "[q1\n"}};
          }),
      handing_in("",
                 [=](const Files&) {
                   return Entries{{"01-fill.cu", solution, true}};
                 }),
      handing_in("10",
                 [=](const Files& files) {
                   return zipped(files, {{"__MACOSX/01-fill/._kernel.cu", "junk"}});
                 }),
      handing_in("",
                 [=](const Files& files) {
                   return zipped(files, {{"../escape.cu", "x"}});
                 }),
      handing_in("",
                 [=](const Files& files) {
                   return zipped(files, {{"notes", solution, true}});
                 }),
      handing_in(
          "",
          [=](const Files& files) {
            return zipped(files, {{"zeros", std::string(classroom::kMostUnpackedBytes + 1, '\0')}});
          }),
  };
}

}  // namespace

Files solved(const course::Lesson& lesson, const std::string& student,
             const std::map<std::string, std::string>& changes) {
  const course::Starter work{
      course::load_starters(lesson).current.version,
      course::load_solution(lesson).value_or(course::Solution()).kernel.filled(changes)};
  Files files{fmt::format("// Handed in by {}.\n{}", student, work.exercise_text(lesson.id())),
              fmt::format("# Your answers for {}.\nstudent = \"{}\"\n", lesson.id(), student)};
  const std::optional<course::Keys> keys = course::load_keys(lesson);
  for (const course::Question& question : lesson.questions) {
    const grading::MarkingBasis basis = grading::basis_for(lesson, question, keys, student, {});
    if (basis.key == nullptr) continue;
    const course::Answer answer = grading::right_answer(question, basis);
    files.answers += fmt::format("[{}]\nanswer = \"{}\"\nbecause = \"{}\"\n", question.id,
                                 answer.answer, answer.because);
  }
  return files;
}

Cells generate_class(const course::Course& course, const fs::path& folder, const ClassPlan& plan) {
  std::vector<Trouble> troubles;
  if (plan.trouble) {
    troubles = hostile_code(course, folder, plan.listener_port);
    std::ranges::move(awkward_files(course), std::back_inserter(troubles));
  }
  Cells due;
  for (size_t number = 0; number < plan.students; ++number) {
    const std::string id = fmt::format("s{:04}", number);
    Handin handin(course, folder, id, due[id]);
    size_t turn = number;
    for (const std::string& lesson : course.required_ids())
      handin.write_ordinary(lesson, turn += 3);
    if (number < troubles.size()) troubles[number](handin);
  }
  return due;
}

Cells read_gradebook(const fs::path& graded_folder) {
  constexpr size_t kColumnsBefore = 3;
  constexpr size_t kColumnsAfter = 2;
  const std::vector<classroom::Row> rows =
      classroom::Sheet::parse(support::read_file(graded_folder / "gradebook.csv"), "").rows;
  Cells cells;
  for (size_t row = 1; row < rows.size(); ++row) {
    for (size_t column = kColumnsBefore; column + kColumnsAfter < rows[0].size(); ++column)
      cells[rows[row][0]][rows[0][column]] = rows[row][column];
  }
  return cells;
}

}  // namespace warpschool::classes
