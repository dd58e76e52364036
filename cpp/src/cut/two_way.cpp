#include "cut/two_way.hpp"

namespace eigencut {
namespace {

constexpr int most_passes = 10;
constexpr double least_progress = 1e-3;  // A pass that gains a smaller share is the last.
// A pass ends after half as many fruitless moves as the boundary has vertices, within these bounds.
constexpr std::size_t least_patience = 15;
constexpr std::size_t most_patience = 200;

}  // namespace

TwoWayMoves::TwoWayMoves(Level level, const SplitGoal& goal, Split& split, const Context& context)
    : level_(level), goal_(goal), split_(split), context_(context), slot_of_(level.size(), -1) {
    size_[1] = std::reduce(split.labels.begin(), split.labels.end());
    size_[0] = level.size() - size_[1];
    records_.reserve(2 * split.boundary.size());
    for (std::size_t i = 0; i < split.boundary.size(); ++i) {
        if (i % default_grain == 0) context.poll();
        slot(split.boundary[i]);
    }
}

Index TwoWayMoves::slot(Index vertex) {
    if (slot_of_[vertex] >= 0) return slot_of_[vertex];
    const Adjacency& graph = level_.graph;
    Record record{0, vertex, 0, 0};
    for (Index e = graph.offsets[vertex]; e < graph.offsets[vertex + 1]; ++e) {
        const Index across = split_.labels[graph.neighbors[e]] ^ split_.labels[vertex];
        record.gain += (2 * across - 1) * graph.weight(e);
        record.n_across += across;
    }
    records_.push_back(record);
    return slot_of_[vertex] = Index(records_.size()) - 1;
}

void TwoWayMoves::enqueue(Index slot) {
    const Record& record = records_[slot];
    const Index side = split_.labels[record.vertex];
    queues_[side].set(slot, record.gain + gain_per_mass_[side] * level_.mass[record.vertex]);
}

template <bool Requeue>
void TwoWayMoves::move(Index moved) {
    const Adjacency& graph = level_.graph;
    const Index vertex = records_[moved].vertex;
    const Index from = split_.labels[vertex];
    for (Index e = graph.offsets[vertex]; e < graph.offsets[vertex + 1]; ++e) {
        const Index other = slot(graph.neighbors[e]);
        Record& record = records_[other];
        const Index side = split_.labels[record.vertex];
        const Index change = side == from ? 1 : -1;
        record.gain += 2 * change * graph.weight(e);
        record.n_across += change;
        if (!Requeue || record.moved_in_pass == pass_) continue;
        if (record.n_across > 0 || queues_all_)
            enqueue(other);
        else
            queues_[side].remove(other);
    }
    Record& record = records_[moved];
    split_.weight -= record.gain;
    record.gain = -record.gain;
    record.n_across = graph.n_neighbors(vertex) - record.n_across;
    split_.labels[vertex] = 1 - from;
    split_.mass[from] -= level_.mass[vertex];
    split_.mass[1 - from] += level_.mass[vertex];
    --size_[from];
    ++size_[1 - from];
}

void TwoWayMoves::queue_boundary() {
    if (goal_.ratio) {
        // To first order, mass that reaches the lighter side is worth this much cut weight.
        const int light = goal_.roomier(split_.mass);
        const double worth =
            split_.weight / split_.mass[light] -
            (adds_sides(*goal_.ratio) ? split_.weight / split_.mass[1 - light] : 0);
        gain_per_mass_[light] = -worth;
        gain_per_mass_[1 - light] = worth;
    }
    for (GainHeap& queue : queues_) queue.clear();
    // Then the cheapest way to make room is often an inner vertex of small degree.
    queues_all_ = has_wide_boundary(split_);
    const Index n_queued = queues_all_ ? level_.size() : Index(split_.boundary.size());
    for (Index i = 0; i < n_queued; ++i) {
        if (i % default_grain == 0) context_.poll();
        enqueue(slot(queues_all_ ? i : split_.boundary[i]));
    }
    next_unqueued_ = 0;
}

// The side to move from, or -1. A side may go over its limit, but must then give way at once.
int TwoWayMoves::choose_side() {
    const int fuller = 1 - goal_.roomier(split_.mass);
    if (split_.mass[fuller] > goal_.limit[fuller]) {
        // Its boundary may be empty, if the graph is disconnected.
        for (; queues_[fuller].empty() && next_unqueued_ < level_.size(); ++next_unqueued_) {
            if (split_.labels[next_unqueued_] != fuller) continue;
            const Index inner = slot(next_unqueued_);
            if (records_[inner].moved_in_pass != pass_) enqueue(inner);
        }
        return queues_[fuller].empty() || size_[fuller] == 1 ? -1 : fuller;
    }
    int best = -1;
    for (const int side : {fuller, 1 - fuller}) {
        if (queues_[side].empty() || size_[side] == 1) continue;
        if (best < 0 || queues_[side].top_gain() > queues_[best].top_gain()) best = side;
    }
    return best;
}

void TwoWayMoves::undo_to(std::size_t n_moves) {
    for (; moves_.size() > n_moves; moves_.pop_back()) move<false>(moves_.back());
}

void TwoWayMoves::remeasure() {
    context_.poll();
    split_.boundary.clear();
    for (const Record& record : records_)
        if (record.n_across > 0) split_.boundary.push_back(record.vertex);
    split_.weight = boundary_weight(level_.graph, split_);
}

// The running weight drifts where weights differ widely, so the verdict rests on a fresh sum.
bool TwoWayMoves::keep_if_better(double old_weight, const SideMasses& old_mass) {
    if (!moves_.empty()) {
        remeasure();
        if (split_.cost(goal_) < goal_.cost(old_weight, old_mass)) {
            moves_.clear();
            return true;
        }
        undo_to(0);
        remeasure();
    }
    split_.weight = old_weight;
    split_.mass = old_mass;
    return false;
}

bool TwoWayMoves::pass() {
    ++pass_;
    queue_boundary();
    const double old_weight = split_.weight;
    const SideMasses old_mass = split_.mass;
    const std::size_t patience =
        std::clamp(split_.boundary.size() / 2, least_patience, most_patience);
    Cost best = split_.cost(goal_);
    std::size_t n_kept = 0;
    while (moves_.size() < n_kept + patience) {
        if (moves_.size() % default_grain == default_grain - 1) context_.poll();
        const int side = choose_side();
        if (side < 0) break;
        const Index next = queues_[side].top();
        queues_[side].remove(next);
        records_[next].moved_in_pass = pass_;
        move<true>(next);
        moves_.push_back(next);
        if (const Cost cost = split_.cost(goal_); cost < best) {
            best = cost;
            n_kept = moves_.size();
        }
    }
    undo_to(n_kept);
    return keep_if_better(old_weight, old_mass);
}

void TwoWayMoves::improve() {
    for (int round = 0; round < most_passes; ++round) {
        context_.poll();
        const Cost before = split_.cost(goal_);
        if (!pass()) return;
        const double progress = before.value - split_.cost(goal_).value;
        if (before.overload == 0 && progress < least_progress * before.value) return;
    }
}

bool TwoWayMoves::try_moving(std::span<const Index> vertices) {
    const double old_weight = split_.weight;
    const SideMasses old_mass = split_.mass;
    for (const Index vertex : vertices) {
        if (size_[split_.labels[vertex]] == 1) continue;
        moves_.push_back(slot(vertex));
        move<false>(moves_.back());
    }
    return keep_if_better(old_weight, old_mass);
}

}  // namespace eigencut
