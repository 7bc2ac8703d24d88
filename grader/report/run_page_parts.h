#pragma once

#include "report/run_page.h"

// The parts of the page of a run. Each is empty where there is nothing to show.
namespace warpschool::report {

std::string callout_html(std::string_view tone, std::string_view label, std::string_view text);

std::string marks_html(const RunDetails& run);
// The buffers that the lesson calls images.
std::string images_html(const std::vector<results::Picture>& pictures);
// The source, beside which assets/workbench.js shows a line's memory and PTX.
std::string source_html(const RunDetails& run);
// What those scripts draw: assets/run_data.js reads it.
std::string drawing_data_html(const RunDetails& run);
// A card for each finding. The cause is open.
std::string findings_html(const RunDetails& run);

// A drawing in a finding's card.
struct Figure {
  std::string html;
  std::vector<results::Phrase> drawn;  // The notes that it stands for.
};

Figure race_figure(const RunDetails& run, const results::Finding& finding);
Figure value_figure(const RunDetails& run, const results::Finding& finding);
// The threads of the block that went wrong, or the request that broke a budget.
Figure request_figure(const RunDetails& run, const results::Finding& finding);

// A place in the run that a finding names.
struct Spot {
  int line = 0;
  std::optional<results::Dim3> block;
  std::optional<results::Dim3> thread;
  std::string kind;  // Of the access, if it is known.
};

// An HTML attribute with which the scripts select the spot beside the source.
std::string spot_attribute(const RunDetails& run, const results::Finding& finding,
                           const Spot& spot);
// The line's number and code, as a link that does so. Empty if the file has no such line.
std::string quoted_line(const RunDetails& run, const results::Finding& finding, const Spot& spot);

// In the words of the finding's language. Its lines are joined by '\n'.
std::string note_text(const results::Finding& finding, const results::Phrase& note);
std::string note_html(const results::Finding& finding, const results::Phrase& note);

}  // namespace warpschool::report
