// Roles, with their sensors and actions.
#ifndef GOAP_ROLE_HPP
#define GOAP_ROLE_HPP

#include "planner.hpp"

#include <functional>
#include <string>
#include <utility>

namespace goap {

/// What a behaviour is given: the agent's facts, and its step.
class Acting : public State {
public:
    Acting(GoapScope scope, GoapActing &acting) noexcept
        : State(scope, acting.step.agent), acting_(acting) {}

    Step step() const noexcept { return {state(), acting_.step}; }
    GoapPhase phase() const noexcept { return acting_.phase; }
    GoapReason reason() const noexcept { return acting_.reason; }
    double delta() const noexcept { return acting_.delta; }
    void set_outcome(Name outcome) const noexcept { acting_.step.outcome = outcome.id; }

private:
    GoapActing &acting_;
};

/// The goals, sensors, behaviours and settings of one kind of agent.
class Role : public detail::Owner {
public:
    using Sensor = std::function<void(const State &)>;
    using Behavior = std::function<GoapStatus(const Acting &)>;

    explicit Role(const std::string &name)
        : Owner(detail::result<GoapRole>(goap_role_new, name.c_str())) {}

    Role &goal(Name name) { return done(goap_role_add_goal(handle(), name.id)); }
    Role &action_set(Name name) { return done(goap_role_set_action_set(handle(), name.id)); }
    Role &strategy(GoapStrategy to) { return done(goap_role_set_strategy(handle(), to)); }
    Role &set(GoapSetting setting, double to) { return done(goap_role_set(handle(), setting, to)); }

    Role &sensor(const std::string &name, double interval, Sensor code) {
        auto call = [](void *user, GoapScope scope, GoapAgent agent) {
            return detail::guard([&] { (*static_cast<Sensor *>(user))(State(scope, agent)); });
        };
        return done(goap_role_add_sensor(handle(), name.c_str(), interval, call,
                                         new Sensor(std::move(code)), detail::release<Sensor>));
    }

    /// Performs an action with code that is called at a step's start, each tick, and at its end.
    Role &behavior(Name action, Behavior code) {
        auto call = [](void *user, GoapScope scope, GoapActing *acting) {
            return detail::guard(
                [&] { acting->status = (*static_cast<Behavior *>(user))(Acting(scope, *acting)); });
        };
        return done(goap_role_set_behavior(handle(), action.id, call, new Behavior(std::move(code)),
                                           detail::release<Behavior>));
    }

    /// Performs an action with code that is called each tick until it says that the step is over.
    Role &on(Name action, Behavior update) {
        return behavior(action, [code = std::move(update)](const Acting &acting) {
            return acting.phase() == GOAP_PHASE_UPDATE ? code(acting) : GOAP_STATUS_RUNNING;
        });
    }

private:
    Role &done(GoapResult result) {
        detail::check(result);
        return *this;
    }
};

} // namespace goap

#endif
