// Images to graph: each pixel is joined to the next along each axis.
#include <limits>

#include "eigencut/similarity.hpp"
#include "similarity/edges.hpp"

namespace eigencut {
namespace {

// A step of the mean size weighs exp(-steepness). Any less, and outlines drown in noise.
constexpr double steepness = 4;
// No weight is lower, so that a speck behind a sharp edge does not pass for a segment.
constexpr double weight_floor = 1e-5;
// No step adds more than this many times the mean to it, or a few extreme pixels would set it.
constexpr double largest_step = 20;

class Grid {
public:
    Grid(const std::vector<Index>& shape, std::span<const std::uint8_t> mask) : shape_(shape) {
        require(!shape.empty(), "an image needs at least one axis");
        std::int64_t size = 1;
        for (const Index length : shape) {
            require(length > 0, "the image has no pixels");
            require_indexable(size *= length, "pixels");
        }
        require(mask.empty() || std::ssize(mask) == size, "the mask has ", mask.size(),
                " entries for ", size, " pixels");
        vertex_of_.resize(size);
        for (Index pixel = 0; pixel < size; ++pixel)
            vertex_of_[pixel] = mask.empty() || mask[pixel] != 0 ? n_vertices_++ : -1;
        require(n_vertices_ > 0, "the mask keeps no pixel");
    }

    Index n_pixels() const { return Index(vertex_of_.size()); }
    Index n_vertices() const { return n_vertices_; }
    Index n_axes() const { return Index(shape_.size()); }
    Index vertex(Index pixel) const { return vertex_of_[pixel]; }

    // Calls visit(axis, next pixel) for each edge that leads forward from the pixel.
    template <class Visit>
    void for_steps(Index pixel, const Visit& visit) const {
        if (vertex(pixel) < 0) return;
        for (Index axis = n_axes(), stride = 1, rest = pixel; axis-- > 0; stride *= shape_[axis]) {
            if (rest % shape_[axis] + 1 < shape_[axis] && vertex(pixel + stride) >= 0)
                visit(axis, pixel + stride);
            rest /= shape_[axis];
        }
    }

    std::string place(Index pixel) const {
        std::string text;
        for (Index axis = n_axes(); axis-- > 0; pixel /= shape_[axis])
            text = message(axis > 0 ? ", " : "(", pixel % shape_[axis], text);
        return text + ")";
    }

private:
    const std::vector<Index>& shape_;
    Buffer<Index> vertex_of_;
    Index n_vertices_ = 0;
};

// Checks the pixels in use, and returns a power of two that brings them near 1.
template <class Real>
double checked_scale(std::span<const Real> image, const Grid& grid, Index channels,
                     const Context& context) {
    require(channels > 0 && std::ssize(image) == std::int64_t(grid.n_pixels()) * channels,
            "there are ", image.size(), " values for ", grid.n_pixels(), " pixels of ", channels,
            " channels");
    const auto scan = [&](Index begin, Index end) {
        double largest = std::numeric_limits<double>::min();
        for (Index pixel = begin; pixel < end; ++pixel) {
            if (grid.vertex(pixel) < 0) continue;
            for (const double value : image.subspan(std::size_t(pixel) * channels, channels)) {
                if (!std::isfinite(value))
                    reject("the pixel at ", grid.place(pixel), " is ",
                           std::isnan(value) ? "NaN" : "infinite", "; leave it out with a mask");
                largest = std::max(largest, std::abs(value));
            }
        }
        return largest;
    };
    const double largest =
        std::ranges::max(context.map_chunks(grid.n_pixels(), default_grain, scan));
    return std::ldexp(1, -std::ilogb(largest));
}

struct StepTotals {
    double size = 0;
    double count = 0;
    void operator+=(const StepTotals& other) {
        size += other.size;
        count += other.count;
    }
};

// The mean of the steps, each clipped at a multiple of that same mean.
double clipped_mean(const DenseMatrix& steps, StepTotals totals, const Context& context) {
    constexpr int most_rounds = 64;
    constexpr double settled = 0.95;
    double mean = totals.size / totals.count;
    for (int round = 0; round < most_rounds; ++round) {
        const double sum = context.sum(steps.rows, default_grain, [&](Index begin, Index end) {
            return std::transform_reduce(
                steps.row(begin), steps.row(end), 0.0, std::plus(),
                [&](double step) { return std::min(step, largest_step * mean); });
        });
        if (!(sum < settled * totals.count * mean)) break;
        mean = sum / totals.count;
    }
    return mean;
}

template <class Real>
Adjacency weigh_grid(std::span<const Real> image, const Grid& grid, const GridOptions& options,
                     const Context& context) {
    const std::size_t channels = options.channels;
    const double scale = checked_scale(image, grid, options.channels, context);
    DenseMatrix steps(grid.n_pixels(), grid.n_axes());
    const auto measure = [&](Index begin, Index end) {
        StepTotals totals;
        std::fill(steps.row(begin), steps.row(end), 0.0);
        for (Index pixel = begin; pixel < end; ++pixel)
            grid.for_steps(pixel, [&](Index axis, Index next) {
                double squares = 0;
                for (std::size_t c = 0; c < channels; ++c) {
                    const double step =
                        image[pixel * channels + c] * scale - image[next * channels + c] * scale;
                    squares += step * step;
                }
                steps(pixel, axis) = std::sqrt(squares);
                totals += {steps(pixel, axis), 1};
            });
        return totals;
    };
    const StepTotals totals = context.sum(grid.n_pixels(), default_grain, measure);
    const double rate =
        options.gamma ? *options.gamma / scale : steepness / clipped_mean(steps, totals, context);

    const auto list = [&](Index pixel, const auto& emit) {
        grid.for_steps(pixel, [&](Index axis, Index next) {
            const double step = steps(pixel, axis);
            emit(grid.vertex(pixel), grid.vertex(next),
                 step > 0 ? std::max(std::exp(-rate * step), weight_floor) : 1);
        });
    };
    return assemble_distinct_edges(grid.n_vertices(), grid.n_pixels(), list, context);
}

}  // namespace

Graph grid_graph(RealArray image, const std::vector<Index>& shape, const GridOptions& options) {
    require_valid_gamma(options.gamma);
    const Context context(options.run);
    const Grid grid(shape, options.mask);
    return Graph(
        std::visit([&](auto values) { return weigh_grid(values, grid, options, context); }, image));
}

}  // namespace eigencut
