#include "teaching/classroom/picking.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "course/answers.h"
#include "course/edit_rule.h"
#include "course/work_files.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::classroom {

using results::Language;

struct Picker::Candidate {
  const OwnedFile* file = nullptr;
  std::string lesson;

  const std::string& path() const { return file->upload.path; }
  FileKind kind() const { return file->upload.kind; }
  bool is_kernel() const {
    return kind() == FileKind::kKernel || kind() == FileKind::kTritonKernel;
  }
  Language language() const {
    return kind() == FileKind::kTritonKernel ? Language::kTriton : Language::kCuda;
  }
  std::string usual_name() const {
    return std::string(is_kernel() ? results::kernel_file(language()) : "answers.toml");
  }
  bool in_its_place() const { return ("/" + path()).ends_with("/" + lesson + "/" + usual_name()); }
};

namespace {

// In a packed clone, these are the course's files and not the student's work.
bool is_course_material(const std::string& path) {
  const std::vector<std::string> parts = support::split(path, '/');
  return std::ranges::count(parts, "exercises") == 0 &&
         std::ranges::any_of(parts, is_course_folder);
}

template <class Item, class Score>
void keep_best(std::vector<Item>& items, Score score) {
  const auto best = score(std::ranges::max(items, {}, score));
  std::erase_if(items, [&](const Item& item) { return score(item) < best; });
}

}  // namespace

Picker::Picker(const course::Course& course, const std::vector<course::Lesson>& lessons,
               const FileStore& store, std::optional<Language> only)
    : course_(course), store_(store), only_(only) {
  for (const course::Lesson& lesson : lessons) {
    if (lesson.questions.empty()) without_questions_.insert(lesson.id());
    for (const course::LessonPaths& paths : course.exercises(lesson.id())) {
      const course::Starters starters = course::load_starters(course::load_lesson(paths));
      starters_[lesson.id()].emplace(paths.language, starters);
      if (lesson.is_lab)
        lab_entries_[{lesson.id(), paths.language}] = starters.entries_new_since({});
    }
  }
}

std::string Picker::lesson_by_path(const std::string& path, bool loosely) const {
  const std::vector<std::string> parts = support::split(support::lowercase(path), '/');
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    // An instructor's 20-scan-fast may stand beside the course's 20-scan.
    std::string longest;
    for (const std::string& id : course_.lesson_ids()) {
      if (id.size() > longest.size() && part->find(support::lowercase(id)) != std::string::npos)
        longest = id;
    }
    if (!longest.empty()) return longest;
    if (!loosely) continue;
    try {
      const std::string stem = part->substr(0, part->find('.'));
      return course_.resolve(
          stem.starts_with("lesson")
              ? stem.substr(std::min(stem.find_first_not_of("lesson-_ "), stem.size()))
              : stem);
    } catch (const support::UsageError&) {
      continue;
    }
  }
  return "";
}

std::string Picker::lesson_by_text(const OwnedFile& file) const {
  const std::string text = course::decode_kernel(store_.get(file.upload.digest));
  for (const std::string& id : course_.lesson_ids()) {
    if (text.find("Starter " + id + ",") != std::string::npos ||
        text.find("answers for " + id + ".") != std::string::npos)
      return id;
  }
  if (!Candidate{&file}.is_kernel()) return "";
  for (const auto& [id, starters] : starters_) {
    const auto starter = starters.find(Candidate{&file}.language());
    if (starter != starters.end() &&
        course::compare_with_starter(starter->second.origin_of(text).source, text).refused.empty())
      return id;
  }
  return "";
}

// Nothing else of a lab's starter need be left. Empty unless just one lab fits.
std::string Picker::lab_by_entries(const Candidate& kernel) const {
  const std::string text = course::decode_kernel(store_.get(kernel.file->upload.digest));
  const auto is_named = [&](const std::string& entry) {
    return text.find(entry) != std::string::npos;
  };
  std::vector<std::string> fitting;
  for (const auto& [lab, entries] : lab_entries_) {
    if (lab.second == kernel.language() && !entries.empty() &&
        std::ranges::all_of(entries, is_named)) {
      fitting.push_back(lab.first);
    }
  }
  return fitting.size() == 1 ? fitting.front() : "";
}

std::vector<Picker::Candidate> Picker::candidates_of(const Handin& handin, Student& student) const {
  const bool has_course = std::ranges::any_of(handin.files, [](const OwnedFile& file) {
    return ("/" + file.upload.path).find("/exercises/") != std::string::npos;
  });
  std::vector<Candidate> candidates;
  for (const OwnedFile& file : handin.files) {
    const Upload& upload = file.upload;
    if (upload.kind == FileKind::kOther || (has_course && is_course_material(upload.path)))
      continue;
    Candidate& candidate =
        candidates.emplace_back(Candidate{&file, lesson_by_path(upload.path, false)});
    if (upload.kind == FileKind::kRefused)
      student.notes.push_back(fmt::format("`{}` is refused: {}", upload.path, upload.refusal));
    if (upload.kind == FileKind::kRefused || upload.kind == FileKind::kRuns) continue;
    if (candidate.lesson.empty()) candidate.lesson = lesson_by_text(file);
    if (!candidate.lesson.empty()) continue;
    candidate.lesson = lesson_by_path(upload.path, true);
    // matmul.cu is more likely for the lab that is being graded than for a lesson that is not.
    if (candidate.is_kernel() && !starters_.contains(candidate.lesson)) {
      if (std::string lab = lab_by_entries(candidate); !lab.empty())
        candidate.lesson = std::move(lab);
    }
    if (candidate.lesson.empty() && starters_.size() == 1)
      candidate.lesson = starters_.begin()->first;
  }
  for (Candidate& stray : candidates) {
    if (!stray.lesson.empty() || stray.kind() == FileKind::kRefused ||
        stray.kind() == FileKind::kRuns)
      continue;
    std::set<std::string> beside;
    for (const Candidate& other : candidates) {
      if (other.is_kernel() &&
          fs::path(other.path()).parent_path() == fs::path(stray.path()).parent_path())
        beside.insert(other.lesson);
    }
    if (stray.kind() == FileKind::kAnswers && beside.size() == 1) stray.lesson = *beside.begin();
    if (stray.lesson.empty())
      student.notes.push_back(fmt::format("`{}` matches no lesson, and was skipped", stray.path()));
  }
  return candidates;
}

bool Picker::is_untouched(const Candidate& candidate) const {
  const std::string text = support::decode_text(store_.get(candidate.file->upload.digest));
  if (!candidate.is_kernel()) return course::is_untouched_answer_sheet(text);
  const auto& starters = starters_.at(candidate.lesson);
  return starters.contains(candidate.language()) &&
         starters.at(candidate.language()).is_untouched(text);
}

const Picker::Candidate* Picker::choose(std::vector<const Candidate*> rivals, Student& student,
                                        Work& work) const {
  if (rivals.empty()) return nullptr;
  const auto differ = [&] {
    return std::ranges::any_of(rivals, [&](const Candidate* rival) {
      return rival->file->upload.digest != rivals[0]->file->upload.digest;
    });
  };
  const size_t versions = differ() ? rivals.size() : 1;
  keep_best(rivals, [](const Candidate* rival) { return rival->file->late; });
  if (differ()) keep_best(rivals, [&](const Candidate* rival) { return !is_untouched(*rival); });
  keep_best(rivals, [](const Candidate* rival) { return rival->in_its_place(); });

  const Candidate& chosen = *rivals.front();
  if (differ()) {
    work.problem = fmt::format("`{}` and `{}` differ, and either could be the one meant",
                               chosen.path(), rivals.back()->path());
    return nullptr;
  }
  if (versions > 1) {
    student.notes.push_back(
        fmt::format("{}: of {} files, `{}` counts", chosen.lesson, versions, chosen.path()));
  } else if (fs::path(chosen.path()).filename() != chosen.usual_name()) {
    student.notes.push_back(
        fmt::format("{}: `{}` was taken as {}", chosen.lesson, chosen.path(), chosen.usual_name()));
  }
  work.late = work.late || chosen.file->late;
  return &chosen;
}

// A clone holds a starter in each language, and most students have worked on only one.
void Picker::keep_languages(const std::string& lesson, ByKind& by_kind, Student& student,
                            Work& work) const {
  std::vector<const Candidate*>& cuda = by_kind[FileKind::kKernel];
  std::vector<const Candidate*>& triton = by_kind[FileKind::kTritonKernel];
  const auto is_work = [&](const Candidate* each) { return !is_untouched(*each); };
  const auto has_work = [&](const auto& kernels) { return std::ranges::any_of(kernels, is_work); };
  const std::optional<Language> only =
      starters_.at(lesson).contains(Language::kTriton) ? only_ : Language::kCuda;
  if (only) {
    auto& other = only == Language::kCuda ? triton : cuda;
    const auto passed_over = std::ranges::find_if(other, is_work);
    if (passed_over != other.end()) {
      const std::string news =
          fmt::format("`{}` is in {}, and this lesson is graded in {}", (*passed_over)->path(),
                      title_of((*passed_over)->language()), title_of(*only));
      if (has_work(only == Language::kCuda ? cuda : triton)) {
        student.notes.push_back(lesson + ": " + news);
      } else {
        work.problem = news;
      }
    }
    other.clear();
  } else if (!has_work(triton)) {
    if (!cuda.empty()) triton.clear();
  } else if (!has_work(cuda)) {
    cuda.clear();
  } else {
    // As within one language, a late upload replaces the earlier one.
    const auto is_late = [](const Candidate* each) { return each->file->late; };
    const bool triton_is_late = std::ranges::any_of(triton, is_late);
    if (triton_is_late != std::ranges::any_of(cuda, is_late))
      (triton_is_late ? cuda : triton).clear();
  }
}

Work Picker::work_for(const std::string& lesson, const std::vector<Candidate>& candidates,
                      Student& student) const {
  ByKind by_kind;
  for (const Candidate& candidate : candidates) {
    const bool for_any = candidate.lesson.empty() && (candidate.kind() == FileKind::kRuns ||
                                                      candidate.kind() == FileKind::kRefused);
    if (for_any || candidate.lesson == lesson) by_kind[candidate.kind()].push_back(&candidate);
  }
  Work work;
  keep_languages(lesson, by_kind, student, work);
  const Candidate* const cuda = choose(by_kind[FileKind::kKernel], student, work);
  const Candidate* const triton = choose(by_kind[FileKind::kTritonKernel], student, work);
  const Candidate* const kernel = cuda != nullptr ? cuda : triton;
  const Candidate* const answers = choose(by_kind[FileKind::kAnswers], student, work);
  // A refused file may be the very one that should count.
  for (const Candidate* refused : by_kind[FileKind::kRefused]) {
    if (kernel == nullptr || answers == nullptr ||
        (refused->file->attachment != kernel->file->attachment &&
         (refused->file->late || !kernel->file->late))) {
      work.problem =
          fmt::format("`{}` is refused: {}", refused->path(), refused->file->upload.refusal);
    }
  }
  if (!work.problem.empty()) {
    work.late =
        std::ranges::any_of(candidates, [](const Candidate& each) { return each.file->late; });
    return work;
  }
  if (kernel == nullptr) return {.problem = "no kernel was handed in", .missing = true};

  if (cuda != nullptr) work.kernel = cuda->file->upload.digest;
  if (triton != nullptr) work.triton_kernel = triton->file->upload.digest;
  if (cuda != nullptr && triton != nullptr)
    student.notes.push_back(lesson +
                            ": there is work in both languages, and the better score counts");
  if (answers != nullptr) {
    work.answers = answers->file->upload.digest;
  } else if (!without_questions_.contains(lesson)) {
    student.notes.push_back(lesson +
                            ": no answers file was handed in, so only the code earns points");
  }
  if (std::vector<const Candidate*>& runs = by_kind[FileKind::kRuns]; !runs.empty()) {
    keep_best(runs, [](const Candidate* rival) { return rival->file->late; });
    work.runs = runs.front()->file->upload.digest;
  }
  return work;
}

Student Picker::pick(Handin handin) const {
  Student student = std::move(handin.student);
  const std::vector<Candidate> candidates = candidates_of(handin, student);
  for (const auto& [id, starter] : starters_) student.work[id] = work_for(id, candidates, student);
  if (std::ranges::none_of(student.work, [](const auto& each) { return each.second.missing; }))
    return student;
  // It may be the one that is missing: a lab is often begun from a copy of an earlier one.
  for (const Candidate& other : candidates) {
    if (other.is_kernel() && !other.lesson.empty() && !starters_.contains(other.lesson) &&
        !other.in_its_place()) {
      student.notes.push_back(fmt::format("`{}` was taken for {}, which is not being graded",
                                          other.path(), other.lesson));
    }
  }
  return student;
}

}  // namespace warpschool::classroom
