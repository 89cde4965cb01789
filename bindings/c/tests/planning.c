// Domains, facts, objects and planners.
#include "check.h"
#include <math.h>

static const char WORKSHOP[] =
    "[vars]\n"
    "armed = true\n"
    "ammo = { value = 3, min = 0, max = 30 }\n"
    "heat = 1.5\n"
    "stance = { value = 'stand', one_of = ['stand', 'crouch'] }\n"
    "spot = [1, 2, 3]\n"
    "at = { ref = 'machine' }\n"
    "seen = { set = 'machine' }\n"
    "[types.machine]\n"
    "fixed = false\n"
    "[objects]\n"
    "pump = { type = 'machine' }\n"
    "[actions]\n"
    "holster = { effects = 'armed = false', requires = 'ammo > 0' }\n"
    "go_to = { params = 'm: machine', effects = 'at = m', requires = '!armed' }\n"
    "fix = { params = 'm: machine', requires = 'at == m', effects = 'm.fixed = true', cost = 3 }\n"
    "replace = { params = 'm: machine', effects = 'm.fixed = true', cost = 9, "
    "requires = 'ammo > 1' }\n"
    "[goals]\n"
    "repair = { params = 'm: machine', wants = 'm.fixed' }\n";

static GoapWorld world_of(GoapLoader loader, const char *text) {
    GoapDomain domain = parse_with(loader, text);
    GoapWorld world = 0;
    OK(goap_world_new(domain, &world));
    OK(goap_free(domain));
    return world;
}

static GoapSearch solve(GoapPlanner planner, GoapWorld world, const char *goal) {
    GoapSearch search;
    OK(goap_planner_start(planner, world, 0, goal, NULL, 0));
    OK(goap_planner_advance(planner, UINT64_MAX, &search));
    return search;
}

static void every_kind_of_value_goes_in_and_out(void) {
    GoapWorld world = world_of(0, WORKSHOP), copy = 0;
    GoapObject pump = find(world, "pump"), members[2] = {0};
    size_t count = 0;
    CHECK(get(world, 0, 0, "armed").kind == GOAP_KIND_BOOL);
    CHECK(get(world, 0, 0, "at").data.object == 0);
    OK(goap_world_snapshot(world, 0, &copy));

    OK(goap_set(world, 0, 0, N("ammo"), GOAP_INT(99)));
    OK(goap_set(world, 0, 0, N("heat"), GOAP_INT(2)));
    OK(goap_set(world, 0, 0, N("stance"), GOAP_SYMBOL(N("crouch"))));
    OK(goap_set(world, 0, 0, N("spot"), GOAP_POSITION(4, 5, 6)));
    OK(goap_set(world, 0, 0, N("at"), GOAP_OBJECT(pump)));
    OK(goap_set_from_text(world, 0, "pump.fixed = true"));
    OK(goap_set_members(world, 0, 0, N("seen"), &pump, 1));
    OK(goap_set_now(world, 12));

    CHECK(get(world, 0, 0, "ammo").data.integer == 30);
    CHECK(get(world, 0, 0, "heat").data.number == 2);
    CHECK(strcmp(goap_name_text(get(world, 0, 0, "stance").data.symbol), "crouch") == 0);
    GoapPoint spot = get(world, 0, 0, "spot").data.position;
    CHECK(spot.x == 4 && spot.y == 5 && spot.z == 6);
    CHECK(get(world, 0, 0, "at").data.object == pump);
    CHECK(get(world, 0, pump, "fixed").data.integer == 1);
    CHECK(get(copy, 0, pump, "fixed").data.integer == 0);
    CHECK(get(world, 0, 0, "seen").data.integer == 1);
    OK(goap_get_members(world, 0, 0, N("seen"), members, 2, &count));
    CHECK(count == 1 && members[0] == pump && members[1] == 0);
    double now = 0;
    OK(goap_now(world, &now));
    CHECK(now == 12);

    // Seven variables, and the pump's `exists` and `fixed`.
    GoapFact facts[9];
    OK(goap_facts(world, 0, facts, 9, &count));
    CHECK(count == 9 && facts[1].name == N("ammo") && facts[1].value.data.integer == 30);
    CHECK(facts[8].object == pump && facts[8].name == N("fixed"));
    OK(goap_free(world));
    OK(goap_free(copy));
}

static void objects_come_and_go(void) {
    GoapWorld world = world_of(0, WORKSHOP), other = world_of(0, WORKSHOP);
    GoapObject first = 0, second = 0, listed[2] = {0};
    GoapName type = 0;
    GoapValue value;
    const char *name = NULL;
    size_t count = 0;
    OK(goap_object_add(world, N("machine"), NULL, &first));
    OK(goap_object_name(world, first, &name));
    CHECK(has(name, "machine#") && find(world, name) == first);
    OK(goap_object_type(world, first, &type));
    CHECK(type == N("machine"));
    OK(goap_objects(world, type, listed, 1, &count));
    CHECK(count == 2 && listed[0] == find(world, "pump") && listed[1] == 0);

    OK(goap_set(world, 0, 0, N("at"), GOAP_OBJECT(first)));
    OK(goap_object_remove(world, first));
    CHECK(get(world, 0, 0, "at").data.object == 0);
    OK(goap_object_add(world, type, "Schöpfrad", &second));
    CHECK((uint32_t)second == (uint32_t)first);
    FAILS(goap_get(world, 0, first, N("fixed"), &value), NO_SUCH_OBJECT, "removed");
    FAILS(goap_get(other, 0, listed[0], N("fixed"), &value), NO_SUCH_OBJECT, "another domain");
    FAILS(goap_object_add(world, type, "Schöpfrad", &second), INVALID_VALUE, "taken");
    OK(goap_free(world));
    OK(goap_free(other));
}

static void a_plan_is_found_in_slices_and_explained(void) {
    GoapWorld world = world_of(0, WORKSHOP);
    GoapObject pump = find(world, "pump");
    GoapPlanner planner = 0;
    GoapSearch search = {0};
    GoapStep steps[3];
    GoapValue arg;
    const char *text = NULL;
    size_t count = 0, slices = 0;
    OK(goap_planner_new(GOAP_STRATEGY_ASTAR, &planner));
    OK(goap_planner_start(planner, world, 0, "repair", GOAP_OBJECT(pump), 1));
    OK(goap_set_from_text(world, 0, "ammo=0"));
    for (; search.status == GOAP_SEARCH_STATUS_RUNNING; slices++) {
        FAILS(goap_planner_explain(planner, &text), NOT_ALLOWED, "not finished");
        OK(goap_planner_advance(planner, 1, &search));
    }
    CHECK(slices > 1 && search.status == GOAP_SEARCH_STATUS_FOUND);
    CHECK(search.cost == 5 && search.success_chance == 1 && search.work > 0);
    OK(goap_planner_steps(planner, steps, 3, &count));
    CHECK(count == 3 && steps[0].action == N("holster") && steps[2].arg_count == 1);
    OK(goap_step_arg(planner, &steps[2], 0, &arg));
    CHECK(arg.kind == GOAP_KIND_OBJECT && arg.data.object == pump);
    FAILS(goap_step_arg(planner, &steps[2], 1, &arg), BAD_ARGUMENT, "`fix` has no argument 1");
    OK(goap_planner_describe(planner, &text));
    CHECK(strcmp(text, "holster, go_to(pump), fix(pump)") == 0);
    OK(goap_planner_explain(planner, &text));
    CHECK(has(text, "pump.fixed"));
    OK(goap_planner_why_not(planner, N("replace"), &text));
    CHECK(has(text, "dearer by 4"));

    // This search sees the change that the last one did not.
    OK(goap_planner_prepare(planner, world));
    search = solve(planner, world, "repair(pump)");
    CHECK(search.status == GOAP_SEARCH_STATUS_IMPOSSIBLE && isinf(search.cost));
    FAILS(goap_planner_steps(planner, steps, 3, &count), NOT_ALLOWED, "no plan");
    OK(goap_planner_explain(planner, &text));
    CHECK(has(text, "ammo > 0"));

    OK(goap_free(planner));
    OK(goap_planner_new(GOAP_STRATEGY_GREEDY, &planner));
    OK(goap_planner_set_budget(planner, 1, 0));
    OK(goap_set_from_text(world, 0, "ammo=3"));
    CHECK(solve(planner, world, "repair(pump)").status == GOAP_SEARCH_STATUS_GAVE_UP);
    OK(goap_free(planner));
    OK(goap_free(world));
}

static void chance_and_rivals_have_their_strategies(void) {
    GoapWorld dice = world_of(0, "vars.hit = false\n"
                                 "actions.throw.outcomes.six = { chance = 0.25, effects = "
                                 "'hit = true' }\n"
                                 "goals.score.wants = 'hit'\n");
    GoapWorld race = world_of(0, "vars = { ours = 0, theirs = 0 }\n"
                                 "actions.run.effects = 'ours += 1'\n"
                                 "actions.chase.effects = 'theirs += 1'\n"
                                 "action_sets.rival = ['chase']\n"
                                 "[goals.win]\n"
                                 "wants = 'ours >= 3'\n"
                                 "against = { actions = 'rival', wants = 'theirs >= 2' }\n");
    GoapPlanner plain = 0, expected = 0, minimax = 0;
    const char *text = NULL;
    OK(goap_planner_new(GOAP_STRATEGY_ASTAR, &plain));
    OK(goap_planner_new(GOAP_STRATEGY_EXPECTED, &expected));
    OK(goap_planner_new(GOAP_STRATEGY_MINIMAX, &minimax));
    CHECK(solve(plain, dice, "score").status == GOAP_SEARCH_STATUS_UNSUPPORTED);
    CHECK(fabs(solve(expected, dice, "score").cost - 4) < 1e-3);
    OK(goap_planner_explain(expected, &text));
    CHECK(has(text, "25% six"));
    CHECK(solve(minimax, race, "win").verdict == GOAP_VERDICT_LOSS);
    CHECK(!(goap_free(plain) || goap_free(expected) || goap_free(minimax)));
    CHECK(!(goap_free(dice) || goap_free(race)));
}

static void a_domain_lists_its_names_and_is_checked(void) {
    GoapDomain domain = parse_with(0, "vars.ammo = { value = 0, max = 30 }\n"
                                      "types.log = {}\n"
                                      "actions.chop = { params = 'l: new log' }\n"
                                      "actions.fire.requires = 'ammo > 40'\n");
    GoapName names[2];
    const char *text = NULL;
    size_t count = 0;
    OK(goap_domain_names(domain, GOAP_DECLARED_ACTIONS, names, 2, &count));
    CHECK(count == 2 && names[0] == N("chop") && names[1] == N("fire"));
    OK(goap_domain_names(domain, GOAP_DECLARED_TYPES, names, 2, &count));
    CHECK(count == 1 && names[0] == N("log"));
    OK(goap_domain_names(domain, GOAP_DECLARED_GOALS, NULL, 0, &count));
    CHECK(count == 0);
    OK(goap_domain_check(domain, &text));
    CHECK(has(text, "error: ") && has(text, "fire"));
    OK(goap_free(domain));
}

// A road is as long as its toll says. A toll of 0 closes it, and a negative one is the game's bug.
static uint32_t length(void *user, GoapScope scope, const GoapValue *args, size_t count,
                       GoapValue *result) {
    GoapObject roads[2];
    (void)user;
    CHECK(count == 2 && args[1].kind == GOAP_KIND_SET);
    OK(goap_call_arg_members(scope, 1, roads, 2, &count));
    CHECK(count == 1 && roads[0] == find(scope, "high"));
    FAILS(goap_set(scope, 0, 0, N("there"), GOAP_BOOL(1)), NOT_ALLOWED, "cannot change");
    FAILS(goap_get(scope, 0, 0, N("there"), result), NOT_ALLOWED, "there");
    GoapValue toll = get(scope, 0, args[0].data.object, "toll");
    if (toll.data.integer > 0) {
        *result = toll;
    }
    return toll.data.integer < 0 ? goap_fail("the map is torn") : 0;
}

static void the_game_supplies_functions_and_included_files(void) {
    const char *roads = "types.road.toll = 1\n"
                        "objects.high = { type = 'road', toll = 5 }\n"
                        "objects.low = { type = 'road', toll = 7 }\n";
    const char *trip = "include = ['maps/roads.toml']\n"
                       "vars = { there = false, known = { set = 'road', value = ['high'] } }\n"
                       "[functions.length]\n"
                       "params = ['r: road', 'known: set road']\n"
                       "returns = 'float'\n"
                       "reads = ['road.toll']\n"
                       "[actions.drive]\n"
                       "params = 'r: road'\n"
                       "cost = 'length(r, known)'\n"
                       "effects = 'there = true'\n"
                       "[goals.arrive]\n"
                       "wants = 'there'\n";
    GoapHandle loader = 0, domain = 0, planner = 0;
    GoapSearch search;
    const char *files = NULL;
    OK(goap_loader_new(&loader));
    FAILS(goap_domain_parse(loader, "trip.toml", trip, strlen(trip), &domain), INVALID_DOMAIN,
          "maps/roads.toml");
    OK(goap_loader_add_file(loader, "maps/roads.toml", roads, strlen(roads)));
    FAILS(goap_domain_parse(loader, "trip.toml", trip, strlen(trip), &domain), UNKNOWN_NAME,
          "length");
    OK(goap_loader_allow_missing_functions(loader));
    domain = parse_with(loader, trip);
    OK(goap_domain_files(domain, &files));
    CHECK(has(files, "test.toml\n") && has(files, "maps/roads.toml\n"));
    OK(goap_free(domain));
    OK(goap_loader_add_function(loader, N("length"), length, NULL, NULL));
    OK(goap_loader_add_function(loader, N("not_in_this_level"), length, NULL, NULL));

    GoapWorld world = world_of(loader, trip);
    OK(goap_free(loader));
    OK(goap_planner_new(GOAP_STRATEGY_ASTAR, &planner));
    CHECK(solve(planner, world, "arrive").cost == 5);
    OK(goap_set_from_text(world, 0, "high.toll=0"));
    CHECK(solve(planner, world, "arrive").cost == 7);
    OK(goap_set_from_text(world, 0, "high.toll=-1"));
    OK(goap_planner_start(planner, world, 0, "arrive", NULL, 0));
    FAILS(goap_planner_advance(planner, UINT64_MAX, &search), CALLBACK_FAILED, "the map is torn");
    CHECK(!(goap_free(planner) || goap_free(world)));
}

int main(void) {
    CHECK(goap_interface_version() == GOAP_INTERFACE_VERSION);
    every_kind_of_value_goes_in_and_out();
    objects_come_and_go();
    a_plan_is_found_in_slices_and_explained();
    chance_and_rivals_have_their_strategies();
    a_domain_lists_its_names_and_is_checked();
    the_game_supplies_functions_and_included_files();
    return 0;
}
