#pragma once

#include <functional>
#include <string>

#include "execution/sessions/source_map.h"
#include "results/execution.h"
#include "simulator/runtime/context.h"

namespace warpschool::sessions {

// The text of one of the user's files, by the name that findings show. Empty if it is unknown.
using SourceReader = std::function<std::string(const std::string& file)>;

// Empties the journal into results, with lines and buffer names. If the program `succeeded`,
// errors that it may have provoked on purpose are warnings.
results::Execution conclude(runtime::Context& context, SourceMap& map,
                            const SourceReader& read_source, bool succeeded);

// Fills in the line that allocated the live buffer at `base`, and the name that it has there.
void locate_leak(runtime::Context& context, SourceMap& map, const std::string& source,
                 machine::Address base, results::Leak& leak);

}  // namespace warpschool::sessions
