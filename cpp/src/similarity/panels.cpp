#include "similarity/panels.hpp"

#include <Eigen/Core>
#include <bit>

#include "support/memory.hpp"

namespace eigencut {
namespace {

template <class Real>
constexpr Real infinity = std::numeric_limits<Real>::infinity();

// Writes panel_width rows, each a point and its offset, as a panel.
template <class Real>
void transpose(const RowMatrix<Real>& rows, Real* panel, Pacer& pacer) {
    constexpr Index columns_per_step = 1024;
    for (Index j = 0; j < rows.cols; ++j) {
        if (j % columns_per_step == 0)
            pacer.add(std::min(columns_per_step, rows.cols) * panel_width);
        for (Index i = 0; i < panel_width; ++i) *panel++ = rows(i, j);
    }
}

}  // namespace

Frame::Frame(const Cloud& points, const Context& context)
    : center_(points.dimension()), manhattan_(points.is_manhattan()) {
    // Unlike the mean, the median of a few points stays among them whatever the outliers.
    constexpr Index most_samples = 15;
    const Index count = std::min(most_samples, points.size());
    DenseMatrix sample(count, dimension());
    Pacer pacer(context);
    for (Index i = 0; i < count; ++i) {
        pacer.add(dimension());
        points.read(Index((i + 0.5) / count * points.size()), sample.row(i));
    }
    for (Index j = 0; j < dimension(); ++j) {
        pacer.add(count);
        std::vector<double> column = sample.column(j);
        std::ranges::nth_element(column, column.begin() + count / 2);
        center_[j] = column[count / 2];
    }
    constexpr int working_exponent = 45;  // Sums of squares stay below 2^127 in any dimension.
    if (points.magnitude() > 0)
        scale_ = std::ldexp(1, working_exponent - std::ilogb(points.magnitude()));
}

Frame::Margins Frame::convert(double* coordinates, float* converted) const {
    Eigen::Map<Eigen::ArrayXd> moved(coordinates, dimension());
    moved = (moved - Eigen::Map<const Eigen::ArrayXd>(center_.data(), dimension())) * scale_;
    std::transform(coordinates, coordinates + dimension(), converted,
                   [](double value) { return float(value); });
    const double norm = manhattan_ ? moved.abs().sum() : moved.square().sum();

    // A sum of d terms is off by d roundings of the two norms at most. The rest covers the
    // conversion, the cutoffs and underflow.
    constexpr double other_roundings = 24;
    constexpr double underflow = 1e-28;
    const double error = (dimension() + other_roundings) * 0x1p-24 * norm + underflow;
    return {float((manhattan_ ? 0 : norm) - error), float(2 * error)};
}

Groups single_group(Index n) {
    Groups group{{0, n}, Buffer<Index>(n)};
    std::iota(group.members.begin(), group.members.end(), 0);
    return group;
}

Panels::Panels(Read reader, const Groups& groups, const Frame& frame, const Context& context)
    : read(std::move(reader)),
      panel_size((frame.dimension() + std::size_t(1)) * panel_width),
      starts(1, 0) {
    for (Index group = 0; group < groups.count(); ++group)
        starts.push_back(starts.back() + chunk_count(groups.size(group), panel_width));
    const Index n_panels = starts.back();
    const std::size_t dimension = frame.dimension();
    require_memory(double(n_panels) * double(panel_size) * sizeof(float), "the neighbour search");
    values.resize(n_panels * panel_size);
    widths = RowMatrix<float>(n_panels, panel_width);
    points = RowMatrix<Index>(n_panels, panel_width);
    std::ranges::fill(points.values, -1);
    for (Index group = 0; group < groups.count(); ++group)
        std::ranges::copy(groups[group], points.row(starts[group]));

    constexpr Index panels_per_task = 4;
    context.for_chunks(n_panels, panels_per_task, [&](Index begin, Index end) {
        Buffer<double> scratch(dimension);
        RowMatrix<float> rows(panel_width, frame.dimension() + 1);
        Pacer pacer(context);
        for (Index panel = begin; panel < end; ++panel) {
            for (Index i = 0; i < panel_width; ++i) {
                pacer.add(rows.cols);
                Frame::Margins margins = {infinity<float>, 0};
                if (points(panel, i) >= 0) {
                    read(points(panel, i), scratch.data());
                    margins = frame.convert(scratch.data(), rows.row(i));
                } else {
                    std::fill_n(rows.row(i), dimension, 0.0F);
                }
                rows(i, frame.dimension()) = margins.offset;
                widths(panel, i) = margins.width;
            }
            transpose(rows, &values[panel * panel_size], pacer);
        }
    });
}

Batch::Batch(const Cloud& queries, const Cloud& points, const Frame& frame, const Context& context)
    : queries_(queries),
      frame_(frame),
      among_themselves_(&queries == &points),
      pacer_(context),
      ruler_(queries, points, context) {}

std::vector<Index> batch_starts(const Groups& asked, Index dimension) {
    constexpr Index floats_in_cache = 400000;  // About one core's share of the caches.
    constexpr Index least_batches = 8;
    constexpr Index most_tiles = 64;
    const Index wanted = std::min(floats_in_cache / dimension, asked.starts.back() / least_batches);
    const Index size = std::clamp(wanted / tile_rows, 4, most_tiles) * tile_rows;
    std::vector<Index> starts;
    for (Index group = 0; group < asked.count(); ++group)
        for (std::int64_t i = 0, count = chunk_count(asked.size(group), size); i < count; ++i)
            starts.push_back(asked.starts[group] + Index(i * asked.size(group) / count));
    starts.push_back(asked.starts.back());
    return starts;
}

void Batch::load(std::span<const Index> queries) {
    const auto count = Index(queries.size());
    loaded_ = queries;
    all_slots_.resize(count);
    std::iota(all_slots_.begin(), all_slots_.end(), 0);
    if (count > rows_.rows) {
        rows_ = RowMatrix<float>(count, frame_.dimension());
        margins_.resize(count);
        shortlists_.resize(count);
    }
    Buffer<double> scratch(rows_.cols);
    for (Index slot = 0; slot < count; ++slot) {
        queries_.read(queries[slot], scratch.data());
        margins_[slot] = frame_.convert(scratch.data(), rows_.row(slot));
        pacer_.add(rows_.cols);
    }
}

// Calls use(slot, scores, hits) wherever a query has scores below cutoff(slot).
template <class Real, class Cutoff, class Use>
void Batch::score(ScoreKernel<Real> kernel, const Real* panel, const RowMatrix<Real>& rows,
                  std::span<const Index> slots, const Cutoff& cutoff, const Use& use) {
    Tile<Real> tile;
    for (std::size_t first = 0; first < slots.size(); first += tile_rows) {
        tile.count = int(std::min<std::size_t>(tile_rows, slots.size() - first));
        for (int i = 0; i < tile.count; ++i) {
            tile.queries[i] = rows.row(slots[first + i]);
            tile.cutoffs[i] = cutoff(slots[first + i]);
        }
        pacer_.add(tile.count * (std::int64_t(rows.cols) + panel_width));
        kernel(panel, rows.cols, frame_.is_manhattan(), tile);
        for (int i = 0; i < tile.count; ++i)
            if (tile.hits[i] != 0) use(slots[first + i], tile.scores[i], tile.hits[i]);
    }
}

void Batch::screen(const Panels& panels, const Visit& visit) {
    const auto kernel = block_kernels().screen;
    const double unit = frame_.unit();
    const double inverse_unit = 1 / unit;
    const auto cutoff = [&](Index slot) { return cutoffs_[slot]; };
    std::vector<Index> slots(visit.slots.begin(), visit.slots.end());
    bool any_crowded = true;
    for_scattered(panels.count(visit.group), [&](Index place) {
        if (std::exchange(any_crowded, false))
            std::erase_if(slots, [&](Index slot) { return shortlists_[slot].is_crowded(); });
        const Index panel = panels.starts[visit.group] + place;
        const auto offer = [&](Index slot, const float* scores, std::uint64_t hits) {
            Shortlist& shortlist = shortlists_[slot];
            const auto [offset, width] = margins_[slot];
            for (; hits != 0; hits &= hits - 1) {
                const int i = std::countr_zero(hits);
                const Index point = panels.points(panel, i);
                const double lower = (double(scores[i]) + offset) * unit;
                if (lower > shortlist.bound() || is_own(slot, point)) continue;
                shortlist.offer(point, lower, lower + (width + panels.widths(panel, i)) * unit);
            }
            cutoffs_[slot] = float(shortlist.bound() * inverse_unit - offset);
            any_crowded |= shortlist.is_crowded();
        };
        score(kernel, panels.panel(panel), rows_, slots, cutoff, offer);
        return !slots.empty();
    });
}

void Batch::load_precisely(Index slot) {
    if (precise_rows_.rows < rows_.rows) precise_rows_ = DenseMatrix(rows_.rows, rows_.cols);
    pacer_.add(rows_.cols);
    queries_.read(loaded_[slot], precise_rows_.row(slot));
}

// As score(), in double precision. `cutoff` and `use` are also told the panel.
template <class Cutoff, class Use>
void Batch::measure(const Panels& panels, const Visit& visit, const Cutoff& cutoff,
                    const Use& use) {
    if (visit.slots.empty()) return;
    const Index dimension = rows_.cols;
    DenseMatrix& rows = precise_points_;
    if (rows.rows == 0) rows = DenseMatrix(panel_width, dimension + 1);
    precise_panel_.resize(rows.values.size());
    for_scattered(panels.count(visit.group), [&](Index place) {
        const Index panel = panels.starts[visit.group] + place;
        for (Index i = 0; i < panel_width; ++i) {
            const Index point = panels.points(panel, i);
            pacer_.add(dimension);
            if (point >= 0)
                panels.read(point, rows.row(i));
            else
                std::fill_n(rows.row(i), dimension, 0.0);
            rows(i, dimension) = point >= 0 ? 0 : infinity<double>;
        }
        transpose(rows, precise_panel_.data(), pacer_);
        score(block_kernels().measure, precise_panel_.data(), precise_rows_, visit.slots,
              std::bind_front(cutoff, panel), std::bind_front(use, panel));
        return true;
    });
}

void Batch::search(const Panels& panels, std::span<const Visit> visits, const Request& request) {
    constexpr Index scores_per_measurement = 32;
    std::vector<Index> n_points(loaded_.size());
    for (const Visit& visit : visits)
        for (const Index slot : visit.slots)
            n_points[slot] += panels.count(visit.group) * panel_width;
    for (const Index slot : all_slots_)
        shortlists_[slot].reset(request, n_points[slot] / scores_per_measurement);
    cutoffs_.assign(loaded_.size(), infinity<float>);
    for (const Visit& visit : visits) screen(panels, visit);

    const auto is_crowded = [&](Index slot) { return shortlists_[slot].is_crowded(); };
    const auto cutoff = [&](Index panel, Index slot) {
        return shortlists_[slot].precise().cutoff(panels.points(panel, 0));
    };
    const auto add = [&](Index panel, Index slot, const double* scores, std::uint64_t hits) {
        for (; hits != 0; hits &= hits - 1) {
            const int i = std::countr_zero(hits);
            const Index point = panels.points(panel, i);
            if (!is_own(slot, point)) shortlists_[slot].precise().add({point, scores[i]});
        }
    };
    for (const Index slot : all_slots_)
        if (is_crowded(slot)) load_precisely(slot);
    for (const Visit& visit : visits) {
        std::vector<Index> crowded;
        std::ranges::copy_if(visit.slots, std::back_inserter(crowded), is_crowded);
        measure(panels, {visit.group, crowded}, cutoff, add);
    }
}

RowMatrix<float> Batch::estimate(const Panels& panels) {
    const auto no_cutoff = [](auto...) { return infinity<float>; };
    RowMatrix<float> uppers(Index(loaded_.size()), panels.count(0) * panel_width);
    for (Index panel = 0; panel < panels.count(0); ++panel) {
        const auto keep = [&](Index slot, const float* scores, std::uint64_t) {
            const float own = margins_[slot].offset + margins_[slot].width;
            float* to = &uppers(slot, panel * panel_width);
            for (int i = 0; i < panel_width; ++i) to[i] = scores[i] + own + panels.widths(panel, i);
        };
        score(block_kernels().screen, panels.panel(panel), rows_, all_slots_, no_cutoff, keep);
    }

    // A row in which rounding makes up much of the least distance is measured instead.
    constexpr float least_widths = 16;
    std::vector<Index> blurred;
    for (const Index slot : all_slots_) {
        const Eigen::Map<Eigen::ArrayXf> row(uppers.row(slot), uppers.cols);
        if (row.minCoeff() > least_widths * margins_[slot].width) continue;
        blurred.push_back(slot);
        load_precisely(slot);
    }
    DenseMatrix distances(blurred.empty() ? 0 : uppers.rows, uppers.cols);
    const auto keep = [&](Index panel, Index slot, const double* scores, std::uint64_t) {
        std::copy_n(scores, panel_width, &distances(slot, panel * panel_width));
    };
    measure(panels, {0, blurred}, no_cutoff, keep);
    for (const Index slot : blurred) {
        constexpr double most_ratio = 1e30;  // Within single precision.
        const Eigen::Map<Eigen::ArrayXd> row(distances.row(slot), distances.cols);
        const double least = std::max(row.minCoeff(), std::numeric_limits<double>::min());
        Eigen::Map<Eigen::ArrayXf>(uppers.row(slot), uppers.cols) =
            (row / least).max(1.0).min(most_ratio).cast<float>();
    }
    return uppers;
}

void search_blocks(const Cloud& points, const Cloud& queries, const Request& request,
                   const Context& context) {
    const Frame frame(points, context);
    const Panels panels(points, single_group(points.size()), frame, context);
    const Groups asked = single_group(queries.size());
    for_batches(queries, asked, points, frame, context, [&](Batch& batch, Index first) {
        context.report(search_stage, double(first) / queries.size());
        const Batch::Visit all = {0, batch.all_slots()};
        batch.search(panels, {&all, 1}, request);
        for (const Index slot : batch.all_slots())
            request.deliver(first + slot, batch.neighbors(slot));
    });
}

}  // namespace eigencut
