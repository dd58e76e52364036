// Coarsen the graph, split the coarsest level in several ways, and improve the splits on each
// level on the way back. A coarse split's weight foretells its final one only roughly, so several
// hierarchies are tried where they are cheap, and the field narrows as the levels grow.
#include "cut/bisect.hpp"

#include "cut/band.hpp"
#include "cut/starts.hpp"
#include "cut/two_way.hpp"

namespace eigencut {
namespace {

constexpr Index coarsest_size = 40;      // A dense eigen-solve of this size takes 0.1 ms.
constexpr double heaviest_share = 0.08;  // Heavier coarse vertices leave too few balanced splits.
constexpr Index n_per_branch = 2;        // A second hierarchy is worth more than a third split.
constexpr double hopeless = 1.3;  // A split this much worse than the leader does not catch up.
constexpr double even_imbalance = 0.002;   // A ratio loses about this share to unevenness.
constexpr double second_flow_gain = 0.01;  // A flow that gains less has found the band's best.

// Splits that compete under one goal.
struct Field {
    SplitGoal goal;
    Index n_kept = 1;
    bool uses_flows = false;
    // Coarsening ties a hub to its leaves, which hides the cut between a dense core and its
    // fringe. Growing a side afresh on each level finds it.
    bool regrows = false;
    std::vector<Split> splits = {};
};

// Not if the ratio's leader is nearly even itself, or is far ahead of any even split.
bool even_field_matters(const Field& ratio, const Field& even) {
    constexpr double nearly_even = 0.95;  // The lighter side's mass over the heavier's.
    constexpr double far_ahead = 2;
    const auto value = [&](const Split& split) { return split.cost(ratio.goal).value; };
    const Split& leader = *std::ranges::min_element(ratio.splits, {}, value);
    const Split& rival = *std::ranges::min_element(even.splits, {}, value);
    return std::ranges::min(leader.mass) < nearly_even * std::ranges::max(leader.mass) &&
           value(rival) < far_ahead * value(leader);
}

void merge(std::vector<Field>& fields) {
    std::ranges::move(fields.back().splits, std::back_inserter(fields[0].splits));
    fields[0].n_kept += fields.back().n_kept;
    fields.pop_back();
}

class Search {
public:
    Search(Level finest, const Effort& effort, const Context& context)
        : finest_(finest), effort_(effort), context_(context), total_mass_(finest.total_mass()) {}

    Split run(const SplitGoal& goal, std::span<const Index> start, Random random) const {
        Hierarchy trunk(finest_, start, limits(effort_.branch_entries), random, context_);
        std::vector<Field> fields{{goal, effort_.n_finalists, true, !goal.ratio}};
        // Coarse levels blur a large cut more than a small one, so even splits get a field of
        // their own, in which a lopsided split cannot put them out early.
        if (goal.ratio) {
            const double limit = (1 + even_imbalance) * total_mass_ / 2;
            fields.push_back({SplitGoal::within({limit, limit}), 1, true});
            --fields[0].n_kept;
        }
        gather_branches(fields, trunk, random);
        if (fields.size() > 1 && !even_field_matters(fields[0], fields[1])) merge(fields);
        // The first flows reorder the splits, so twice as many get them.
        for (Field& field : fields) narrow(field, trunk.top(), 2 * field.n_kept);
        improve(fields, trunk.top());
        ascend(fields, trunk, random);

        if (fields.size() > 1) {
            for (Split& split : fields[1].splits)
                TwoWayMoves(finest_, goal, split, context_).improve();
            merge(fields);
        }
        narrow(fields[0], finest_, 1);
        return std::move(fields[0].splits[0]);
    }

private:
    CoarseningLimits limits(double n_entries) const {
        return {heaviest_share * total_mass_, coarsest_size, n_entries};
    }

    // A coarse level cannot be balanced more finely than its vertices weigh.
    SplitGoal goal_on(Level level, SplitGoal goal) const {
        if (level.size() == finest_.size()) return goal;
        const SideMasses ideal = goal.ideal(total_mass_);
        for (const int side : {0, 1})
            goal.limit[side] = std::max(goal.limit[side], ideal[side] + total_mass_ / level.size());
        return goal;
    }

    // The fields take the branches in turn. One more branch carries the split that the trunk kept.
    void gather_branches(std::span<Field> fields, const Hierarchy& trunk, Random random) const {
        const auto n_fields = Index(fields.size());
        const Index n_fresh = trunk.top().size() <= coarsest_size ? n_fields : effort_.n_branches;
        const auto field_of = [&](Index branch) {
            return branch < n_fresh ? branch % n_fields : 0;
        };
        std::vector<Field> found(n_fresh + Index(!trunk.kept().empty()));
        context_.for_each(Index(found.size()), [&](Index branch) {
            const Field& field = fields[field_of(branch)];
            found[branch] = {field.goal, n_per_branch, false, field.regrows && branch == 0};
            follow_branch(found[branch], trunk.top(),
                          branch < n_fresh ? std::span<const Index>() : trunk.kept(),
                          random.stream(~branch));
        });
        for (Index branch = 0; branch < std::ssize(found); ++branch)
            std::ranges::move(found[branch].splits,
                              std::back_inserter(fields[field_of(branch)].splits));
    }

    void follow_branch(Field& field, Level fork, std::span<const Index> start,
                       Random random) const {
        Hierarchy branch(fork, start, limits(-1), random, context_);
        const Level top = branch.top();
        if (start.empty())
            field.splits = starting_splits(top, goal_on(top, field.goal), random, context_);
        else
            field.splits.push_back(make_split(top, branch.kept(), context_));
        improve({&field, 1}, top);
        ascend({&field, 1}, branch, random);
    }

    void ascend(std::span<Field> fields, Hierarchy& hierarchy, Random random) const {
        while (!hierarchy.at_finest()) {
            for (Field& field : fields) {
                narrow(field, hierarchy.top(), field.n_kept);
                for (Split& split : field.splits) hierarchy.project(split, context_);
            }
            hierarchy.pop();
            const Level level = hierarchy.top();
            for (Field& field : fields)
                if (field.regrows && has_wide_boundary(field.splits[0]))
                    field.splits.push_back(
                        single_vertex(level, random.stream(level.size()), context_));
            improve(fields, level);
        }
    }

    // Keeps the best few that differ, and fewer where long boundaries make them dear to improve.
    void narrow(Field& field, Level level, Index n_kept) const {
        const SplitGoal goal = goal_on(level, field.goal);
        std::vector<Split>& splits = field.splits;
        keep_best(splits, goal, n_kept);
        constexpr std::size_t cheap_boundary = 100;
        const std::size_t most_boundary = finest_.size() / 4 + cheap_boundary;
        std::size_t count = 1;
        for (std::size_t boundary = splits[0].boundary.size(); count < splits.size(); ++count) {
            boundary += splits[count].boundary.size();
            if (boundary > most_boundary) break;
            if (splits[count].cost(goal).value > hopeless * splits[0].cost(goal).value) break;
        }
        splits.resize(count);
    }

    void improve(std::span<Field> fields, Level level) const {
        std::vector<std::pair<const Field*, Split*>> tasks;
        for (Field& field : fields)
            for (Split& split : field.splits) tasks.emplace_back(&field, &split);
        context_.for_each(Index(tasks.size()), [&](Index task) {
            const auto [field, split] = tasks[task];
            improve(*split, level, goal_on(level, field->goal), field->uses_flows);
        });
    }

    // A band around a wide boundary is most of the level, which only a sparse graph can afford.
    bool affords_flow(const Split& split) const {
        constexpr double most_degree_times_share = 1.5;  // A quarter of a solid grid.
        const double share = double(split.boundary.size()) / double(split.labels.size());
        const double degree = double(finest_.graph.n_entries()) / finest_.size();
        return !has_wide_boundary(split) || degree * share <= most_degree_times_share;
    }

    void improve(Split& split, Level level, const SplitGoal& goal, bool uses_flows) const {
        TwoWayMoves moves(level, goal, split, context_);
        moves.improve();
        if (!uses_flows || !affords_flow(split)) return;
        const double band_size = band_layers * double(split.boundary.size()) +
                                 std::min(effort_.band_extra, level.size() / 8);
        Buffer<Index> node_of(level.size(), -1);
        for (int round = 0; round < 2; ++round) {
            const Border border{{0, 1}, split.boundary, split.weight, split.mass};
            const double before = split.cost(goal).value;
            if (!moves.try_moving(better_cut_in_band(level, split.labels, border, goal, band_size,
                                                     node_of, context_)))
                return;
            moves.improve();
            if (split.cost(goal).value > (1 - second_flow_gain) * before) return;
        }
    }

    Level finest_;
    const Effort& effort_;
    const Context& context_;
    double total_mass_;
};

}  // namespace

Split bisect(Level level, const SplitGoal& goal, std::span<const Index> start, const Effort& effort,
             Random random, const Context& context) {
    return Search(level, effort, context).run(goal, start, random);
}

}  // namespace eigencut
