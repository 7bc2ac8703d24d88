#include "teaching/classroom/picking.h"

#include "support/text.h"
#include "testing/catch.h"
#include "testing/edition.h"
#include "testing/paths.h"

namespace warpschool::classroom {
namespace {

using testing::has_text;
using Paths = std::vector<std::string>;

// "key: path path" for each owner.
Paths owners_of(const Paths& paths) {
  std::vector<Upload> uploads;
  for (const std::string& path : paths) uploads.push_back({path, FileKind::kKernel});
  Paths owners;
  for (const Handin& handin : sort_by_owner(uploads, true).students) {
    std::string& line = owners.emplace_back(handin.student.key + ":");
    for (const OwnedFile& file : handin.files)
      line += " " + file.upload.path + (file.late ? "(late)" : "");
  }
  return owners;
}

// One student's files, for two lessons.
class Desk {
 public:
  explicit Desk(std::string second = "02-vector-add") : second_(std::move(second)) {}

  Student pick(const std::map<std::string, std::string>& files) const {
    std::vector<Upload> uploads;
    uploads.reserve(files.size());
    for (const auto& [path, text] : files) {
      uploads.push_back(
          {path, path.ends_with(".cu") ? FileKind::kKernel : FileKind::kAnswers, store_.put(text)});
    }
    return Picker(course_, {course_.lesson("01-fill"), course_.lesson(second_)}, store_)
        .pick(sort_by_owner(uploads, false).students.at(0));
  }

  // The text that counts for lesson 01, or the problem.
  std::string kernel(const std::map<std::string, std::string>& files) const {
    const Work work = pick(files).work.at("01-fill");
    return work.problem.empty() ? store_.get(work.kernel) : work.problem;
  }

  std::string starter() const {
    return course::load_starters(course_.lesson("01-fill")).current.exercise_text("01-fill");
  }

 private:
  std::string second_;
  support::ScratchFolder scratch_;
  FileStore store_{scratch_.path()};
  course::Course course_{testing::source_dir()};
};

void need_two_lessons() {
  for (const char* id : {"01-fill", "02-vector-add"})
    testing::skip_if_withheld(std::string("lessons/") + id);
}

std::string stamped(const std::string& text) { return text + "\n// Starter 01-fill, version 1.\n"; }

TEST_CASE("files go to their owners, by Canvas's names, Moodle's, or the top folder") {
  CHECK(owners_of({"de_la_o_101_900_kernel.cu", "b_LATE_102_901_my_1_2_k.cu"}) ==
        Paths{"b_102: my_1_2_k.cu(late)", "de_la_o_101: kernel.cu"});
  CHECK(
      owners_of({"w/A B_55_assignsubmission_file_/k.cu", "w/C_56_assignsubmission_file/x/k.cu"}) ==
      Paths{"A B_55: k.cu", "C_56: x/k.cu"});
  CHECK(owners_of({"s1/k.cu", "s2.tar.gz/k.cu", "s3.cu"}) ==
        Paths{"s1: k.cu", "s2: s2.tar.gz/k.cu", "s3: s3.cu"});
}

TEST_CASE("a file's lesson is told from its path or its stamp") {
  need_two_lessons();
  const Desk desk;
  CHECK(desk.kernel({{"s/01-fill/kernel.cu", "a"}, {"s/02-vector-add/kernel.cu", "b"}}) == "a");
  CHECK(desk.kernel({{"s/lesson1/kernel.cu", "a"}}) == "a");
  CHECK(desk.kernel({{"s/x.cu", stamped("a")}}) == stamped("a"));
  const Student stray = desk.pick({{"s/x.cu", "a"}});
  CHECK(stray.work.at("01-fill").missing);
  CHECK(stray.notes == Paths{"`x.cu` matches no lesson, and was skipped"});
}

TEST_CASE("a lab's file with no stamp is told by its entry, and one with another's is noted") {
  need_two_lessons();
  const std::string lab = "lab-tiled-matmul";
  for (const std::string& id : {lab, std::string("lab-plain-matmul")})
    testing::skip_if_withheld("lessons/" + id);
  const Desk desk(lab);
  const std::string code = "extern \"C\" void launch_matmul() {}\n";
  for (const char* path : {"s/kernel.cu", "s/matmul.cu"})
    CHECK_FALSE(desk.pick({{path, code}}).work.at(lab).missing);
  CHECK(desk.pick({{"s/kernel.cu", "void launch_scan();"}}).work.at(lab).missing);
  const Student copy = desk.pick({{"s/k.cu", code + "// Starter lab-plain-matmul, version 1.\n"}});
  CHECK(copy.work.at(lab).missing);
  CHECK(copy.notes == Paths{"`k.cu` was taken for lab-plain-matmul, which is not being graded"});
  CHECK(desk.pick({{"s/exercises/lab-plain-matmul/kernel.cu", code}}).notes.empty());
}

TEST_CASE("of two kernels, the edited or well placed one counts, and else neither") {
  need_two_lessons();
  const Desk desk;
  CHECK(desk.kernel({{"s/kernel.cu", desk.starter()}, {"s/x.cu", stamped("a")}}) == stamped("a"));
  CHECK(desk.kernel({{"s/01-fill/kernel.cu", "a"}, {"s/01-fill/old.cu", "b"}}) == "a");
  CHECK_THAT(desk.kernel({{"s/a.cu", stamped("a")}, {"s/b.cu", stamped("b")}}),
             has_text("either could be the one meant"));
}

TEST_CASE("an untouched starter is no work, in an older version or with older comments too") {
  need_two_lessons();
  const Desk desk;
  const course::Course course(testing::source_dir());
  const std::string first =
      course::load_starters(course.lesson("01-fill")).older.at(0).exercise_text("01-fill");
  for (const std::string& starter : {first, "// An older comment.\n" + desk.starter()})
    CHECK(desk.kernel({{"s/kernel.cu", starter}, {"s/x.cu", stamped("a")}}) == stamped("a"));

  const course::LessonPaths triton{course.root(), "01-fill", results::Language::kTriton};
  const course::Starters starters = course::load_starters(course::load_lesson(triton));
  const std::string python = starters.current.exercise_text("01-fill");
  CHECK(starters.is_untouched(support::replace_all(python, "Runs on the CPU.", "On the host.")));
  CHECK_FALSE(starters.is_untouched(support::replace_all(python, "______", "0")));

  // With no stamp, the older starter's given code tells the lesson.
  const std::string work = support::replace_all(first.substr(0, first.rfind("//")), "______", "0");
  CHECK(desk.kernel({{"s/x.cu", work}}) == work);
}

TEST_CASE("an anonymous student's files stay together, and a Moodle group needs no number") {
  CHECK(owners_of({"anon_aB3xZ_901_kernel.cu", "anon_aB3xZ_902_1_2_k.cu",
                   "LATE_anon_Qq777_903_k.cu", "anon_LATE_Qq777_904_l.cu"}) ==
        Paths{"anon_Qq777: k.cu(late) l.cu(late)", "anon_aB3xZ: kernel.cu 1_2_k.cu"});
  CHECK(sort_by_owner({{"anon_12345_901_k.cu", FileKind::kKernel}}, true)
            .students.at(0)
            .student.lms_id.empty());
  CHECK(owners_of({"Default group_assignsubmission_file/k.cu"}) == Paths{"Default group: k.cu"});
}

TEST_CASE("Canvas's attachment numbers decide nothing, and its flag for late work does") {
  need_two_lessons();
  const Desk desk;
  CHECK(desk.kernel({{"s_1_900_kernel.cu", stamped("a")}, {"s_1_901_old.cu", desk.starter()}}) ==
        stamped("a"));
  CHECK_THAT(desk.kernel({{"s_1_900_kernel.cu", stamped("a")}, {"s_1_901_draft.cu", stamped("b")}}),
             has_text("either could be the one meant"));
  CHECK(desk.kernel({{"s_LATE_1_900_k.cu", stamped("a")}, {"s_1_901_k.cu", stamped("b")}}) ==
        stamped("a"));
}

}  // namespace
}  // namespace warpschool::classroom
