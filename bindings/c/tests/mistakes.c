// What a caller can get wrong, and the error that each mistake gets.
#include "check.h"
#include <math.h>

static const char DOMAIN[] = "vars.armed = false\n"
                             "types.post = {}\n"
                             "actions.draw = { duration = 1, effects = 'armed = true' }\n"
                             "goals.ready.wants = 'armed'\n"
                             "goals.man = { params = 'p: post', when = 'false' }\n";

static GoapHandle domain, world, role, crowd, planner;
static GoapAgent agent;

static void begin(void) {
    domain = parse_with(0, DOMAIN);
    OK(goap_world_new(domain, &world));
    OK(goap_role_new("guard", &role));
    OK(goap_crowd_new(domain, &crowd));
    OK(goap_planner_new(GOAP_STRATEGY_ASTAR, &planner));
}

static void end(void) {
    CHECK(!(goap_free(domain) || goap_free(world) || goap_free(role) || goap_free(crowd) ||
            goap_free(planner)));
}

static void handles_are_checked(void) {
    GoapHandle out = 0;
    double now = -1;
    begin();
    GoapCrowd freed = crowd;
    OK(goap_free(crowd));
    OK(goap_crowd_new(domain, &crowd));
    FAILS(goap_crowd_tick(freed, 1), BAD_HANDLE, "this crowd has been freed");
    FAILS(goap_free(freed), BAD_HANDLE, "this crowd has been freed");
    FAILS(goap_crowd_tick(0, 1), BAD_HANDLE, "0x0 is not a handle");
    FAILS(goap_crowd_tick(world, 1), BAD_HANDLE, "expected a crowd, but got a world");
    FAILS(goap_now(role, &now), BAD_HANDLE, "expected a world, crowd or scope, but got a role");
    OK(goap_free(0));

    for (int bit = 0; bit < 64; bit++) {
        GoapHandle near = planner ^ (UINT64_C(1) << bit);
        CHECK(goap_planner_set_budget(near, 1, 1) == GOAP_RESULT_BAD_HANDLE);
        CHECK(goap_crowd_new(UINT64_MAX >> bit, &out) == GOAP_RESULT_BAD_HANDLE);
        CHECK(goap_now(UINT64_MAX >> bit, &now) == GOAP_RESULT_BAD_HANDLE);
    }
    CHECK(out == 0 && now == -1);
    OK(goap_crowd_tick(crowd, 1));
    end();
}

static void arguments_are_checked(void) {
    GoapValue value = {99, {0}};
    GoapHandle out = 0;
    GoapSearch search;
    const char *text = NULL;
    size_t count = 1;
    begin();
    FAILS(goap_crowd_spawn(crowd, role, NULL, NULL), BAD_ARGUMENT, "null");
    OK(goap_crowd_agents(crowd, NULL, 0, &count));
    CHECK(count == 0);
    OK(goap_crowd_spawn(crowd, role, NULL, &agent));
    FAILS(goap_crowd_agents(crowd, NULL, 1, &count), BAD_ARGUMENT, "buffer is null");
    FAILS(goap_role_new(NULL, &out), BAD_ARGUMENT, "name is null");
    FAILS(goap_role_new("\xff", &out), BAD_ARGUMENT, "not UTF-8");
    CHECK(N(NULL) == 0 && N("\xc3") == 0 && *goap_name_text(0) == 0 && !*goap_name_text(1U << 30));
    FAILS(goap_planner_new(7000, &out), BAD_ARGUMENT, "7000 is not a GoapStrategy");
    FAILS(goap_planner_advance(planner, 1, &search), NOT_ALLOWED, "no search");
    FAILS(goap_event_describe(crowd, 5, &text), BAD_ARGUMENT, "no event 5");
    FAILS(goap_step_arg(crowd, NULL, 0, &value), BAD_ARGUMENT, "step is null");
    FAILS(goap_crowd_load(crowd, NULL, 9, &text), BAD_ARGUMENT, "save is null");
    FAILS(goap_crowd_tick(crowd, NAN), INVALID_VALUE, "NaN");
    FAILS(goap_crowd_set_time_per_tick(crowd, -1), INVALID_VALUE, "-1");
    FAILS(goap_crowd_report(crowd, agent, 1, GOAP_STATUS_RUNNING), BAD_ARGUMENT, "Running");

    FAILS(goap_set(world, 0, 0, N("armed"), NULL), BAD_ARGUMENT, "value is null");
    FAILS(goap_set(world, 0, 0, N("armed"), &value), BAD_ARGUMENT, "99 is not a GoapKind");
    FAILS(goap_set(world, 0, 0, N("armed"), GOAP_INT(1)), TYPE_MISMATCH, "armed");
    FAILS(goap_set(world, 0, 0, N("armd"), GOAP_BOOL(1)), UNKNOWN_NAME, "did you mean `armed`");
    FAILS(goap_get(world, 0, 0, 0, &value), BAD_ARGUMENT, "not a name");
    FAILS(goap_get(world, agent, 0, N("armed"), &value), NO_SUCH_AGENT, "only in its crowd");
    FAILS(goap_get(crowd, 0, 0, N("armed"), &value), NOT_ALLOWED, "name an agent");
    FAILS(goap_get(crowd, 5, 0, N("armed"), &value), NO_SUCH_AGENT, "5 is not an agent");
    FAILS(goap_get(crowd, agent, 5, N("exists"), &value), NO_SUCH_OBJECT, "removed");
    FAILS(goap_set_members(world, 0, 0, N("armed"), &out, SIZE_MAX), BAD_ARGUMENT, "length");
    FAILS(goap_agent_order(crowd, agent, "man", NULL, 0), INVALID_VALUE, "`p`");
    FAILS(goap_agent_order(crowd, agent, "man", GOAP_INT(1), 1), TYPE_MISMATCH, "goal `man`");
    FAILS(goap_agent_order(crowd, agent, "ready", GOAP_INT(1), 1), INVALID_VALUE, "not 1");
    FAILS(goap_agent_order(crowd, agent, "redy", NULL, 0), UNKNOWN_NAME, "did you mean `ready`");
    end();
}

static void a_mistake_in_a_file_has_a_place(void) {
    const char *text = "vars.armed = true\ngoals.calm.wants = \"!armd\"";
    GoapDomain out = 0;
    FAILS(goap_domain_parse(0, "a.toml", text, strlen(text), &out), INVALID_DOMAIN, "`armd`");
    CHECK(!strcmp(goap_error_file(), "a.toml") && goap_error_line() == 2);
    CHECK(goap_error_column() == 22);
    FAILS(goap_domain_parse(0, "a.toml", "a\0\xff", 3, &out), INVALID_DOMAIN, "a.toml");
    FAILS(goap_domain_parse(0, "a.toml", NULL, 0, &out), INVALID_DOMAIN, "empty");
    FAILS(goap_domain_open(0, "no/such.toml", &out), INVALID_DOMAIN, "no/such.toml");
    CHECK(goap_error_line() == 0 && out == 0);
}

static void count_release(void *user) { ++*(int *)user; }

static GoapScope kept_scope;

static uint32_t meddle(void *user, GoapScope scope, GoapAgent who) {
    GoapValue value;
    GoapObject object = 0;
    (void)user;
    FAILS(goap_crowd_tick(crowd, 1), BUSY, "in use");
    FAILS(goap_free(crowd), BUSY, "in use");
    FAILS(goap_get(crowd, who, 0, N("armed"), &value), BUSY, "in use");
    FAILS(goap_object_add(scope, N("post"), NULL, &object), NOT_ALLOWED, "within a callback");
    FAILS(goap_call_result_set(scope, NULL, 0, &value), NOT_ALLOWED, "only in a function");
    FAILS(goap_free(scope), BAD_HANDLE, "scope");
    CHECK(goap_get(kept_scope, 0, 0, N("armed"), &value) == GOAP_RESULT_BAD_HANDLE);
    kept_scope = scope;
    return goap_fail("blinded");
}

static uint32_t fail_silently(void *user, GoapScope scope, GoapActing *acting) {
    (void)user, (void)scope;
    return acting->phase == GOAP_PHASE_START ? 42 : 0;
}

static void a_failing_callback_is_an_event(void) {
    GoapEvent events[32];
    const char *text = NULL;
    size_t count = 0;
    int errors = 0, failed_steps = 0;
    double now = 0;
    begin();
    OK(goap_role_add_sensor(role, "eyes", 0, meddle, NULL, NULL));
    OK(goap_role_set_behavior(role, N("draw"), fail_silently, NULL, NULL));
    OK(goap_crowd_spawn(crowd, role, NULL, &agent));
    for (int tick = 0; tick < 2; tick++) {
        OK(goap_crowd_tick(crowd, 1));
        OK(goap_crowd_events(crowd, events, 32, &count));
        for (size_t i = 0; i < count && i < 32; i++) {
            OK(goap_event_describe(crowd, events[i].index, &text));
            if (events[i].kind == GOAP_EVENT_KIND_ERROR) {
                errors += has(text, "sensor `eyes`: blinded");
            } else if (events[i].kind == GOAP_EVENT_KIND_STEP_ENDED) {
                failed_steps += events[i].reason == GOAP_REASON_ERROR && has(text, "returned 42");
            }
        }
    }
    CHECK(errors == 2 && failed_steps == 2);
    FAILS(goap_now(kept_scope, &now), BAD_HANDLE, "only within its own callback");
    end();
}

static void an_unsound_role_is_refused_and_leaves_no_trace(void) {
    GoapRole other = 0;
    const char *report = NULL;
    int releases = 0;
    begin();
    FAILS(goap_role_add_sensor(role, "eyes", 0, NULL, &releases, count_release), BAD_ARGUMENT,
          "callback is null");
    FAILS(goap_role_add_sensor(role, "eyes", -1, meddle, &releases, count_release), INVALID_VALUE,
          "eyes");
    FAILS(goap_role_set_behavior(0, N("draw"), fail_silently, &releases, count_release), BAD_HANDLE,
          "role");
    CHECK(releases == 3);
    FAILS(goap_role_set(role, GOAP_SETTING_INERTIA, NAN), INVALID_VALUE, "NaN");
    FAILS(goap_role_set(role, GOAP_SETTING_MAX_FAILURES, 2.5), INVALID_VALUE, "2.5");
    OK(goap_role_set(role, GOAP_SETTING_MAX_FAILURES, 0));
    FAILS(goap_crowd_spawn(crowd, role, NULL, &agent), INVALID_VALUE, "max_failures");
    OK(goap_crowd_reload(crowd, domain, &report));
    OK(goap_role_set(role, GOAP_SETTING_MAX_FAILURES, 1));
    OK(goap_crowd_spawn(crowd, role, NULL, &agent));
    FAILS(goap_role_add_goal(role, N("ready")), NOT_ALLOWED, "while a crowd has it");

    OK(goap_role_new("guard", &other));
    FAILS(goap_crowd_add_role(crowd, other), INVALID_VALUE, "another role named `guard`");
    OK(goap_free(other));
    OK(goap_role_new("cook", &other));
    OK(goap_role_add_goal(other, N("bake")));
    FAILS(goap_crowd_add_role(crowd, other), UNKNOWN_NAME, "role `cook`: unknown goal `bake`");
    OK(goap_free(other));
    end();
}

int main(void) {
    handles_are_checked();
    arguments_are_checked();
    a_mistake_in_a_file_has_a_place();
    a_failing_callback_is_an_event();
    an_unsound_role_is_refused_and_leaves_no_trace();
    return 0;
}
