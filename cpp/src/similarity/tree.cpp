#include "similarity/tree.hpp"

#include <array>
#include <bit>
#include <numeric>

#include "similarity/nearest.hpp"
#include "support/memory.hpp"

namespace eigencut {
namespace {

// Sorted lists cost k steps for each insertion, which is the faster way only up to here.
constexpr Index longest_sorted_list = 128;

// Boxes prune less as the dimension grows, so fewer of them are worth a test.
Index leaf_size_for(Index dimension) {
    return (dimension <= 4 ? 2 : 4) * packet_size;
}

// An integer that ascends with the number.
std::uint32_t ordered_bits(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return bits ^ (std::uint32_t(std::int32_t(bits) >> 31) | 0x80000000U);
}

// Puts the smallest of the distinct keys before `middle`. Unlike std::nth_element, which takes
// over if the pivots are poor, it partitions without a branch.
void select_smallest(std::uint64_t* first, std::uint64_t* middle, std::uint64_t* last) {
    constexpr int most_rounds = 64;
    for (int round = 0; round < most_rounds; ++round) {
        if (middle == first || middle == last) return;
        const std::uint64_t a = *first;
        const std::uint64_t b = last[-1];
        const std::uint64_t pivot = std::clamp(*middle, std::min(a, b), std::max(a, b));
        const std::uint64_t limit = pivot + std::uint64_t(pivot == std::min(a, b));
        std::uint64_t* boundary = first;
        for (std::uint64_t* at = first; at < last; ++at) {
            const std::uint64_t key = std::exchange(*at, *boundary);
            *boundary = key;
            boundary += std::ptrdiff_t(key < limit);
        }
        (boundary <= middle ? first : last) = boundary;
    }
    std::nth_element(first, middle, last);
}

}  // namespace

// Each level reads the points from one buffer and writes them, split, to the other.
class Tree::Builder {
public:
    struct Part {
        Index node;
        Index begin;
        Index end;
        int buffer;
    };

    Builder(Tree& tree, const Cloud& cloud)
        : tree_(tree), spare_(tree.size_, cloud.dimension()), keys_(tree.size_) {
        for (auto& order : orders_) order.resize(tree.size_);
        tree.context_.for_items(tree.size_, [&](Index i) {
            cloud.read(i, tree.points_.row(i));
            orders_[0][i] = i;
        });
    }

    std::span<const Index> build() {
        std::vector<Part> level = {{0, 0, tree_.size_, 0}};
        while (level.back().end - level.back().begin > default_grain / 4) {
            std::vector<Part> next(2 * level.size());
            tree_.context_.for_each(Index(level.size()), [&](Index i) {
                std::ranges::copy(split(level[i]), next.begin() + std::ptrdiff_t(2) * i);
            });
            level = std::move(next);
        }
        tree_.context_.for_each(Index(level.size()), [&](Index i) { finish(level[i]); });
        return orders_[0];
    }

private:
    DenseMatrix& buffer(int which) { return which == 0 ? tree_.points_ : spare_; }

    // Records the node and its box, and returns the box's longest axis.
    Index enclose(const Part& part) {
        const DenseMatrix& points = buffer(part.buffer);
        tree_.nodes_[part.node] = {part.begin, part.end};
        double* low = tree_.boxes_.row(part.node);
        double* high = low + points.cols;
        std::copy_n(points.row(part.begin), points.cols, low);
        std::copy_n(points.row(part.begin), points.cols, high);
        constexpr Index rows_in_cache = 256;
        Pacer pacer(tree_.context_);
        for (Index first = part.begin; first < part.end; first += rows_in_cache) {
            const Index last = std::min(part.end - first, rows_in_cache) + first;
            pacer.add((last - first) * points.cols);
            for (Index j = 0; j < points.cols; ++j) {
                double least = low[j];
                double most = high[j];
                for (Index i = first; i < last; ++i) {
                    least = std::min(least, points(i, j));
                    most = std::max(most, points(i, j));
                }
                low[j] = least;
                high[j] = most;
            }
        }
        Index longest = 0;
        for (Index j = 1; j < points.cols; ++j)
            if (high[j] - low[j] > high[longest] - low[longest]) longest = j;
        return longest;
    }

    std::array<Part, 2> split(const Part& part) {
        const Index axis = enclose(part);
        const DenseMatrix& from = buffer(part.buffer);
        const Index dimension = from.cols;
        const Index middle =
            part.begin + (chunk_count(part.end - part.begin, packet_size) + 1) / 2 * packet_size;
        // Single precision will do for the order, since the boxes are measured afterwards.
        const double origin = from(middle, axis);
        const double extent =
            tree_.boxes_(part.node, dimension + axis) - tree_.boxes_(part.node, axis);
        const double shrink = 1 / std::max(extent, std::numeric_limits<double>::min());
        for (Index i = part.begin; i < part.end; ++i)
            keys_[i] =
                std::uint64_t(ordered_bits(float((from(i, axis) - origin) * shrink))) << 32 | i;
        select_smallest(&keys_[part.begin], &keys_[middle], keys_.data() + part.end);

        const int other = 1 - part.buffer;
        double* to = buffer(other).row(part.begin);
        Pacer pacer(tree_.context_);
        for (Index i = part.begin; i < part.end; ++i) {
            pacer.add(dimension);
            const auto source = Index(keys_[i]);
            orders_[other][i] = orders_[part.buffer][source];
            for (Index j = 0; j < dimension; ++j) *to++ = from(source, j);
        }
        return {Part{2 * part.node + 1, part.begin, middle, other},
                Part{2 * part.node + 2, middle, part.end, other}};
    }

    // Splits go on below the leaves, so that each packet is compact.
    void finish(const Part& part) {
        const Index count = part.end - part.begin;
        if (count > packet_size) {
            for (const Part& child : split(part)) finish(child);
            return;
        }
        enclose(part);
        if (part.buffer == 0) return;
        std::copy(spare_.row(part.begin), spare_.row(part.end), tree_.points_.row(part.begin));
        std::copy_n(&orders_[1][part.begin], count, &orders_[0][part.begin]);
    }

    Tree& tree_;
    DenseMatrix spare_;
    Buffer<std::uint64_t> keys_;
    std::array<Buffer<Index>, 2> orders_;
};

// One thread's way to answer packets of queries.
class Tree::Walker {
public:
    Walker(const Tree& tree, const Tree& queries, const Request& request)
        : view_{tree.nodes_.data(), tree.boxes_.values.data(), tree.points_.values.data(),
                tree.points_.cols,  tree.leaf_size_,           tree.manhattan_},
          queries_(queries),
          request_(request),
          among_themselves_(&tree == &queries),
          n_sorted_(request.k <= longest_sorted_list ? request.k : 0),
          pacer_(tree.context_),
          scratch_(packet_size * (view_.dimension + 2 * std::size_t(n_sorted_))),
          sorted_(packet_size, n_sorted_) {}

    // Returns how many points each query measured.
    double find(Index first) {
        const double measured =
            n_sorted_ > 0
                ? tree_kernels().nearest(view_, packet(first), n_sorted_, sorted_.values.data())
                : collect(first);
        pacer_.add(std::int64_t(measured) * packet_size);
        return measured;
    }

    void answer(Index first) {
        find(first);
        for (int i = 0, count = packet(first).count; i < count; ++i)
            request_.deliver(first + i, n_sorted_ > 0 ? std::span(sorted_.row(i), n_sorted_)
                                                      : collected_[i].finish());
    }

private:
    double collect(Index first) {
        for (Nearest& nearest : collected_) nearest.reset(request_.k, request_.radius);
        const auto add = [](void* lists, int i, Neighbor near) {
            Nearest& nearest = static_cast<Nearest*>(lists)[i];
            nearest.add(near);
            // Among k neighbours, seeking out ties could lead to every point.
            return nearest.cutoff(INT32_MAX);
        };
        return tree_kernels().within(view_, packet(first), collected_[0].cutoff(),
                                     collected_.data(), add);
    }

    Packet packet(Index first) {
        return {queries_.points_.row(first), std::min(packet_size, queries_.size_ - first),
                among_themselves_ ? first : -packet_size, scratch_.data()};
    }

    TreeView view_;
    const Tree& queries_;
    const Request& request_;
    bool among_themselves_;
    Index n_sorted_;
    Pacer pacer_;
    Buffer<double> scratch_;
    RowMatrix<Neighbor> sorted_;
    std::array<Nearest, packet_size> collected_;
};

Tree::Tree(Cloud& points, const Context& context)
    : context_(context),
      size_(points.size()),
      leaf_size_(leaf_size_for(points.dimension())),
      manhattan_(points.is_manhattan()) {
    const Index n_packets = chunk_count(size_, packet_size);
    const auto n_nodes = Index(2 * std::bit_ceil(unsigned(n_packets)));
    const Index dimension = points.dimension();
    require_memory(2.0 * (double(size_) + n_nodes) * dimension * sizeof(double), "the kd-tree");
    points_ = DenseMatrix(n_packets * packet_size, dimension);
    std::fill(points_.row(size_), points_.row(points_.rows),
              std::numeric_limits<double>::infinity());
    nodes_.resize(n_nodes);
    boxes_ = DenseMatrix(n_nodes, 2 * dimension);
    points = points.select(Builder(*this, points).build());
}

void Tree::search(const Tree& queries, const Request& request) const {
    constexpr Index queries_per_task = 16 * packet_size;
    context_.for_chunks(queries.size_, queries_per_task, [&](Index begin, Index end) {
        context_.report(search_stage, double(begin) / queries.size_);
        Walker walker(*this, queries, request);
        for (Index first = begin; first < end; first += packet_size) walker.answer(first);
    });
}

bool Tree::prunes_to(double limit, const Request& request) const {
    constexpr Index most_trials = 16;
    constexpr Index typical_k = 10;  // Stands in for a radius.
    if (size_ <= limit) return true;
    const Request trial = {.k = request.k > 0 ? request.k : typical_k};
    Walker walker(*this, *this, trial);
    const Index n_packets = size_ / packet_size;
    double measured = 0;
    for (Index i = 0; i < most_trials && measured <= limit * most_trials; ++i) {
        const auto packet = Index((i + 0.5) / most_trials * n_packets);
        measured += walker.find(packet * packet_size);
    }
    return measured <= limit * most_trials;
}

}  // namespace eigencut
