#include "execution/sessions/host_variables.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include "execution/sessions/binutils.h"
#include "support/text.h"

namespace warpschool::sessions {
namespace {

using protocol::Whereabouts;

// Beyond this, as with Thrust, the debug information takes seconds to read.
constexpr uintmax_t kLargestProgram = 6 << 20;

// One entry of DWARF 4, as far as it matters here.
struct Entry {
  std::string_view tag;
  std::string_view name;
  std::string_view location;
  uint64_t type = 0;
  uint64_t origin = 0;  // The entry that this one completes.
  uint64_t size = 0;
  uint64_t elements = 1;  // Of an array. 0 if a bound is not known.
  uint64_t scope_start = 0;
  uint64_t scope_size = 0;
};
using Entries = std::map<uint64_t, Entry>;  // By offset.

std::string_view after(std::string_view text, std::string_view mark) {
  const size_t at = text.find(mark);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + mark.size());
}

// Zero for a value that is an expression, as the bound of a variable-length array is.
uint64_t number_in(std::string_view value, int base = 0) {
  if (value.empty() || value.find("block") != std::string_view::npos) return 0;
  return std::strtoull(std::string(value).c_str(), nullptr, base);
}

void set_attribute(Entry& entry, std::string_view name, std::string_view value) {
  if (name == "name") entry.name = value.substr(value.starts_with('(') ? value.find("): ") + 3 : 0);
  if (name == "location") entry.location = after(value, "(DW_OP_");
  if (name == "type") entry.type = number_in(after(value, "<"));
  if (name == "abstract_origin" || name == "specification")
    entry.origin = number_in(after(value, "<"));
  if (name == "byte_size") entry.size = number_in(value);
  if (name == "low_pc") entry.scope_start = number_in(value);
  if (name == "high_pc") entry.scope_size = number_in(value);
  if (name == "upper_bound" && (value == "0" || number_in(value) != 0))
    entry.elements = number_in(value) + 1;
}

// " <2><6b>: Abbrev Number: 4 (DW_TAG_variable)", then "    <6c>   DW_AT_name        : flag".
Entries read_entries(std::string_view text) {
  Entries entries;
  std::vector<Entry*> path;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (const std::string_view attribute = after(line, " DW_AT_");
        !attribute.empty() && !path.empty()) {
      set_attribute(*path.back(), attribute.substr(0, attribute.find_first_of(" :")),
                    support::trim(after(attribute, ": ")));
      continue;
    }
    if (!line.starts_with(" <")) continue;
    if (path.size() > 1 && path.back()->tag == "subrange_type")
      path[path.size() - 2]->elements *= std::exchange(path.back()->elements, 1);
    const std::string_view tag = after(line, "(DW_TAG_");
    if (tag.empty()) continue;
    path.resize(std::min<size_t>(number_in(line.substr(2), 10), path.size()));
    Entry& entry = entries[number_in(after(line, "><").substr(0, 8), 16)];
    entry.tag = tag.substr(0, tag.size() - 1);
    if (entry.tag == "subrange_type") entry.elements = 0;
    // A scope that is in several pieces counts as the one around it.
    if (!path.empty() && entry.tag != "subprogram") {
      entry.scope_start = path.back()->scope_start;
      entry.scope_size = path.back()->scope_size;
    }
    path.push_back(&entry);
  }
  return entries;
}

// Each step follows one reference, and real types need only a few.
constexpr int kMostSteps = 32;

uint64_t size_of(const Entries& entries, const Entry* entry) {
  uint64_t elements = 1;
  for (int step = 0; step < kMostSteps; ++step) {
    if (entry->size != 0) return elements * entry->size;
    elements *= entry->elements;
    const auto next = entries.find(entry->type != 0 ? entry->type : entry->origin);
    if (next == entries.end()) break;
    entry = &next->second;
  }
  return 0;
}

std::vector<HostVariables::Variable> read_variables(const fs::path& binary) {
  if (std::error_code none; fs::file_size(binary, none) > kLargestProgram) return {};
  const std::string text = run_binutil("readelf", {"--debug-dump=info", binary}, binary);
  const Entries entries = read_entries(text);
  std::vector<HostVariables::Variable> variables;
  for (const auto& [offset, entry] : entries) {
    const bool is_local = entry.location.starts_with("fbreg: ") && entry.scope_start != 0;
    if ((!is_local && !entry.location.starts_with("addr: ")) ||
        entry.location.find(';') != std::string_view::npos) {
      continue;
    }
    const auto origin = entries.find(entry.origin);
    variables.push_back(
        {std::string(origin == entries.end() || !entry.name.empty() ? entry.name
                                                                    : origin->second.name),
         is_local ? Whereabouts::kStack : Whereabouts::kStatic,
         static_cast<int64_t>(number_in(after(entry.location, ": "), is_local ? 10 : 16)),
         size_of(entries, &entry), entry.scope_start, entry.scope_start + entry.scope_size});
  }
  return variables;
}

}  // namespace

// Variables of different scopes may share their place, and then the largest is assumed.
std::optional<runtime::HostVariable> HostVariables::find(const Whereabouts& whereabouts) {
  if (!variables_) variables_ = read_variables(fs::absolute(binary_));
  std::optional<runtime::HostVariable> found;
  for (const Variable& variable : *variables_) {
    const bool in_scope =
        whereabouts.area == Whereabouts::kStatic ||
        (whereabouts.code >= variable.scope_start && whereabouts.code < variable.scope_end);
    if (variable.area != whereabouts.area || !in_scope) continue;
    const uint64_t inside = static_cast<uint64_t>(whereabouts.offset) - variable.offset;
    if (variable.size == 0 && inside == 0) return std::nullopt;
    if (inside < variable.size && (!found || variable.size - inside > found->room))
      found = {variable.name, variable.size - inside};
  }
  return found;
}

}  // namespace warpschool::sessions
