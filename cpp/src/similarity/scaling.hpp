// Standardising a table's columns.
#pragma once

#include "eigencut/similarity.hpp"
#include "support/context.hpp"

namespace eigencut {

/// What to divide each column by, or nothing if the table is to stay as it is.
std::vector<double> choose_column_scales(const Points& points, const SimilarityOptions& options,
                                         const Context& context);

/// The stored values of the table, each divided by its column's scale.
Buffer<double> scaled_values(const Points& points, std::span<const double> scales,
                             const Context& context);

}  // namespace eigencut
