// The C++ header.
#include "check.h"
#include <atomic>
#include <cmath>
#include <goap.hpp>
#include <memory>
#include <thread>

namespace {

const char *const WOODS = R"(
    vars = { at = [0, 0, 0], wood = 0, mood = 'calm', marked = { set = 'tree' } }
    types.tree = { position = [0, 0, 0], rotten = false }
    objects.oak = { type = 'tree', position = [3, 4, 0] }
    functions.path = { params = ['p: position', 'q: position'], returns = 'float' }
    goals.stock_up.wants = 'wood >= 1'
    goals.visit = { params = 't: tree', wants = 'at == t.position', when = 'false' }

    [actions.walk]
    params = 't: tree'
    cost = 'path(at, t.position)'
    effects = 'at = t.position'

    [actions.chop]
    params = 't: tree'
    requires = ['at == t.position', '!t.rotten']
    effects = 'wood += 1'
    until_reported = true
)";

const goap::Fact<int> wood{"wood"};
const goap::Fact<goap::Name> mood{"mood"};
const goap::Fact<goap::Point> position{"position"};
const goap::Fact<bool> rotten{"rotten"};

// There is no way to a place with a negative x.
goap::Domain woods() {
    goap::Loader loader;
    loader.function("path", [](const goap::Call &call) -> std::optional<double> {
        const auto p = call.arg(0).as<goap::Point>(), q = call.arg(1).as<goap::Point>();
        return q.x < 0 ? std::nullopt : std::optional(std::abs(p.x - q.x) + std::abs(p.y - q.y));
    });
    return goap::Domain::parse("woods.toml", WOODS, loader);
}

template <class Body>
goap::Error thrown(const Body &body) {
    try {
        body();
    } catch (const goap::Error &error) {
        return error;
    }
    return {GOAP_RESULT_OK, "nothing was thrown"};
}

void facts_have_types() {
    const goap::World world(woods());
    const goap::Object oak = world.find_object("oak");
    world.set(wood, 7);
    world.set(mood, "cross");
    CHECK(world.get(wood) == 7 && world.get(mood) == "cross" && world.get(oak, position).y == 4);
    CHECK(world.name_of(oak) == "oak" && world.type_of(oak) == "tree");
    CHECK(thrown([&] { world.get(goap::Fact<bool>{"wood"}); }).code == GOAP_RESULT_TYPE_MISMATCH);
    world.set(goap::Fact<std::int64_t>{"wood"}, INT64_MAX);
    CHECK(thrown([&] { world.get(wood); }).code == GOAP_RESULT_INVALID_VALUE);

    for (int i = 0; i < 20; i++) {
        world.add_object("tree");
    }
    world.set_members({}, "marked", world.objects("tree"));
    const auto copy = goap::World::snapshot(world);
    world.remove_object(oak);
    CHECK(world.members({}, "marked").size() == 20 && copy.members({}, "marked").at(0) == oak);
}

void a_planner_plans_and_explains() {
    const goap::World world(woods());
    const goap::Object cut_off = world.add_object("tree", "cut_off");
    world.set(cut_off, position, {-1, 0, 0});
    goap::Planner planner;
    CHECK(planner.plan(world, "stock_up").cost == 8 &&
          planner.describe() == "walk(oak), chop(oak)");
    CHECK(planner.steps().at(1).is("chop"));
    CHECK(planner.steps().at(1).arg(0).as<goap::Object>() == world.find_object("oak"));
    CHECK(planner.plan(world, {"visit", cut_off}).status == GOAP_SEARCH_STATUS_IMPOSSIBLE);
    CHECK(has(planner.explain().c_str(), "No plan exists for visit(cut_off)"));

    const auto error = thrown([] { goap::Domain::parse("a.toml", "\ngoals.a.wants = 'b'"); });
    CHECK(error.code == GOAP_RESULT_INVALID_DOMAIN && error.line == 2 && error.column == 18);
    CHECK(error.file == "a.toml");
}

void a_function_returns_a_set() {
    goap::Loader loader;
    loader.function("in_sight", [](const goap::Call &call) {
        return call.result_set({call.find_object("bat"), call.find_object("rat")});
    });
    const char *const cave = R"(
        types.beast.scared = false
        objects = { bat.type = "beast", cat.type = "beast", rat.type = "beast" }
        functions.in_sight.returns = "set beast"
        actions.shoo = { params = "b: beast", effects = "b.scared = true" }
        goals.clear.wants = 'all(b in in_sight(): b.scared)'
    )";
    const goap::World world(goap::Domain::parse("cave.toml", cave, loader));
    goap::Planner planner;
    CHECK(planner.plan(world, "clear").cost == 2);
    CHECK(planner.describe().find("cat") == std::string::npos);
}

void a_crowd_owns_its_callbacks() {
    auto walks = std::make_shared<int>(0);
    auto crowd = std::make_optional<goap::Crowd>(woods());
    const goap::Agent ann = [&] {
        goap::Role role("woodcutter");
        role.sensor("nose", 0, [](const goap::State &own) { own.set(mood, "keen"); });
        role.on("walk", [walks](const goap::Acting &acting) {
            CHECK(acting.step().arg(0).as<goap::Object>() == acting.find_object("oak"));
            return ++*walks == 2 ? GOAP_STATUS_SUCCEEDED : GOAP_STATUS_RUNNING;
        });
        return crowd->spawn(role, "Ann");
    }();
    crowd->record(ann);
    for (int i = 0; i < 3; i++) {
        crowd->tick(1);
    }
    CHECK(has(crowd->recording().c_str(), "Ann") && ann.plan().size() == 2);
    const auto save = crowd->save();
    crowd->report(crowd->running().at(0), GOAP_STATUS_SUCCEEDED);
    crowd->tick(1);
    CHECK(*walks == 2 && ann.get(wood) == 1 && ann.get(mood) == "keen");
    CHECK(crowd->events().at(0).describe() == "chop(oak) succeeded");

    CHECK(crowd->load(save).empty() && crowd->reload(woods()).empty());
    CHECK(ann.get(wood) == 0 && ann.running_steps().at(0).is("chop"));
    ann.believe(crowd->find_object("oak"), rotten, true);
    CHECK(has(ann.why_stuck("stock_up").c_str(), "rotten"));

    CHECK(walks.use_count() == 2);
    crowd.reset();
    CHECK(walks.use_count() == 1 && thrown([&] { ann.name(); }).code == GOAP_RESULT_BAD_HANDLE);
}

void goals_are_given_and_taken() {
    goap::Loader loader;
    loader.file("doors.toml", "types.door.open = false\nobjects.gate.type = 'door'");
    loader.candidates("door", 1, 1, [](const goap::State &state, std::size_t) {
        return std::vector(3, state.find_object("gate"));
    });
    const auto domain = goap::Domain::parse("main.toml", R"(
        include = "doors.toml"
        goals = { idle.wants = "true", enter = { params = "d: door", wants = "d.open" } }
        [actions.push]
        params = "d: door"
        claims_until_released = "d"
        duration = 9
        effects = "d.open = true"
    )",
                                            loader);
    CHECK(domain.files() == std::vector<std::string>({"main.toml", "doors.toml"}));
    CHECK(domain.names(GOAP_DECLARED_GOALS).at(1) == "enter");
    goap::Crowd crowd(domain);
    const goap::Agent ann = crowd.spawn(goap::Role("idler").goal("idle"));
    const goap::Object gate = crowd.find_object("gate");
    ann.add_goal({"enter", gate});
    crowd.tick(1);
    CHECK(goap::Name(ann.info().goal) == "enter" && crowd.holders(gate).at(0).index() == 0);
    ann.remove_goal("enter(gate)");
    crowd.tick(1);
    CHECK(ann.running_steps().empty());
    ann.order({"enter", gate});
    crowd.tick(1);
    ann.interrupt(goap::Interrupt::forced);
    ann.pause();
    crowd.tick(1);
    CHECK(ann.running_steps().empty() && ann.info().is_paused == 1);
    ann.resume();
    ann.order({"enter", gate});
    crowd.tick(10);
    CHECK(crowd.holders(gate).size() == 1);
    ann.release(gate);
    crowd.tick(1);
    CHECK(crowd.holders(gate).empty());
}

void agents_observe_and_tell() {
    goap::Crowd crowd(goap::Domain::parse("yard.toml", R"(
        vars.squad = 1
        types.enemy.position = { value = [0, 0, 0], forget_after = 5 }
        objects.player = { type = "enemy", position = [8, 0, 0] }
        actions.call_out.tells = [{ fact = "player.position", to = "squad" }]
        goals.warn = { perform = "call_out", when = "false" }
    )"));
    const goap::Role role("guard");
    const goap::Agent ann = crowd.spawn(role), bob = crowd.spawn(role), cy = crowd.spawn(role);
    const goap::Object player = crowd.find_object("player");
    const auto event = [&](GoapEventKind kind) {
        const auto &events = crowd.events();
        const auto found = std::find_if(events.begin(), events.end(),
                                        [&](const goap::Event &it) { return it.kind == kind; });
        CHECK(found != events.end() && found->object == player.id && position.name == found->name);
        return *found;
    };
    crowd.tick(1);
    ann.observe(player, position);
    crowd.set(player, position, {50, 0, 0});
    crowd.tick(1);
    CHECK(event(GOAP_EVENT_KIND_LEARNED).agent == ann.agent() && !bob.belief(player, position));
    ann.tell(bob, player, position);
    CHECK(bob.belief(player, position)->value.x == 8 && bob.belief(player, position)->seen_at == 1);

    ann.order("warn");
    crowd.tick(1);
    const goap::Event heard = event(GOAP_EVENT_KIND_HEARD);
    CHECK(heard.agent == cy.agent() && heard.other == ann.agent() && heard.amount == 1);
    crowd.tick(4);
    crowd.tick(1);
    CHECK(event(GOAP_EVENT_KIND_FORGOT).time == 7 && !cy.belief(player, position));
}

void a_partner_joins_and_drops_out() {
    goap::Crowd crowd(goap::Domain::parse("door.toml", R"(
        vars.open = { value = false, shared = true }
        actions.lift = { partners = ["help"], patience = 10, duration = 9, effects = "open = true" }
        actions.help = {}
        goals.enter = { wants = "open", when = "false" }
    )"));
    const goap::Role role("porter");
    const goap::Agent ann = crowd.spawn(role), bob = crowd.spawn(role);
    std::vector<GoapEvent> log;
    const auto run = [&] {
        for (int i = 0; i < 3; i++) {
            crowd.tick(1);
            const auto &events = crowd.events();
            log.insert(log.end(), events.begin(), events.end());
        }
    };
    const auto first = [&](const goap::Agent &whose, GoapEventKind kind) {
        const auto found = std::find_if(log.begin(), log.end(), [&](const GoapEvent &it) {
            return it.agent == whose.agent() && it.kind == kind;
        });
        CHECK(found != log.end());
        return *found;
    };
    ann.order("enter");
    run();
    CHECK(goap::Name("lift") == first(ann, GOAP_EVENT_KIND_GATHERING).name);
    CHECK(first(bob, GOAP_EVENT_KIND_REQUEST_ACCEPTED).other == ann.agent());
    CHECK(ann.helpers().at(0).agent() == bob.agent() && !ann.asker());
    CHECK(bob.asker().value().agent() == ann.agent());
    crowd.remove(bob);
    run();
    CHECK(first(ann, GOAP_EVENT_KIND_STEP_ENDED).reason == GOAP_REASON_LET_DOWN);
}

void an_exception_in_a_callback_becomes_an_event() {
    goap::Role role("woodcutter");
    role.sensor("eyes", 0, [](const goap::State &) { throw std::runtime_error("blinded"); });
    role.sensor("ears", 0, [](const goap::State &) { throw 3; });
    goap::Crowd crowd(woods());
    crowd.spawn(role);
    crowd.tick(1);
    CHECK(crowd.events().at(1).describe() == "error: sensor `eyes`: blinded");
    CHECK(has(crowd.events().at(2).describe().c_str(), "not a std::exception"));
}

void a_moved_owner_frees_once() {
    goap::World first(woods()), second(woods());
    const GoapWorld replaced = second.handle();
    first.set(wood, 1);
    second = std::move(first);
    CHECK(second.get(wood) == 1 && goap_free(replaced) == GOAP_RESULT_BAD_HANDLE);
}

// Each thread has crowds of its own, and all contend for one more.
void threads_are_kept_apart() {
    const auto domain = woods();
    const goap::Role role("woodcutter");
    const goap::Crowd contended(domain);
    std::atomic<int> ticks{0};
    std::vector<std::thread> threads(4);
    for (auto &thread : threads) {
        thread = std::thread([&] {
            for (int i = 0; i < 50; i++) {
                goap::Crowd own(domain);
                const goap::Agent agent = own.spawn(role);
                own.tick(1);
                CHECK(agent.running_steps().at(0).is("chop"));
                const GoapResult result = goap_crowd_tick(contended.handle(), 1);
                CHECK(result == GOAP_RESULT_OK || result == GOAP_RESULT_BUSY);
                ticks += result == GOAP_RESULT_OK ? 1 : 0;
            }
        });
    }
    for (auto &thread : threads) {
        thread.join();
    }
    CHECK(contended.now() == ticks);
}

} // namespace

int main() try {
    facts_have_types();
    a_planner_plans_and_explains();
    a_function_returns_a_set();
    a_crowd_owns_its_callbacks();
    goals_are_given_and_taken();
    agents_observe_and_tell();
    a_partner_joins_and_drops_out();
    an_exception_in_a_callback_becomes_an_event();
    a_moved_owner_frees_once();
    threads_are_kept_apart();
    return 0;
} catch (const std::exception &error) {
    fprintf(stderr, "%s\n", error.what());
    return 1;
}
