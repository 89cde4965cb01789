// Roles, crowds, agents, events, saves and recordings.
#include "check.h"
#include <math.h>

#define GUARD_POST                                                                                 \
    "vars = { alert = false, armed = false, safe = false, at = { ref = 'post' }, hits = 0 }\n"     \
    "types.post.locked = false\n"                                                                  \
    "objects = { gate = { type = 'post' }, tower = { type = 'post' } }\n"                          \
    "actions.draw = { duration = 1, effects = 'armed = true' }\n"                                  \
    "actions.go = { params = 'p: post', claims = 'p', until_reported = true, "                     \
    "effects = 'at = p', outcomes.trip = { chance = 0, effects = 'hits += 1' } }\n"                \
    "action_sets.unarmed = ['go']\n"                                                               \
    "goals.defend = { when = 'alert', wants = 'safe', utility = 3 }\n"                             \
    "goals.man = { params = 'p: post', wants = 'at == p', when = 'false' }\n"
#define FIRE                                                                                       \
    "actions.fire = { requires = 'armed', duration = 2, effects = 'safe = true', "                 \
    "outcomes.graze = { chance = 0, effects = 'hits += 10' } }\n"

typedef struct {
    GoapCrowd crowd;
    GoapRole role;
    GoapAgent guard;
    bool intruder;
    int starts, updates, ends, releases;
    GoapReason reason;
} Game;

static void begin(Game *game, GoapLoader loader, const char *text) {
    GoapDomain domain = parse_with(loader, text);
    OK(goap_crowd_new(domain, &game->crowd));
    OK(goap_role_new("guard", &game->role));
    OK(goap_free(domain));
}

static void spawn(Game *game) {
    OK(goap_crowd_spawn(game->crowd, game->role, "Ann", &game->guard));
}

static void end(const Game *game) { CHECK(!(goap_free(game->role) || goap_free(game->crowd))); }

// The latest tick's last event of a kind.
static GoapEvent event(const Game *game, GoapEventKind kind) {
    GoapEvent events[32], found = {0};
    size_t count = 0;
    OK(goap_crowd_events(game->crowd, events, 32, &count));
    CHECK(count <= 32);
    for (size_t i = 0; i < count; i++) {
        found = events[i].kind == kind ? events[i] : found;
    }
    CHECK(found.kind == kind);
    return found;
}

static GoapStep running(const Game *game) {
    GoapStep step;
    size_t count = 0;
    OK(goap_crowd_running(game->crowd, game->guard, &step, 1, &count));
    CHECK(count == 1);
    return step;
}

static GoapAgentInfo info(const Game *game) {
    GoapAgentInfo result;
    OK(goap_agent_info(game->crowd, game->guard, &result));
    return result;
}

static uint32_t eyes(void *user, GoapScope scope, GoapAgent agent) {
    const Game *game = user;
    CHECK(agent == game->guard);
    OK(goap_believe(scope, 0, find(scope, "gate"), N("locked"), GOAP_BOOL(game->intruder)));
    return goap_set(scope, agent, 0, N("alert"), GOAP_BOOL(game->intruder));
}

static uint32_t fire(void *user, GoapScope scope, GoapActing *acting) {
    Game *game = user;
    CHECK(acting->step.action == N("fire") && acting->step.agent == game->guard);
    if (acting->phase == GOAP_PHASE_START) {
        game->starts++;
    } else if (acting->phase == GOAP_PHASE_UPDATE && ++game->updates == 3) {
        CHECK(acting->delta == 1 && get(scope, 0, 0, "armed").data.integer);
        acting->step.outcome = N("graze");
        acting->status = GOAP_STATUS_SUCCEEDED;
    } else if (acting->phase == GOAP_PHASE_END) {
        game->ends++;
        game->reason = acting->reason;
    }
    return 0;
}

static void release(void *user) { ((Game *)user)->releases++; }

static void a_guard_senses_plans_and_acts(void) {
    Game game = {0};
    GoapTickStats stats;
    GoapStep plan[2];
    const char *text = NULL;
    size_t count = 0;
    begin(&game, 0, GUARD_POST FIRE);
    OK(goap_role_add_sensor(game.role, "eyes", 0, eyes, &game, release));
    OK(goap_role_set_behavior(game.role, N("fire"), fire, &game, release));
    OK(goap_role_set(game.role, GOAP_SETTING_PREPARE, 1));
    OK(goap_crowd_record(game.crowd, 0));
    spawn(&game);
    OK(goap_crowd_tick(game.crowd, 1));
    CHECK(event(&game, GOAP_EVENT_KIND_JOINED).agent == game.guard && info(&game).goal == 0);

    game.intruder = true;
    OK(goap_crowd_tick(game.crowd, 0.5));
    GoapEvent chosen = event(&game, GOAP_EVENT_KIND_GOAL_STARTED);
    CHECK(chosen.name == N("defend") && chosen.amount == 3 && chosen.time == 1);
    CHECK(event(&game, GOAP_EVENT_KIND_PLAN_STARTED).amount == 2);
    CHECK(event(&game, GOAP_EVENT_KIND_SEARCHED).reason == GOAP_REASON_SUCCEEDED);
    OK(goap_event_describe(game.crowd, event(&game, GOAP_EVENT_KIND_STEP_STARTED).index, &text));
    CHECK(strcmp(text, "draw started") == 0);
    CHECK(running(&game).elapsed == 0.5 && running(&game).duration == 1);
    CHECK(info(&game).goal == N("defend") && info(&game).role == N("guard"));
    OK(goap_crowd_stats(game.crowd, &stats));
    CHECK(stats.searches == 1 && stats.pending == 0);
    OK(goap_agent_plan(game.crowd, game.guard, plan, 2, &count));
    CHECK(count == 2 && plan[1].action == N("fire") && plan[1].index == 1);
    OK(goap_agent_why_this_goal(game.crowd, game.guard, &text));
    CHECK(has(text, "The goal is defend"));

    GoapObject gate = find(game.crowd, "gate");
    CHECK(get(game.crowd, game.guard, gate, "locked").data.integer == 1);
    CHECK(get(game.crowd, 0, gate, "locked").data.integer == 0);
    OK(goap_forget(game.crowd, game.guard, gate, N("locked")));
    CHECK(get(game.crowd, game.guard, gate, "locked").data.integer == 0);

    for (int i = 0; i < 3; i++) {
        OK(goap_crowd_tick(game.crowd, 1));
    }
    CHECK(game.starts == 1 && game.ends == 1 && game.reason == GOAP_REASON_SUCCEEDED);
    CHECK(event(&game, GOAP_EVENT_KIND_STEP_ENDED).outcome == N("graze"));
    CHECK(get(game.crowd, game.guard, 0, "hits").data.integer == 10);
    OK(goap_crowd_recording(game.crowd, &text));
    CHECK(has(text, "Ann") && has(text, "defend"));
    OK(goap_crowd_stop_recording(game.crowd));
    FAILS(goap_crowd_recording(game.crowd, &text), NOT_ALLOWED, "not being recorded");

    OK(goap_free(game.role));
    CHECK(game.releases == 0);
    OK(goap_free(game.crowd));
    CHECK(game.releases == 2);
}

static void an_ordered_step_is_polled_and_reported(void) {
    Game game = {0};
    GoapAgent holder = 0;
    GoapValue arg;
    size_t count = 0;
    begin(&game, 0, GUARD_POST FIRE);
    spawn(&game);
    GoapObject tower = find(game.crowd, "tower");
    OK(goap_agent_order(game.crowd, game.guard, "man(tower)", NULL, 0));
    OK(goap_crowd_tick(game.crowd, 9));
    GoapStep first = running(&game);
    CHECK(info(&game).ordered == N("man") && event(&game, GOAP_EVENT_KIND_CLAIMED).object == tower);
    CHECK(event(&game, GOAP_EVENT_KIND_STEP_STARTED).ticket == first.ticket);
    OK(goap_step_arg(game.crowd, &first, 0, &arg));
    CHECK(arg.data.object == tower);
    OK(goap_event_arg(game.crowd, event(&game, GOAP_EVENT_KIND_GOAL_STARTED).index, 0, &arg));
    CHECK(arg.data.object == tower);
    OK(goap_crowd_holders(game.crowd, tower, &holder, 1, &count));
    CHECK(count == 1 && holder == game.guard);

    OK(goap_crowd_report(game.crowd, game.guard, first.ticket, GOAP_STATUS_FAILED));
    OK(goap_crowd_tick(game.crowd, 1));
    CHECK(event(&game, GOAP_EVENT_KIND_STEP_ENDED).reason == GOAP_REASON_FAILED);
    OK(goap_crowd_tick(game.crowd, 1));
    GoapStep second = running(&game);
    FAILS(goap_step_arg(game.crowd, &first, 0, &arg), NOT_ALLOWED, "has ended");
    OK(goap_crowd_report(game.crowd, game.guard, first.ticket, GOAP_STATUS_SUCCEEDED));
    OK(goap_crowd_tick(game.crowd, 1));
    CHECK(running(&game).ticket == second.ticket);

    FAILS(goap_crowd_report_outcome(game.crowd, game.guard, second.ticket, N("fly")), UNKNOWN_NAME,
          "fly");
    OK(goap_crowd_report_outcome(game.crowd, game.guard, second.ticket, N("trip")));
    OK(goap_crowd_tick(game.crowd, 1));
    CHECK(event(&game, GOAP_EVENT_KIND_ORDER_ENDED).reason == GOAP_REASON_SUCCEEDED);
    CHECK(get(game.crowd, game.guard, 0, "hits").data.integer == 1);
    end(&game);
}

static void the_game_steers_one_agent(void) {
    Game game = {0};
    GoapRole civilian = 0;
    const char *text = NULL;
    begin(&game, 0, GUARD_POST FIRE);
    spawn(&game);
    OK(goap_set_from_text(game.crowd, game.guard, "alert=true"));
    OK(goap_crowd_set_work_per_tick(game.crowd, 0));
    OK(goap_crowd_tick(game.crowd, 0.25));
    CHECK(info(&game).is_planning);
    OK(goap_crowd_set_time_per_tick(game.crowd, 60));
    OK(goap_crowd_tick(game.crowd, 0.25));
    OK(goap_agent_command(game.crowd, game.guard, GOAP_COMMAND_PAUSE));
    OK(goap_crowd_tick(game.crowd, 5));
    CHECK(info(&game).is_paused && running(&game).elapsed == 0.25);

    OK(goap_agent_command(game.crowd, game.guard, GOAP_COMMAND_RESUME));
    OK(goap_agent_command(game.crowd, game.guard, GOAP_COMMAND_INTERRUPT_FORCED));
    OK(goap_agent_set_cost_multiplier(game.crowd, game.guard, N("draw"), 4));
    OK(goap_crowd_tick(game.crowd, 0.25));
    CHECK(event(&game, GOAP_EVENT_KIND_STEP_ENDED).cause == GOAP_CAUSE_FORCED);
    CHECK(event(&game, GOAP_EVENT_KIND_PLAN_STARTED).amount == 5);
    OK(goap_agent_set_cost_multiplier(game.crowd, game.guard, N("fire"), INFINITY));
    OK(goap_agent_why_stuck(game.crowd, game.guard, "defend", NULL, 0, &text));
    CHECK(has(text, "fire gives it, but is not among this agent's actions"));

    OK(goap_role_new("civilian", &civilian));
    OK(goap_role_set_action_set(civilian, N("unarmed")));
    OK(goap_agent_set_role(game.crowd, game.guard, civilian));
    OK(goap_free(civilian));
    OK(goap_crowd_tick(game.crowd, 0.25));
    CHECK(info(&game).role == N("civilian") && info(&game).goal == 0);

    OK(goap_crowd_remove(game.crowd, game.guard));
    OK(goap_crowd_tick(game.crowd, 1));
    GoapAgent former = event(&game, GOAP_EVENT_KIND_LEFT).agent;
    spawn(&game);
    CHECK((uint32_t)former == (uint32_t)game.guard);
    FAILS(goap_agent_name(game.crowd, former, &text), NO_SUCH_AGENT, "has left");
    end(&game);
}

static void a_save_goes_on_and_a_damaged_one_changes_nothing(void) {
    Game game = {0}, later = {0};
    const uint8_t *bytes = NULL;
    const char *text = NULL;
    size_t length = 0;
    begin(&game, 0, GUARD_POST FIRE);
    begin(&later, 0, GUARD_POST FIRE);
    spawn(&game);
    OK(goap_set_from_text(game.crowd, game.guard, "alert=true"));
    OK(goap_crowd_tick(game.crowd, 1.5));
    OK(goap_crowd_save(game.crowd, &bytes, &length));
    uint8_t *save = malloc(length);
    CHECK(save != NULL);
    memcpy(save, bytes, length);

    OK(goap_crowd_add_role(later.crowd, later.role));
    OK(goap_crowd_load(later.crowd, save, length, &text));
    CHECK(*text == 0);
    OK(goap_crowd_agents(later.crowd, &later.guard, 1, &(size_t){0}));
    CHECK(later.guard == game.guard);
    OK(goap_agent_name(later.crowd, later.guard, &text));
    CHECK(strcmp(text, "Ann") == 0);

    for (size_t i = 0; i < length; i += 7) {
        CHECK(goap_crowd_load(later.crowd, save, i, &text) == GOAP_RESULT_INVALID_SAVE);
        save[i] ^= 0x10;
        CHECK(goap_crowd_load(later.crowd, save, length, &text) == GOAP_RESULT_INVALID_SAVE);
        save[i] ^= 0x10;
    }
    CHECK(running(&later).action == N("fire") && running(&later).elapsed == 0.5);
    free(save);
    end(&game);
    end(&later);
}

static void a_save_keeps_the_allowance(void) {
    Game game = {0};
    const uint8_t *save = NULL;
    const char *report = NULL;
    size_t length = 0;
    begin(&game, 0, GUARD_POST FIRE);
    spawn(&game);
    OK(goap_set_from_text(game.crowd, game.guard, "alert=true"));
    OK(goap_crowd_set_work_per_tick(game.crowd, 0));
    OK(goap_crowd_set_time_per_tick(game.crowd, 60));
    OK(goap_crowd_save(game.crowd, &save, &length));
    // With no work allowed, only the saved time lets the search run.
    OK(goap_crowd_set_work_per_tick(game.crowd, 0));
    OK(goap_crowd_load(game.crowd, save, length, &report));
    OK(goap_crowd_tick(game.crowd, 0.5));
    CHECK(running(&game).action == N("draw"));
    end(&game);
}

// Only Bob has food, so asking him costs 1 + 8 where shopping and cooking would cost 30.
static void a_goal_is_delegated(void) {
    Game game = {0};
    GoapAgent bob = 0, helper = 0, asker = 0;
    size_t count = 0;
    begin(&game, 0,
          "vars = { has_food = false, served = { value = false, shared = true } }\n"
          "actions.shop = { cost = 22, effects = 'has_food = true' }\n"
          "actions.cook = { requires = 'has_food', cost = 8, duration = 2, "
          "effects = 'served = true' }\n"
          "actions.ask = { delegates = { name = 'serve', wants = 'served' }, timeout = 60, "
          "effects = 'served = true' }\n"
          "goals.dine = { wants = 'served', when = 'false' }\n");
    spawn(&game);
    OK(goap_crowd_spawn(game.crowd, game.role, "Bob", &bob));
    OK(goap_set_from_text(game.crowd, bob, "has_food=true"));
    OK(goap_agent_order(game.crowd, game.guard, "dine", NULL, 0));
    OK(goap_crowd_tick(game.crowd, 1));
    GoapEvent quoted = event(&game, GOAP_EVENT_KIND_QUOTED);
    CHECK(quoted.agent == game.guard && quoted.other == bob);
    CHECK(quoted.name == N("ask") && quoted.amount == 8);
    CHECK(event(&game, GOAP_EVENT_KIND_PLAN_STARTED).amount == 9);

    OK(goap_crowd_tick(game.crowd, 1));
    GoapEvent accepted = event(&game, GOAP_EVENT_KIND_REQUEST_ACCEPTED);
    CHECK(accepted.agent == bob && accepted.other == game.guard && accepted.name == N("serve"));
    OK(goap_agent_helpers(game.crowd, game.guard, &helper, 1, &count));
    OK(goap_agent_asker(game.crowd, bob, &asker));
    CHECK(count == 1 && helper == bob && asker == game.guard);

    OK(goap_crowd_tick(game.crowd, 1.5));
    GoapEvent ended = event(&game, GOAP_EVENT_KIND_REQUEST_ENDED);
    CHECK(ended.other == game.guard && ended.reason == GOAP_REASON_SUCCEEDED && ended.time == 3);
    end(&game);
}

static void callbacks_outlive_a_reload(void) {
    Game game = {.intruder = true};
    GoapDomain edited = parse_with(0, "actions.first = {}\n" GUARD_POST FIRE);
    GoapDomain disarmed = parse_with(0, GUARD_POST);
    const char *report = NULL;
    begin(&game, 0, GUARD_POST FIRE);
    OK(goap_role_add_sensor(game.role, "eyes", 0, eyes, &game, NULL));
    OK(goap_role_set_behavior(game.role, N("fire"), fire, &game, NULL));
    spawn(&game);
    OK(goap_crowd_tick(game.crowd, 1.5));

    OK(goap_crowd_reload(game.crowd, edited, &report));
    CHECK(*report == 0);
    OK(goap_crowd_tick(game.crowd, 1));
    CHECK(game.starts == 1 && game.updates == 2 && game.ends == 0);

    OK(goap_crowd_reload(game.crowd, disarmed, &report));
    CHECK(has(report, "role `guard`: unknown action `fire`"));
    CHECK(game.ends == 1 && game.reason == GOAP_REASON_INTERRUPTED);
    game.intruder = false;
    OK(goap_crowd_tick(game.crowd, 1));
    CHECK(event(&game, GOAP_EVENT_KIND_STEP_ENDED).cause == GOAP_CAUSE_DOMAIN_CHANGED);
    CHECK(get(game.crowd, game.guard, 0, "alert").data.integer == 0);
    CHECK(!(goap_free(edited) || goap_free(disarmed)));
    end(&game);
}

static uint32_t only_the_far_tree(void *user, GoapScope scope, GoapObject *objects, size_t wanted,
                                  size_t *count) {
    (void)user;
    CHECK(wanted == 1);
    objects[(*count)++] = find(scope, "far");
    return 0;
}

static void the_game_supplies_candidates(void) {
    Game game = {0};
    GoapLoader loader = 0;
    GoapValue arg;
    OK(goap_loader_new(&loader));
    OK(goap_loader_add_candidates(loader, N("tree"), 1, 1, only_the_far_tree, NULL, NULL));
    begin(&game, loader,
          "vars.wood = false\n"
          "types.tree.walk = 1\n"
          "objects = { near = { type = 'tree' }, far = { type = 'tree', walk = 9 } }\n"
          "actions.chop = { params = 't: tree', cost = 't.walk', duration = 5, "
          "effects = 'wood = true' }\n"
          "goals.get_wood.wants = 'wood'\n");
    spawn(&game);
    OK(goap_crowd_tick(game.crowd, 1));
    GoapStep step = running(&game);
    OK(goap_step_arg(game.crowd, &step, 0, &arg));
    CHECK(arg.data.object == find(game.crowd, "far"));
    OK(goap_free(loader));
    end(&game);
}

int main(void) {
    a_guard_senses_plans_and_acts();
    an_ordered_step_is_polled_and_reported();
    the_game_steers_one_agent();
    a_save_goes_on_and_a_damaged_one_changes_nothing();
    a_save_keeps_the_allowance();
    a_goal_is_delegated();
    callbacks_outlive_a_reload();
    the_game_supplies_candidates();
    return 0;
}
