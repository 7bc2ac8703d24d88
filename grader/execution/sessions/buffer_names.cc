#include "execution/sessions/buffer_names.h"

#include <algorithm>
#include <cctype>

#include "support/text.h"

namespace warpschool::sessions {
namespace {

constexpr size_t kLongestName = 40;
constexpr auto kNowhere = std::string_view::npos;

bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool is_in_name(char c) { return is_word(c) || std::string_view(".[]->").find(c) != kNowhere; }

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

// "d_out", "rows[i]" or "grid->cells" at the start of the text.
std::string_view leading_name(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n("), text.size()));
  return text.substr(0, std::ranges::find_if_not(text, is_in_name) - text.begin());
}

// The x of the first &x that is passed: cudaMalloc((void**)&x, size).
std::string_view address_taken(std::string_view line) {
  for (size_t at = line.find('&'); at != kNowhere; at = line.find('&', at + 1)) {
    const std::string_view before = support::trim(line.substr(0, at));
    if (before.empty() || std::string_view("(),").find(before.back()) == kNowhere) continue;
    if (const std::string_view name = leading_name(line.substr(at + 1)); !name.empty()) return name;
  }
  return {};
}

// The x of "float* x = upload(values);".
std::string_view assigned(std::string_view line) {
  const size_t sign = line.find('=');
  // With several on a line, there is no telling which one this is.
  if (sign == kNowhere || line.find('=', sign + 1) != kNowhere) return {};
  const std::string_view before = support::trim(line.substr(0, sign));
  return before.substr(before.rend() -
                       std::find_if_not(before.rbegin(), before.rend(), is_in_name));
}

// The x of "thrust::device_vector<float> x(n);".
std::string_view declared_vector(std::string_view line) {
  const size_t type = line.find("_vector<");
  const size_t end = line.find("> ", type);
  if (type == kNowhere || end == kNowhere || line.find("), ", end) != kNowhere) return {};
  return leading_name(line.substr(end + 2));
}

// Whether the function in which `text` starts goes on to return `name`.
bool returns(std::string_view text, std::string_view name) {
  const std::string_view rest_of_function = text.substr(0, text.find("\n}"));
  return rest_of_function.find("return " + std::string(name) + ";") != kNowhere;
}

std::string_view name_in(const std::vector<std::string_view>& calls) {
  const std::string_view line = first_line(calls.front());
  const std::string_view caller = calls.size() > 1 ? first_line(calls[1]) : "";
  const size_t call = std::min(line.find("cudaMalloc"), line.find("cudaHost"));
  if (call == kNowhere) {
    const std::string_view vector = declared_vector(line);
    return vector.empty() ? address_taken(line) : vector;
  }
  if (line.find("cudaMalloc", call + 1) != kNowhere) return {};

  const std::string_view from_call = calls.front().substr(call);
  const std::string_view arguments = from_call.substr(0, from_call.find(','));
  if (const std::string_view name = address_taken(arguments); !name.empty()) {
    const std::string_view outer = returns(from_call, name) ? assigned(caller) : "";
    return outer.empty() ? name : outer;
  }
  if (!arguments.starts_with("cudaHostRegister(")) return address_taken(caller);
  return leading_name(arguments.substr(arguments.find('(')));
}

}  // namespace

std::optional<std::string> buffer_name_from(const std::vector<std::string_view>& calls) {
  if (calls.empty()) return std::nullopt;
  const std::string_view name = name_in(calls);
  if (name.empty() || name.size() > kLongestName || !is_word(name.front())) return std::nullopt;
  return std::string(name);
}

}  // namespace warpschool::sessions
