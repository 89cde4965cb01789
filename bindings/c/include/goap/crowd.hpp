// Crowds and their events.
#ifndef GOAP_CROWD_HPP
#define GOAP_CROWD_HPP

#include "agent.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace goap {

/// An event, with the members of `GoapEvent`. Its text and arguments last until the next tick.
class Event : public GoapEvent {
public:
    Event(GoapCrowd from, const GoapEvent &event) noexcept : GoapEvent(event), crowd_(from) {}

    std::string describe() const { return detail::text(goap_event_describe, crowd_, index); }
    Value arg(std::uint32_t position) const {
        return detail::result<GoapValue>(goap_event_arg, crowd_, index, position);
    }

private:
    GoapCrowd crowd_;
};

/// Agents that share a world. As a `State`, it has that world's objects and shared facts.
class Crowd : public detail::Owner, public State {
public:
    explicit Crowd(const Domain &domain)
        : Owner(detail::result<GoapCrowd>(goap_crowd_new, domain.handle())), State(handle()) {}

    void add_role(const Role &role) { detail::check(goap_crowd_add_role(handle(), role.handle())); }
    Agent spawn(const Role &role, const char *name = nullptr) {
        return at(detail::result<GoapAgent>(goap_crowd_spawn, handle(), role.handle(), name));
    }
    void remove(const Agent &leaver) { detail::check(goap_crowd_remove(handle(), leaver.agent())); }
    /// The agent that an event or step names.
    Agent at(GoapAgent id) const noexcept { return {handle(), id}; }
    std::vector<Agent> agents() const {
        return detail::wrap<Agent>(detail::list<GoapAgent>(goap_crowd_agents, handle()), handle());
    }
    std::vector<Agent> holders(Object resource) const {
        const auto ids = detail::list<GoapAgent>(goap_crowd_holders, handle(), resource.id);
        return detail::wrap<Agent>(ids, handle());
    }

    void tick(double duration) { detail::check(goap_crowd_tick(handle(), duration)); }
    /// The latest tick's. The vector is reused by the next call.
    const std::vector<Event> &events() { return events_.refill(goap_crowd_events, handle()); }
    /// The steps under way, of all agents. The vector is reused by the next call.
    const std::vector<Step> &running() {
        return running_.refill(goap_crowd_running, handle(), GoapAgent{0});
    }
    void report(const GoapStep &step, GoapStatus status) {
        detail::check(goap_crowd_report(handle(), step.agent, step.ticket, status));
    }
    void report_outcome(const GoapStep &step, Name outcome) {
        detail::check(goap_crowd_report_outcome(handle(), step.agent, step.ticket, outcome.id));
    }

    void set_work_per_tick(std::uint64_t units) {
        detail::check(goap_crowd_set_work_per_tick(handle(), units));
    }
    void set_time_per_tick(double seconds) {
        detail::check(goap_crowd_set_time_per_tick(handle(), seconds));
    }
    void set_seed(std::uint64_t seed) { detail::check(goap_crowd_set_seed(handle(), seed)); }
    void context_changed() { detail::check(goap_crowd_context_changed(handle())); }
    GoapTickStats stats() const {
        return detail::result<GoapTickStats>(goap_crowd_stats, handle());
    }
    std::uint64_t digest() const {
        return detail::result<std::uint64_t>(goap_crowd_digest, handle());
    }

    std::vector<std::uint8_t> save() const {
        const std::uint8_t *bytes = nullptr;
        const auto length = detail::result<std::size_t>(goap_crowd_save, handle(), &bytes);
        return {bytes, bytes + length};
    }
    /// Gives a line for each thing that was left out. So does `reload`.
    std::string load(const std::vector<std::uint8_t> &bytes) {
        return detail::text(goap_crowd_load, handle(), bytes.data(), bytes.size());
    }
    std::string reload(const Domain &domain) {
        return detail::text(goap_crowd_reload, handle(), domain.handle());
    }

    void record() { detail::check(goap_crowd_record(handle(), 0)); }
    void record(const Agent &one) { detail::check(goap_crowd_record(handle(), one.agent())); }
    std::string recording() const { return detail::text(goap_crowd_recording, handle()); }
    void stop_recording() { detail::check(goap_crowd_stop_recording(handle())); }

private:
    template <class Wrapper, class T>
    struct Buffer {
        template <class Function, class... Args>
        const std::vector<Wrapper> &refill(Function list, GoapCrowd crowd, Args... args) {
            detail::fill(plain, list, crowd, args...);
            wrapped.clear();
            for (const T &item : plain) {
                wrapped.emplace_back(crowd, item);
            }
            return wrapped;
        }

        std::vector<T> plain;
        std::vector<Wrapper> wrapped;
    };

    Buffer<Event, GoapEvent> events_;
    Buffer<Step, GoapStep> running_;
};

} // namespace goap

#endif
