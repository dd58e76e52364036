// Refusing work that cannot fit, before it is allocated.
//
// A call first asks for the least that it will need, so that a hopeless one is refused at once.
// What it needs beyond that depends on the input, and is checked as each Buffer is allocated.
#pragma once

#include <cstdint>
#include <string_view>

namespace eigencut {

/// The most vertices or stored entries that a graph may have.
inline constexpr std::int64_t index_limit = INT32_MAX;

/// Whether `bytes` more fit beside what the process holds: in the machine's memory, in its
/// container's limit, and in its address space. An array counts as held once it has been filled.
bool fits_in_memory(double bytes);

/// Throws LimitError, naming `what`, unless `bytes` more fit.
void require_memory(double bytes, std::string_view what);

/// The bytes that the process may still reserve, whether or not it fills them.
double address_space_left();

/// Throws LimitError unless `count` of `what` can be indexed.
void require_indexable(std::int64_t count, std::string_view what);

}  // namespace eigencut
