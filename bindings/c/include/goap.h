// The C interface of goap-kit. The manual is docs/c.md.
//
// - A call returns a GoapResult, which is 0 on success. Its results go through the pointers at its
//   end, which are left alone if it fails.
// - Text is UTF-8 and ends in a NUL. Text from a call lasts until the same thread is next given
//   text or a save.
// - A list is written to `buffer`, as far as `capacity` goes. `count` gets its whole length.
// - A struct keeps its size in later versions, which put new members in place of `reserved`.
// - Any thread may use a handle. A call that changes it fails with BUSY while another is using it.
//
// This file is generated. To update it, run `GOAP_UPDATE=1 cargo test -p goap-c`.

#ifndef GOAP_H
#define GOAP_H

#include <stddef.h>
#include <stdint.h>

// The version of the interface that this header declares. A later version only adds to it.
#define GOAP_INTERFACE_VERSION 1

// What a call returns. On any result but `OK`, `goap_error_message` says what went wrong.
enum GoapResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The call succeeded.
    GOAP_RESULT_OK = 0,
    // A pointer is null, text is not UTF-8, or a number is not one of its enum's.
    GOAP_RESULT_BAD_ARGUMENT = 1,
    // A handle is 0, has been freed, is of the wrong kind, or is a scope whose callback is over.
    GOAP_RESULT_BAD_HANDLE = 2,
    // The handle is in use, by another thread or by the call that is running this callback.
    GOAP_RESULT_BUSY = 3,
    // Nothing has that name.
    GOAP_RESULT_UNKNOWN_NAME = 4,
    // A value has the wrong type.
    GOAP_RESULT_TYPE_MISMATCH = 5,
    // A value is not allowed there.
    GOAP_RESULT_INVALID_VALUE = 6,
    // A domain file cannot be read, or has a mistake.
    GOAP_RESULT_INVALID_DOMAIN = 7,
    // A save is damaged, or of a newer format.
    GOAP_RESULT_INVALID_SAVE = 8,
    // The object has been removed, or belongs to another domain.
    GOAP_RESULT_NO_SUCH_OBJECT = 9,
    // The agent has left the crowd, or was never in it.
    GOAP_RESULT_NO_SUCH_AGENT = 10,
    // One of the game's callbacks failed.
    GOAP_RESULT_CALLBACK_FAILED = 11,
    // The call cannot be made on this handle, or not at this time.
    GOAP_RESULT_NOT_ALLOWED = 12,
    // An expression overflowed, divided by zero, or failed in another way.
    GOAP_RESULT_EVALUATION_FAILED = 13,
    // The library has a bug. Free the handle that the call was made on.
    GOAP_RESULT_INTERNAL = 14,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GoapResult GoapResult;
#else
typedef uint32_t GoapResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What can happen to an agent. Later versions add kinds, so pass over those that you do not know.
enum GoapEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Something that only the event's text tells.
    GOAP_EVENT_KIND_OTHER = 0,
    // It joined the crowd.
    GOAP_EVENT_KIND_JOINED = 1,
    // It left the crowd. This is its last event.
    GOAP_EVENT_KIND_LEFT = 2,
    // It was paused.
    GOAP_EVENT_KIND_PAUSED = 3,
    // It was resumed.
    GOAP_EVENT_KIND_RESUMED = 4,
    // A search for a goal ended.
    GOAP_EVENT_KIND_SEARCHED = 5,
    // It took up a goal. The amount is the goal's score, or 0 for an order.
    GOAP_EVENT_KIND_GOAL_STARTED = 6,
    // It no longer pursues a goal.
    GOAP_EVENT_KIND_GOAL_ENDED = 7,
    // An order is over.
    GOAP_EVENT_KIND_ORDER_ENDED = 8,
    // It took up a plan for a goal. The amount is the plan's cost.
    GOAP_EVENT_KIND_PLAN_STARTED = 9,
    // Its plan for a goal is over.
    GOAP_EVENT_KIND_PLAN_ENDED = 10,
    // Its next step has to wait for the object.
    GOAP_EVENT_KIND_QUEUED = 11,
    // It took a place at the object. The amount is how long it waited.
    GOAP_EVENT_KIND_CLAIMED = 12,
    // It gave up its place at the object.
    GOAP_EVENT_KIND_RELEASED = 13,
    // It now has the amount reserved of a field of the object.
    GOAP_EVENT_KIND_AMOUNT_RESERVED = 14,
    // A step began. The amount is its duration.
    GOAP_EVENT_KIND_STEP_STARTED = 15,
    // A step is over.
    GOAP_EVENT_KIND_STEP_ENDED = 16,
    // A sensor, a score or the like failed. The agent carries on.
    GOAP_EVENT_KIND_ERROR = 17,
    // It has come to know an observed fact. The amount is when the fact was seen.
    GOAP_EVENT_KIND_LEARNED = 18,
    // The other agent has told it something newer than it knew. The amount is when that was seen.
    GOAP_EVENT_KIND_HEARD = 19,
    // It no longer knows an observed fact.
    GOAP_EVENT_KIND_FORGOT = 20,
    // Its next step is a joint action or a part of one, and waits for the other agents.
    GOAP_EVENT_KIND_GATHERING = 21,
    // It has learned what the other agent would spend on the goal that a step delegates. That is
    // the amount, which is infinite if nobody can be asked or that agent has no plan.
    GOAP_EVENT_KIND_QUOTED = 22,
    // It agreed to take a part in the other agent's joint action, or to achieve a goal for it.
    GOAP_EVENT_KIND_REQUEST_ACCEPTED = 23,
    // The other agent wanted to delegate a goal to it, but it has something better to do.
    GOAP_EVENT_KIND_REQUEST_REFUSED = 24,
    // A request of the other agent's that it accepted is over.
    GOAP_EVENT_KIND_REQUEST_ENDED = 25,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GoapEventKind GoapEventKind;
#else
typedef uint32_t GoapEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a search, goal, order, plan or step ended. Later versions add reasons.
enum GoapReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The event is not an end.
    GOAP_REASON_NONE = 0,
    // A reason that only the event's text tells.
    GOAP_REASON_OTHER = 1,
    // The search found a plan, the goal is met, or the step worked.
    GOAP_REASON_SUCCEEDED = 2,
    // The step failed, or a step of the plan did, or too many of the goal's plans did.
    GOAP_REASON_FAILED = 3,
    // The step outlasted its timeout, or the plan ran out of patience in a queue.
    GOAP_REASON_TIMED_OUT = 4,
    // A condition that the step or plan needs is no longer true.
    GOAP_REASON_LOST_CONDITION = 5,
    // It was cut short, and the event has a cause.
    GOAP_REASON_INTERRUPTED = 6,
    // A callback or an expression failed.
    GOAP_REASON_ERROR = 7,
    // A better goal, or an order, took the goal's place.
    GOAP_REASON_REPLACED = 8,
    // The goal is no longer wanted.
    GOAP_REASON_DROPPED = 9,
    // No plan exists, or for a goal, none was found.
    GOAP_REASON_NO_PLAN = 10,
    // The search reached a limit, or a policy gave up.
    GOAP_REASON_GAVE_UP = 11,
    // A step turned out otherwise than the plan assumed, or the rival moved.
    GOAP_REASON_DIVERTED = 12,
    // The role's strategy cannot handle something in the domain.
    GOAP_REASON_UNSUPPORTED = 13,
    // A partner dropped out, or the agent who was asked refused or failed.
    GOAP_REASON_LET_DOWN = 14,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GoapReason GoapReason;
#else
typedef uint32_t GoapReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What cut something short. Later versions add causes.
enum GoapCause
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Nothing was cut short.
    GOAP_CAUSE_NONE = 0,
    // A cause that only the event's text tells.
    GOAP_CAUSE_OTHER = 1,
    // A plan for another goal took over.
    GOAP_CAUSE_NEW_GOAL = 2,
    // Another plan for the same goal took over.
    GOAP_CAUSE_NEW_PLAN = 3,
    // The goal was met without it.
    GOAP_CAUSE_GOAL_MET = 4,
    // The goal is no longer wanted.
    GOAP_CAUSE_GOAL_DROPPED = 5,
    // The rest of the plan no longer works.
    GOAP_CAUSE_PLAN_INVALID = 6,
    // The game asked.
    GOAP_CAUSE_REQUESTED = 7,
    // The game forced it.
    GOAP_CAUSE_FORCED = 8,
    // The agent was removed.
    GOAP_CAUSE_REMOVED = 9,
    // The domain was replaced by one that it does not fit.
    GOAP_CAUSE_DOMAIN_CHANGED = 10,
    // The agent was given another role.
    GOAP_CAUSE_ROLE_CHANGED = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GoapCause GoapCause;
#else
typedef uint32_t GoapCause;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a search stands.
enum GoapSearchStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It needs more work.
    GOAP_SEARCH_STATUS_RUNNING = 0,
    // It has a plan.
    GOAP_SEARCH_STATUS_FOUND = 1,
    // It proved that no plan exists.
    GOAP_SEARCH_STATUS_IMPOSSIBLE = 2,
    // A limit was reached, or an incomplete strategy found nothing.
    GOAP_SEARCH_STATUS_GAVE_UP = 3,
    // The strategy cannot handle something in the domain.
    GOAP_SEARCH_STATUS_UNSUPPORTED = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GoapSearchStatus GoapSearchStatus;
#else
typedef uint32_t GoapSearchStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What is proved of a game against a rival.
enum GoapVerdict
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Nothing is proved, or there is no rival.
    GOAP_VERDICT_UNKNOWN = 0,
    // The plan wins, whatever the rival does.
    GOAP_VERDICT_WIN = 1,
    // It loses, unless the rival makes a mistake.
    GOAP_VERDICT_LOSS = 2,
    // Neither side can force a win.
    GOAP_VERDICT_DRAW = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GoapVerdict GoapVerdict;
#else
typedef uint32_t GoapVerdict;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a behaviour is called.
enum GoapPhase
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The step starts, with its conditions true and its claims held.
    GOAP_PHASE_START = 0,
    // A tick ends while the step is running.
    GOAP_PHASE_UPDATE = 1,
    // The step has ended. This comes exactly once for each start.
    GOAP_PHASE_END = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GoapPhase GoapPhase;
#else
typedef uint32_t GoapPhase;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the game can tell an agent. It takes effect at the start of the next tick.
enum GoapCommand
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Stop sensing, thinking and acting. It keeps its places, but leaves any queue.
    GOAP_COMMAND_PAUSE = 0,
    // Go on from where it was paused.
    GOAP_COMMAND_RESUME = 1,
    // Score the goals, check the plan and look for a cheaper one.
    GOAP_COMMAND_REPLAN = 2,
    // End the plan, the goal and any order, as soon as the running step allows.
    GOAP_COMMAND_INTERRUPT_IMMEDIATE = 3,
    // End them when the running step has ended.
    GOAP_COMMAND_INTERRUPT_DEFERRED = 4,
    // End them now, whatever the step says.
    GOAP_COMMAND_INTERRUPT_FORCED = 5,
    // Choose goals for itself again.
    GOAP_COMMAND_CANCEL_ORDER = 6,
    // Something in the game which the domain's functions read has changed.
    GOAP_COMMAND_CONTEXT_CHANGED = 7,
    // Its rival has had a turn that changed nothing.
    GOAP_COMMAND_END_RIVALS_TURN = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GoapCommand GoapCommand;
#else
typedef uint32_t GoapCommand;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A kind of thing that a domain has.
enum GoapDeclared
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Its variables.
    GOAP_DECLARED_VARIABLES = 0,
    // Its types.
    GOAP_DECLARED_TYPES = 1,
    // Its actions.
    GOAP_DECLARED_ACTIONS = 2,
    // Its goals.
    GOAP_DECLARED_GOALS = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GoapDeclared GoapDeclared;
#else
typedef uint32_t GoapDeclared;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The type of a value, and so the member of `GoapValue.data` that holds it.
enum GoapKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // No value.
    GOAP_KIND_NOTHING = 0,
    // A boolean, as 0 or 1 in `integer`.
    GOAP_KIND_BOOL = 1,
    // A whole number, in `integer`.
    GOAP_KIND_INT = 2,
    // A float, in `number`.
    GOAP_KIND_FLOAT = 3,
    // A symbol, in `symbol`.
    GOAP_KIND_SYMBOL = 4,
    // A point in space, in `position`.
    GOAP_KIND_POSITION = 5,
    // An object, or 0 for `none`, in `object`.
    GOAP_KIND_OBJECT = 6,
    // A set of objects, whose size is in `integer`. Its members have calls of their own.
    GOAP_KIND_SET = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GoapKind GoapKind;
#else
typedef uint32_t GoapKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A number that says how a role's agents think.
enum GoapSetting
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // How often an agent looks again at what changes by itself. By default that is every tick.
    GOAP_SETTING_THINK_INTERVAL = 0,
    // How many plans for one goal may fail before it is postponed. The default is 5.
    GOAP_SETTING_MAX_FAILURES = 1,
    // The most units of work for one search. The default is 20,000,000.
    GOAP_SETTING_SEARCH_WORK = 2,
    // The most bytes for one search. The default is 256 MiB.
    GOAP_SETTING_SEARCH_MEMORY = 3,
    // How long, in game time, an `ANYTIME` search runs before the agent takes its best plan.
    GOAP_SETTING_SETTLE_AFTER = 4,
    // The share by which the present goal's score is raised, so that agents do not dither.
    GOAP_SETTING_INERTIA = 5,
    // How long a goal that has no plan is passed over, if nothing relevant changes.
    GOAP_SETTING_RETRY_AFTER = 6,
    // Spreads agents over choices whose costs are within this share of each other.
    GOAP_SETTING_VARIETY = 7,
    // Chooses goals at random, weighted by their scores, from this seed.
    GOAP_SETTING_RANDOM_CHOICE = 8,
    // If it is not 0, an agent looks for a cheaper plan after every step.
    GOAP_SETTING_REPLAN_AFTER_EACH_STEP = 9,
    // If it is not 0, goals are prepared when a crowd takes the role, which makes searches many
    // times quicker and takes up to about a second.
    GOAP_SETTING_PREPARE = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GoapSetting GoapSetting;
#else
typedef uint32_t GoapSetting;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the game says of a step.
enum GoapStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It goes on, whatever its duration, until an update says otherwise.
    GOAP_STATUS_RUNNING = 0,
    // It needs no more updates, and ends as it would without a callback.
    GOAP_STATUS_AUTOMATIC = 1,
    // It worked.
    GOAP_STATUS_SUCCEEDED = 2,
    // It did not work.
    GOAP_STATUS_FAILED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GoapStatus GoapStatus;
#else
typedef uint32_t GoapStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How plans are found.
enum GoapStrategy
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A cheapest plan, by A*.
    GOAP_STRATEGY_ASTAR = 0,
    // Some plan, quickly.
    GOAP_STRATEGY_GREEDY = 1,
    // A plan early, which is improved for as long as the budget lasts.
    GOAP_STRATEGY_ANYTIME = 2,
    // The cheapest plan that repeats no step.
    GOAP_STRATEGY_DEPTH_FIRST = 3,
    // A cheapest plan, found backwards from the goal.
    GOAP_STRATEGY_REGRESSION = 4,
    // The policy of least expected cost, for actions that have outcomes.
    GOAP_STRATEGY_EXPECTED = 5,
    // The best line of play against a rival.
    GOAP_STRATEGY_MINIMAX = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GoapStrategy GoapStrategy;
#else
typedef uint32_t GoapStrategy;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Agents that share a world, its resources, and one allowance of thinking for each tick.
typedef uint64_t GoapCrowd;

// An agent of a crowd. 0 means none. Its low 32 bits are a small index that no other agent of the
// crowd has. It stays valid through a save and a reload. It is never given to another agent, unless
// a save from before it joined is loaded.
typedef uint64_t GoapAgent;

// The name of a variable, field, type, action, goal, outcome or symbol. Equal texts have equal
// numbers, in every domain, for as long as the program runs. 0 means none.
typedef uint32_t GoapName;

// An agent's role, goal and status.
typedef struct GoapAgentInfo {
    // The name of its role.
    GoapName role;
    // The goal that it pursues, or 0.
    GoapName goal;
    // The goal that it has been ordered to pursue, or 0.
    GoapName ordered;
    // 1 if it awaits the answer to a search, or else 0.
    uint32_t is_planning;
    // 1 if it is paused, or else 0.
    uint32_t is_paused;
    // Room for the members of later versions. It is 0.
    uint32_t reserved[11];
} GoapAgentInfo;

// One step of a plan, which may be under way.
typedef struct GoapStep {
    // Whose step it is, or 0 in a planner's plan.
    GoapAgent agent;
    // With `agent`, it names this one start of the step. It is 0 if the step has not started.
    uint64_t ticket;
    // How long it has run.
    double elapsed;
    // Its declared duration, once it has started.
    double duration;
    // Its action.
    GoapName action;
    // The outcome that is assumed or has been drawn for it, or 0.
    GoapName outcome;
    // Its place in the plan, from 0.
    uint32_t index;
    // How many arguments it has.
    uint32_t arg_count;
    // Room for the members of later versions. It is 0.
    uint64_t reserved[2];
} GoapStep;

// The goals, sensors, behaviours and settings of one kind of agent. It cannot be changed
// while a crowd has it.
typedef uint64_t GoapRole;

// An object of a world or crowd. 0 means none. Its low 32 bits are a small index that no other
// live object of its world has. After a load or reload, find it again by its name.
typedef uint64_t GoapObject;

// What a callback reads and changes facts through. It is valid only in that call, on its thread.
typedef uint64_t GoapScope;

// A point in space.
typedef struct GoapPoint {
    double x;
    double y;
    double z;
} GoapPoint;

// What a value holds.
typedef union GoapData {
    int64_t integer;
    double number;
    GoapName symbol;
    struct GoapPoint position;
    GoapObject object;
} GoapData;

// The value of a fact or an argument.
typedef struct GoapValue {
    // A `GoapKind`.
    uint32_t kind;
    // The member that `kind` names.
    union GoapData data;
} GoapValue;

// The variables, types, actions and goals of a domain file. It never changes.
typedef uint64_t GoapDomain;

// What the latest tick did.
typedef struct GoapTickStats {
    // Agents that woke.
    uint64_t woken;
    // Searches that ended.
    uint64_t searches;
    // Units of work that went into searches.
    uint64_t work;
    // Units of work that went into all other thinking.
    uint64_t thinking;
    // Searches that are left for later ticks.
    uint64_t pending;
    // Turns to think that are left for later ticks.
    uint64_t backlog;
    // Room for the members of later versions. It is 0.
    uint64_t reserved[10];
} GoapTickStats;

// What the game supplies to domain files. One loader serves any number of loads.
typedef uint64_t GoapLoader;

// Something that happened to one agent. A member that does not apply is 0.
typedef struct GoapEvent {
    // When, on the game's clock. It may lie inside the tick.
    double time;
    // To whom.
    GoapAgent agent;
    // The ticket of the step that started or ended.
    uint64_t ticket;
    // The resource concerned, or the owner of the field.
    GoapObject object;
    // A number, whose meaning depends on the kind.
    double amount;
    // What happened.
    GoapEventKind kind;
    // Why something ended.
    GoapReason reason;
    // What interrupted it.
    GoapCause cause;
    // The step's action, the goal or the fact. It is 0 for a step that a new domain dropped.
    GoapName name;
    // The step's outcome.
    GoapName outcome;
    // How many arguments the step or goal has.
    uint32_t arg_count;
    // The event's place in the tick, for asking about its arguments and text.
    uint64_t index;
    // Another agent that is concerned.
    GoapAgent other;
    // Room for the members of later versions. It is 0.
    uint64_t reserved[2];
} GoapEvent;

// Runs searches with one strategy, and reuses its memory from each to the next.
typedef uint64_t GoapPlanner;

// A world, a crowd or a scope. Calls that take one also take an agent, which says whose facts are
// meant in a crowd. Pass 0 for a crowd's shared facts, and for a world or scope.
typedef uint64_t GoapState;

// One fact and its value.
typedef struct GoapFact {
    // The object whose field it is, or 0 for a variable.
    GoapObject object;
    // The field or variable.
    GoapName name;
    // Its value.
    struct GoapValue value;
} GoapFact;

// Any handle. 0 is never one.
typedef uint64_t GoapHandle;

// Works out a function that a domain file declares. It must give the same result for the same
// arguments and facts, until agents are told that the context has changed. If it leaves `result`
// alone, there is no answer: a condition that calls it is false, and an action does not apply.
typedef uint32_t (*GoapFunction)(void *user,
                                 GoapScope scope,
                                 const struct GoapValue *args,
                                 size_t arg_count,
                                 struct GoapValue *result);

// Frees a callback's `user` data. It is called once, when nothing can call the callback any more,
// or at once if adding the callback fails. It may be null.
typedef void (*GoapRelease)(void *user);

// Writes up to `wanted` objects that an agent should consider, and how many it wrote.
typedef uint32_t (*GoapSupplier)(void *user,
                                 GoapScope scope,
                                 GoapObject *objects,
                                 size_t wanted,
                                 size_t *count);

// What an agent remembers of an observed fact.
typedef struct GoapBelief {
    // The value that was seen. Its kind is `NOTHING` if the agent does not know the fact.
    struct GoapValue value;
    // When it was seen, by this agent or by whoever told it.
    double seen_at;
} GoapBelief;

// The progress or result of a search.
typedef struct GoapSearch {
    // Where it stands.
    GoapSearchStatus status;
    // What it has proved against a rival.
    GoapVerdict verdict;
    // The cost of its plan, or infinity without one. `ANYTIME` may have a plan while it runs.
    double cost;
    // A cost that it has proved no plan can beat.
    double lower_bound;
    // The chance that its plan reaches the goal, which is below 1 only under `EXPECTED`.
    double success_chance;
    // The units of work that it has done.
    uint64_t work;
    // The states that it has expanded.
    uint64_t expanded;
    // Room for the members of later versions. It is 0.
    uint64_t reserved[6];
} GoapSearch;

// Copies what the game knows into an agent's facts. Like every callback, it returns 0 on success.
typedef uint32_t (*GoapSensor)(void *user, GoapScope scope, GoapAgent agent);

// What a behaviour is told, and where it answers. The library makes it, and later versions may
// add members at its end.
typedef struct GoapActing {
    // The step. The callback may change its `outcome`, in place of the one that was drawn.
    struct GoapStep step;
    // The time since the step started or was last updated.
    double delta;
    // Why the callback is called.
    GoapPhase phase;
    // At the end, why the step ended.
    GoapReason reason;
    // The callback's answer, a `GoapStatus`. It is `RUNNING` unless the callback sets it.
    uint32_t status;
} GoapActing;

// Performs an action. It is called at a step's start, at the end of each tick while the step's
// status is `RUNNING`, and at its end. If it fails before the end, so does the step.
typedef uint32_t (*GoapBehavior)(void *user, GoapScope scope, struct GoapActing *acting);

// Objects and facts to plan from, with no agents.
typedef uint64_t GoapWorld;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the interface that the library has. A program can use the library if this is at
// least the `GOAP_INTERFACE_VERSION` that the program was compiled with.
uint32_t goap_interface_version(void);

// Gives an agent's role, goal and status.
GoapResult goap_agent_info(GoapCrowd crowd, GoapAgent agent, struct GoapAgentInfo *info);

// Gives an agent's name, or its role's if it has none.
GoapResult goap_agent_name(GoapCrowd crowd, GoapAgent agent, const char **text);

// Lists all the steps of an agent's plan, those that have ended too. None of them has a ticket.
GoapResult goap_agent_plan(GoapCrowd crowd,
                           GoapAgent agent,
                           struct GoapStep *buffer,
                           size_t capacity,
                           size_t *count);

// Lists the agents who have agreed to be an agent's partners in its present step, or to achieve
// the goal that the step delegates.
GoapResult goap_agent_helpers(GoapCrowd crowd,
                              GoapAgent agent,
                              GoapAgent *buffer,
                              size_t capacity,
                              size_t *count);

// Gives the agent whose request this one has agreed to, or 0.
GoapResult goap_agent_asker(GoapCrowd crowd, GoapAgent agent, GoapAgent *asker);

// Gives an agent a `GoapCommand`.
GoapResult goap_agent_command(GoapCrowd crowd, GoapAgent agent, uint32_t command);

// Gives an agent another role. It keeps its facts, its order and the places that it holds.
GoapResult goap_agent_set_role(GoapCrowd crowd, GoapAgent agent, GoapRole role);

// Multiplies what an action costs one agent. `INFINITY` forbids the action, and any other number
// allows it.
GoapResult goap_agent_set_cost_multiplier(GoapCrowd crowd,
                                          GoapAgent agent,
                                          GoapName action,
                                          double multiplier);

// Makes an agent give up its place at a resource, if it holds one.
GoapResult goap_agent_release(GoapCrowd crowd, GoapAgent agent, GoapObject resource);

// In a function, lists the members of an argument that is a set.
GoapResult goap_call_arg_members(GoapScope scope,
                                 uint32_t index,
                                 GoapObject *buffer,
                                 size_t capacity,
                                 size_t *count);

// In a function, gives the `GoapKind` that the domain declares for its result.
GoapResult goap_call_result_kind(GoapScope scope, uint32_t *kind);

// In a function that returns a set, makes its `result` from the members. The value stands for the
// latest set that was made in this call, and can be used for nothing else.
GoapResult goap_call_result_set(GoapScope scope,
                                const GoapObject *members,
                                size_t count,
                                struct GoapValue *result);

// Makes a crowd with no agents, in a world with the domain's objects and starting values.
GoapResult goap_crowd_new(GoapDomain domain, GoapCrowd *crowd);

// Makes a role known to the crowd, as a save's roles must be before it is loaded. Giving an agent
// a role does this too.
GoapResult goap_crowd_add_role(GoapCrowd crowd, GoapRole role);

// Adds an agent, which first thinks at the next tick. `name` is for people to read, and may be null.
GoapResult goap_crowd_spawn(GoapCrowd crowd,
                            GoapRole role,
                            const char *name,
                            GoapAgent *agent);

// Removes an agent. The next tick begins by ending its step and releasing its claims.
GoapResult goap_crowd_remove(GoapCrowd crowd, GoapAgent agent);

// Lists the agents, in order of index.
GoapResult goap_crowd_agents(GoapCrowd crowd, GoapAgent *buffer, size_t capacity, size_t *count);

// Lets time pass, in the unit of the domain's durations. Agents sense, choose and plan at the
// tick's start, and steps end and start at their exact times within it. What goes wrong for one
// agent, such as a failing callback, is an event and not a failure of the tick.
GoapResult goap_crowd_tick(GoapCrowd crowd, double duration);

// Limits the thinking of one tick for all agents together. About 10,000 units take a millisecond,
// and the default is 100,000. What does not fit waits for the next tick.
GoapResult goap_crowd_set_work_per_tick(GoapCrowd crowd, uint64_t units);

// Limits the same by the wall clock instead. What agents do then depends on the machine.
GoapResult goap_crowd_set_time_per_tick(GoapCrowd crowd, double seconds);

// Sets the seed from which the outcomes of steps are drawn. The default is 0.
GoapResult goap_crowd_set_seed(GoapCrowd crowd, uint64_t seed);

// Tells every agent that something in the game which the domain's functions read has changed.
GoapResult goap_crowd_context_changed(GoapCrowd crowd);

// Lists the agents that hold a place at a resource.
GoapResult goap_crowd_holders(GoapCrowd crowd,
                              GoapObject resource,
                              GoapAgent *buffer,
                              size_t capacity,
                              size_t *count);

// Says what the latest tick did.
GoapResult goap_crowd_stats(GoapCrowd crowd, struct GoapTickStats *stats);

// Gives a hash of all the events of all the ticks of this handle. Within one release it is the
// same in every language and on every platform, so lockstep peers can compare it.
GoapResult goap_crowd_digest(GoapCrowd crowd, uint64_t *digest);

// Reads a TOML or JSON domain file from disk, and the files that it includes. `loader` may be 0.
GoapResult goap_domain_open(GoapLoader loader, const char *path, GoapDomain *domain);

// Reads a domain from a file's contents, and never touches the disk. `name` chooses between TOML
// and JSON by its extension, and appears in errors. `loader` may be 0.
GoapResult goap_domain_parse(GoapLoader loader,
                             const char *name,
                             const char *contents,
                             size_t length,
                             GoapDomain *domain);

// Gives the names of the files that a domain was read from, one on each line, to watch for changes.
GoapResult goap_domain_files(GoapDomain domain, const char **text);

// Lists the names of one `GoapDeclared` kind, in the order of their declaration.
GoapResult goap_domain_names(GoapDomain domain,
                             uint32_t declared,
                             GoapName *buffer,
                             size_t capacity,
                             size_t *count);

// Looks for mistakes as `goap check` does. Each finding begins a line with `error: `, `warning: `
// or `note: `, and the text is empty if there is none.
GoapResult goap_domain_check(GoapDomain domain, const char **text);

// Lists what happened in the latest tick, in order.
GoapResult goap_crowd_events(GoapCrowd crowd,
                             struct GoapEvent *buffer,
                             size_t capacity,
                             size_t *count);

// Gives an argument of the step or goal in an event of the latest tick, by the event's `index`.
GoapResult goap_event_arg(GoapCrowd crowd,
                          uint64_t event_index,
                          uint32_t index,
                          struct GoapValue *value);

// Gives an event of the latest tick as a phrase, such as "walk(gate) started", by its `index`.
GoapResult goap_event_describe(GoapCrowd crowd, uint64_t event_index, const char **text);

// Gives the answer of a finished search in one line: its steps, or why it has none.
GoapResult goap_planner_describe(GoapPlanner planner, const char **text);

// Explains what each step of the plan is for, or why there is no plan and what would give one.
// That can take five times the planner's limit of work, so keep it out of the frame loop.
GoapResult goap_planner_explain(GoapPlanner planner, const char **text);

// Explains why the answer does without an action. It can take as long as `goap_planner_explain`.
GoapResult goap_planner_why_not(GoapPlanner planner, GoapName action, const char **text);

// Explains why an agent pursues its goal, with the scores of all its goals.
GoapResult goap_agent_why_this_goal(GoapCrowd crowd, GoapAgent agent, const char **text);

// Explains what keeps an agent from a goal. It searches to the end, so keep it out of the frame loop.
GoapResult goap_agent_why_stuck(GoapCrowd crowd,
                                GoapAgent agent,
                                const char *goal,
                                const struct GoapValue *args,
                                size_t arg_count,
                                const char **text);

// Reads a field of an object, or a variable if `object` is 0.
GoapResult goap_get(GoapState state,
                    GoapAgent agent,
                    GoapObject object,
                    GoapName name,
                    struct GoapValue *value);

// Sets a field of an object, or a variable if `object` is 0. A number saturates at its bounds.
GoapResult goap_set(GoapState state,
                    GoapAgent agent,
                    GoapObject object,
                    GoapName name,
                    const struct GoapValue *value);

// Sets a fact from text such as `ammo=3`, `pump.fixed=true` or `bag=[rope, coin]`, as a console
// would. A number beyond its bounds is an error.
GoapResult goap_set_from_text(GoapState state, GoapAgent agent, const char *setting);

// Lists the members of a fact that is a set.
GoapResult goap_get_members(GoapState state,
                            GoapAgent agent,
                            GoapObject object,
                            GoapName name,
                            GoapObject *buffer,
                            size_t capacity,
                            size_t *count);

// Replaces the members of a fact that is a set.
GoapResult goap_set_members(GoapState state,
                            GoapAgent agent,
                            GoapObject object,
                            GoapName name,
                            const GoapObject *members,
                            size_t count);

// Makes one agent see another value for a shared fact, until it forgets that or sets the fact.
GoapResult goap_believe(GoapState state,
                        GoapAgent agent,
                        GoapObject object,
                        GoapName name,
                        const struct GoapValue *value);

// Drops an agent's belief about a fact, or its memory of an observed one.
GoapResult goap_forget(GoapState state, GoapAgent agent, GoapObject object, GoapName name);

// Lists every fact, variables first. It is meant for tools, and takes time in a large world.
GoapResult goap_facts(GoapState state,
                      GoapAgent agent,
                      struct GoapFact *buffer,
                      size_t capacity,
                      size_t *count);

// Gives the time.
GoapResult goap_now(GoapState state, double *now);

// Sets the clock of a world or crowd, with no drift and no events. A crowd that has agents cannot
// tick while its clock is set back.
GoapResult goap_set_now(GoapState state, double now);

// What went wrong in this thread's latest failed call. The text lasts until the next one fails.
const char *goap_error_message(void);

// The domain file that the latest failure is in, or "". The text lasts as long as the message.
const char *goap_error_file(void);

// The line of the latest failure in its file, from 1. It is 0 if there is none.
uint32_t goap_error_line(void);

// The column of the latest failure, in characters from 1. It is 0 if there is none.
uint32_t goap_error_column(void);

// Fails with a message of your own. In a callback, write `return goap_fail("no path");`.
GoapResult goap_fail(const char *message);

// Makes an agent pursue a goal whatever its scores say, until an `ORDER_ENDED` event. The goal is
// given as to `goap_planner_start`.
GoapResult goap_agent_order(GoapCrowd crowd,
                            GoapAgent agent,
                            const char *goal,
                            const struct GoapValue *args,
                            size_t arg_count);

// Adds a goal to those that one agent chooses among. Without arguments, it stands for each target.
GoapResult goap_agent_add_goal(GoapCrowd crowd,
                               GoapAgent agent,
                               const char *goal,
                               const struct GoapValue *args,
                               size_t arg_count);

// Takes a goal away from one agent.
GoapResult goap_agent_remove_goal(GoapCrowd crowd,
                                  GoapAgent agent,
                                  const char *goal,
                                  const struct GoapValue *args,
                                  size_t arg_count);

// Frees a loader, domain, world, planner, role or crowd. They may be freed in any order, because
// each keeps what it needs of the others. Freeing 0 does nothing.
GoapResult goap_free(GoapHandle handle);

// Makes a loader that supplies nothing yet.
GoapResult goap_loader_new(GoapLoader *loader);

// Supplies the contents of a file for `goap_domain_parse` to include, in place of any earlier one
// of that name. The name is its path, with `/`, from where the main file's name starts.
GoapResult goap_loader_add_file(GoapLoader loader,
                                const char *name,
                                const char *contents,
                                size_t length);

// Supplies a function, in place of any earlier one of that name. A domain need not declare it.
GoapResult goap_loader_add_function(GoapLoader loader,
                                    GoapName name,
                                    GoapFunction callback,
                                    void *user,
                                    GoapRelease release);

// Lets a domain load without the functions that it declares, as an editor needs. Calling one of
// those is then the error.
GoapResult goap_loader_allow_missing_functions(GoapLoader loader);

// Makes agents consider only the `count` objects of a type that the game supplies, from an index of
// its own. An agent that finds no plan asks for twice as many, up to `up_to`.
GoapResult goap_loader_add_candidates(GoapLoader loader,
                                      GoapName object_type,
                                      uint32_t count,
                                      uint32_t up_to,
                                      GoapSupplier callback,
                                      void *user,
                                      GoapRelease release);

// The number of a name, or 0 if `text` is null or not UTF-8. Each new text is kept for good, so
// objects, which come and go, are not named this way.
GoapName goap_name(const char *text);

// The text of a name, or "" if it is not one. The text lasts as long as the program.
const char *goap_name_text(GoapName name);

// Adds an object with its type's defaults to a world or crowd. If `name` is null, the object gets
// a label such as `log#12v3`, which serves as its name.
GoapResult goap_object_add(GoapState state,
                           GoapName object_type,
                           const char *name,
                           GoapObject *added);

// Removes an object for good. References to it become `none`, and sets drop it.
GoapResult goap_object_remove(GoapState state, GoapObject object);

// Finds the object that has this name.
GoapResult goap_object_find(GoapState state, const char *name, GoapObject *found);

// Gives an object's name.
GoapResult goap_object_name(GoapState state, GoapObject object, const char **text);

// Gives the name of an object's own type.
GoapResult goap_object_type(GoapState state, GoapObject object, GoapName *object_type);

// Lists the objects of a type and its subtypes, or all objects if `object_type` is 0. Absent
// objects are listed too. In a function's scope they are not, and the type is required.
GoapResult goap_objects(GoapState state,
                        GoapName object_type,
                        GoapObject *buffer,
                        size_t capacity,
                        size_t *count);

// Lets an agent see the true value of a fact that is declared `observed`.
GoapResult goap_observe(GoapState state, GoapAgent agent, GoapObject object, GoapName name);

// Gives what an agent remembers of an observed fact.
GoapResult goap_get_belief(GoapState state,
                           GoapAgent agent,
                           GoapObject object,
                           GoapName name,
                           struct GoapBelief *belief);

// Passes what one agent remembers of an observed fact to another, who keeps it if it is newer than
// its own memory.
GoapResult goap_tell(GoapCrowd crowd,
                     GoapAgent teller,
                     GoapAgent hearer,
                     GoapObject object,
                     GoapName name);

// Makes a planner. `strategy` is a `GoapStrategy`.
GoapResult goap_planner_new(uint32_t strategy, GoapPlanner *planner);

// Does once the work that all searches for the domain's goals have in common, which makes each
// many times quicker. It takes up to about a second, and drops any search or plan.
GoapResult goap_planner_prepare(GoapPlanner planner, GoapState state);

// Limits each later search. 0 means the default: 20,000,000 units of work, or 256 MiB.
GoapResult goap_planner_set_budget(GoapPlanner planner, uint64_t work, uint64_t memory);

// Begins a search in place of any earlier one, and does no work on it yet. It plans on a copy of
// the state, and with an agent's own actions and costs if one is given.
//
// `goal` is a name with its arguments in `args`, or text such as `repair(pump)` with none there.
GoapResult goap_planner_start(GoapPlanner planner,
                              GoapState state,
                              GoapAgent agent,
                              const char *goal,
                              const struct GoapValue *args,
                              size_t arg_count);

// Does about this many units of the search, of which 10,000 take about a millisecond. `UINT64_MAX`
// runs it to its end. The plan does not depend on how the work is sliced.
GoapResult goap_planner_advance(GoapPlanner planner, uint64_t work, struct GoapSearch *search);

// Lists the steps of the plan. It fails if there is no plan.
GoapResult goap_planner_steps(GoapPlanner planner,
                              struct GoapStep *buffer,
                              size_t capacity,
                              size_t *count);

// Records an agent's goals, scores and steps from now on. With 0 it records all agents, those that
// join later too. A recording has room for 64 agents, and keeps the latest 1,000 entries of each.
GoapResult goap_crowd_record(GoapCrowd crowd, GoapAgent agent);

// Gives the recording so far as the inspector's HTML page, which needs no other file.
GoapResult goap_crowd_recording(GoapCrowd crowd, const char **html);

// Ends the recording and frees it.
GoapResult goap_crowd_stop_recording(GoapCrowd crowd);

// Makes a role that has all of the domain's goals and actions, and plans with A*. Saves know it by
// its name.
GoapResult goap_role_new(const char *name, GoapRole *role);

// Gives it a goal. A role that has been given goals chooses among those only.
GoapResult goap_role_add_goal(GoapRole role, GoapName goal);

// Makes it plan only with the actions of this entry of the domain's `action_sets`.
GoapResult goap_role_set_action_set(GoapRole role, GoapName action_set);

// Sets how its plans are found. `strategy` is a `GoapStrategy`.
GoapResult goap_role_set_strategy(GoapRole role, uint32_t strategy);

// Changes a `GoapSetting`.
GoapResult goap_role_set(GoapRole role, uint32_t setting, double value);

// Adds a sensor that runs for each agent at most once in `interval`, or every tick if that is 0.
// Agents are spread over the interval. The name is what errors call the sensor.
GoapResult goap_role_add_sensor(GoapRole role,
                                const char *name,
                                double interval,
                                GoapSensor callback,
                                void *user,
                                GoapRelease release);

// Performs an action with a callback, in place of any earlier one.
GoapResult goap_role_set_behavior(GoapRole role,
                                  GoapName action,
                                  GoapBehavior callback,
                                  void *user,
                                  GoapRelease release);

// Saves the world and all agents as bytes, which last as long as text does. Rust's `Crowd::load`
// reads them through postcard.
GoapResult goap_crowd_save(GoapCrowd crowd, const uint8_t **bytes, size_t *length);

// Replaces the crowd's world, agents, seed and allowance with those of a save, and ends any
// recording. The crowd must know the save's roles. `report` gets a line for each thing that does
// not fit the crowd's domain and was left out. If it fails, the crowd is unchanged.
GoapResult goap_crowd_load(GoapCrowd crowd,
                           const uint8_t *bytes,
                           size_t length,
                           const char **report);

// Moves a running crowd to another version of its domain, keeping all that still fits by name. A
// fact that still has its starting value takes the new domain's. `report` is as for a load.
GoapResult goap_crowd_reload(GoapCrowd crowd, GoapDomain domain, const char **report);

// Gives an argument of a step, counting from 0 in the order of its action's parameters. `source`
// is the planner, crowd or scope that the step came from, which must still have it.
GoapResult goap_step_arg(GoapHandle source,
                         const struct GoapStep *step,
                         uint32_t index,
                         struct GoapValue *value);

// Lists the steps under way: one agent's, or those of all agents in order of index if it is 0.
GoapResult goap_crowd_running(GoapCrowd crowd,
                              GoapAgent agent,
                              struct GoapStep *buffer,
                              size_t capacity,
                              size_t *count);

// Says that a running step has `SUCCEEDED` or `FAILED`, which takes effect at the next tick. A
// report for a step that has ended is ignored.
GoapResult goap_crowd_report(GoapCrowd crowd, GoapAgent agent, uint64_t ticket, uint32_t status);

// Says that a running step has succeeded with this outcome, or with none if it is 0, in place of
// the one that was drawn.
GoapResult goap_crowd_report_outcome(GoapCrowd crowd,
                                     GoapAgent agent,
                                     uint64_t ticket,
                                     GoapName outcome);

// Makes a world with the domain's objects and starting values.
GoapResult goap_world_new(GoapDomain domain, GoapWorld *world);

// Makes a world that is a copy of another, or of what an agent sees. It has the same objects.
GoapResult goap_world_snapshot(GoapState state, GoapAgent agent, GoapWorld *world);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GOAP_H */

#if !defined(__cplusplus) && !defined(GOAP_BOOL)
// Pointers to temporary values, as in `goap_set(crowd, agent, 0, ammo, GOAP_INT(30))`.
#define GOAP_BOOL(it) (&(GoapValue){GOAP_KIND_BOOL, {.integer = (it) != 0}})
#define GOAP_INT(it) (&(GoapValue){GOAP_KIND_INT, {.integer = (it)}})
#define GOAP_FLOAT(it) (&(GoapValue){GOAP_KIND_FLOAT, {.number = (it)}})
#define GOAP_SYMBOL(it) (&(GoapValue){GOAP_KIND_SYMBOL, {.symbol = (it)}})
#define GOAP_POSITION(x, y, z) (&(GoapValue){GOAP_KIND_POSITION, {.position = {(x), (y), (z)}}})
#define GOAP_OBJECT(it) (&(GoapValue){GOAP_KIND_OBJECT, {.object = (it)}})
#endif
