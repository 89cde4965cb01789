// Goals, steps, and planning without agents.
#ifndef GOAP_PLANNER_HPP
#define GOAP_PLANNER_HPP

#include "domain.hpp"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace goap {

/// A goal: `"repair(pump)"`, or `{"repair", pump}`.
class Goal {
public:
    Goal(const char *text) : text_(text) {}
    template <class... Args>
    Goal(std::string name, Args... args) : text_(std::move(name)), args_{Value(args)...} {}

private:
    friend class Agent;
    friend class Planner;

    /// Calls a function whose parameters after `first` are a goal's three.
    template <class Function, class... First>
    GoapResult pass(Function function, First... first) const {
        return function(first..., text_.c_str(), args_.data(), args_.size());
    }

    std::string text_;
    std::vector<GoapValue> args_;
};

/// A step of a plan, with the members of `GoapStep`.
class Step : public GoapStep {
public:
    Step(GoapHandle from, const GoapStep &step) noexcept : GoapStep(step), source_(from) {}

    bool is(Name name) const noexcept { return action == name.id; }
    /// It can be read for as long as the planner, agent or callback has this step.
    Value arg(std::uint32_t position) const {
        return detail::result<GoapValue>(goap_step_arg, source_, this, position);
    }

private:
    GoapHandle source_;
};

/// Objects and facts to plan from, with no agents.
class World : public detail::Owner, public State {
public:
    explicit World(const Domain &domain)
        : Owner(detail::result<GoapWorld>(goap_world_new, domain.handle())), State(handle()) {}

    static World snapshot(const State &of) {
        return World(detail::result<GoapWorld>(goap_world_snapshot, of.state(), of.agent()));
    }

private:
    explicit World(GoapWorld world) noexcept : Owner(world), State(world) {}
};

/// Runs one search at a time, whole or in slices.
class Planner : public detail::Owner {
public:
    explicit Planner(GoapStrategy strategy = GOAP_STRATEGY_ASTAR)
        : Owner(detail::result<GoapPlanner>(goap_planner_new, strategy)) {}

    void prepare(const State &state) {
        detail::check(goap_planner_prepare(handle(), state.state()));
    }
    void set_budget(std::uint64_t work, std::uint64_t memory = 0) {
        detail::check(goap_planner_set_budget(handle(), work, memory));
    }
    void start(const State &state, const Goal &goal) {
        detail::check(goal.pass(goap_planner_start, handle(), state.state(), state.agent()));
    }
    GoapSearch advance(std::uint64_t work) {
        return detail::result<GoapSearch>(goap_planner_advance, handle(), work);
    }
    /// Searches to the end.
    GoapSearch plan(const State &state, const Goal &goal) {
        start(state, goal);
        return advance(UINT64_MAX);
    }

    std::vector<Step> steps() const {
        const auto found = detail::list<GoapStep>(goap_planner_steps, handle());
        return detail::wrap<Step>(found, handle());
    }
    std::string describe() const { return detail::text(goap_planner_describe, handle()); }
    std::string explain() const { return detail::text(goap_planner_explain, handle()); }
    std::string why_not(Name action) const {
        return detail::text(goap_planner_why_not, handle(), action.id);
    }
};

} // namespace goap

#endif
