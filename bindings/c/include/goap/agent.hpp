// One agent of a crowd.
#ifndef GOAP_AGENT_HPP
#define GOAP_AGENT_HPP

#include "role.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace goap {

/// When an interrupt ends the running step.
enum class Interrupt : std::uint32_t {
    /// As soon as the step allows it.
    immediate = GOAP_COMMAND_INTERRUPT_IMMEDIATE,
    /// When the step has ended by itself.
    deferred = GOAP_COMMAND_INTERRUPT_DEFERRED,
    /// At once, whatever the step says.
    forced = GOAP_COMMAND_INTERRUPT_FORCED,
};

/// One agent of a crowd. It is two numbers, so copy it freely.
class Agent : public State {
public:
    Agent(GoapCrowd crowd, GoapAgent id) noexcept : State(crowd, id) {}

    /// A small number that no other agent of its crowd has.
    std::uint32_t index() const noexcept { return static_cast<std::uint32_t>(agent()); }
    std::string name() const { return detail::text(goap_agent_name, state(), agent()); }
    GoapAgentInfo info() const {
        return detail::result<GoapAgentInfo>(goap_agent_info, state(), agent());
    }
    std::vector<Step> plan() const { return steps(goap_agent_plan); }
    std::vector<Step> running_steps() const { return steps(goap_crowd_running); }

    std::vector<Agent> helpers() const {
        const auto ids = detail::list<GoapAgent>(goap_agent_helpers, state(), agent());
        return detail::wrap<Agent>(ids, state());
    }
    std::optional<Agent> asker() const {
        const auto id = detail::result<GoapAgent>(goap_agent_asker, state(), agent());
        return id == 0 ? std::nullopt : std::optional(Agent(state(), id));
    }

    void pause() const { command(GOAP_COMMAND_PAUSE); }
    void resume() const { command(GOAP_COMMAND_RESUME); }
    void replan() const { command(GOAP_COMMAND_REPLAN); }
    void interrupt(Interrupt when = Interrupt::immediate) const {
        command(static_cast<std::uint32_t>(when));
    }
    void cancel_order() const { command(GOAP_COMMAND_CANCEL_ORDER); }
    void context_changed() const { command(GOAP_COMMAND_CONTEXT_CHANGED); }
    void end_rivals_turn() const { command(GOAP_COMMAND_END_RIVALS_TURN); }

    void order(const Goal &goal) const {
        detail::check(goal.pass(goap_agent_order, state(), agent()));
    }
    void add_goal(const Goal &goal) const {
        detail::check(goal.pass(goap_agent_add_goal, state(), agent()));
    }
    void remove_goal(const Goal &goal) const {
        detail::check(goal.pass(goap_agent_remove_goal, state(), agent()));
    }
    void set_role(const Role &role) const {
        detail::check(goap_agent_set_role(state(), agent(), role.handle()));
    }
    void set_cost_multiplier(Name action, double multiplier) const {
        detail::check(goap_agent_set_cost_multiplier(state(), agent(), action.id, multiplier));
    }
    void release(Object resource) const {
        detail::check(goap_agent_release(state(), agent(), resource.id));
    }

    template <class T>
    void tell(const Agent &hearer, Object object, Fact<T> fact) const {
        detail::check(goap_tell(state(), agent(), hearer.agent(), object.id, fact.name.id));
    }

    std::string why_this_goal() const {
        return detail::text(goap_agent_why_this_goal, state(), agent());
    }
    std::string why_stuck(const Goal &goal) const {
        const char *text = "";
        auto ask = [&](auto... args) { return goap_agent_why_stuck(args..., &text); };
        detail::check(goal.pass(ask, state(), agent()));
        return text;
    }

private:
    void command(std::uint32_t what) const {
        detail::check(goap_agent_command(state(), agent(), what));
    }

    template <class Function>
    std::vector<Step> steps(Function list) const {
        const auto found = detail::list<GoapStep>(list, state(), agent());
        return detail::wrap<Step>(found, state());
    }
};

} // namespace goap

#endif
