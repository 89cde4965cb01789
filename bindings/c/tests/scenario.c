// The scenario of bindings/scenario.
#include "check.h"
#include <inttypes.h>
#include <math.h>

enum { AGENTS = 12, FRAMES = 1800 };

static uint32_t path_cost(void *user, GoapScope scope, const GoapValue *args, size_t count,
                          GoapValue *result) {
    (void)user, (void)scope, (void)count;
    GoapPoint p = args[0].data.position, q = args[1].data.position;
    *result = *GOAP_FLOAT(fabs(p.x - q.x) + fabs(p.y - q.y));
    return 0;
}

static uint32_t ears(void *frame, GoapScope scope, GoapAgent agent) {
    bool is_scared = (*(uint32_t *)frame / 60 + (uint32_t)agent) % 11 == 0;
    return goap_set(scope, 0, 0, N("scared"), GOAP_BOOL(is_scared));
}

static uint32_t eat(void *user, GoapScope scope, GoapActing *acting) {
    (void)user, (void)scope;
    if (acting->step.elapsed >= 0.75) {
        acting->status = GOAP_STATUS_SUCCEEDED;
    }
    return 0;
}

static void intervene(GoapCrowd crowd, uint32_t frame, const GoapAgent *agents) {
    if (frame % 300 == 0) {
        GoapObject sapling = 0;
        if (frame > 0) {
            OK(goap_object_remove(crowd, find(crowd, "sapling")));
        }
        OK(goap_object_add(crowd, N("tree"), "sapling", &sapling));
        OK(goap_set(crowd, 0, sapling, N("position"), GOAP_POSITION(frame / 300.0, 1, 0)));
    }
    if (frame == 400) {
        OK(goap_agent_order(crowd, agents[0], "visit", GOAP_OBJECT(find(crowd, "pond")), 1));
    } else if (frame == 700) {
        OK(goap_crowd_remove(crowd, agents[1]));
    } else if (frame == 900) {
        const uint8_t *save = NULL;
        const char *report = NULL;
        size_t length = 0;
        OK(goap_crowd_save(crowd, &save, &length));
        OK(goap_crowd_load(crowd, save, length, &report));
    }
}

static void report_chopping(GoapCrowd crowd) {
    GoapStep steps[AGENTS];
    size_t count = 0;
    OK(goap_crowd_running(crowd, 0, steps, AGENTS, &count));
    for (const GoapStep *step = steps; step < steps + count; step++) {
        if (step->action == N("chop") && step->elapsed >= 0.5) {
            bool fails = (step->ticket + (uint32_t)step->agent) % 4 == 0;
            OK(goap_crowd_report(crowd, step->agent, step->ticket,
                                 fails ? GOAP_STATUS_FAILED : GOAP_STATUS_SUCCEEDED));
        }
    }
}

int main(int argc, char **argv) {
    GoapHandle loader = 0, domain = 0, role = 0, crowd = 0;
    GoapAgent agents[AGENTS];
    uint32_t frame = 0;
    CHECK(argc == 2);
    OK(goap_loader_new(&loader));
    OK(goap_loader_add_function(loader, N("path_cost"), path_cost, NULL, NULL));
    OK(goap_domain_open(loader, argv[1], &domain));

    OK(goap_role_new("woodcutter", &role));
    OK(goap_role_add_goal(role, N("work")));
    OK(goap_role_add_goal(role, N("be_fed")));
    OK(goap_role_add_goal(role, N("be_safe")));
    OK(goap_role_set(role, GOAP_SETTING_THINK_INTERVAL, 0.5));
    OK(goap_role_add_sensor(role, "ears", 0.25, ears, &frame, NULL));
    OK(goap_role_set_behavior(role, N("eat"), eat, NULL, NULL));
    OK(goap_crowd_new(domain, &crowd));
    OK(goap_crowd_set_seed(crowd, 7));
    for (int i = 0; i < AGENTS; i++) {
        OK(goap_crowd_spawn(crowd, role, NULL, &agents[i]));
    }

    for (; frame < FRAMES; frame++) {
        intervene(crowd, frame, agents);
        OK(goap_crowd_tick(crowd, 1.0 / 60));
        report_chopping(crowd);
    }

    // Equal digests would mean little if nothing had happened.
    CHECK(get(crowd, 0, 0, "stock").data.integer > AGENTS);
    uint64_t digest = 0;
    OK(goap_crowd_digest(crowd, &digest));
    printf("digest c %016" PRIx64 "\n", digest);
    return goap_free(loader) || goap_free(domain) || goap_free(role) || goap_free(crowd);
}
