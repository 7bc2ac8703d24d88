#include "execution/toolchain/messages.h"

#include <utility>

#include "execution/toolchain/scanner.h"
#include "support/text.h"

namespace warpschool::toolchain {
namespace {

using results::Severity;

// "error", "catastrophic error", "warning #177-D", "fatal".
std::optional<Severity> severity_named(std::string_view label) {
  const std::string name = support::lowercase(support::trim(label.substr(0, label.find('#'))));
  if (name == "warning") return Severity::kWarning;
  if (name.ends_with("error") || name == "fatal") return Severity::kError;
  return std::nullopt;
}

// From "<severity>: <text>".
std::optional<Message> message_at(const Place& place, Scanner scanner) {
  const std::optional<Severity> severity = severity_named(scanner.until(": ").value_or(""));
  if (!severity) return std::nullopt;
  return Message{*severity, std::string(support::trim(scanner.rest())), place};
}

// "kernel.cu(5): error: ..."
std::optional<Message> from_front_end(std::string_view line) {
  Scanner scanner(line);
  const std::string_view head = scanner.until("): ").value_or("");
  const size_t bracket = head.rfind('(');
  if (bracket == std::string_view::npos) return std::nullopt;
  const std::optional<int64_t> number = support::parse_integer(head.substr(bracket + 1));
  if (!number) return std::nullopt;
  return message_at({std::string(head.substr(0, bracket)), static_cast<int>(*number)}, scanner);
}

// "kernel.cu:5"
Place take_place(Scanner& scanner) {
  Place place{std::string(scanner.until(":").value_or(""))};
  place.line = scanner.number().value_or(0);
  return place;
}

// "kernel.cu:5:10: fatal error: ...", or without the column from the assembler.
std::optional<Message> from_host_compiler(std::string_view line) {
  Scanner scanner(line);
  const Place place = take_place(scanner);
  if (place.line == 0 || !scanner.skip(":")) return std::nullopt;
  if (scanner.skip(" warning: undefined reference to ")) return std::nullopt;  // The linker's.
  const int column = scanner.number().value_or(0);
  scanner.skip(":");
  std::optional<Message> message = message_at(place, scanner);
  if (message) message->column = column;
  return message;
}

// "ptxas kernel.ptx, line 29; error   : ...", "ptxas error   : ...", "nvcc fatal   : ..."
std::optional<Message> from_tool(std::string_view line) {
  Scanner scanner(line);
  if (line.starts_with("error: ") || line.starts_with("Error: ")) return message_at({}, scanner);
  if (!scanner.skip("ptxas ") && !scanner.skip("nvcc ") && !scanner.skip("nvlink ")) {
    return std::nullopt;
  }
  Place place;
  if (const std::optional<std::string_view> file = scanner.until(", line ")) {
    place = {std::string(*file), scanner.number().value_or(0)};
    scanner.skip(";");
  }
  return message_at(place, scanner);
}

// "/usr/bin/ld: /home/a/main.cu:7: undefined reference to `f()'"
std::optional<Message> from_linker(std::string_view line) {
  for (const std::string_view problem :
       {"undefined reference to ", "multiple definition of ", "cannot find -l"}) {
    const size_t start = line.find(problem);
    if (start == std::string_view::npos) continue;
    Scanner head(line.substr(0, start));
    head.until("ld: ");
    const Place place = take_place(head);
    std::string text(line.substr(start, line.find_first_of(";'", start) - start));
    if (text.find('`') != std::string::npos) text += '`';
    return Message{.text = text, .place = place.line > 0 ? place : Place{}};
  }
  return std::nullopt;
}

std::optional<Message> message_starting_at(std::string_view line) {
  if (line.starts_with(' ')) return std::nullopt;
  for (const auto read : {from_tool, from_front_end, from_host_compiler, from_linker}) {
    if (std::optional<Message> message = read(line)) return message;
  }
  return std::nullopt;
}

// What the host compiler prints before a message, to say how it got there.
std::optional<Place> context_in(std::string_view line) {
  Scanner scanner(support::trim(line));
  if (scanner.skip("In file included from ") || scanner.skip("from ") ||
      line.ends_with("required from here")) {
    return take_place(scanner);
  }
  return std::nullopt;
}

// The front end follows a message with indented lines: the source, a caret under it, and remarks.
void add_detail(Message& message, std::string_view line, std::string_view previous) {
  constexpr size_t kEchoIndent = 2;
  const std::string_view text = support::trim(line);
  Scanner scanner(text);
  if (text == "^" && line.size() > kEchoIndent && previous.size() > kEchoIndent) {
    message.up_to_caret = previous.substr(kEchoIndent, line.find('^') + 1 - kEchoIndent);
  } else if (scanner.until(" at line ")) {
    const int number = scanner.number().value_or(0);
    const std::string file =
        message.context.empty() ? message.place.file : message.context.back().file;
    message.context.push_back({scanner.skip(" of ") ? std::string(scanner.rest()) : file, number});
  } else if (text.starts_with("argument types are") || text.starts_with("operand types are")) {
    message.notes.emplace_back(text);
  }
}

}  // namespace

std::vector<Message> read_messages(std::string_view output) {
  std::vector<Message> messages;
  std::vector<Place> context;
  std::string previous;
  for (const std::string& line : support::split_lines(output)) {
    if (std::optional<Message> message = message_starting_at(line)) {
      message->context = std::exchange(context, {});
      messages.push_back(std::move(*message));
    } else if (std::optional<Place> place = context_in(line)) {
      context.push_back(std::move(*place));
    } else if (!messages.empty() && line.starts_with(' ')) {
      add_detail(messages.back(), line, previous);
    }
    previous = line;
  }
  return messages;
}

}  // namespace warpschool::toolchain
